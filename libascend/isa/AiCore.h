// The instructions of the real chips, as far as public material shows them.
// AiCore.def has the table, and docs/binaries.md its sources.
#pragma once

#include "libascend/isa/InstructionSet.h"
#include "libascend/isa/OpcodeTable.h"

#include "llvm/Support/MathExtras.h"

namespace ascend::aicore {

/// What an instruction does. Forms that differ in a field of Word share one.
enum class Opcode : uint8_t {
  Unknown,

  // XD = XN op XM, of Word::Type().
  Add,
  Subtract,
  Multiply,
  MultiplyAdd,
  Divide,
  Remainder,
  Max,
  Min,
  Select,
  And,
  Or,
  Xor,
  Compare,
  CompareToRegister,
  CompareImmediate,
  AddImmediate,
  MultiplyImmediate,
  SubtractImmediate,

  // XD = op XN, or XD = XD op XN.
  SquareRoot,
  Negate,
  Absolute,
  Not,
  ShiftLeft,
  ShiftLeftImmediate,
  ShiftRight,
  ShiftRightImmediate,
  CountBits,
  FindFirst,
  SetBit,
  CountLeadingZeros,
  Convert,
  SignExtend,
  ZeroExtend,
  Insert,
  InsertImmediate,
  Move,
  MoveImmediate,
  MoveImmediateTimes8,
  MoveKeep,
  AddressPage,
  ReadSpecial,
  WriteSpecial,
  WriteSpecialImmediate,

  // An index counts elements; an offset counts bytes.
  Load,
  LoadAndAdvance,
  LoadIndexed,
  LoadPair,
  Store,
  StoreAndAdvance,
  StoreIndexed,
  StorePair,
  StoreConstant,
  StoreConstantIndexed,
  /// It has a name, but its effect is not known well enough.
  OtherScalar,

  // With "ByRegister", a register holds the offset in words.
  Jump,
  JumpByRegister,
  JumpIf,
  JumpIfByRegister,
  JumpCompare,
  JumpCompareByRegister,
  /// The register holds the address divided by 4.
  JumpAbsolute,
  Call,
  CallByRegister,
  CallAbsolute,
  Return,
  Loop,
  EndLoop,
  End,
  Trap,
  Breakpoint,
  /// It waits for or maintains a cache, or does nothing at all.
  Hint,
  SetFlag,
  WaitFlag,
  Barrier,
  /// Orders the cube unit and the copies around it.
  HardwareFlag,
  SetCrossCore,
  WaitCrossCore,
  WaitCrossCoreImmediate,

  /// In blocks of 32 bytes.
  CopyGmToUb,
  CopyUbToGm,
  CopyUbToUb,
  CopyGmToL1,
  CopyL1ToGm,
  FillL1,
  /// In bytes, with padding.
  CopyGmToUbAligned,
  CopyUbToGmAligned,
  /// Other moves, by the memory that they write.
  MoveToUb,
  MoveToL1,
  MoveToL0A,
  MoveToL0B,
  /// The bias table, or the fixpipe's buffer.
  MoveToTable,
  FixpipeToGm,
  MatrixMultiply,

  MoveMask,
  /// Operations that write to UB at XD or above.
  Vector,
  /// Those that may write anywhere in UB.
  VectorScatter,
  /// Those that write only the vector unit's registers.
  VectorSetup,
};

/// The first three are in the order of their encoding.
enum class ScalarType : uint8_t { S64, U64, F32, B64 };
enum class Condition : uint8_t { EQ, NE, LT, GT, GE, LE };

/// Special registers whose meaning is known.
enum class Special : uint8_t {
  PC = 0,
  BlockId = 1,
  Status = 2,
  Control = 3,
  ParaBase = 4,
  LoopCount = 8,
  BlockCount = 9,
  ConditionFlag = 11,
  FillValue = 15,
  CoreId = 16,
  SysVaBase = 67,
  PadValue = 70,
  Accumulator = 87,
  SubBlockCount = 95,
  SubBlockId = 96,
  FftsBase = 97,
};

/// An instruction's fields. Which of them it has depends on its opcode.
struct Word {
  constexpr uint32_t Get(unsigned high, unsigned low) const {
    return Bits(bits, high, low);
  }
  constexpr int64_t GetSigned(unsigned high, unsigned low) const {
    return llvm::SignExtend64(Get(high, low), high - low + 1);
  }

  constexpr uint8_t Unit() const { return Get(31, 29); }
  constexpr uint8_t XD() const { return Get(21, 17); }
  constexpr uint8_t XN() const { return Get(16, 12); }
  constexpr uint8_t XM() const { return Get(11, 7); }
  constexpr uint8_t XT() const { return Get(6, 2); }
  /// A ScalarType, the log of a width in bytes, or MOVK's halfword.
  constexpr uint8_t Type() const { return Get(23, 22); }
  /// The bit that FindFirst, CountBits and SetBit are about.
  constexpr bool BitValue() const { return Get(6, 6); }

  constexpr int64_t Offset() const { return GetSigned(11, 0); }
  constexpr int64_t PairOffset() const { return GetSigned(6, 1); }
  constexpr int64_t ConstantOffset() const {
    return llvm::SignExtend64<12>(Get(21, 17) << 7 | Get(11, 5));
  }
  /// 0, 1 or -1.
  constexpr int64_t Constant() const { return Get(1, 1) ? -1 : Get(0, 0); }

  constexpr uint8_t InsertPosition() const { return Type() << 4 | Get(8, 5); }
  constexpr uint8_t InsertWidth() const { return Get(4, 0) + 1; }
  constexpr uint8_t ImmediatePosition() const {
    return Get(22, 22) << 5 | XN();
  }
  /// Without the extension bit, as many bits as the immediate needs.
  uint8_t ImmediateWidth() const {
    return Get(23, 23) ? 8 : llvm::bit_width(Get(7, 0) | 1);
  }
  constexpr uint8_t PageRegister() const { return Get(20, 16); }
  constexpr uint64_t GetPage(uint64_t pc) const {
    return (pc & ~0xfffULL) + GetSigned(15, 0) * 0x1000;
  }
  constexpr Special SourceSpecial() const {
    return Special(Get(0, 0) << 7 | Type() << 5 | XN());
  }
  constexpr Special TargetSpecial() const { return Special(Get(23, 17)); }

  constexpr int64_t JumpBytes() const { return GetSigned(15, 0) * 4; }
  constexpr int64_t CompareJumpBytes() const { return GetSigned(14, 5) * 4; }
  constexpr uint8_t CompareJumpRegister() const { return Get(9, 5); }
  constexpr uint8_t ComparedRegister() const {
    return Get(24, 21) << 1 | Get(15, 15);
  }
  constexpr ScalarType ComparedType() const { return ScalarType(Get(26, 25)); }
  constexpr bool ComparesRegisters() const { return Get(16, 16); }

  constexpr uint8_t FromPipe() const { return Get(13, 10); }
  constexpr uint8_t ToPipe() const { return Get(14, 14) << 3 | Get(9, 7); }
  constexpr FlagId Flag() const {
    if (Get(17, 17))
      return {.in_register = true, .value = XT()};
    return {.in_register = false,
            .value = uint8_t(Get(18, 18) << 2 | Get(1, 0))};
  }

  uint32_t bits;
};

/// A register holds a jump's offset in this many bits, with a sign.
constexpr uint8_t kJumpRegisterBits = 46;

/// Chips that encode some instruction differently, as bits of a set.
enum Family : uint8_t {
  k910B = 1,
  /// And the 310P.
  k910 = 2,
  k950 = 4,
  k310B = 8,
  kUnknownChip = 16,
};

struct Row {
  Opcode opcode;
  uint32_t match, mask;
  uint8_t families;
  /// See AiCore.def.
  llvm::StringRef text;
};

/// Null for a word that is not known.
const Row *FindRow(Word word, Family family);

inline Opcode Identify(Word word, Family family = k910B) {
  const Row *row = FindRow(word, family);
  return row ? row->opcode : Opcode::Unknown;
}

InstructionText GetText(const Row &row, Word word, uint64_t address);

const InstructionSet &GetInstructionSet(Family family);

} // namespace ascend::aicore
