#include "simulator/device/Tracker.h"

#include "simulator/device/Core.h"

namespace ascend::simulator {

using Kind = Op::Kind;

static bool IsBetween(Kind kind, Kind first, Kind last) {
  return first <= kind && kind <= last;
}

void Tracker::Reset() {
  taint = m_overflow_flags = nullptr;
  m_detour.reset();
}

void Tracker::Enter(Context &context) {
  m_context = &context;
  if (llvm::none_of(context.causes, std::identity()))
    context.causes.clear();
  m_active = m_detour || !context.causes.empty() || !IsStackKnown();
}

void Tracker::Set(uint8_t number, Cause cause) {
  if (number == kSinkRegister)
    return;
  if (cause != Get(number)) {
    m_context->causes.resize(kRegisterSlots);
    m_context->causes[number] = cause;
    m_active = true;
  }
  if (m_detour)
    m_detour->written.set(number);
}

Cause Tracker::FindCause(std::initializer_list<uint8_t> numbers) const {
  for (uint8_t number : numbers)
    if (Cause cause = Get(number))
      return cause;
  return nullptr;
}

bool Tracker::Require(Cause cause, const char *what) {
  if (cause)
    m_core.Raise(
        CoreFault::NotModelled, {},
        llvm::formatv("{0} depends on a value that was not computed: {1}; the "
                      "value is needed by {2}",
                      what, *cause,
                      m_core.GetProgram().Describe(m_context->pc)));
  return !cause;
}

/// With -g the compiler ends a kernel by noting any overflow in a record on the
/// stack: `JUMPC note; JUMP end; note: ...; end:`. Both ways meet again, so
/// that is no reason to stop.
bool Tracker::TakeDetour(const Op &branch) {
  Program &program = m_core.GetProgram();
  uint64_t pc = m_context->pc;
  if (!m_overflow_flags || Get(branch.rs1) != m_overflow_flags ||
      branch.rs1 != kFlagRegister || branch.immediate != pc + 2 * kWordSize)
    return false;
  const Op &skip = program.Translate(pc + kWordSize);
  if (skip.kind != Kind::Jump || skip.rs1 != kZeroRegister ||
      skip.immediate < branch.immediate)
    return false;
  for (uint64_t at = branch.immediate; at != skip.immediate; at += kWordSize)
    if (const Op &op = program.Translate(at);
        op.kind > Kind::Store64 &&
        (op.kind != Kind::Control ||
         native::Control(op.code) != native::Control::ReadSpecial))
      return false;
  m_detour = {m_overflow_flags, skip.immediate};
  m_context->x[kFlagRegister] = 1;
  return true;
}

bool Tracker::Admit(const Op &op) {
  if (m_detour && m_detour->end == m_context->pc) {
    Detour detour = *std::exchange(m_detour, std::nullopt);
    for (uint8_t number = 0; number < kRegisterSlots; ++number)
      if (detour.written[number])
        Set(number, detour.cause);
  }

  if (IsBetween(op.kind, Kind::LoadI8, Kind::Store64)) {
    taint = Get(op.rs2);
    return Require({op.rs1}, "an address");
  }
  if (IsBetween(op.kind, Kind::BranchEqual, Kind::Return))
    return TakeDetour(op) || Require({op.rs1, op.rs2}, "a branch");
  if (op.kind == Kind::Control)
    return Require({op.rs1}, "a flag's number");
  // A vector operation's third operand may be a value; RunWork sees to it.
  if (op.kind == Kind::Work)
    return Require(
        {op.rd, op.rs1, op.rs3,
         native::Work(op.code) == native::Work::Vector ? op.rd : op.rs2},
        "an operand");
  taint = FindCause({op.rs1, op.rs2, op.rs3});
  return true;
}

void Tracker::Retire(const Op &op) {
  Cause cause = std::exchange(taint, nullptr);
  if (op.kind == Kind::Work)
    m_active = m_active || !IsStackKnown();
  else
    Set(op.rd, cause);
}

Cause Tracker::MakeCause(const char *part) {
  auto [known, is_new] =
      m_core.GetTask().causes.try_emplace({m_context->pc, part});
  if (is_new)
    known->second = m_memory.MakeCause(
        "the simulator does not model " +
        (part + m_core.GetProgram().Describe(m_context->pc)));
  return known->second;
}

Cause Tracker::Skip(const char *part) {
  ++m_core.GetTask().skipped[{m_context->pc, part}];
  return MakeCause(part);
}

} // namespace ascend::simulator
