#include "simulator/device/check/Sites.h"

#include "libascend/binary/Dwarf.h"
#include "libascend/support/Text.h"

#include "llvm/Support/Path.h"

namespace ascend::simulator {

/// Past this, which takes runaway calls, sites are told apart no further.
constexpr size_t kMaxSites = 1 << 22;

Site Sites::Intern(Site caller, uint64_t pc) {
  if (auto known = m_numbers.find({caller, pc}); known != m_numbers.end())
    return known->second;
  if (m_sites.size() == kMaxSites)
    return caller;
  m_sites.emplace_back(caller, pc);
  return m_numbers[{caller, pc}] = m_sites.size() - 1;
}

std::string Sites::Describe(Program &program, Site site) const {
  for (Site frame = site; frame; frame = GetCaller(frame))
    for (const SourceFrame &place : program.Symbolize(m_sites[frame].second))
      if (IsUsersLine(place))
        return llvm::formatv("{0}:{1}:{2}", Printable(place.file), place.line,
                             place.column);

  uint64_t address = m_sites[site].second - program.GetRange().address;
  const DeviceFunction *function = program.GetImage().FindFunctionAt(address);
  return function ? llvm::formatv("{0}+{1:x}", Printable(function->symbol),
                                  address - function->address)
                        .str()
                  : llvm::formatv("{0:x}", m_sites[site].second).str();
}

std::string DescribeHostSite(llvm::StringRef caller) {
  auto [number, path] = caller.split(' ');
  uint64_t address;
  if (number.getAsInteger(10, address))
    return "the host program";
  std::optional<SharedBytes> file = expectedToOptional(SharedBytes::Open(path));
  if (std::optional<ElfFile> elf =
          file ? expectedToOptional(ElfFile::Create(file->bytes))
               : std::nullopt) {
    Dwarf dwarf(*elf, [](Error error) { consumeError(std::move(error)); });
    std::optional<llvm::DILineInfo> line = dwarf.context->getLineInfoForAddress(
        {address},
        llvm::DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath);
    if (line && line->Line)
      return llvm::formatv("{0}:{1}:{2}", Printable(line->FileName), line->Line,
                           line->Column);
  }
  return llvm::formatv("{0}+{1:x}", Printable(llvm::sys::path::filename(path)),
                       address);
}

} // namespace ascend::simulator
