#pragma once

#include "libascend/core/CoreFile.h"
#include "tools/msdebug-launch/Acl.h"

namespace ascend::launch {

/// Puts what a launch reads and writes back where it was, on the simulator.
/// Whatever else is in those pages is not computed. Gives the allocations.
Expected<std::vector<uint64_t>> RestoreMemory(const Acl &acl, CoreFile &core);

} // namespace ascend::launch
