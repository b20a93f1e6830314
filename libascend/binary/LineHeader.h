#pragma once

#include "libascend/support/Error.h"

#include "llvm/ADT/ArrayRef.h"

namespace ascend {

/// LLVM's parser crashes where a DWARF 5 line table describes its folders or
/// files with an unknown form, and may never end where their entries take no
/// bytes. Call this before it gets the table at `offset` of .debug_line. Other
/// damage passes, as LLVM reports that itself.
Error CheckLineHeader(llvm::ArrayRef<uint8_t> debug_line, uint64_t offset);

} // namespace ascend
