// Variables that are not on the stack: those of each core, and those in UB.
#pragma once

#include "simulator/compiler/Frontend.h"

namespace ascend::cc {

/// The section of the variables that each core has for itself.
constexpr llvm::StringLiteral kPerCoreSection = ".bl_uninit";

/// Gives each `__ubuf__` variable an offset. An `extern` one comes last, and
/// stands for the rest of UB.
Error PlaceUbVariables(Unit &unit, uint32_t ub_size);

/// Keeps constant arrays for the debugger, even if no code reads them.
void KeepDescribedTables(llvm::Module &module);

/// Follows the optimiser, which knows more without it.
Error LowerVariables(llvm::Module &module);

} // namespace ascend::cc
