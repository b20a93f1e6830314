// Finds functions by the names that they have in the source. Nearly all device
// code is inlined, and has no symbol for LLDB to match.
#pragma once

#include "lldb/plugin/Lldb.h"

namespace ascend::plugin {

void RegisterSymbolFile();

/// A function's own name, less its template arguments and the `_origin` that
/// the vendor's CMake files add to a kernel's.
llvm::StringRef GetSourceName(llvm::StringRef name);

} // namespace ascend::plugin
