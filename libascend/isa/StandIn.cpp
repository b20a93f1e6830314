#include "libascend/isa/StandIn.h"

#include "libascend/isa/OpcodeTable.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

namespace ascend::standin {

using llvm::SignExtend64;
using native::Control;
using native::Work;

namespace {

constexpr uint32_t GetMask(Format format) {
  constexpr uint32_t kOpcode = 0x7f, kFunct3 = 0x7000, kFunct5 = 0xf8000000,
                     kRs2 = 0x01f00000;
  switch (format) {
  case Format::Bare:
    return 0xffffffff;
  case Format::Control:
  case Format::Work:
  case Format::Upper:
  case Format::Jump:
  case Format::Fused:
    return kOpcode;
  case Format::Fence:
  case Format::Branch:
  case Format::Load:
  case Format::Store:
  case Format::Immediate:
    return kOpcode | kFunct3;
  case Format::Shift:
    return kOpcode | kFunct3 | 0xfc000000;
  case Format::ShiftWord:
  case Format::Register:
    return kOpcode | kFunct3 | 0xfe000000;
  case Format::FloatRounded:
    return kOpcode | kFunct5;
  case Format::Float:
    return kOpcode | kFunct5 | kFunct3;
  case Format::FloatUnary:
    return kOpcode | kFunct5 | kRs2;
  case Format::FloatClass:
    return kOpcode | kFunct5 | kRs2 | kFunct3;
  case Format::FloatConvert:
    return kOpcode | kFunct5 | 0x01c00000;
  }
}

struct Row {
  uint32_t match, mask;
  Format format;
};

/// In the order of Opcode.
constexpr Row kRows[] = {
#define OPCODE(name, mnemonic, match, format)                                  \
  {match, GetMask(Format::format), Format::format},
#include "libascend/isa/StandIn.def"
};

int64_t GetImmediate(Format format, uint32_t word) {
  switch (format) {
  case Format::Work:
    return Bits(word, 26, 25) << 3 | Bits(word, 14, 12);
  case Format::Upper:
    return int32_t(word & 0xfffff000);
  case Format::Jump:
    return SignExtend64<21>(Bits(word, 31, 31) << 20 |
                            Bits(word, 19, 12) << 12 |
                            Bits(word, 20, 20) << 11 | Bits(word, 30, 21) << 1);
  case Format::Branch:
    return SignExtend64<13>(Bits(word, 31, 31) << 12 | Bits(word, 7, 7) << 11 |
                            Bits(word, 30, 25) << 5 | Bits(word, 11, 8) << 1);
  case Format::Store:
    return SignExtend64<12>(Bits(word, 31, 25) << 5 | Bits(word, 11, 7));
  case Format::Shift:
  case Format::ShiftWord:
    return Bits(word, 25, 20);
  default:
    return SignExtend64<12>(Bits(word, 31, 20));
  }
}

/// Quad precision, rounding modes 5 and 6, and a conversion to the same type.
bool IsReserved(Format format, const Decoded &decoded) {
  auto source = FloatType(decoded.rs2);
  if (format == Format::FloatConvert &&
      (source > FloatType::Half || source == decoded.float_type))
    return true;
  return format >= Format::Fused &&
         (decoded.float_type > FloatType::Half || decoded.funct3 == 5 ||
          decoded.funct3 == 6);
}

void ClassifyControl(const Decoded &control, Instruction &instruction) {
  using Kind = Synchronization::Kind;
  uint8_t low = control.immediate & 0xf, high = control.immediate >> 4 & 0xf;
  // x0 is zero, so it need not be read.
  FlagId flag{.in_register = control.rs1 != 0, .value = control.rs1};
  auto set = [&](Flow flow, Synchronization synchronization) {
    instruction.flow = flow;
    instruction.synchronization = synchronization;
  };
  switch (Control(control.funct3)) {
  case Control::SetFlag:
    return set(Flow::Sequential, {Kind::SetFlag, low, high, flag});
  case Control::WaitFlag:
    return set(Flow::Wait, {Kind::WaitFlag, low, high, flag});
  case Control::Barrier:
    return set(Flow::Wait, {Kind::Barrier, low});
  case Control::SetCross:
    return set(Flow::Sequential, {Kind::SetCrossCore, low, 0, flag});
  case Control::WaitCross:
    return set(Flow::CrossCoreWait, {Kind::WaitCrossCore, 0, 0, flag});
  case Control::SyncThreads:
    return set(Flow::Wait, {Kind::Threads});
  case Control::ReadSpecial:
  case Control::SetAtomic:
    return;
  }
}

Flow GetJalrFlow(const Decoded &jalr) {
  if (jalr.rd != 0)
    return Flow::IndirectCall;
  return jalr.rs1 == kLinkRegister && jalr.immediate == 0 ? Flow::Return
                                                          : Flow::IndirectJump;
}

void Classify(const Decoded &decoded, Instruction &instruction) {
  switch (decoded.opcode) {
  case Opcode::Unknown:
    instruction.flow = Flow::Unknown;
    return;
  case Opcode::End:
    instruction.flow = Flow::End;
    return;
  case Opcode::Breakpoint:
  case Opcode::Assert:
  case Opcode::Ebreak:
  case Opcode::Unimp:
    instruction.flow = Flow::Trap;
    return;
  case Opcode::Control:
    return ClassifyControl(decoded, instruction);
  case Opcode::Work:
    if (auto work = Work(decoded.immediate);
        work == Work::LaunchSimd || work == Work::LaunchSimt) {
      instruction.flow = Flow::VectorLaunch;
      instruction.register_target = {decoded.rd};
    }
    return;
  case Opcode::Jal:
    instruction.flow = decoded.rd ? Flow::Call : Flow::Jump;
    instruction.target = instruction.address + decoded.immediate;
    return;
  case Opcode::Jalr:
    instruction.flow = GetJalrFlow(decoded);
    instruction.register_target = {.number = decoded.rs1,
                                   .base = uint64_t(decoded.immediate)};
    return;
  default:
    if (decoded.format == Format::Branch) {
      instruction.flow = Flow::ConditionalJump;
      instruction.target = instruction.address + decoded.immediate;
    }
  }
}

class StandIn final : public InstructionSet {
  std::optional<Instruction> Decode(llvm::ArrayRef<uint8_t> code,
                                    uint64_t address,
                                    Position position) const override {
    if (code.size() < sizeof(uint32_t))
      return std::nullopt;
    uint32_t word = llvm::support::endian::read32le(code.data());
    Instruction instruction{
        .address = address, .bits = word, .position = position};
    Classify(standin::Decode(word), instruction);
    return instruction;
  }

  std::optional<FrameWork>
  GetFrameWork(const Instruction &instruction) const override {
    using enum FrameWork::Kind;
    Decoded word = standin::Decode(instruction.bits);
    auto source = [](uint8_t number) {
      return number ? std::optional(number) : std::nullopt;
    };
    switch (word.opcode) {
    case Opcode::Lui:
      return FrameWork{Add, word.rd, {}, {}, word.immediate};
    case Opcode::Addi:
    case Opcode::Addiw:
      return FrameWork{Add, word.rd, source(word.rs1), {}, word.immediate};
    case Opcode::Add:
      return FrameWork{Add, word.rd, source(word.rs1), source(word.rs2)};
    case Opcode::Sub:
      return FrameWork{Subtract, word.rd, source(word.rs1), source(word.rs2)};
    case Opcode::Sd:
      return FrameWork{Store, word.rs2, word.rs1, {}, word.immediate};
    default:
      return std::nullopt;
    }
  }

  void ResolveFarTarget(Instruction &jump,
                        llvm::ArrayRef<uint8_t> code_before) const override {
    bool is_call = jump.flow == Flow::IndirectCall;
    if ((!is_call && jump.flow != Flow::IndirectJump) ||
        code_before.size() < sizeof(uint32_t))
      return;
    Decoded upper = standin::Decode(llvm::support::endian::read32le(
        code_before.take_back(sizeof(uint32_t)).data()));
    if (upper.opcode != Opcode::Auipc ||
        upper.rd != jump.register_target->number)
      return;
    jump.target = jump.register_target->Resolve(
        jump.address - sizeof(uint32_t) + upper.immediate);
    jump.flow = is_call ? Flow::Call : Flow::Jump;
  }

  InstructionText GetText(const Instruction &instruction) const override {
    return standin::GetText(instruction);
  }
};

} // namespace

Decoded Decode(uint32_t word) {
  static const OpcodeTable<Row, 0> table(kRows);
  Decoded decoded{.rd = uint8_t(Bits(word, 11, 7)),
                  .rs1 = uint8_t(Bits(word, 19, 15)),
                  .rs2 = uint8_t(Bits(word, 24, 20)),
                  .rs3 = uint8_t(Bits(word, 31, 27)),
                  .funct3 = uint8_t(Bits(word, 14, 12)),
                  .float_type = FloatType(Bits(word, 26, 25))};
  const Row *row = table.Find(word);
  if (!row || IsReserved(row->format, decoded))
    return decoded;
  decoded.opcode = Opcode(row - kRows);
  decoded.format = row->format;
  decoded.immediate = GetImmediate(row->format, word);
  return decoded;
}

const InstructionSet &GetInstructionSet() {
  static constexpr StandIn set;
  return set;
}

} // namespace ascend::standin
