// How device images become modules of a target.
#pragma once

#include "libascend/binary/DeviceImage.h"
#include "lldb/plugin/Lldb.h"

namespace ascend::plugin {

/// Makes the images in these host files modules too, so that their breakpoints
/// resolve before the program loads them.
void AddEmbeddedKernels(Target &target, const ModuleList &modules);

/// The same for every image in a file of any kind.
Error AddKernelFile(Target &target, llvm::StringRef path);

/// The module for an image that a device has loaded, which is not loaded yet:
/// the target's own if it has that image, or the same code with debug
/// information. `path` is the image's file, if it has one.
Expected<lldb::ModuleSP>
GetModuleToLoad(Target &target, const DeviceImage &image, llvm::StringRef path);

} // namespace ascend::plugin
