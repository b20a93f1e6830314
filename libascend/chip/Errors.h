// What a chip and its runtime say about a fault.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace ascend {

enum class ErrorClass : uint8_t {
  Alignment,
  Arith,
  Bounds,
  Data,
  GmAddress,
  Hardware,
  Instruction,
  Parameter,
  Stack,
  Sync,
  Timeout,
  Trap,
  /// A bit with no published meaning.
  Reserved,
};

/// "gm_address", for instance.
llvm::StringRef GetName(ErrorClass error_class);

/// 32 error bits, whose codes count up from `first_code`.
struct ErrorRegister {
  llvm::StringRef name;
  uint16_t first_code;
};

struct ErrorBit {
  /// The number that logs print, or the bit's place in their masks.
  uint16_t code;
  llvm::StringRef register_name;
  uint8_t bit;
  llvm::StringRef mnemonic;
  /// "MTE", for instance. A reserved bit may have none.
  llvm::StringRef unit;
  /// The unit that latches the PC for this bit; empty if none does.
  llvm::StringRef pc_rule;
  /// Of several bits, the one with the lowest rank names the fault.
  uint8_t rank;
  ErrorClass error_class;
  llvm::StringRef meaning;
};

/// Detail in a unit's 64-bit info word. The word is stale junk unless that
/// unit has an error bit set.
struct InfoField {
  llvm::StringRef unit;
  /// The word's name in a log, and its halves' in a core file. Any may be
  /// empty.
  llvm::StringRef log_field, low_register, high_register;
  uint8_t bit, width, shift;
  llvm::StringRef name, meaning;
  /// The mnemonic of the one error that it holds for; empty if it holds for
  /// all.
  llvm::StringRef only_with;
  /// The names of its values from 0 up, with commas between, if it has any.
  llvm::StringRef values;

  bool AppliesTo(const ErrorBit &error) const {
    return error.unit == unit &&
           (only_with.empty() || error.mnemonic == only_with);
  }
  /// The value's own name, or else the field's meaning.
  llvm::StringRef Explain(uint64_t value) const;
  uint64_t Extract(uint64_t word) const {
    return (word >> bit & ((uint64_t{1} << width) - 1)) << shift;
  }
};

/// `width` bits of the PC, from `pc_bit`, as a unit latches them. They stand in
/// a register and in a log field, either of which may be unnamed.
struct PcSplice {
  llvm::StringRef rule;
  uint8_t pc_bit, width;
  llvm::StringRef register_name;
  uint8_t register_bit;
  llvm::StringRef log_field;
  uint8_t log_bit;
};

/// A return code of the host's runtime.
struct AclCode {
  uint32_t code;
  llvm::StringRef name;
  /// The scheduler's code, which logs print as `retCode`; 0 if there is none.
  uint32_t ret_code;
  /// fault, timeout, trap, overflow, hardware, wrapper or other.
  llvm::StringRef kind;
  llvm::StringRef meaning;
};

const AclCode *FindAclCode(uint32_t code);
const AclCode *FindAclCodeByRetCode(uint32_t ret_code);

} // namespace ascend
