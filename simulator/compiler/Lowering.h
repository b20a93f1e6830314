// Rewrites Clang's IR for a core into IR that RISC-V's back end can compile and
// that keeps the contract of libascend/isa/Native.h.
#pragma once

#include "simulator/compiler/Frontend.h"

namespace ascend::cc {

/// Which kinds of work a kernel gives to its core, in any function it reaches.
struct Workload {
  bool cube = false, vector = false;
};
Workload FindWorkload(const Kernel &kernel);

/// Gives each function the attributes and the linkage of device code.
void LowerFunctions(Unit &unit, unsigned optimization);

/// These two follow the optimiser, which knows more without them.
Error LowerMemoryAccesses(llvm::Module &module);
void TagStackVariables(llvm::Module &module);

} // namespace ascend::cc
