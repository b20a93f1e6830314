// What a core file of a live stop should hold. The runtime knows a launch's
// tensors, while a debugger can only follow pointers.
#pragma once

#include "libascend/core/Description.h"
#include "libascend/driver/LiveDevice.h"
#include "libascend/stub/StubListener.h"
#include "libascend/unwind/CallStack.h"

namespace ascend {

/// The kernel, its arguments and the allocations that they point into. The
/// description borrows from the launch's image.
Expected<CoreDescription> DescribeLaunch(LiveDevice &device,
                                         const KernelLaunch &launch);

/// Adds the stacks of all halted cores and of their SIMT threads, and whatever
/// memory the stacks and the registers point into.
Error AddStacks(LiveDevice &device, const LoadedCode &loaded,
                CoreDescription &description);

} // namespace ascend
