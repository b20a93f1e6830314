// The scalar unit hands work to the other units and runs ahead, so the PC at a
// fault is rarely the guilty instruction's. The failing unit latches the low
// bits of the right address in an info register. This splices them back.
#pragma once

#include "llvm/ADT/AddressRanges.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <vector>

namespace ascend {

class Chip;

struct FaultEvidence {
  uint64_t raw_pc = 0;
  llvm::ArrayRef<uint16_t> error_codes;
  /// The value of a register ("VEC_ERR_INFO_0") or of a log field ("vec error
  /// info"), if it is known.
  llvm::function_ref<std::optional<uint64_t>(llvm::StringRef)> read_info;
  /// A log's `pc start`.
  std::optional<uint64_t> entry_pc;
  /// Where the kernel's code is loaded.
  std::optional<llvm::AddressRange> code;
};

struct PcCorrection {
  /// PC[pc_bit + width - 1 : pc_bit] = `bits`, which are those of `source`
  /// from `source_bit`.
  struct Step {
    llvm::StringRef source;
    uint64_t source_value;
    uint8_t source_bit, width, pc_bit;
    uint64_t bits;
  };

  llvm::StringRef unit;
  uint64_t pc = 0;
  std::vector<Step> steps;
  /// Added after the steps, when the raw PC had carried past the latched bits.
  int64_t carry = 0;
  /// In code so large that the latched bits fit twice, the match that is
  /// nearer to the raw PC than `pc` is.
  std::optional<uint64_t> alternative;
};

/// One result for each unit that has an error bit and a known info word. The
/// first is the fault's PC. In a conflict, the others are the race's other
/// side.
std::vector<PcCorrection> CorrectPc(const Chip &chip,
                                    const FaultEvidence &evidence);

} // namespace ascend
