#pragma once

#include "tools/msdebug-launch/Run.h"

namespace ascend::launch {

/// Launches the kernel of a core file or a capture again, on the simulator,
/// with its memory where it was. `kernel_file`, if given, replaces the kernel.
/// Fails unless all of a capture's outputs come out the same.
Error Replay(llvm::StringRef core_path, llvm::StringRef kernel_file,
             KernelChoice choice, RunOptions options);

} // namespace ascend::launch
