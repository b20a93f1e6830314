// Clang's and LLVM's address spaces are numbered as native::Memory.
#pragma once

#include "libascend/chip/Names.h"
#include "libascend/isa/Native.h"

namespace ascend::cc {

/// Clang puts all variables in address space 0, so this marks those in UB.
constexpr llvm::StringLiteral kUbSection = ".ub";

/// Nothing for 0, the scalar unit's own view of the stack and GM.
inline std::optional<MemorySpace> GetSpaceOfAddressSpace(unsigned number) {
  using enum MemorySpace;
  constexpr MemorySpace kSpaces[] = {GM, L1, L0A, L0B, L0C, UB, FB};
  if (number == 0 || number > std::size(kSpaces))
    return std::nullopt;
  return kSpaces[number - 1];
}

/// 0 for a memory that no pointer can name.
inline unsigned GetAddressSpace(std::optional<MemorySpace> space) {
  for (unsigned number = 1; GetSpaceOfAddressSpace(number); ++number)
    if (GetSpaceOfAddressSpace(number) == space)
      return number;
  return 0;
}

} // namespace ascend::cc
