// The memory that an instruction touches, from its registers.
#pragma once

#include "libascend/binary/ImageTarget.h"
#include "libascend/chip/Types.h"
#include "libascend/isa/InstructionSet.h"
#include "libascend/unwind/Frame.h"

namespace ascend {

struct Access {
  bool is_write;
  /// Stack stands for the scalar unit's one address space.
  MemorySpace space;
  uint64_t address;
  /// From the first byte to the last, gaps included.
  uint64_t size;
};

/// Of a load, a store or a copy. None for any other instruction, or if a value
/// cannot be read.
std::vector<Access> FindAccesses(const ImageTarget &target,
                                 const Instruction &instruction,
                                 const Frame &frame);

} // namespace ascend
