// What the vendor's simulator logs of one core: `coreN.veccoreM.instr_log.dump`
// has each instruction with its operands' values, and the `dcache_log.dump`
// beside it has the address of each scalar load and store.
#pragma once

#include "libascend/support/Error.h"

#include <deque>
#include <map>
#include <optional>
#include <set>

namespace ascend::test {

struct TraceLine {
  /// Such as "XD:X3=0x10", "IMM:0x18" or "PIPE:MTE2".
  struct Operand {
    std::string text;
    std::optional<uint8_t> reg;
    uint64_t value = 0;
  };

  /// Empty if the line has none of that name.
  Operand Get(const std::string &name) const {
    return operands.contains(name) ? operands.at(name) : Operand();
  }

  unsigned number = 0;
  uint64_t pc = 0;
  uint32_t word = 0;
  std::string mnemonic;
  std::map<std::string, Operand> operands;
};

struct Trace {
  static Expected<Trace> Read(llvm::StringRef path);

  /// The first line that is left, of all or of those that read this special
  /// register.
  const TraceLine *FindFirst(llvm::StringRef special = "") const;
  /// False if the cache's log has the instruction, but never with this address.
  bool MayAccess(uint64_t pc, uint64_t address) const;

  /// From the file's name.
  unsigned core = 0, sub_core = 0;
  /// By address. Lines are logged as they complete, so only those of one
  /// instruction are in the order in which they ran.
  std::map<uint64_t, std::deque<TraceLine>> lines;
  std::map<uint64_t, std::set<uint64_t>> accesses;
};

} // namespace ascend::test
