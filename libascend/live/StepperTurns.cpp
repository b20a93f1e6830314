// A watched core is stepped, and its partners are halted. Yet it may wait for
// them, and they may write what it watches. So they take turns at being stepped
// too, one at a time, which also tells whose instruction made a change.
#include "libascend/live/Stepper.h"

namespace ascend {

using Outcome = Stepper::Outcome;

/// In instructions. The first is long, so that most steps move no other core.
constexpr size_t kFirstTurn = 8192, kTurn = 256;

Expected<std::optional<Outcome>> Stepper::ShareTime(Flow flow) {
  if (m_watcher || !IsWatched())
    return std::nullopt;
  bool is_waiting = flow == Flow::CrossCoreWait;
  bool is_done = flow == Flow::End && m_position == Position::Scalar;
  // Where they cannot write what is watched, they may as well run freely then.
  if ((is_waiting || is_done)
          ? !m_control.GetWatches().IsShared(m_halt.view.core)
          : ++m_watched_steps < kFirstTurn || m_watched_steps % kTurn != 0)
    return std::nullopt;

  for (uint64_t pc = GetPc();;) {
    Expected<Outcome> outcome = GiveTurn();
    if (!outcome)
      return outcome.takeError();
    if (*outcome == Outcome::Interrupted || GetPc() != pc)
      return *outcome;
    if (!is_waiting && (!is_done || *outcome == Outcome::Returned))
      return std::nullopt;
  }
}

Expected<Outcome> Stepper::Interrupt(const Halt &halt) {
  m_halt = halt;
  return Outcome::Interrupted;
}

Expected<Outcome> Stepper::GiveTurn() {
  Expected<std::optional<Halt>> hit = m_control.FindHalt();
  if (!hit || *hit)
    return hit ? Interrupt(**hit) : hit.takeError();
  LiveDevice &device = *m_control.GetDevice();
  Expected<CoreState> self = device.GetCore(m_halt.view.core);
  if (!self)
    return self.takeError();
  Expected<llvm::ArrayRef<CoreState>> listed = device.GetCores();
  if (!listed)
    return listed.takeError();
  std::vector<CoreState> cores = listed->vec();
  std::erase_if(cores, [&](auto &core) { return core.stream != self->stream; });

  auto is_waiting = [&](const CoreState &core) {
    return m_control.IsCrossCoreWait(core.pc);
  };
  // A core with watches stays on its last instruction, to read them through.
  auto can_move = [&](const CoreState &core) {
    std::optional<Instruction> word = m_control.GetTraps().Decode(core.pc);
    return core.id != self->id && !is_waiting(core) &&
           !(word && word->flow == Flow::End &&
             word->position == Position::Scalar &&
             !m_control.GetWatches().List(core.id).empty());
  };
  auto next = llvm::find_if(cores, [&](const CoreState &core) {
    return core.id > m_last_turn && can_move(core);
  });
  if (next == cores.end()) {
    m_last_turn.reset();
    if (m_position == Position::Scalar && llvm::any_of(cores, is_waiting))
      return TryWaits(cores);
    return llvm::any_of(cores, can_move) ? Outcome::Arrived : Outcome::Returned;
  }

  m_last_turn = next->id;
  Stepper other(m_control, {next->id}, next->position, next->pc);
  other.m_watcher = self->id;
  Expected<Outcome> outcome = other.TakeTurn();
  if (!outcome)
    return outcome;
  return *outcome == Outcome::Interrupted ? Interrupt(other.m_halt)
                                          : Outcome::Arrived;
}

Expected<Outcome> Stepper::TakeTurn() {
  if (m_position != Position::Scalar)
    return LeaveVectorFunction();
  for (size_t count = 0; count < kTurn; ++count) {
    std::optional<Instruction> word = m_control.GetTraps().Decode(GetPc());
    Flow flow = word ? word->flow : Flow::Unknown;
    if (flow == Flow::CrossCoreWait || (flow == Flow::End && IsWatched()))
      break;
    if (flow == Flow::End) { // Which frees the core for another block.
      Expected<Halt> halt = m_control.StepInstruction(m_halt.view, GetPc());
      if (halt && halt->reason == Halt::Reason::Stepped)
        break;
      return Accept(std::move(halt));
    }
    Expected<Outcome> outcome = StepOnce(word);
    if (!outcome || *outcome == Outcome::Interrupted)
      return outcome;
  }
  return Outcome::Arrived;
}

Expected<Outcome> Stepper::TryWaits(llvm::ArrayRef<CoreState> cores) {
  Expected<std::optional<Halt>> halt = m_control.TryWaits(cores);
  if (!halt || *halt)
    return halt ? Interrupt(**halt) : halt.takeError();
  Expected<CoreState> self = m_control.GetDevice()->GetCore(m_halt.view.core);
  if (!self)
    return self.takeError();
  if (self->pc != GetPc())
    return Accept(Halt{Halt::Reason::Stepped, m_halt.view, self->pc});
  if (m_control.IsPauseWanted())
    return Interrupt({Halt::Reason::Paused, m_halt.view, GetPc()});
  return Outcome::Arrived;
}

} // namespace ascend
