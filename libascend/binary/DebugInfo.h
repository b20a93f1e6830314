// Finds the function and the line at an address in an image's DWARF.
//
// LLVM's own lookups take the first range that has an address. But code starts
// at 0 here, which is also where a linker puts the ranges of the functions that
// it discarded. So we index the ranges ourselves, and leave those out.
#pragma once

#include "libascend/binary/Dwarf.h"
#include "libascend/binary/Kernel.h"

#include "llvm/DebugInfo/DWARF/DWARFDebugLine.h"

#include <map>
#include <utility>

namespace ascend {

class DebugInfo {
public:
  using LineTable = llvm::DWARFDebugLine::LineTable;

  /// For a linked file and its functions by address, which must outlive it.
  DebugInfo(const ElfFile &elf, llvm::ArrayRef<DeviceFunction> functions);
  DebugInfo(const DebugInfo &) = delete;

  /// The real function, and not one that is inlined in it.
  llvm::DWARFDie FindFunction(uint64_t address) const;
  /// That function, then each block and inlined call within it at the address.
  std::vector<llvm::DWARFDie> FindScopes(uint64_t address) const;
  Position GetPosition(uint64_t address) const;
  const LineTable &GetLines(llvm::DWARFUnit &unit);

  /// The first fault met since the last call; empty if there was none.
  std::string TakeDamage() { return std::exchange(m_damage, {}); }

private:
  struct FunctionRange {
    uint64_t end;
    llvm::DWARFDie die;
  };

  void NoteDamage(Error error);
  bool IsDiscarded(uint64_t begin, uint64_t end) const;
  void IndexFunction(llvm::DWARFDie die);
  bool IsNamedBySymbol(llvm::DWARFDie die, uint64_t address) const;
  Expected<const LineTable *> ParseLines(llvm::DWARFUnit &unit);

  llvm::ArrayRef<DeviceFunction> m_symbols;
  std::string m_damage;
  Dwarf m_dwarf;
  /// By first address.
  std::map<uint64_t, FunctionRange> m_functions;
  std::map<llvm::DWARFUnit *, LineTable> m_lines;
};

} // namespace ascend
