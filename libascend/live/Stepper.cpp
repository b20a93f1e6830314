#include "libascend/live/Stepper.h"

#include "libascend/chip/Chip.h"

#include "llvm/ADT/DenseSet.h"

namespace ascend {

using Outcome = Stepper::Outcome;

struct Stepper::Stretch {
  std::vector<uint64_t> exits;
  size_t instructions = 0;
  bool has_loop = false, has_call = false, waits_for_others = false;
};

/// Whether only a single step can tell what follows the instruction.
static bool NeedsSingleStep(const std::optional<Instruction> &instruction,
                            Stepper::Predicate enters) {
  if (!instruction)
    return true;
  switch (instruction->flow) {
  case Flow::Call:
    return enters && enters(*instruction->target);
  case Flow::IndirectCall:
  case Flow::VectorLaunch:
    return bool(enters);
  case Flow::IndirectJump:
  case Flow::Return:
  case Flow::End:
  case Flow::Unknown:
    return true;
  default:
    return false;
  }
}

bool Stepper::WaitsForOtherCores(uint64_t function) const {
  LoadedCode loaded = m_control.GetTraps().FindCode(function);
  return loaded.code && loaded.code->WaitsForOtherCores(function - loaded.base);
}

Stepper::Stretch Stepper::Explore(Predicate is_goal, Predicate enters) const {
  const Traps &traps = m_control.GetTraps();
  Stretch stretch;
  llvm::DenseSet<uint64_t> seen;
  std::vector<Instruction> pending = {*traps.Decode(GetPc())};
  auto visit = [&](uint64_t address) {
    std::optional<Instruction> next = traps.Decode(address);
    if (!next || !seen.insert(address).second)
      return;
    if (is_goal(address) || NeedsSingleStep(next, enters))
      stretch.exits.push_back(address);
    else
      pending.push_back(*next);
  };

  while (!pending.empty()) {
    Instruction word = pending.back();
    pending.pop_back();
    ++stretch.instructions;
    stretch.has_call |= word.IsCall();
    stretch.waits_for_others |=
        word.flow == Flow::CrossCoreWait ||
        (word.flow == Flow::Call && WaitsForOtherCores(*word.target));
    if (word.flow == Flow::Jump || word.flow == Flow::ConditionalJump) {
      stretch.has_loop |= *word.target <= word.address;
      visit(*word.target);
    }
    if (word.flow != Flow::Jump && word.flow != Flow::Trap)
      visit(word.GetNext());
  }
  return stretch;
}

CallStack Stepper::GetCallStack() const {
  return CallStack(*m_control.GetDevice(), m_halt.view,
                   m_control.GetTraps().FindCode(GetPc()), GetPc(), GetPc(),
                   m_position);
}

std::optional<size_t> Stepper::FindFrame(uint64_t cfa) const {
  CallStack stack = GetCallStack();
  for (size_t index = 0; const Frame *frame = stack.GetFrame(index); ++index)
    if (frame->cfa == cfa)
      return index;
  return std::nullopt;
}

Expected<Outcome> Stepper::Accept(Expected<Halt> halt) {
  if (!halt)
    return halt.takeError();
  m_halt = *halt;
  ++m_halts;
  if (auto word = m_control.GetTraps().Decode(GetPc()))
    m_position = m_halt.view.thread ? Position::Simt : word->position;
  Watches &watches = m_control.GetWatches();
  if (!m_halt.view.thread)
    watches.EndOfThreads(m_halt.view.core);
  if (m_halt.reason != Halt::Reason::Stepped)
    return Outcome::Interrupted;

  std::optional<uint32_t> change = watches.FindChange(m_halt.view.core);
  if (!change && m_watcher)
    change = watches.FindChange(*m_watcher);
  if (change) {
    m_halt.reason = Halt::Reason::Watchpoint;
    m_halt.watch = *change;
    return Outcome::Interrupted;
  }

  Expected<bool> is_hit = m_control.IsHit(m_halt.view, GetPc());
  if (!is_hit)
    return is_hit.takeError();
  if (*is_hit)
    m_halt.reason = Halt::Reason::Breakpoint;
  else if (m_control.IsPauseWanted())
    return Accept(
        m_control.MoveOntoLines({Halt::Reason::Paused, m_halt.view, GetPc()}));
  else
    m_control.Pass(m_halt.view, GetPc());
  return m_halt.reason == Halt::Reason::Stepped ? Outcome::Arrived
                                                : Outcome::Interrupted;
}

Expected<Outcome>
Stepper::StepOnce(const std::optional<Instruction> &instruction) {
  Flow flow = instruction ? instruction->flow : Flow::Unknown;
  Expected<std::optional<Outcome>> shared = ShareTime(flow);
  if (!shared)
    return shared.takeError();
  if (*shared)
    return **shared;
  if (flow == Flow::End && m_position != Position::Scalar)
    return LeaveVectorFunction();
  if (flow == Flow::End) {
    m_halt.reason = Halt::Reason::Ended;
    return Outcome::Interrupted;
  }
  if (flow == Flow::CrossCoreWait || flow == Flow::VectorLaunch)
    return RunTo(instruction->GetNext(), flow == Flow::CrossCoreWait, 0);

  Expected<Outcome> outcome =
      Accept(m_control.StepInstruction(m_halt.view, GetPc()));
  if (!outcome || *outcome != Outcome::Arrived || !instruction)
    return outcome;
  if (flow == Flow::Return)
    return Outcome::Returned;
  bool entered = instruction->IsCall() && GetPc() != instruction->GetNext();
  return entered ? Outcome::Entered : Outcome::Arrived;
}

/// A real core may only queue the function, and then this is an ordinary step.
Expected<Outcome> Stepper::EnterVectorFunction() {
  Expected<Outcome> outcome =
      Accept(m_control.StepInstruction(m_halt.view, GetPc()));
  if (!outcome || *outcome != Outcome::Arrived ||
      m_position == Position::Scalar)
    return outcome;
  return Outcome::Entered;
}

/// In SIMT code, once every other thread has finished too.
Expected<Outcome> Stepper::LeaveVectorFunction() {
  Expected<uint64_t> scalar_pc =
      m_control.GetDevice()->ReadRegister({m_halt.view.core}, "PC");
  if (!scalar_pc)
    return scalar_pc.takeError();
  Expected<Outcome> outcome = RunTo(*scalar_pc, /*with_others=*/false, 0);
  if (outcome && *outcome == Outcome::Arrived)
    return Outcome::Returned;
  return outcome;
}

Expected<Outcome> Stepper::RunTo(llvm::ArrayRef<uint64_t> addresses,
                                 bool with_others, uint64_t cfa) {
  while (true) {
    m_control.Pass(m_halt.view, GetPc());
    Expected<Outcome> outcome = Accept(m_control.RunTo(
        m_halt.view.core, addresses, with_others || HasTakenLong()));
    if (!outcome || *outcome != Outcome::Arrived || !cfa)
      return outcome;
    uint64_t reached = GetCallStack().GetFrame(0)->cfa;
    if (!reached || reached >= cfa)
      return outcome;
  }
}

Expected<Outcome> Stepper::StepInstruction(bool over_calls) {
  std::optional<Instruction> instruction = m_control.GetTraps().Decode(GetPc());
  if (over_calls && instruction && instruction->IsCall())
    return RunUntil([](uint64_t) { return true; });
  return StepOnce(instruction);
}

Expected<Outcome> Stepper::RunUntil(Predicate is_goal, Predicate enters) {
  // A 310P cannot run one core alone, so it is stepped for as long as is sane.
  size_t single_steps =
      m_control.GetDevice()->GetChip().protocol.resumes_all_cores ? 5000 : 0;
  while (true) {
    std::optional<Instruction> word = m_control.GetTraps().Decode(GetPc());
    auto move = [&]() -> Expected<Outcome> {
      if (enters && word && word->flow == Flow::VectorLaunch)
        return EnterVectorFunction();
      if (NeedsSingleStep(word, enters))
        return StepOnce(word);
      if (!single_steps && !IsWatched() && word->position == Position::Scalar) {
        Stretch stretch = Explore(is_goal, enters);
        // A trap costs as much as two steps, and the run as much as one.
        if (stretch.has_loop || stretch.has_call || HasTakenLong() ||
            stretch.instructions > 2 * stretch.exits.size() + 1)
          return RunTo(stretch.exits, stretch.waits_for_others,
                       stretch.has_call ? GetCallStack().GetFrame(0)->cfa : 0);
      }
      single_steps -= single_steps > 0;
      Expected<Outcome> outcome = StepOnce(word);
      if (!outcome || *outcome != Outcome::Entered)
        return outcome;
      outcome = RunUntil([](uint64_t) { return false; });
      if (outcome && *outcome == Outcome::Returned)
        return Outcome::Arrived;
      return outcome;
    };
    Expected<Outcome> outcome = move();
    if (!outcome || *outcome != Outcome::Arrived || is_goal(GetPc()))
      return outcome;
  }
}

bool Stepper::IsWatched() const {
  return !m_control.GetWatches().List(m_halt.view.core).empty();
}

bool Stepper::HasTakenLong() const {
  // Not by the clock, or a busy host would change which cores move.
  constexpr size_t kManyHalts = 1000;
  return !m_watcher && !IsWatched() && m_halts > kManyHalts;
}

Expected<Outcome> Stepper::RunWatching() {
  while (IsWatched()) {
    Expected<Outcome> outcome = StepInstruction(/*over_calls=*/false);
    if (!outcome || *outcome == Outcome::Interrupted)
      return outcome;
  }
  m_halt.reason = Halt::Reason::Ended;
  return Outcome::Interrupted;
}

Expected<Outcome> Stepper::Finish(size_t frame_index) {
  CallStack stack = GetCallStack();
  const Frame *caller = stack.GetFrame(frame_index + 1);
  bool can_run_alone =
      !m_control.GetDevice()->GetChip().protocol.resumes_all_cores;
  // Within a vector function, a trap would take one of four hardware ones.
  if (caller && can_run_alone && !IsWatched() &&
      caller->position == Position::Scalar) {
    bool waits = false;
    for (size_t index = 0; index <= frame_index; ++index)
      waits |= WaitsForOtherCores(stack.GetFrame(index)->GetLookupPc());
    Expected<Outcome> outcome = RunTo(caller->pc, waits, caller->cfa);
    if (outcome && *outcome == Outcome::Arrived)
      return Outcome::Returned;
    return outcome;
  }
  while (true) {
    Expected<Outcome> outcome = RunUntil([](uint64_t) { return false; });
    if (!outcome || *outcome != Outcome::Returned || frame_index-- == 0)
      return outcome;
  }
}

} // namespace ascend
