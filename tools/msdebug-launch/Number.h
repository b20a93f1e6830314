#pragma once

#include "libascend/tensor/ElementType.h"

namespace ascend::launch {

/// The bits of a number that the user typed. One that does not fit is refused.
Expected<uint64_t> ParseNumber(ElementType type, llvm::StringRef text);

} // namespace ascend::launch
