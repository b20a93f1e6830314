// The JSON file that an operator's compiler writes beside its kernel.
#pragma once

#include "libascend/support/Error.h"

#include "llvm/Support/JSON.h"

namespace ascend {

Expected<llvm::json::Object> ParseKernelJson(llvm::ArrayRef<uint8_t> bytes);

/// The one beside a kernel's file. It is empty if there is none.
Expected<llvm::json::Object> ReadKernelJson(llvm::StringRef kernel_file);

} // namespace ascend
