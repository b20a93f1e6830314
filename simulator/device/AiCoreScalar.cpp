// The 910B's scalar instructions that are no single operation of the executor.
#include "simulator/device/AiCore.h"
#include "simulator/device/Core.h"
#include "simulator/device/Units.h"

#include <cmath>
#include <cstring>

namespace ascend::simulator {
namespace {

using aicore::Condition;
using aicore::Opcode;
using aicore::ScalarType;
using aicore::Word;

float ToFloat(uint64_t bits) { return std::bit_cast<float>(uint32_t(bits)); }
uint64_t ToBits(float value) { return std::bit_cast<uint32_t>(value); }

// These give nothing where no evidence says what the hardware does: for forms
// that no checked kernel has, for the order of a NaN, and on division by zero.

template <typename Number>
std::optional<bool> Holds(Condition condition, Number a, Number b) {
  std::partial_ordering order = a <=> b;
  if (order == std::partial_ordering::unordered)
    return std::nullopt;
  const bool results[] = {std::is_eq(order),   std::is_neq(order),
                          std::is_lt(order),   std::is_gt(order),
                          std::is_gteq(order), std::is_lteq(order)};
  return results[unsigned(condition)];
}

std::optional<bool> Holds(Condition condition, ScalarType type, uint64_t a,
                          uint64_t b) {
  return type == ScalarType::F32   ? Holds(condition, ToFloat(a), ToFloat(b))
         : type == ScalarType::S64 ? Holds<int64_t>(condition, a, b)
                                   : Holds(condition, a, b);
}

std::optional<float> ComputeFloat(Opcode opcode, float d, float n, float m) {
  if ((opcode == Opcode::Max || opcode == Opcode::Min) &&
      std::isunordered(n, m))
    return std::nullopt;
  switch (opcode) {
    // clang-format off
  case Opcode::Add:         return n + m;
  case Opcode::Subtract:    return n - m;
  case Opcode::Multiply:    return n * m;
  case Opcode::MultiplyAdd: return std::fma(n, m, d);
  case Opcode::Divide:      return n / m;
  case Opcode::Max:         return std::max(n, m);
  case Opcode::Min:         return std::min(n, m);
  case Opcode::SquareRoot:  return std::sqrt(n);
  default:                  return std::nullopt;
    // clang-format on
  }
}

template <typename Integer>
std::optional<uint64_t> ComputeInteger(Opcode opcode, Integer n, Integer m) {
  bool divides =
      m != 0 && (m != Integer(-1) || n != std::numeric_limits<Integer>::min() ||
                 std::is_unsigned_v<Integer>);
  switch (opcode) {
  case Opcode::Divide:
    return divides ? std::optional<uint64_t>(n / m) : std::nullopt;
  case Opcode::Remainder:
    return divides ? std::optional<uint64_t>(n % m) : std::nullopt;
  case Opcode::Max:
    // The unsigned MIN is named as one of 32 bits, so MAX may be too.
    return std::is_signed_v<Integer> ? std::optional<uint64_t>(std::max(n, m))
                                     : std::nullopt;
  case Opcode::Min:
    return std::min(n, m);
  default:
    return std::nullopt;
  }
}

std::optional<uint64_t> ConvertScalar(unsigned mode, uint64_t value) {
  enum { kTruncate = 3, kFromInteger = 5, kToHalf = 6, kFromHalf = 7 };
  float number = ToFloat(value);
  if (mode == kTruncate && std::abs(number) < 0x1p31F)
    return uint32_t(int32_t(number));
  if (mode == kFromInteger)
    return ToBits(int32_t(value));
  if (mode == kToHalf && std::isfinite(float(_Float16(number))))
    return std::bit_cast<uint16_t>(_Float16(number));
  if (mode == kFromHalf)
    return ToBits(std::bit_cast<_Float16>(uint16_t(value)));
  return std::nullopt;
}

class Runner {
public:
  Runner(Core &core, Context &context, const Op &op)
      : m_core(core), m_context(context), m_tracker(core.tracker), x(context.x),
        m_op(op), m_opcode(Opcode(op.code)), m_word{uint32_t(op.immediate)},
        m_next(context.pc + kWordSize) {}

  Stop Run() {
    if (!RunMemory() && !RunFlow() && !RunArithmetic() &&
        !RunAiCoreVector(m_core, x, m_op) &&
        !RunAiCoreMove(m_core, x, m_opcode, m_word))
      m_core.RefuseWord();
    m_tracker.taint = nullptr;
    if (m_stop == Stop::Paused)
      m_stop = m_core.TakeStop();
    if (m_stop == Stop::Paused)
      m_context.pc = m_next;
    return m_stop;
  }

private:
  void Write(uint8_t number, std::optional<uint64_t> value,
             std::initializer_list<uint8_t> sources) {
    Cause cause = m_tracker.FindCause(sources);
    m_tracker.Set(number, cause || value ? cause : m_tracker.Skip());
    x[number] = value.value_or(0);
  }

  uint64_t GetWidth() const { return 1 << m_word.Type(); }

  void Load(uint8_t number, uint64_t address) {
    if (m_core.fault)
      return;
    const uint8_t *bytes =
        m_core.ReachScalar(address, GetWidth(), Access::Read);
    if (!bytes)
      return;
    x[number] = 0;
    std::memcpy(&x[number], bytes, GetWidth());
    m_tracker.Set(number, std::exchange(m_tracker.taint, nullptr));
  }

  void Store(uint8_t number, uint64_t address) {
    m_tracker.taint = m_tracker.Get(number);
    if (uint8_t *bytes = m_core.ReachScalar(address, GetWidth(), Access::Write))
      std::memcpy(bytes, &x[number], GetWidth());
  }

  bool RunMemory() {
    if (m_opcode < Opcode::Load || m_opcode > Opcode::StoreConstantIndexed)
      return false;
    uint8_t d = m_word.XD(), n = m_word.XN(), m = m_word.XM();
    bool is_indexed = m_opcode == Opcode::LoadIndexed ||
                      m_opcode == Opcode::StoreIndexed ||
                      m_opcode == Opcode::StoreConstantIndexed;
    if (!m_tracker.Require({n, is_indexed ? m : n}, "an address"))
      return true;
    uint64_t base = x[n], element = base + x[m] * GetWidth(),
             pair = base + m_word.PairOffset();
    switch (m_opcode) {
    case Opcode::LoadIndexed:
      Load(d, element);
      break;
    case Opcode::StoreIndexed:
      Store(d, element);
      break;
    case Opcode::StoreConstantIndexed:
      Store(GetConstantRegister(m_word.Constant()), element);
      break;
    case Opcode::LoadPair:
      Load(m, pair + GetWidth());
      Load(d, pair);
      break;
    case Opcode::StorePair:
      Store(d, pair);
      Store(m, pair + GetWidth());
      break;
    default:
      m_opcode == Opcode::LoadAndAdvance ? Load(d, base) : Store(d, base);
      if (!m_core.fault && (d != n || m_opcode == Opcode::StoreAndAdvance))
        x[n] = base + m_word.Offset();
    }
    return true;
  }

  void Jump(bool taken, uint64_t target,
            std::initializer_list<uint8_t> sources) {
    if (m_tracker.Require(sources, "a branch") && taken)
      m_next = target;
  }

  uint64_t GetFarTarget(uint8_t number) const {
    return RegisterTarget{number, 4, m_context.pc, aicore::kJumpRegisterBits}
        .Resolve(x[number]);
  }

  bool RunFlow() {
    uint8_t n = m_word.XN();
    switch (m_opcode) {
    case Opcode::JumpByRegister:
      Jump(true, GetFarTarget(n), {n});
      break;
    case Opcode::JumpIfByRegister:
      Jump(x[kFlagRegister], GetFarTarget(n), {n, kFlagRegister});
      break;
    case Opcode::JumpAbsolute:
      Jump(true, x[n] * kWordSize, {n});
      break;
    case Opcode::JumpCompare:
    case Opcode::JumpCompareByRegister: {
      bool is_far = m_opcode == Opcode::JumpCompareByRegister;
      uint8_t a = m_word.ComparedRegister(), b = GetComparand(m_word),
              offset = is_far ? m_word.CompareJumpRegister() : kZeroRegister;
      std::optional<bool> taken = Holds(Condition(m_word.Get(20, 18)),
                                        m_word.ComparedType(), x[a], x[b]);
      if (!taken && m_tracker.Require({a, b}, "a branch"))
        m_core.RefuseWord("the order of a NaN in ");
      Jump(taken.value_or(false),
           is_far ? GetFarTarget(offset)
                  : m_context.pc + m_word.CompareJumpBytes(),
           {a, b, offset});
      break;
    }
    case Opcode::CallByRegister:
    case Opcode::CallAbsolute:
      Jump(true,
           m_opcode == Opcode::CallAbsolute ? x[n] * kWordSize
                                            : GetFarTarget(n),
           {n});
      Write(kLinkRegister, m_context.pc + kWordSize, {});
      ++m_context.depth;
      if (m_core.checker)
        m_core.checker->NoteCall(m_context);
      break;
    case Opcode::Loop:
      x[kLoopStartRegister] = m_next;
      if (m_tracker.Require({kLoopCountRegister}, "a loop's count") &&
          x[kLoopCountRegister] == 0)
        m_core.RefuseWord("a count of 0 in ");
      break;
    case Opcode::EndLoop:
      if (x[kLoopCountRegister] == 0)
        return false;
      Jump(--x[kLoopCountRegister], x[kLoopStartRegister],
           {kLoopCountRegister});
      break;
    case Opcode::SetCrossCore:
      SetCrossCore();
      break;
    default:
      return false;
    }
    return true;
  }

  void SetCrossCore() {
    if (!m_tracker.Require({m_word.XT()}, "a flag's number"))
      return;
    Word setting{uint32_t(x[m_word.XT()])};
    m_stop =
        RunControl(m_core, m_context,
                   {.rs1 = GetConstantRegister(setting.Get(11, 8)),
                    .code = uint8_t(native::Control::SetCross),
                    .immediate = m_word.FromPipe() | setting.Get(5, 4) << 4});
    // The vendor's library counts on the waiter to keep up with the flags.
    m_core.EndTurn();
  }

  bool RunArithmetic() {
    uint8_t d = m_word.XD(), n = m_word.XN(), m = m_word.XM();
    auto type = ScalarType(m_word.Type());
    uint64_t bit = 1ULL << x[n] % 64;
    switch (m_opcode) {
    case Opcode::FindFirst:
      if (!m_word.BitValue()) {
        Write(d, ~x[n] ? llvm::countr_one(x[n]) : -1, {n});
        return true;
      }
      [[fallthrough]];
    case Opcode::CountBits:
    case Opcode::CountLeadingZeros:
      Write(d, std::nullopt, {n});
      return true;
    case Opcode::SetBit:
      Write(d, m_word.BitValue() ? x[d] | bit : x[d] & ~bit, {d, n});
      return true;
    case Opcode::Convert:
      Write(d, ConvertScalar(m_word.Get(3, 0), x[n]), {n});
      return true;
    case Opcode::Compare:
    case Opcode::CompareToRegister:
      Write(m_opcode == Opcode::Compare ? kFlagRegister : d,
            Holds(Condition(m_word.Get(6, 4)), type, x[n], x[m]), {n, m});
      return true;
    case Opcode::ReadSpecial:
      if (m_word.SourceSpecial() == aicore::Special::Status)
        m_tracker.Set(d, m_tracker.SkipOverflowFlags());
      else if (m_word.SourceSpecial() == aicore::Special::Accumulator &&
               x[kHasSumRegister])
        Write(d, x[kAccumulatorRegister], {kAccumulatorRegister});
      else
        Write(d, std::nullopt, {});
      return true;
    case Opcode::SquareRoot:
    case Opcode::Negate:
    case Opcode::Absolute:
      m = n;
      break;
    default:
      if (m_opcode < Opcode::Add || m_opcode > Opcode::Min)
        return false;
    }

    std::optional<uint64_t> result;
    if (type == ScalarType::S64)
      result = ComputeInteger<int64_t>(m_opcode, x[n], x[m]);
    else if (type == ScalarType::U64)
      result = ComputeInteger(m_opcode, x[n], x[m]);
    else if (auto value = ComputeFloat(m_opcode, ToFloat(x[d]), ToFloat(x[n]),
                                       ToFloat(x[m])))
      result = ToBits(*value);
    Write(d, result, {n, m, m_opcode == Opcode::MultiplyAdd ? d : n});
    return true;
  }

  Core &m_core;
  Context &m_context;
  Tracker &m_tracker;
  uint64_t *const x;
  const Op &m_op;
  const Opcode m_opcode;
  const Word m_word;
  uint64_t m_next;
  Stop m_stop = Stop::Paused;
};

} // namespace

Stop RunAiCore(Core &core, Context &context, const Op &op) {
  return Runner(core, context, op).Run();
}

} // namespace ascend::simulator
