// The driver cannot halt a running core: it must meet a trap, or be killed.
#include "libascend/live/RunControl.h"

#include "libascend/live/CodeSearch.h"

#include <set>

using namespace std::chrono_literals;

namespace ascend {

using Reason = Halt::Reason;

/// A core that is alive comes by where it is now, or by the top of a loop.
static void AddLoops(const Traps &traps, uint64_t pc,
                     std::vector<uint64_t> &found) {
  constexpr unsigned kLookAhead = 4096, kMaxLoops = 8;
  unsigned loops = 0;
  auto word = traps.Decode(pc);
  for (unsigned count = 0; word && count < kLookAhead && loops < kMaxLoops;
       ++count, word = traps.Decode(word->GetNext())) {
    bool is_loop =
        word->flow != Flow::Call && word->target && *word->target <= pc;
    if (word->position != Position::Scalar)
      return;
    if (count == 0 || is_loop) {
      found.push_back(word->address);
      ++loops;
    }
  }
}

Expected<std::optional<CoreId>> RunControl::TrapLoops() {
  std::vector<uint64_t> planted;
  std::set<uint64_t> searched;
  auto trap_them = [&]() -> Expected<std::optional<CoreId>> {
    constexpr auto kRound = 50ms;
    if (Error error = m_halted ? Error::success() : Poll(0ms))
      return error;
    // Only the waits count, as planting may be slow.
    for (auto waited = 0ms; !m_halted; waited += kRound) {
      m_device->ForgetCores();
      Expected<llvm::ArrayRef<CoreState>> cores = m_device->GetCores();
      if (!cores)
        return cores.takeError();
      if (cores->empty())
        break;
      if (waited >= kHaltTimeout)
        return cores->front().id;

      std::vector<uint64_t> places;
      for (const CoreState &core : *cores) {
        AddLoops(m_traps, core.pc, places);
        // A vector function takes no trap while it runs, but it may return.
        if (LoadedCode loaded = m_traps.FindCode(core.pc);
            loaded.code && core.position != Position::Scalar &&
            searched.insert(loaded.base).second)
          llvm::append_range(places, FindVectorReturns(loaded));
      }
      if (Error error = PlantStandIns(places, planted))
        return error;
      if (Error error = PollFor(kRound))
        return error;
    }
    return std::nullopt;
  };

  Expected<std::optional<CoreId>> blocked = trap_them();
  Error error = RemoveStandIns(planted);
  if (!blocked || error)
    return llvm::joinErrors(blocked.takeError(), std::move(error));
  return blocked;
}

/// Whether a single step there is scalar, and cannot block.
static bool IsPlain(const std::optional<Instruction> &word) {
  return word && word->position == Position::Scalar &&
         llvm::is_contained(
             {Flow::Sequential, Flow::Jump, Flow::ConditionalJump}, word->flow);
}

Expected<Halt> RunControl::MoveOntoLines(Halt paused) {
  constexpr unsigned kMaxSteps = 64;
  Expected<llvm::ArrayRef<CoreState>> listed = m_device->GetCores();
  if (!listed)
    return listed.takeError();
  for (CoreState core : listed->vec()) {
    if (core.status == CoreStatus::Running || core.position != Position::Scalar)
      continue;
    for (unsigned steps = 0;
         steps < kMaxSteps && m_filter.IsBetweenLines(core.pc) &&
         IsPlain(m_traps.Decode(core.pc)) && !m_traps.Has(core.pc);
         ++steps) {
      Expected<Halt> halt = StepInstruction({core.id}, core.pc);
      if (!halt || halt->reason != Reason::Stepped)
        return halt;
      core.pc = halt->pc;
    }
    if (core.id == paused.view.core)
      paused.pc = core.pc;
  }
  return paused;
}

Expected<std::optional<Halt>> RunControl::Pause() {
  Expected<std::optional<CoreId>> blocked = TrapLoops();
  if (!blocked)
    return blocked.takeError();
  if (*blocked)
    return Halt{Reason::Blocked, {**blocked}};
  if (!m_halted)
    return std::nullopt;

  Halt paused{Reason::Paused, {m_last_reported.value_or(CoreId())}};
  if (m_event)
    paused = {
        Reason::Paused, {m_event->core.id, m_event->thread}, m_event->core.pc};
  Expected<std::optional<Halt>> other = FindHalt();
  if (!other || *other)
    return other;
  return MoveOntoLines(paused);
}

Expected<std::optional<Halt>> RunControl::Kill(std::optional<uint32_t> stream) {
  m_device->ForgetCores();
  Expected<llvm::ArrayRef<CoreState>> cores = m_device->GetCores();
  if (!cores)
    return cores.takeError();
  if (cores->empty())
    return std::nullopt;
  if (!stream)
    stream = cores->front().stream;
  std::vector<CoreId> ending;
  for (const CoreState &core : *cores)
    if (core.stream == stream)
      ending.push_back(core.id);
  if (Error error = m_device->Kill(*stream))
    return error;

  // Another task's hit may be ahead of the answer in the queue.
  m_moving = std::move(ending);
  m_halted = false;
  Error error = PollFor(kHaltTimeout);
  m_moving.clear();
  if (error)
    return error;
  if (!m_halted)
    return Fail("device {0} did not confirm the end of the task; it may need a "
                "reset with npu-smi",
                m_device->GetId());
  DeviceEvent event = *std::exchange(m_event, std::nullopt);
  return Halt{Reason::Killed, {event.core.id, event.thread}, event.core.pc};
}

} // namespace ascend
