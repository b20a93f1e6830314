// Left to itself, LLVM's optimiser describes some variables wrongly, and no
// debugger can tell. Here a variable is rather unavailable than wrong.
#pragma once

namespace llvm {
class Module;
}

namespace ascend::cc {

/// Sets up the code generator of the cores. Call it once, before any thread
/// starts.
void RequireTrueLocations();

/// Has the optimiser make each assignment, in its turn. A variable that is
/// still on the stack stays there. `RestoreAssignments` must follow the
/// optimiser.
void ProtectVariables(llvm::Module &module);

} // namespace ascend::cc
