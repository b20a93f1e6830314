// What an instruction does to memory, and how that or anything else can fail.
#pragma once

#include "libascend/isa/Native.h"

#include <cstdint>
#include <string>

namespace ascend::simulator {

using native::Memory;
using native::Pipe;

/// Local memories are copied and computed on in these.
constexpr uint64_t kBlockBytes = 32;
/// What the vector unit takes at a time, and how often in one instruction.
constexpr uint64_t kRepeatBytes = 256, kMaxRepeats = 1 << 16;

struct Access {
  enum Mode : uint8_t { Read, Write, Update, Atomic };

  Pipe pipe = Pipe::Scalar;
  Mode mode = Read;
  Memory memory = Memory::GM;
  uint64_t address = 0, size = 0;
  /// Where the operand starts, of which this may be one stride.
  uint64_t origin = address;
};

const char *GetName(Memory memory);
/// "MTE2 writes 64 bytes at UB 0x100"
std::string Describe(const Access &access);

struct CoreFault {
  enum Kind : uint8_t {
    BadFetch,
    IllegalInstruction,
    Trap,
    Unmapped,
    OutOfBounds,
    Misaligned,
    BadParameter,
    StackOverflow,
    FlagOverflow,
    Timeout,
    /// No fault of the kernel: the simulator cannot tell what comes next.
    NotModelled,
  };

  Kind kind;
  /// Its pipe always holds; the rest only for the faults of memory.
  Access access;
  std::string text;
  /// Of the guilty instruction.
  uint64_t pc = 0;
};

} // namespace ascend::simulator
