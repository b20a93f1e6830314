// Where control goes after an instruction of the real chips.
#include "libascend/isa/AiCore.h"

#include "libascend/isa/Operands.h"

#include "llvm/Support/Endian.h"

namespace ascend::aicore {

using llvm::ArrayRef;
using llvm::StringRef;
using llvm::support::endian::read32le;
using llvm::support::endian::read64le;

namespace {

constexpr uint8_t kFlowUnit = 2;
constexpr StringRef kUnits[] = {"scalar", "unknown", "flow",    "move",
                                "vector", "unknown", "fixpipe", "cube"};

/// An instruction of the 950 or 310B that is longer than a word or runs in a
/// vector function. Of these only the ones that change the flow are known.
struct VectorRow {
  Position position;
  uint64_t match, mask;
  Flow flow;
  StringRef mnemonic;
};

constexpr uint64_t kLaunchMask = 0xffe0001fffe00000;
constexpr uint64_t kSimdMask = 0xc000003f, kSimtMask = 0x3ffe0001;
// No branch's operands are known, so each is stepped alone.
constexpr VectorRow kVectorRows[] = {
    // clang-format off
    {Position::Scalar, 0x15e0000415600000, kLaunchMask, Flow::VectorLaunch, "VFI"},
    {Position::Scalar, 0x15e0000615400000, kLaunchMask, Flow::VectorLaunch, "VFI_RU"},
    {Position::Scalar, 0x15e0000515400000, kLaunchMask, Flow::VectorLaunch, "VF"},
    {Position::Scalar, 0x15e0000715200000, kLaunchMask, Flow::VectorLaunch, "VF_RU"},
    {Position::Scalar, 0x15e0001c15200000, kLaunchMask, Flow::VectorLaunch, "VF_SIMT"},
    {Position::Simd, 0xc0000013, kSimdMask, Flow::Unknown, ""},
    {Position::Simd, 0xc0000014, kSimdMask, Flow::Unknown, ""},
    {Position::Simd, 0xc0000034, kSimdMask, Flow::Unknown, ""},
    {Position::Simd, 0xc0000039, kSimdMask, Flow::Unknown, ""},
    {Position::Simd, 0xc0000017, kSimdMask, Flow::End, "END"},
    {Position::Simt, 0x00260000, kSimtMask, Flow::Unknown, "START_DVG"},
    {Position::Simt, 0x00a60000, kSimtMask, Flow::Unknown, "END_DVG"},
    {Position::Simt, 0x01260000, kSimtMask, Flow::Unknown, "BRANCH"},
    {Position::Simt, 0x01a60000, kSimtMask, Flow::Unknown, "BRANCH_IND"},
    {Position::Simt, 0x02260000, kSimtMask, Flow::Unknown, "CALL"},
    {Position::Simt, 0x07260000, kSimtMask, Flow::Unknown, "CALL_IND"},
    {Position::Simt, 0x05260001, kSimtMask, Flow::Unknown, "CALLI"},
    {Position::Simt, 0x06260000, kSimtMask, Flow::Unknown, "RET"},
    {Position::Simt, 0x06a60000, kSimtMask, Flow::End, "END"},
    {Position::Simt, 0x00ae0000, kSimtMask, Flow::Wait, "BAR.THREAD_BLOCK"},
    // clang-format on
};

const VectorRow *FindVectorRow(const Instruction &instruction) {
  const VectorRow *row = llvm::find_if(kVectorRows, [&](const VectorRow &row) {
    return row.position == instruction.position &&
           (instruction.bits & row.mask) == row.match;
  });
  return row == std::end(kVectorRows) ? nullptr : row;
}

void ClassifyVector(const VectorRow &row, Instruction &instruction) {
  Word first{uint32_t(instruction.bits)};
  instruction.flow = row.flow;
  if (row.mnemonic.starts_with("VFI"))
    instruction.target = instruction.address + first.JumpBytes();
  else if (row.flow == Flow::VectorLaunch)
    instruction.register_target = {uint8_t(first.Get(20, 16))};
  else if (row.flow == Flow::Wait)
    instruction.synchronization = {Synchronization::Kind::Threads};
}

void Classify(Opcode opcode, Word word, Instruction &instruction) {
  using Kind = Synchronization::Kind;
  auto direct = [&](Flow flow, int64_t bytes) {
    instruction.flow = flow;
    instruction.target = instruction.address + bytes;
  };
  auto indirect = [&](Flow flow, RegisterTarget target) {
    instruction.flow = flow;
    instruction.register_target = target;
  };
  auto offset_in = [&](uint8_t number) {
    return RegisterTarget{number, 4, instruction.address, kJumpRegisterBits};
  };
  auto synchronize = [&](Flow flow, Synchronization synchronization) {
    instruction.flow = flow;
    instruction.synchronization = synchronization;
  };
  uint8_t from = word.FromPipe(), to = word.ToPipe(), low = word.Get(4, 0);

  switch (opcode) {
  case Opcode::Jump:
    return direct(Flow::Jump, word.JumpBytes());
  case Opcode::JumpIf:
    return direct(Flow::ConditionalJump, word.JumpBytes());
  case Opcode::JumpCompare:
    return direct(Flow::ConditionalJump, word.CompareJumpBytes());
  case Opcode::Call:
    return direct(Flow::Call, word.JumpBytes());
  case Opcode::JumpByRegister:
  case Opcode::JumpIfByRegister:
    return indirect(Flow::IndirectJump, offset_in(word.XN()));
  case Opcode::JumpCompareByRegister:
    return indirect(Flow::IndirectJump, offset_in(word.CompareJumpRegister()));
  case Opcode::CallByRegister:
    return indirect(Flow::IndirectCall, offset_in(word.XN()));
  case Opcode::JumpAbsolute:
    return indirect(Flow::IndirectJump, {word.XN(), 4});
  case Opcode::CallAbsolute:
    return indirect(Flow::IndirectCall, {word.XN(), 4});
  case Opcode::Return:
    return indirect(Flow::Return, {kLinkRegister});
  case Opcode::SetFlag:
    return synchronize(Flow::Sequential,
                       {Kind::SetFlag, from, to, word.Flag()});
  case Opcode::WaitFlag:
    return synchronize(Flow::Wait, {Kind::WaitFlag, from, to, word.Flag()});
  case Opcode::Barrier:
    return synchronize(Flow::Wait, {Kind::Barrier, from});
  case Opcode::SetCrossCore:
    return synchronize(Flow::Sequential, {Kind::SetCrossCore, from, 0,
                                          FlagId{true, word.XT(), 8}});
  case Opcode::WaitCrossCore:
  case Opcode::WaitCrossCoreImmediate:
    return synchronize(Flow::CrossCoreWait,
                       {Kind::WaitCrossCore, 0, 0,
                        FlagId{opcode == Opcode::WaitCrossCore, low}});
  case Opcode::End:
    instruction.flow = Flow::End;
    return;
  case Opcode::Trap:
  case Opcode::Breakpoint:
    instruction.flow = Flow::Trap;
    return;
  // The start of a hardware loop is in no register that can be read.
  case Opcode::Loop:
  case Opcode::EndLoop:
    instruction.flow = Flow::Unknown;
    return;
  case Opcode::Unknown:
    if (word.Unit() == kFlowUnit || kUnits[word.Unit()] == "unknown")
      instruction.flow = Flow::Unknown;
    return;
  default:
    return;
  }
}

class AiCore final : public InstructionSet {
public:
  explicit constexpr AiCore(Family family) : m_family(family) {}

private:
  uint8_t GetSize(Word first, Position position) const {
    if (position == Position::Simt)
      return first.Get(0, 0) ? 16 : 8;
    // Work for a unit that runs vector functions; from 0x158 on it is one word
    // long.
    bool is_pair = position == Position::Scalar && m_family & (k950 | k310B) &&
                   first.Get(31, 23) == 0x2a;
    return is_pair ? 8 : 4;
  }

  static bool IsPlain(const Instruction &instruction) {
    return instruction.position == Position::Scalar && instruction.size == 4;
  }

  std::optional<Instruction> Decode(ArrayRef<uint8_t> code, uint64_t address,
                                    Position position) const override {
    if (code.size() < sizeof(Word))
      return std::nullopt;
    Word word{read32le(code.data())};
    Instruction instruction{address, word.bits, GetSize(word, position),
                            position};
    if (code.size() < instruction.size)
      return std::nullopt;
    if (instruction.size > sizeof(Word))
      instruction.bits = read64le(code.data());
    if (IsPlain(instruction))
      Classify(Identify(word, m_family), word, instruction);
    else if (const VectorRow *row = FindVectorRow(instruction))
      ClassifyVector(*row, instruction);
    return instruction;
  }

  std::optional<FrameWork>
  GetFrameWork(const Instruction &instruction) const override {
    using Kind = FrameWork::Kind;
    Word word{uint32_t(instruction.bits)};
    int64_t immediate = word.Get(11, 0);
    switch (IsPlain(instruction) ? Identify(word, m_family) : Opcode::Unknown) {
    case Opcode::MoveImmediate:
      return FrameWork{Kind::Add, word.XD(), {}, {}, word.Get(15, 0)};
    case Opcode::Move:
      return FrameWork{Kind::Add, word.XD(), word.XN()};
    case Opcode::AddImmediate:
      return FrameWork{Kind::Add, word.XD(), word.XN(), {}, immediate};
    case Opcode::SubtractImmediate:
      return FrameWork{Kind::Add, word.XD(), word.XN(), {}, -immediate};
    case Opcode::Add:
      return FrameWork{Kind::Add, word.XD(), word.XN(), word.XM()};
    case Opcode::Subtract:
      return FrameWork{Kind::Subtract, word.XD(), word.XN(), word.XM()};
    case Opcode::Store:
      if (1 << word.Type() == sizeof(uint64_t))
        return FrameWork{Kind::Store, word.XD(), word.XN(), {}, word.Offset()};
      [[fallthrough]];
    default:
      return std::nullopt;
    }
  }

  InstructionText GetText(const Instruction &instruction) const override {
    if (IsPlain(instruction)) {
      Word word{uint32_t(instruction.bits)};
      const Row *row = FindRow(word, m_family);
      return row ? aicore::GetText(*row, word, instruction.address)
                 : GetUnknownText(kUnits[word.Unit()], instruction);
    }
    static constexpr StringRef kPositions[] = {"vector", "simd", "simt"};
    InstructionText text =
        GetUnknownText(kPositions[size_t(instruction.position)], instruction);
    const VectorRow *row = FindVectorRow(instruction);
    if (row && !row->mnemonic.empty())
      return {row->mnemonic, text.operands};
    return text;
  }

  /// The compiler reaches far by three moves into a register, and a jump.
  void ResolveFarTarget(Instruction &jump,
                        ArrayRef<uint8_t> code_before) const override {
    constexpr unsigned kMoves = 3;
    if (!jump.register_target ||
        jump.register_target->bits != kJumpRegisterBits ||
        code_before.size() < kMoves * sizeof(Word))
      return;
    ArrayRef<uint8_t> moves = code_before.take_back(kMoves * sizeof(Word));
    uint64_t value = 0;
    for (unsigned part = 0; part < kMoves; ++part) {
      Word move{read32le(&moves[part * sizeof(Word)])};
      if (Identify(move) != (part ? Opcode::MoveKeep : Opcode::MoveImmediate) ||
          move.XD() != jump.register_target->number || move.Type() != part)
        return;
      value |= uint64_t(move.Get(15, 0)) << 16 * part;
    }
    Opcode opcode = Identify({uint32_t(jump.bits)}, m_family);
    jump.target = jump.register_target->Resolve(value);
    jump.flow = opcode == Opcode::CallByRegister   ? Flow::Call
                : opcode == Opcode::JumpByRegister ? Flow::Jump
                                                   : Flow::ConditionalJump;
  }

  Family m_family;
};

} // namespace

const InstructionSet &GetInstructionSet(Family family) {
  static constexpr AiCore kSets[] = {AiCore(k910B), AiCore(k910), AiCore(k950),
                                     AiCore(k310B), AiCore(kUnknownChip)};
  return kSets[llvm::countr_zero(unsigned(family))];
}

} // namespace ascend::aicore
