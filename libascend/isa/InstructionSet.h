// What a debugger needs to know of an instruction: where control goes next, and
// how to show it. The simulator's view, with every operand, is in AiCore.h
// and StandIn.h.
#pragma once

#include "libascend/chip/Types.h"
#include "libascend/isa/Native.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/MathExtras.h"

#include <optional>

namespace ascend {

// The same on every chip, and in stand-in code.
using native::kAssertWord, native::kBreakpointWord, native::kEndWord;
using native::kFramePointer, native::kLinkRegister, native::kStackPointer;

enum class Flow : uint8_t {
  Sequential,
  /// Sequential, but it may block on another pipe of the same core.
  Wait,
  /// Sequential, but it may block until another core has moved.
  CrossCoreWait,
  /// Sequential for the scalar unit. It starts a vector function at the target.
  VectorLaunch,
  Jump,
  ConditionalJump,
  Call,
  /// These two may also fall through: some are conditional.
  IndirectJump,
  IndirectCall,
  Return,
  /// Of the kernel, or of a vector function.
  End,
  /// A breakpoint, or a failed assertion.
  Trap,
  /// It may go anywhere, so step it alone.
  Unknown,
};

/// The target is `base + scale *` the value of a general register.
struct RegisterTarget {
  uint64_t Resolve(uint64_t value) const {
    return base + scale * llvm::SignExtend64(value, bits);
  }

  uint8_t number;
  uint8_t scale = 1;
  uint64_t base = 0;
  /// How many bits of the register count.
  uint8_t bits = 64;
};

/// An operand that is either in the instruction or in a general register.
struct FlagId {
  /// The flag, given the value of the register.
  uint8_t Resolve(uint64_t bits) const { return bits >> shift & 0xf; }

  bool in_register;
  /// The flag, or the register's number.
  uint8_t value;
  uint8_t shift = 0;
};

/// An instruction that sets or awaits a flag, or drains a pipe.
struct Synchronization {
  enum class Kind : uint8_t {
    SetFlag,
    WaitFlag,
    Barrier,
    SetCrossCore,
    WaitCrossCore,
    /// The threads of a SIMT function wait for each other.
    Threads,
  };
  Kind kind;
  /// See GetPipeName. A barrier and SetCrossCore have only `from_pipe`.
  uint8_t from_pipe = 0, to_pipe = 0;
  std::optional<FlagId> flag;
};

struct Instruction {
  uint64_t GetNext() const { return address + size; }
  bool IsCall() const {
    return flow == Flow::Call || flow == Flow::IndirectCall;
  }

  uint64_t address;
  /// The first word, and the second above it if there is one.
  uint64_t bits;
  uint8_t size = 4;
  Position position = Position::Scalar;
  Flow flow = Flow::Sequential;
  std::optional<uint64_t> target;
  std::optional<RegisterTarget> register_target;
  std::optional<Synchronization> synchronization;
};

/// One of the few operations that stack frames are built with.
struct FrameWork {
  enum class Kind : uint8_t {
    /// subject = left + right + constant
    Add,
    /// subject = left - right + constant
    Subtract,
    /// All of `subject` goes to the address left + constant.
    Store,
  };
  Kind kind;
  /// General registers. An absent one counts as 0.
  uint8_t subject;
  std::optional<uint8_t> left, right;
  int64_t constant = 0;
};

struct InstructionText {
  /// Of a word that is not known: its unit in angle brackets, like "<cube>".
  llvm::SmallString<24> mnemonic;
  /// A target is a plain address; see CodeListing::DescribeAddress.
  llvm::SmallString<64> operands;
  bool is_known = true;
};

class InstructionSet {
public:
  /// `code` starts at `address`, in any address space: targets will be in the
  /// same. Nothing if it is shorter than the instruction.
  virtual std::optional<Instruction>
  Decode(llvm::ArrayRef<uint8_t> code, uint64_t address,
         Position position = Position::Scalar) const = 0;

  virtual InstructionText GetText(const Instruction &instruction) const = 0;

  virtual std::optional<FrameWork>
  GetFrameWork(const Instruction &instruction) const = 0;

  /// Makes a jump or a call through a register a direct one, if the code just
  /// before it fixes its target.
  virtual void ResolveFarTarget(Instruction &jump,
                                llvm::ArrayRef<uint8_t> code_before) const = 0;

protected:
  ~InstructionSet() = default;
};

/// "MTE2", "VEC", "ALL"; empty for a number that names no known pipe.
llvm::StringRef GetPipeName(unsigned pipe);

} // namespace ascend
