// The work that the scalar unit hands to a core's other units. It is done at
// once, so results never depend on timing; the memory checks find the missing
// flags that would matter on hardware. A unit that fails raises a fault in its
// core.
#pragma once

#include "simulator/device/Access.h"
#include "simulator/device/Context.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace ascend::simulator {

/// These give Stop::Paused if the core may go on.
Stop RunControl(Core &core, Context &context, const Op &op);
Stop RunWork(Core &core, Context &context, const Op &op);

void RunCopy(Core &core, uint64_t to, uint64_t from,
             const native::CopyDescriptor &copy);
/// Sees each run of an element-wise operation's results.
using Inspector = llvm::function_ref<void(const uint8_t *, uint64_t count)>;
void RunVector(Core &core, uint64_t a, uint64_t b, uint64_t c,
               const native::VectorDescriptor &work, Inspector inspect = {});
void RunMmad(Core &core, uint64_t a, uint64_t b, uint64_t c,
             const native::MmadDescriptor &work);
/// Writes a result, or in GM combines it as the core's atomic mode says.
bool Deposit(Core &core, Access access, const uint8_t *bytes);
/// Writes to the program's standard output.
void RunPrint(Core &core, uint64_t format, uint64_t values, uint64_t count,
              bool hold_back);

} // namespace ascend::simulator
