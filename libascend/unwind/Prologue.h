// A kernel that was built without -g has no .debug_frame, so its frames are
// worked out from what its code does to the stack pointer.
#pragma once

#include "libascend/binary/DeviceImage.h"
#include "libascend/unwind/FrameRule.h"

namespace ascend {

/// Nothing outside any function, or where the stack pointer cannot be followed.
std::optional<FrameRule> DeduceFrameRule(
    const DeviceImage &image, uint64_t address,
    llvm::function_ref<std::optional<Instruction>(uint64_t)> decode);

} // namespace ascend
