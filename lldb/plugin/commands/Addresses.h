// The addresses that users give to commands.
#pragma once

#include "lldb/plugin/commands/Command.h"

namespace ascend::plugin {

/// For -m, which Locate and LocateRange take out of the invocation.
inline constexpr Option kMemoryOption{"memory-type", 'm', lldb::eArgTypeName,
                                      ""};
bool IsForDevice(Invocation &invocation);

/// The result gets no number.
Expected<lldb::ValueObjectSP> Evaluate(Invocation &invocation,
                                       llvm::StringRef text);

/// What a number, a pointer or an array stands for. Only the last two can be
/// qualified.
Expected<addr_t> EvaluateAddress(Invocation &invocation, llvm::StringRef text);

/// In the memory that -m names, else the one that a pointer's type says, else
/// the stack or GM.
Expected<addr_t> Locate(Invocation &invocation, llvm::StringRef text);

/// The invocation's arguments, all in the memory of the first. That is the
/// host's unless IsForDevice.
Expected<std::vector<addr_t>> LocateRange(Invocation &invocation);

} // namespace ascend::plugin
