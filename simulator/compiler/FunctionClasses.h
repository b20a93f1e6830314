// The vendor's DWARF attribute 0x8d tells kernels and vector functions from the
// rest. LLVM cannot emit it, so the first step leaves marks in the IR, and the
// second turns them into the attribute in the relocatable object.
#pragma once

#include "simulator/compiler/Frontend.h"

namespace ascend::cc {

void MarkFunctionClasses(Unit &unit);
void WriteFunctionClasses(std::string &object);

} // namespace ascend::cc
