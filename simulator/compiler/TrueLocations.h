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

/// Keeps the optimiser from changing a value that describes a variable. The
/// variables must have left the stack already.
void ProtectVariables(llvm::Module &module);

} // namespace ascend::cc
