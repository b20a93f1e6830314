#include "libascend/binary/Symbolizer.h"

#include "libascend/binary/DebugInfo.h"
#include "libascend/binary/SymbolNames.h"
#include "libascend/support/Text.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

namespace ascend {

bool IsLibrarySource(llvm::StringRef path) {
  constexpr llvm::StringLiteral kFolders[] = {"/include/ascendc/",
                                              "/ascendc/include/",
                                              "/tikcpp/",
                                              "/tikcfw/",
                                              "/asc/impl/",
                                              "/asc/include/",
                                              "/lib/clang/",
                                              "/include/c++/",
                                              "/include/tiling/",
                                              "/include/pto/",
                                              "/share/msdebug/include/"};
  return llvm::any_of(kFolders,
                      [&](auto folder) { return path.contains(folder); });
}

using namespace llvm::dwarf;
using llvm::DWARFDie;

class Symbolizer::Impl {
public:
  Impl(DeviceImage image, const ElfFile &elf)
      : m_image(std::move(image)), m_info(elf, m_image.GetFunctions()) {}

  std::vector<SourceFrame> Symbolize(uint64_t address) {
    std::vector<DWARFDie> scopes = m_info.FindScopes(address);
    if (scopes.empty()) {
      const DeviceFunction *function = m_image.FindFunctionAt(address);
      if (!function)
        return {};
      std::string name = Demangle(function->symbol);
      return {{{}, name, name}};
    }
    // Going down, each call site is the place in the frame before it.
    std::vector<SourceFrame> frames{Describe(scopes.front())};
    for (DWARFDie scope : llvm::drop_begin(scopes))
      if (scope.getTag() == DW_TAG_inlined_subroutine) {
        uint32_t file, line, column, discriminator;
        scope.getCallerFrame(file, line, column, discriminator);
        static_cast<SourceLine &>(frames.back()) = {
            GetFile(*scope.getDwarfUnit(), file), line, column};
        frames.push_back(Describe(scope));
      }
    static_cast<SourceLine &>(frames.back()) = FindLine(address);
    std::ranges::reverse(frames);
    return frames;
  }

  SourceLine FindLine(uint64_t address) {
    DWARFDie function = m_info.FindFunction(address);
    if (!function)
      return {};
    const DebugInfo::LineTable &table =
        m_info.GetLines(*function.getDwarfUnit());
    uint32_t index = table.lookupAddress({address});
    if (index == table.UnknownRowIndex)
      return {};
    const llvm::DWARFDebugLine::Row &row = table.Rows[index];
    return {GetFile(*function.getDwarfUnit(), row.File), row.Line, row.Column};
  }

  Error TakeDamage() {
    std::string damage = m_info.TakeDamage();
    if (damage.empty())
      return Error::success();
    return Fail("the debug information of '{0}' is damaged: {1}",
                Printable(m_image.GetName()), Printable(damage));
  }

private:
  static SourceFrame Describe(DWARFDie die) {
    SourceFrame frame;
    frame.function = llvm::StringRef(die.getShortName());
    frame.qualified_function = frame.function;
    for (Attribute link : {DW_AT_abstract_origin, DW_AT_specification})
      if (DWARFDie declaration = die.getAttributeValueAsReferencedDie(link))
        die = declaration;
    while ((die = die.getParent()) && die.getParent())
      if (const char *scope = die.getShortName())
        frame.qualified_function.insert(0, scope + std::string("::"));
    return frame;
  }

  const std::string &GetFile(llvm::DWARFUnit &unit, uint32_t index) {
    auto [place, is_new] = m_files.try_emplace({&unit, index});
    if (is_new)
      m_info.GetLines(unit).getFileNameByIndex(
          index, unit.getCompilationDir(),
          llvm::DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath,
          place->second);
    return place->second;
  }

  DeviceImage m_image;
  DebugInfo m_info;
  std::map<std::pair<llvm::DWARFUnit *, uint32_t>, std::string> m_files;
};

Symbolizer::Symbolizer(std::unique_ptr<Impl> impl) : m_impl(std::move(impl)) {}
Symbolizer::Symbolizer(Symbolizer &&) = default;
Symbolizer &Symbolizer::operator=(Symbolizer &&) = default;
Symbolizer::~Symbolizer() = default;

Expected<Symbolizer> Symbolizer::Create(DeviceImage image) {
  Expected<ElfFile> elf = image.ParseLinkedElf();
  if (!elf)
    return elf.takeError();
  return Symbolizer(std::make_unique<Impl>(std::move(image), *elf));
}

std::vector<SourceFrame> Symbolizer::Symbolize(uint64_t address) {
  return m_impl->Symbolize(address);
}

SourceLine Symbolizer::FindLine(uint64_t address) {
  return m_impl->FindLine(address);
}

Error Symbolizer::TakeDamage() { return m_impl->TakeDamage(); }

} // namespace ascend
