// Writes core files in the runtime's format. Each appears whole or not at all,
// and only its owner can read it.
#pragma once

#include "libascend/core/CoreFile.h"

namespace ascend {

/// As a limit on the size of tensors: keep them all.
constexpr uint64_t kWholeTensors = UINT64_MAX;

/// Saves the cores of a halted device, with their registers and buffers, and
/// the description's regions. Whatever cannot be read, or was not computed, is
/// marked so in the file.
///
/// Each core's view of the arguments, the tiling data, the code and its own
/// stacks is saved too: from DCACHE and ICACHE if the device has them, and else
/// from GM and STACK. Error registers are saved where HasErrorRecord holds.
///
/// Tensors and copies of memory above `max_tensor_size` lose their contents.
Error WriteCore(Device &device, const CoreDescription &description,
                llvm::StringRef path, uint64_t max_tensor_size = kWholeTensors);

/// Copies a core file with nothing changed but those contents.
Error TrimCore(const CoreFile &core, llvm::StringRef path,
               uint64_t max_tensor_size);

} // namespace ascend
