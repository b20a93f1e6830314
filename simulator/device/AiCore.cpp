// Translates the vendor compiler's code for the 910B. What is rare, or has two
// effects, becomes Op::Kind::AiCore; see AiCoreScalar.cpp.
#include "simulator/device/AiCore.h"

#include "simulator/device/VectorForms.h"

namespace ascend::simulator {
namespace {

using Kind = Op::Kind;
using aicore::Condition;
using aicore::Opcode;
using aicore::ScalarType;
using aicore::Special;
using aicore::Word;
using native::Control;

Op Constant(Kind kind, uint8_t rd, uint8_t rs1, uint64_t value) {
  return {.kind = kind, .rd = rd, .rs1 = rs1, .immediate = value};
}

Op Insert(uint8_t rd, uint8_t rs1, uint64_t value, uint8_t position,
          uint8_t width) {
  if (position + width > 64)
    return {Kind::Unmodelled};
  return {.kind = Kind::Insert,
          .rd = rd,
          .rs1 = rs1,
          .rs2 = rd,
          .code = position,
          .width = width,
          .immediate = value};
}

/// `first` is Kind::Equal or Kind::BranchEqual, whose families are alike.
Op Compare(Kind first, Condition condition, ScalarType type, uint8_t a,
           uint8_t b) {
  constexpr unsigned kPlaces[] = {0, 1, 2, 2, 3, 3};
  unsigned place = kPlaces[unsigned(condition)];
  if (place >= 2 && type == ScalarType::U64)
    place += 2;
  if (condition == Condition::GT || condition == Condition::LE)
    std::swap(a, b);
  return {.kind = Kind(unsigned(first) + place), .rs1 = a, .rs2 = b};
}

Op CompareImmediate(Word word) {
  auto condition = Condition(word.Get(24, 22));
  int64_t value = word.Offset();
  if (condition == Condition::GT || condition == Condition::LE) {
    condition = condition == Condition::GT ? Condition::GE : Condition::LT;
    ++value;
  }
  Kind kind = Compare(Kind::Equal, condition, ScalarType::S64, 0, 0).kind;
  return Constant(kind, kFlagRegister, word.XN(), value);
}

Op Ask(Control control, uint64_t immediate, uint8_t operand = kZeroRegister,
       uint8_t result = kSinkRegister) {
  return {.kind = Kind::Control,
          .rd = result,
          .rs1 = operand,
          .code = uint8_t(control),
          .immediate = immediate};
}

/// For the special registers that hold what was last written to them.
std::optional<uint8_t> GetSlot(Special special) {
  switch (special) {
  case Special::ConditionFlag:
    return kFlagRegister;
  case Special::Control:
    return kControlRegister;
  case Special::LoopCount:
    return kLoopCountRegister;
  case Special::PadValue:
    return kPadRegister;
  case Special::FillValue:
    return kFillRegister;
  case Special::FftsBase:
    return kFftsRegister;
  default:
    return std::nullopt;
  }
}

/// For those that the launch fixes.
std::optional<native::Special> GetFixed(Special special) {
  using Native = native::Special;
  constexpr std::pair<Special, Native> kFixed[] = {
      {Special::BlockId, Native::BlockId},
      {Special::BlockCount, Native::BlockCount},
      {Special::ParaBase, Native::ParaBase},
      {Special::CoreId, Native::CoreId},
      {Special::SysVaBase, Native::SysVaBase},
      {Special::SubBlockId, Native::SubBlockId},
      {Special::SubBlockCount, Native::SubBlockCount}};
  for (auto [real, native] : kFixed)
    if (real == special)
      return native;
  return std::nullopt;
}

std::optional<Op> ReadSpecial(Word word, uint64_t address) {
  Special special = word.SourceSpecial();
  if (std::optional<native::Special> fixed = GetFixed(special))
    return Ask(Control::ReadSpecial, uint64_t(*fixed), kZeroRegister,
               word.XD());
  if (special == Special::PC)
    return Constant(Kind::Add, word.XD(), kZeroRegister, address);
  // What a loop leaves in its counter is not known.
  if (std::optional<uint8_t> slot = GetSlot(special);
      slot && special != Special::LoopCount)
    return Constant(Kind::Add, word.XD(), *slot, 0);
  return std::nullopt;
}

/// A write that is dropped must not be read back as the old value. Those with
/// no slot only set up operations that are not modelled.
Op WriteSpecial(Special special, uint8_t source, uint64_t value) {
  if (special == Special::PC || special == Special::Accumulator ||
      GetFixed(special))
    return {Kind::Unmodelled};
  return Constant(Kind::Add, GetSlot(special).value_or(kSinkRegister), source,
                  value);
}

std::optional<Op> TranslateArithmetic(Opcode opcode, Word word) {
  uint8_t d = word.XD(), n = word.XN(), m = word.XM();
  auto type = ScalarType(word.Type());
  auto integer = [&](Op op) {
    return type == ScalarType::F32 ? std::nullopt : std::optional(op);
  };
  Kind shift_right =
      type == ScalarType::S64 ? Kind::ShiftRightSigned : Kind::ShiftRight;
  unsigned bits = 8 << word.Type();

  switch (opcode) {
    // clang-format off
  case Opcode::Add:         return integer({Kind::Add, d, n, m});
  case Opcode::Subtract:    return integer({Kind::Sub, d, n, m});
  case Opcode::Multiply:    return integer({Kind::Mul, d, n, m});
  case Opcode::MultiplyAdd: return integer({Kind::MulAdd, d, n, m, d});
  case Opcode::Negate:      return integer({Kind::Sub, d, kZeroRegister, n});
  case Opcode::Select:      return Op{Kind::Select, d, n, m, kFlagRegister};
  case Opcode::And:         return Op{Kind::And, d, n, m};
  case Opcode::Or:          return Op{Kind::Or, d, n, m};
  case Opcode::Xor:         return Op{Kind::Xor, d, n, m};
  case Opcode::Move:        return Op{Kind::Add, d, n};
  case Opcode::ShiftLeft:   return Op{Kind::ShiftLeft, d, d, n};
  case Opcode::ShiftRight:  return Op{shift_right, d, d, n};
  case Opcode::Not:                 return Constant(Kind::Xor, d, n, -1);
  case Opcode::AddImmediate:        return Constant(Kind::Add, d, n, word.Get(11, 0));
  case Opcode::SubtractImmediate:   return Constant(Kind::Sub, d, n, word.Get(11, 0));
  case Opcode::MultiplyImmediate:   return Constant(Kind::Mul, d, n, word.Offset());
  case Opcode::ShiftLeftImmediate:  return Constant(Kind::ShiftLeft, d, d, word.Get(5, 0));
  case Opcode::ShiftRightImmediate: return Constant(shift_right, d, d, word.Get(5, 0));
  case Opcode::SignExtend:          return Constant(Kind::ExtendSign, d, n, bits);
  case Opcode::ZeroExtend:          return Constant(Kind::And, d, n, (1ULL << bits) - 1);
  case Opcode::MoveImmediate:       return Constant(Kind::Add, d, kZeroRegister, word.Get(15, 0));
  case Opcode::MoveImmediateTimes8: return Constant(Kind::Add, d, kZeroRegister, word.Get(15, 0) * 8);
  case Opcode::CompareImmediate:    return CompareImmediate(word);
  // clang-format on
  case Opcode::MoveKeep:
    return Insert(d, kZeroRegister, word.Get(15, 0), word.Type() * 16, 16);
  case Opcode::Insert:
    return Insert(d, n, 0, word.InsertPosition(), word.InsertWidth());
  case Opcode::InsertImmediate:
    return Insert(d, kZeroRegister, word.Get(7, 0), word.ImmediatePosition(),
                  word.ImmediateWidth());
  case Opcode::Compare:
  case Opcode::CompareToRegister: {
    Op op = Compare(Kind::Equal, Condition(word.Get(6, 4)), type, n, m);
    op.rd = opcode == Opcode::Compare ? kFlagRegister : d;
    return integer(op);
  }
  default:
    return std::nullopt;
  }
}

std::optional<Op> Translate(Opcode opcode, Word word, uint64_t address) {
  constexpr Kind kLoads[] = {Kind::LoadU8, Kind::LoadU16, Kind::LoadU32,
                             Kind::Load64};
  auto store = [&](uint8_t source, uint64_t offset) {
    return Op{.kind = Kind(unsigned(Kind::Store8) + word.Type()),
              .rs1 = word.XN(),
              .rs2 = source,
              .immediate = offset};
  };
  auto flag = [&](Control control) {
    FlagId id = word.Flag();
    return Ask(control, word.FromPipe() | word.ToPipe() << 4,
               id.in_register ? id.value : GetConstantRegister(id.value));
  };
  uint64_t target = address + word.JumpBytes();

  switch (opcode) {
  case Opcode::Load:
    return Constant(kLoads[word.Type()], word.XD(), word.XN(), word.Offset());
  case Opcode::Store:
    return store(word.XD(), word.Offset());
  case Opcode::StoreConstant:
    return store(GetConstantRegister(word.Constant()), word.ConstantOffset());
  case Opcode::AddressPage:
    return Constant(Kind::Add, word.PageRegister(), kZeroRegister,
                    word.GetPage(address));
  case Opcode::ReadSpecial:
    return ReadSpecial(word, address);
  case Opcode::WriteSpecial:
    return WriteSpecial(word.TargetSpecial(), word.XN(), 0);
  case Opcode::WriteSpecialImmediate:
    return WriteSpecial(word.TargetSpecial(), kZeroRegister, word.Get(15, 0));
  case Opcode::MoveMask:
    if (word.Get(1, 0))
      return std::nullopt;
    return Constant(Kind::Add, kMaskRegisters + word.Get(7, 7), word.XT(), 0);

  case Opcode::Jump:
    return Constant(Kind::Jump, kSinkRegister, kZeroRegister, target);
  case Opcode::JumpIf:
    return Constant(Kind::BranchNotEqual, kSinkRegister, kFlagRegister, target);
  case Opcode::JumpCompare: {
    if (word.ComparedType() == ScalarType::F32)
      return std::nullopt;
    Op op = Compare(Kind::BranchEqual, Condition(word.Get(20, 18)),
                    word.ComparedType(), word.ComparedRegister(),
                    GetComparand(word));
    op.immediate = address + word.CompareJumpBytes();
    return op;
  }
  case Opcode::Call:
    return Constant(Kind::Call, kLinkRegister, kZeroRegister, target);
  case Opcode::Return:
    return Constant(Kind::Return, kSinkRegister, kLinkRegister, 0);
  case Opcode::End:
    return Op{Kind::End};
  case Opcode::Trap:
    return Op{Kind::Assert};
  case Opcode::Breakpoint:
    return Op{Kind::Breakpoint};

  // All work is done as it is issued, and there are no caches.
  case Opcode::Hint:
  case Opcode::HardwareFlag:
  case Opcode::VectorSetup:
    return Op{Kind::Add};
  case Opcode::SetFlag:
    return flag(Control::SetFlag);
  case Opcode::WaitFlag:
    return flag(Control::WaitFlag);
  case Opcode::Barrier:
    return Ask(Control::Barrier, word.FromPipe());
  case Opcode::WaitCrossCore:
    return Ask(Control::WaitCross, 0, word.Get(4, 0));
  case Opcode::WaitCrossCoreImmediate:
    return Ask(Control::WaitCross, 0, GetConstantRegister(word.Get(3, 0)));
  default:
    return TranslateArithmetic(opcode, word);
  }
}

uint8_t FindVectorForm(Word word) {
  llvm::ArrayRef<VectorForm> forms = GetVectorForms();
  const aicore::Row *row = aicore::FindRow(word, aicore::k910B);
  if (!row || row->opcode != Opcode::Vector)
    return forms.size();
  InstructionText text = aicore::GetText(*row, word, 0);
  return std::ranges::find(forms, text.mnemonic.str(), &VectorForm::mnemonic) -
         forms.begin();
}

} // namespace

uint8_t GetComparand(Word jump) {
  return jump.ComparesRegisters() ? jump.Get(4, 0)
                                  : GetConstantRegister(jump.GetSigned(4, 0));
}

Op TranslateAiCore(uint32_t bits, uint64_t address) {
  Word word{bits};
  Opcode opcode = aicore::Identify(word);
  if (std::optional<Op> op = Translate(opcode, word, address))
    return *op;
  return {.kind = Kind::AiCore,
          .code = uint8_t(opcode),
          .form = FindVectorForm(word),
          .immediate = bits};
}

} // namespace ascend::simulator
