// What a device ELF's header says about the chip that it was compiled for.
#pragma once

#include "libascend/chip/Types.h"

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace ascend {

/// The low half of e_flags in code from msdebug-cc: "RV".
constexpr uint32_t kStandInMark = 0x5256;

/// The values of e_flags without the mark.
enum class TargetFlags : uint32_t {
  Ascend910 = 0x860000,
  Ascend310P = 0x8a0000,
  Ascend910BVector = 0x930000,
  /// Also any image with both halves of a mix kernel.
  Ascend910BCube = 0x940000,
  Ascend310B = 0x950000,
  Ascend950Vector = 0x990000,
  /// Seen on an image that may run on both types of core.
  Ascend950Mix = 0x9a0000,
};

struct ImageTarget {
  static ImageTarget FromFlags(uint32_t flags);

  uint32_t flags = 0;
  /// "Ascend910B", "Ascend310P" and so on; empty if the flags are not known.
  llvm::StringRef chip;
  /// The cores that run a function whose name and records do not tell.
  std::optional<CoreType> core_type;
  /// RISC-V code for the simulated device. Flags of 0 mean that too.
  bool stand_in = false;
  /// Code that the vector unit fetches and runs by itself.
  bool may_have_vector_functions = true;
};

} // namespace ascend
