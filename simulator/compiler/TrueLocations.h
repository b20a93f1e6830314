// Left to itself, LLVM's optimiser describes some variables wrongly, and no
// debugger can tell. Here a variable is rather unavailable than wrong.
#pragma once

namespace llvm {
class LLVMContext;
}

namespace ascend::cc {

/// Has the code generator follow values, and check how they are described.
/// Call it once, before any thread starts.
void RequireTrueLocations();

/// Skips the passes that leave wrong descriptions behind.
void SkipCarelessPasses(llvm::LLVMContext &context);

} // namespace ascend::cc
