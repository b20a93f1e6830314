// Where traps go that are to catch cores on their way. Addresses are the
// device's.
#pragma once

#include "libascend/unwind/CallStack.h"

namespace ascend {

/// The scalar instructions from which one step may lead to `address`, and never
/// waits for another core.
std::vector<uint64_t> FindWaysTo(const LoadedCode &loaded, uint64_t address);

/// Where scalar code goes on after each launch of a vector function.
std::vector<uint64_t> FindVectorReturns(const LoadedCode &loaded);

} // namespace ascend
