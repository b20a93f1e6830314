#include "libascend/binary/Symbolizer.h"

#include "libascend/binary/Dwarf.h"
#include "libascend/binary/LineHeader.h"
#include "libascend/binary/SymbolNames.h"
#include "libascend/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFDebugLine.h"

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
using LineTable = llvm::DWARFDebugLine::LineTable;

// LLVM's own lookups take the first range that has an address. But code starts
// at 0 here, which is also where a linker puts the ranges of the functions that
// it discarded. So we index the ranges ourselves, and leave those out.
class Symbolizer::Impl {
public:
  Impl(DeviceImage image, const ElfFile &elf)
      : m_image(std::move(image)),
        m_dwarf(elf, [this](Error error) { NoteDamage(std::move(error)); }) {
    for (const auto &unit : m_dwarf.context->compile_units())
      for (const llvm::DWARFDebugInfoEntry &entry : unit->dies())
        if (entry.getTag() == DW_TAG_subprogram)
          IndexFunction(DWARFDie(unit.get(), &entry));
  }

  std::vector<SourceFrame> Symbolize(uint64_t address) {
    DWARFDie scope = FindFunction(address);
    if (!scope) {
      const DeviceFunction *function = m_image.FindFunctionAt(address);
      if (!function)
        return {};
      std::string name = Demangle(function->symbol);
      return {{{}, name, name}};
    }
    // Going down, each call site is the place in the frame before it.
    std::vector<SourceFrame> frames{Describe(scope)};
    while ((scope = FindInnerScope(scope, address)))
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
    DWARFDie function = FindFunction(address);
    if (!function)
      return {};
    const LineTable &table = GetLines(*function.getDwarfUnit());
    uint32_t index = table.lookupAddress({address});
    if (index == table.UnknownRowIndex)
      return {};
    const llvm::DWARFDebugLine::Row &row = table.Rows[index];
    return {GetFile(*function.getDwarfUnit(), row.File), row.Line, row.Column};
  }

  Position GetPosition(uint64_t address) const {
    // The vendor's attribute has a bit for an entry and one for a callee.
    constexpr auto kFunctionClass = Attribute(0x8d);
    constexpr uint64_t kSimt = 0xc0, kSimd = 0x300;
    DWARFDie function = FindFunction(address);
    auto value =
        function ? function.findRecursively(kFunctionClass) : std::nullopt;
    uint64_t bits = value ? value->getRawUValue() : 0;
    if (bits & kSimt)
      return Position::Simt;
    return bits & kSimd ? Position::Simd : Position::Scalar;
  }

  Error TakeDamage() {
    if (m_damage.empty())
      return Error::success();
    return Fail("the debug information of '{0}' is damaged: {1}",
                Printable(m_image.GetName()),
                Printable(std::exchange(m_damage, {})));
  }

private:
  struct FunctionRange {
    uint64_t end;
    DWARFDie die;
  };

  void NoteDamage(Error error) {
    std::string text = llvm::toString(std::move(error));
    if (m_damage.empty())
      m_damage = std::move(text);
  }

  /// A live range from 0 starts with a function and ends with one.
  bool IsDiscarded(uint64_t begin, uint64_t end) const {
    if (begin != 0 || m_image.GetFunctions().empty())
      return false;
    const DeviceFunction *last = m_image.FindFunctionAt(end - 1);
    return !last || last->address + last->size != end;
  }

  void IndexFunction(DWARFDie die) {
    auto ranges = die.getAddressRanges();
    if (!ranges)
      return NoteDamage(ranges.takeError());
    for (const llvm::DWARFAddressRange &range : *ranges) {
      if (IsDiscarded(range.LowPC, range.HighPC))
        continue;
      auto [place, is_new] =
          m_functions.insert({range.LowPC, {range.HighPC, die}});
      if (!is_new && IsNamedBySymbol(die, range.LowPC))
        place->second = {range.HighPC, die};
    }
  }

  bool IsNamedBySymbol(DWARFDie die, uint64_t address) const {
    const DeviceFunction *function = m_image.FindFunctionAt(address);
    const char *name = die.getName(llvm::DINameKind::LinkageName);
    return function && name &&
           SplitMixSuffix(function->symbol).name == SplitMixSuffix(name).name;
  }

  DWARFDie FindFunction(uint64_t address) const {
    auto after = m_functions.upper_bound(address);
    if (after == m_functions.begin() || address >= (--after)->second.end)
      return {};
    return after->second.die;
  }

  static DWARFDie FindInnerScope(DWARFDie scope, uint64_t address) {
    for (DWARFDie child : scope.children())
      if ((child.getTag() == DW_TAG_inlined_subroutine ||
           child.getTag() == DW_TAG_lexical_block) &&
          child.addressRangeContainsAddress(address))
        return child;
    return {};
  }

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

  Expected<const LineTable *> ParseLines(llvm::DWARFUnit &unit) {
    if (auto offset = toSectionOffset(unit.getUnitDIE().find(DW_AT_stmt_list)))
      if (Error error = CheckLineHeader(
              llvm::arrayRefFromStringRef(unit.getLineSection().Data), *offset))
        return error;
    return m_dwarf.context->getLineTableForUnit(
        &unit, [this](Error error) { NoteDamage(std::move(error)); });
  }

  const LineTable &GetLines(llvm::DWARFUnit &unit) {
    if (auto known = m_lines.find(&unit); known != m_lines.end())
      return known->second;
    Expected<const LineTable *> parsed = ParseLines(unit);
    LineTable table = parsed && *parsed ? **parsed : LineTable();
    if (!parsed)
      NoteDamage(parsed.takeError());
    llvm::erase_if(table.Sequences, [&](const auto &sequence) {
      return IsDiscarded(sequence.LowPC, sequence.HighPC);
    });
    return m_lines.emplace(&unit, std::move(table)).first->second;
  }

  const std::string &GetFile(llvm::DWARFUnit &unit, uint32_t index) {
    auto [place, is_new] = m_files.try_emplace({&unit, index});
    if (is_new)
      GetLines(unit).getFileNameByIndex(
          index, unit.getCompilationDir(),
          llvm::DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath,
          place->second);
    return place->second;
  }

  DeviceImage m_image;
  std::string m_damage;
  Dwarf m_dwarf;
  /// By first address.
  std::map<uint64_t, FunctionRange> m_functions;
  std::map<llvm::DWARFUnit *, LineTable> m_lines;
  std::map<std::pair<llvm::DWARFUnit *, uint32_t>, std::string> m_files;
};

Symbolizer::Symbolizer(std::unique_ptr<Impl> impl) : m_impl(std::move(impl)) {}
Symbolizer::Symbolizer(Symbolizer &&) = default;
Symbolizer &Symbolizer::operator=(Symbolizer &&) = default;
Symbolizer::~Symbolizer() = default;

Expected<Symbolizer> Symbolizer::Create(DeviceImage image) {
  Expected<llvm::ArrayRef<uint8_t>> linked = image.GetLinkedElf();
  if (!linked)
    return linked.takeError();
  Expected<ElfFile> elf = ElfFile::Create(*linked);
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

Position Symbolizer::GetPosition(uint64_t address) const {
  return m_impl->GetPosition(address);
}

Error Symbolizer::TakeDamage() { return m_impl->TakeDamage(); }

} // namespace ascend
