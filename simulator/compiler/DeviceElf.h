// What makes RISC-V objects into a device ELF like the vendor's.
#pragma once

#include "simulator/compiler/Frontend.h"

#include "llvm/BinaryFormat/ELF.h"

namespace ascend::cc {

/// In a file that LLVM has just written, so nothing is checked.
llvm::ELF::Elf64_Shdr *FindSection(std::string &elf, llvm::StringRef name);

/// The assembly of the sections that describe a kernel to the runtime.
std::string DescribeKernel(llvm::StringRef symbol, const Kernel &kernel);

Expected<std::string> LinkDeviceElf(llvm::ArrayRef<std::string> objects,
                                    TargetFlags chip_flags);

} // namespace ascend::cc
