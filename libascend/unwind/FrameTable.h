#pragma once

#include "libascend/unwind/FrameRule.h"

#include <map>

namespace ascend {

class ElfFile;

/// The rules in an image's `.debug_frame`. Damaged ones are left out.
class FrameTable {
public:
  FrameTable() = default;
  /// A linker leaves the rules of the functions that it drops at address 0, so
  /// the size of the function that is really there must be given.
  FrameTable(const ElfFile &elf, uint64_t size_at_zero);

  std::optional<FrameRule> Find(uint64_t address) const;
  /// A bit for each general register that some function saves.
  uint32_t GetSavedRegisters() const { return m_saved_registers; }

private:
  /// Each holds up to the next. Nothing, between functions.
  std::map<uint64_t, std::optional<FrameRule>> m_rules;
  uint32_t m_saved_registers = 0;
};

} // namespace ascend
