// The runtime's messages about one core or one kernel, each as a value. Its
// wording changes from release to release, so only the fields are relied on.
#pragma once

#include "libascend/diagnosis/log/Passage.h"

namespace ascend {

/// "The error from device(...), ... core id is ..."; nothing if the message is
/// about something other than an AI Core, or too little of it is left.
std::optional<CoreFault> ParseCoreRecord(Message message);
/// "The extend info: errcode:(...)", which names no core.
std::optional<CoreFault> ParseExtendInfo(Message message);
/// Whether both halves give the same error code.
bool CanExtend(const CoreFault &record, const CoreFault &extension);
/// "Error register information", "Error PC information" and "Error symbol
/// information".
std::optional<CoreFault> ParseDumpLine(Message message);
/// "aicore task timeout dfx, show core info".
std::optional<CoreFault> ParseStuckCore(Message message);
/// A row of the table "core list[0-6]", which is all that the oldest digests
/// have. It gives the first error in the row, and names no core.
std::optional<CoreFault> ParseCoreList(Message message);
/// "Aicore kernel execute failed", and its other forms.
Failure ParseKernelLine(Message message);

/// A count that ends its line, and so has no punctuation after it.
std::optional<uint64_t> ParseLastNumber(Message message, const Key &key);
/// A whole timestamp at the start of the message, or nothing.
std::string ParseTime(Message message);
/// The first return code of the runtime, 507000 to 507099.
std::optional<uint64_t> FindErrorCode(Message message);

} // namespace ascend
