// The argument block holds a kernel's arguments as launched, while its own
// variables may have changed or been optimised away.
#pragma once

#include "libascend/support/Error.h"
#include "lldb/plugin/Lldb.h"

namespace ascend::plugin {

/// Where a kernel's parameter lies in its argument block. Nothing for any other
/// variable of the function.
std::optional<uint64_t> FindArgumentOffset(Function &kernel,
                                           const Variable &variable);

enum class Rendering : uint8_t { Text, Json };

/// Of the launch that a core is running, or that a host thread is about to
/// make.
Error PrintArguments(Thread &thread, Rendering rendering,
                     llvm::raw_ostream &out);

} // namespace ascend::plugin
