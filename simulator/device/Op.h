// The operations that the executor knows. Each instruction set has a function
// that translates a word into one of them, once, when the word is first run.
#pragma once

#include "libascend/isa/InstructionSet.h"

namespace ascend::simulator {

constexpr uint8_t kGlobalsRegister = 4, kFirstArgument = 10;
// Registers that no instruction set can name.
constexpr uint8_t kZeroRegister = 32, kSinkRegister = 33;
// The 910B's special registers, and the constants that its words can name.
constexpr uint8_t kFlagRegister = 34, kControlRegister = 35,
                  kLoopCountRegister = 36, kLoopStartRegister = 37,
                  kPadRegister = 38, kFftsRegister = 39, kFillRegister = 40,
                  kAccumulatorRegister = 41, kHasSumRegister = 42,
                  kMaskRegisters = 43;
constexpr int kLeastConstant = -16, kGreatestConstant = 15;
constexpr uint8_t GetConstantRegister(int value) {
  return kMaskRegisters + 2 + value - kLeastConstant;
}
constexpr unsigned kRegisterSlots = GetConstantRegister(kGreatestConstant) + 1;

struct Op {
  enum class Kind : uint8_t {
    Untranslated,
    // rd = f(rs1, rs2 + immediate). The 32-bit forms extend their result's
    // sign.
    Add,
    Sub,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    /// Of the lowest `immediate` bits.
    ExtendSign,
    // In the order of the branches.
    Equal,
    NotEqual,
    Less,
    NotLess,
    LessUnsigned,
    NotLessUnsigned,
    /// Plus rs3.
    MulAdd,
    /// The first if rs3 is not 0, else the second.
    Select,
    /// rd = rs2, with `width` bits of rs1 + immediate from bit `code` on.
    Insert,
    Mul,
    MulHigh,
    MulHighMixed,
    MulHighUnsigned,
    Div,
    DivUnsigned,
    Rem,
    RemUnsigned,
    Add32,
    Sub32,
    ShiftLeft32,
    ShiftRight32,
    ShiftRightSigned32,
    Mul32,
    Div32,
    DivUnsigned32,
    Rem32,
    RemUnsigned32,
    // rd from, or rs2 to, the address rs1 + immediate.
    LoadI8,
    LoadI16,
    LoadI32,
    LoadU8,
    LoadU16,
    LoadU32,
    Load64,
    Store8,
    Store16,
    Store32,
    Store64,
    // To the immediate, if rs1 compares so with rs2.
    BranchEqual,
    BranchNotEqual,
    BranchLess,
    BranchNotLess,
    BranchLessUnsigned,
    BranchNotLessUnsigned,
    // To rs1 + immediate, with the next address in rd.
    Jump,
    Call,
    Return,
    /// `code` is a standin::Opcode; see ComputeFloat.
    Float,
    /// `code` is a native::Control.
    Control,
    /// `code` is a native::Work, and all four registers are inputs.
    Work,
    /// `code` is an aicore::Opcode, and the immediate is the whole word.
    AiCore,
    End,
    Breakpoint,
    Assert,
    Illegal,
    /// The hardware would run it, but the simulator cannot.
    Unmodelled,
    /// Lies just past the code.
    BadFetch,
  };

  Kind kind = Kind::Untranslated;
  uint8_t rd = kSinkRegister, rs1 = kZeroRegister, rs2 = kZeroRegister,
          rs3 = kZeroRegister;
  uint8_t code = 0;
  union {
    uint8_t float_type = 0;
    uint8_t width;
    /// Its place among GetVectorForms(), or past their end.
    uint8_t form;
  };
  uint8_t rounding = 0;
  uint64_t immediate = 0;
};

using Translator = Op (*)(uint32_t word, uint64_t address);

Op TranslateStandIn(uint32_t word, uint64_t address);

/// The result's bits. A conversion between floating-point types has its
/// source's type in the immediate.
uint64_t ComputeFloat(const Op &op, uint64_t a, uint64_t b, uint64_t c);

} // namespace ascend::simulator
