#pragma once

#include "libascend/unwind/Frame.h"

namespace ascend {

/// How to find the caller's frame, at one address.
struct FrameRule {
  bool operator==(const FrameRule &) const = default;

  unsigned cfa_register = kStackPointer;
  int64_t cfa_offset = 0;
  /// From the CFA.
  std::array<std::optional<int64_t>, kGeneralRegisters> saved_at;
  /// In an epilogue: where the function's frame pointer was, from the CFA.
  std::optional<int64_t> former_frame_pointer;
};

} // namespace ascend
