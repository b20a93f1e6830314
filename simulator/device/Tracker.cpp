#include "simulator/device/Tracker.h"

#include "simulator/device/Core.h"

namespace ascend::simulator {

using Kind = Op::Kind;

static bool IsBetween(Kind kind, Kind first, Kind last) {
  return first <= kind && kind <= last;
}

void Tracker::Reset() {
  std::ranges::fill(m_registers, nullptr);
  taint = m_overflow_flags = nullptr;
  m_detour.reset();
  m_active = false;
}

void Tracker::RestIfAllIsKnown() {
  const Window &stack = m_core.GetScalar().stack;
  m_active = m_detour || m_memory.Find(stack.bytes, stack.size) ||
             llvm::any_of(m_registers, std::identity());
}

void Tracker::Set(uint8_t number, Cause cause) {
  if (number == kSinkRegister)
    return;
  m_registers[number] = cause;
  m_active |= cause != nullptr;
  if (m_detour)
    m_detour->written.set(number);
}

bool Tracker::Require(std::initializer_list<uint8_t> numbers,
                      const char *what) {
  for (uint8_t number : numbers)
    if (Cause cause = m_registers[number]) {
      m_core.Raise(
          CoreFault::NotModelled, {},
          llvm::formatv("{0} depends on a value that was not computed: {1}",
                        what, *cause));
      return false;
    }
  return true;
}

/// With -g the compiler ends a kernel by noting any overflow in a record on the
/// stack: `JUMPC note; JUMP end; note: ...; end:`. Both ways meet again, so
/// that is no reason to stop.
bool Tracker::TakeDetour(const Op &branch) {
  Program &program = m_core.GetProgram();
  uint64_t pc = m_core.GetScalar().pc;
  if (!m_overflow_flags || m_registers[branch.rs1] != m_overflow_flags ||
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
  m_core.GetScalar().x[kFlagRegister] = 1;
  return true;
}

bool Tracker::Admit(const Op &op) {
  if (m_detour && m_detour->end == m_core.GetScalar().pc) {
    Detour detour = *std::exchange(m_detour, std::nullopt);
    for (uint8_t number = 0; number < kRegisterSlots; ++number)
      if (detour.written[number])
        Set(number, detour.cause);
  }

  if (IsBetween(op.kind, Kind::LoadI8, Kind::Store64)) {
    taint = m_registers[op.rs2];
    return Require({op.rs1}, "an address");
  }
  if (IsBetween(op.kind, Kind::BranchEqual, Kind::Return))
    return TakeDetour(op) || Require({op.rs1, op.rs2}, "a branch");
  if (op.kind == Kind::Control)
    return Require({op.rs1}, "a flag's number");
  if (op.kind == Kind::Work)
    return Require({op.rd, op.rs1, op.rs2, op.rs3}, "an operand");
  for (uint8_t number : {op.rs3, op.rs2, op.rs1})
    if (m_registers[number])
      taint = m_registers[number];
  return true;
}

void Tracker::Retire(const Op &op) {
  Set(op.kind == Kind::Work ? kSinkRegister : op.rd,
      std::exchange(taint, nullptr));
}

Cause Tracker::Skip() {
  Program &program = m_core.GetProgram();
  uint64_t pc = m_core.GetScalar().pc;
  auto [skipped, is_new] = m_core.GetTask().skipped.try_emplace(pc);
  if (is_new) {
    skipped->second.instruction = program.Describe(pc);
    skipped->second.cause = m_memory.MakeCause("the simulator does not model " +
                                               skipped->second.instruction);
  }
  ++skipped->second.count;
  return skipped->second.cause;
}

} // namespace ascend::simulator
