// A kernel that was built without -g has no .debug_frame, so its frames are
// worked out from what its code does to the stack pointer.
#pragma once

#include "libascend/unwind/KernelCode.h"

namespace ascend {

/// Nothing outside any function, or where the stack pointer cannot be followed.
std::optional<FrameRule> DeduceFrameRule(const KernelCode &code,
                                         uint64_t address);

} // namespace ascend
