// Evidence from a stopped device: a core file, or a live one under a debugger.
#pragma once

#include "libascend/core/CoreFile.h"
#include "libascend/diagnosis/Failure.h"

namespace ascend {

struct PlacedKernel {
  DeviceImage image;
  uint64_t address;
  /// Whether the image is known to be the code that runs.
  bool verified = true;
};

/// Gives the image that holds a PC, if one is known.
using FindKernel = llvm::function_ref<std::optional<PlacedKernel>(uint64_t pc)>;

struct StoppedDevice {
  Device &device;
  FindKernel find_kernel;
  /// The tensors and the argument block, as far as they are known.
  llvm::ArrayRef<Region> regions;
  /// As the debugger shows it. A pause is made of breakpoints, so only this
  /// tells the two apart.
  llvm::function_ref<std::string(CoreId)> get_stop_reason;
};

/// One failure for each task that has faulted, or that was stopped other than
/// by a breakpoint or a step. A refused read only makes it tell less.
Expected<std::vector<Failure>> Examine(const StoppedDevice &stop);

Expected<std::vector<Failure>> Examine(CoreFile &core, FindKernel find_kernel);

} // namespace ascend
