#pragma once

#include "simulator/device/Core.h"
#include "simulator/device/Settings.h"

namespace ascend::simulator {

/// Does what the runtime does when a task faults or times out: prints its log
/// lines, and writes a core file if ASCEND_DUMP_SCENE asks for one.
Failure ReportFault(const Settings &settings, DeviceMemory &memory,
                    const Task &task);

/// Gives the file's path.
Expected<std::string> DumpCore(const Settings &settings, DeviceMemory &memory,
                               const Task &task);

/// Why the simulator cannot go on with a core; empty for a fault of the kernel.
std::string ExplainStop(const Core &core);
/// Prints the operations that were not modelled, if any.
void ReportSkipped(const Task &task);

} // namespace ascend::simulator
