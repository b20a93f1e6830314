// The code that msdebug-cc emits: RV64IM with Zfinx, Zdinx and Zhinx, whose
// floating-point values live in the general registers. x0 is zero, x29 the
// frame pointer, x30 the stack pointer and x31 the link register.
#pragma once

#include "libascend/isa/InstructionSet.h"

namespace ascend::standin {

enum class Opcode : uint8_t {
#define OPCODE(name, mnemonic, match, format) name,
#include "libascend/isa/StandIn.def"
  Unknown,
};

/// How a word holds its operands.
enum class Format : uint8_t {
  Bare,
  Fence,
  Control,
  Work,
  Upper,
  Jump,
  Branch,
  Load,
  Store,
  Immediate,
  Shift,
  ShiftWord,
  Register,
  // Those from here on have a floating-point type.
  Fused,
  FloatRounded,
  Float,
  FloatUnary,
  FloatClass,
  FloatConvert,
};

/// The values are those of the `fmt` field.
enum class FloatType : uint8_t { Single, Double, Half };

/// Fields that the opcode does not have hold whatever bits lie in their place.
struct Decoded {
  Opcode opcode = Opcode::Unknown;
  Format format = Format::Bare;
  uint8_t rd, rs1, rs2, rs3;
  /// Also the rounding mode, and the operation of a Control word.
  uint8_t funct3;
  /// Of the result, or of the operands if the result is an integer. The source
  /// of FcvtFloat has the type `FloatType(rs2)`.
  FloatType float_type;
  /// Sign-extended, and in bytes for jumps. The operation of a Work word.
  int64_t immediate = 0;
};

Decoded Decode(uint32_t word);
InstructionText GetText(const Instruction &instruction);

/// A vector function has its own x0 to x31, each in two of the chip's 4-byte
/// registers: R(62 - 2n) and R(63 - 2n) in SIMT code, TPESn and S(64 + n) in
/// SIMD code. These are their DWARF numbers, the low half first.
constexpr std::pair<uint16_t, uint16_t> GetRegisterHalves(Position position,
                                                          unsigned n) {
  constexpr unsigned kR0 = 265, kTpes0 = 457, kS64 = 201;
  if (position == Position::Simt)
    return {kR0 + 62 - 2 * n, kR0 + 63 - 2 * n};
  return {kTpes0 + n, kS64 + n};
}

const InstructionSet &GetInstructionSet();

} // namespace ascend::standin
