// Expressions in a device frame. Clang compiles them and LLDB interprets the
// result, so nothing runs on the device or in the program.
#pragma once

#include "lldb/plugin/Lldb.h"

namespace lldb_private {
class IRMemoryMap;
}

namespace ascend::plugin {

class ThreadAscend;

/// The core that expressions are being evaluated for; null for the host.
std::shared_ptr<ThreadAscend> GetExpressionThread(Process *process);

/// Lets an expression name address spaces and the built-in floats, as in
/// `(__ubuf__ half *)0x200`.
void RewriteQualifiers(std::string &text, std::string &prefix);

/// Defines `threadIdx` and `blockDim`, which the compiler builds in.
void AddSimtBuiltins(const ExecutionContext &context, llvm::StringRef text,
                     std::string &prefix);

// These implement the methods of Accelerator that have their names.
addr_t QualifyAccess(IRMemoryMap &map, addr_t address, unsigned address_space);
addr_t GetGenericPointer(IRMemoryMap &map, addr_t address);
void LocateResult(IRMemoryMap &map, addr_t &address, CompilerType &type);

} // namespace ascend::plugin
