#include "libascend/unwind/FrameTable.h"

#include "libascend/binary/ElfFile.h"

#include "llvm/DebugInfo/DWARF/DWARFDataExtractor.h"
#include "llvm/DebugInfo/DWARF/DWARFDebugFrame.h"

using llvm::dwarf::UnwindLocation;

namespace ascend {

static std::optional<FrameRule> ToRule(const llvm::dwarf::UnwindRow &row) {
  const UnwindLocation &cfa = row.getCFAValue();
  std::optional<unsigned> base = GetGeneralRegister(cfa.getRegister());
  if (cfa.getLocation() != UnwindLocation::RegPlusOffset || !base)
    return std::nullopt;

  FrameRule rule{*base, cfa.getOffset()};
  for (uint32_t dwarf : row.getRegisterLocations().getRegisters()) {
    UnwindLocation place =
        *row.getRegisterLocations().getRegisterLocation(dwarf);
    std::optional<unsigned> number = GetGeneralRegister(dwarf);
    if (!number || place.getLocation() == UnwindLocation::Same)
      continue;
    if (place.getLocation() == UnwindLocation::CFAPlusOffset &&
        place.getDereference())
      rule.saved_at[*number] = place.getOffset();
    else if (place.getLocation() != UnwindLocation::Undefined)
      return std::nullopt;
  }
  return rule;
}

FrameTable::FrameTable(const ElfFile &elf, uint64_t size_at_zero) {
  const ElfSection *section = elf.FindSection(".debug_frame");
  if (!section)
    return;
  llvm::DWARFDebugFrame frames(llvm::Triple::UnknownArch);
  llvm::consumeError(frames.parse(llvm::DWARFDataExtractor(
      section->bytes, /*IsLittleEndian=*/true, /*AddressSize=*/8)));

  for (const llvm::dwarf::FrameEntry &entry : frames) {
    const auto *function = llvm::dyn_cast<llvm::dwarf::FDE>(&entry);
    if (!function)
      continue;
    auto rows = llvm::expectedToOptional(createUnwindTable(function));
    if (!rows)
      continue;
    uint64_t start = function->getInitialLocation();
    if (start == UINT64_MAX ||
        (!start && function->getAddressRange() != size_at_zero))
      continue;
    m_rules.try_emplace(start + function->getAddressRange());
    std::optional<int64_t> frame_pointer;
    for (const llvm::dwarf::UnwindRow &row : *rows) {
      if (row.getAddress() - start >= function->getAddressRange())
        continue;
      std::optional<FrameRule> &rule = m_rules[row.getAddress()] = ToRule(row);
      if (rule && rule->cfa_register == kFramePointer)
        frame_pointer = -rule->cfa_offset;
      else if (rule)
        rule->former_frame_pointer = frame_pointer;
      for (unsigned number = 0; rule && number < kGeneralRegisters; ++number)
        m_saved_registers |= uint32_t(rule->saved_at[number].has_value())
                             << number;
    }
  }
}

std::optional<FrameRule> FrameTable::Find(uint64_t address) const {
  auto after = m_rules.upper_bound(address);
  return after == m_rules.begin() ? std::nullopt : std::prev(after)->second;
}

} // namespace ascend
