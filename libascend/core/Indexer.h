// Reads a core file's tables and no data, so it takes the same time for any
// size of tensors.
#pragma once

#include "libascend/core/Index.h"

namespace ascend {

/// The error completes a sentence that starts with the file's name.
Expected<CoreIndex> BuildIndex(llvm::ArrayRef<uint8_t> file);

} // namespace ascend
