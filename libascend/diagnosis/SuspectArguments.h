#pragma once

#include "libascend/diagnosis/Failure.h"

namespace ascend {

/// A sentence for each way in which words of the argument block stand where
/// pointers do, and cannot be device addresses.
std::vector<std::string> FindSuspectArguments(const Failure &failure);

} // namespace ascend
