#include "libascend/live/RunControl.h"

#include "libascend/chip/Chip.h"
#include "libascend/chip/Simt.h"

using namespace std::chrono_literals;

namespace ascend {

using Owner = Traps::Owner;
using Reason = Halt::Reason;

/// A fault or a kill ends a task, wherever its other cores stand.
static std::vector<CoreState> DropEndedTasks(llvm::ArrayRef<CoreState> listed) {
  std::vector<CoreState> cores = listed;
  for (const CoreState &core : listed)
    if (core.status == CoreStatus::Exception ||
        core.status == CoreStatus::Killed)
      std::erase_if(cores, [&](const CoreState &other) {
        return other.stream == core.stream;
      });
  return cores;
}

Error RunControl::Poll(std::chrono::milliseconds timeout) {
  Expected<std::optional<DeviceEvent>> event = m_device->WaitForEvent(timeout);
  if (!event || !*event)
    return event.takeError();
  // Later PCs in this SIMD function have only their low bits.
  const CoreState &core = (*event)->core;
  if (core.position == Position::Simd && core.status == CoreStatus::Breakpoint)
    if (LoadedCode loaded = m_traps.FindCode(core.pc); loaded.code)
      if (auto *function =
              loaded.code->GetImage().FindFunctionAt(core.pc - loaded.base))
        m_device->SetVectorFunctionStart(core.id,
                                         loaded.base + function->address);
  // Another task's hit does not end a step. FindHalt comes upon it later.
  if (core.status == CoreStatus::Breakpoint && !m_moving.empty() &&
      !llvm::is_contained(m_moving, core.id)) {
    m_has_several_tasks = true;
    return Error::success();
  }
  m_event = *event;
  m_halted = true;
  m_moving.clear();
  return Error::success();
}

Error RunControl::DropOldEvents() {
  m_event.reset();
  while (m_has_several_tasks) {
    if (Error error = Poll(0ms))
      return error;
    if (!m_event || m_event->core.status == CoreStatus::Exception)
      break;
    m_event.reset();
  }
  return Error::success();
}

Error RunControl::PollFor(std::chrono::milliseconds time) {
  for (; !m_halted && time > 0ms; time -= kWaitSlice)
    if (Error error = Poll(kWaitSlice))
      return error;
  return Error::success();
}

Error RunControl::AwaitHalt(uint64_t polls) {
  for (; !m_halted && !m_pause_wanted && polls; --polls)
    if (Error error = Poll(kWaitSlice))
      return error;
  return Error::success();
}

void RunControl::NoteLaunch(uint32_t stream) {
  if (int64_t last = m_last_stream.exchange(stream);
      last >= 0 && last != stream)
    m_has_several_streams = true;
}

void RunControl::Pass(Viewpoint view, uint64_t pc) { m_passed[view] = pc; }

bool RunControl::IsPassed(Viewpoint view, uint64_t pc) const {
  auto is_at = [&](Viewpoint who) {
    auto found = m_passed.find(who);
    return found != m_passed.end() && found->second == pc;
  };
  return is_at(view) || is_at({view.core});
}

Expected<bool> RunControl::IsHit(Viewpoint view, uint64_t pc) {
  if (!m_traps.Has(pc, Owner::User))
    return false;
  Expected<CoreState> core = m_device->GetCore(view.core);
  if (!core)
    return core.takeError();
  return m_filter.Wants(*core, view, pc);
}

Expected<std::optional<Halt>> RunControl::FindHit(const CoreState &core) {
  // An event is out of date if it came as its core was being resumed.
  if (core.status == CoreStatus::Running)
    return std::nullopt;
  bool is_reported =
      m_event && m_event->core.id == core.id &&
      (core.position != Position::Scalar || core.pc == m_event->core.pc);
  uint64_t pc = is_reported ? m_event->core.pc : core.pc;
  if (!m_traps.Has(pc, Owner::User) || IsPassed({core.id}, pc))
    return std::nullopt;

  std::vector<Viewpoint> candidates = {
      {core.id, is_reported ? m_event->thread : std::nullopt}};
  if (core.position == Position::Simt && m_filter.IsSelective(pc)) {
    Expected<std::vector<Warp>> warps = m_device->GetWarps(core.id);
    if (!warps)
      return warps.takeError();
    candidates.clear();
    for (auto [number, warp] : llvm::enumerate(*warps))
      for (unsigned lane = 0; warp.pc == pc && lane < kWarpSize; ++lane)
        if (warp.active_lanes >> lane & 1)
          candidates.push_back({core.id, number * kWarpSize + lane});
  }
  for (Viewpoint view : candidates) {
    if (!IsPassed(view, pc) && m_filter.Wants(core, view, pc))
      return Halt{Reason::Breakpoint, view, pc};
    Pass(view, pc);
  }
  Pass({core.id}, pc);
  return std::nullopt;
}

Expected<std::optional<Halt>> RunControl::FindHalt() {
  if (Error error = RestoreLiftedTraps())
    return error;
  if (m_event && (m_event->core.status == CoreStatus::Exception ||
                  m_event->core.status == CoreStatus::Killed)) {
    DeviceEvent event = *std::exchange(m_event, std::nullopt);
    return Halt{event.core.status == CoreStatus::Killed ? Reason::Killed
                                                        : Reason::Exception,
                {event.core.id, event.thread},
                event.core.pc};
  }

  Expected<llvm::ArrayRef<CoreState>> listed = m_device->GetCores();
  if (!listed)
    return listed.takeError();
  m_has_several_tasks = llvm::any_of(*listed, [&](const CoreState &core) {
    return core.stream != listed->front().stream;
  });
  if (m_has_several_tasks)
    m_has_several_streams = true;
  auto rank = [&](const CoreState &core) {
    return std::tuple(core.id != m_last_reported,
                      !m_event || core.id != m_event->core.id, core.id);
  };
  std::vector<CoreState> cores = DropEndedTasks(*listed);
  llvm::sort(cores, [&](auto &a, auto &b) { return rank(a) < rank(b); });
  for (const CoreState &core : cores) {
    Expected<std::optional<Halt>> hit = FindHit(core);
    if (!hit || *hit) {
      m_last_reported = core.id;
      return hit;
    }
  }
  return std::nullopt;
}

Expected<std::optional<Halt>> RunControl::Advance() {
  Expected<std::optional<Halt>> halt = FindHalt();
  if (!halt || *halt)
    return halt;
  if (Error error = Resume({}))
    return error;
  return std::nullopt;
}

Error RunControl::Resume(Cores cores) {
  if (Error error = DropOldEvents(); error || m_event)
    return error;
  Expected<llvm::ArrayRef<CoreState>> listed = m_device->GetCores();
  if (!listed)
    return listed.takeError();
  std::vector<CoreState> alive = DropEndedTasks(*listed);
  auto moves = [&](CoreId id) {
    return cores.empty() || llvm::is_contained(cores, id);
  };

  // By task too, as each task answers a step with an event of its own.
  std::map<std::pair<std::vector<uint64_t>, std::optional<uint32_t>>,
           std::vector<CoreId>>
      standing;
  for (const CoreState &core : alive) {
    std::vector<uint64_t> traps;
    if (core.position == Position::Simt)
      traps = GetPassedTraps(core.id);
    else if (m_traps.Has(core.pc) && (IsPassed({core.id}, core.pc) ||
                                      !m_traps.Has(core.pc, Owner::User)))
      traps = {core.pc};
    if (moves(core.id) && !traps.empty())
      standing[{traps, core.stream}].push_back(core.id);
  }
  for (const auto &key : llvm::make_first_range(standing))
    for (const CoreState &core : alive)
      if (moves(core.id) && IsLateFor(core, key.first.front())) {
        // It must come to the breakpoint while that is still there.
        m_passed.erase({core.id});
        return StepOverTraps(core.pc, core.id, std::nullopt);
      }
  std::erase_if(m_passed, [&](auto &mark) { return moves(mark.first.core); });

  for (auto &[key, group] : standing) {
    const std::vector<uint64_t> &traps = key.first;
    uint64_t pc = traps.front();
    if (IsCrossCoreWait(pc)) {
      if (Error error = LiftWait(pc))
        return error;
      for (CoreId core : group)
        Pass({core}, pc);
      continue;
    }
    if (Error error = StepOverTraps(traps, group, std::nullopt))
      return error;
    if (!m_event || m_event->core.status == CoreStatus::Exception)
      return Error::success();
  }
  return Release(cores);
}

Error RunControl::Release(Cores cores) {
  m_event.reset();
  if (Error error = m_device->Resume(cores))
    return error;
  m_halted = false;
  m_moving = cores;
  return Error::success();
}

Expected<Halt> RunControl::PauseOrGiveUp(CoreId core) {
  Expected<std::optional<Halt>> halt = Pause();
  if (!halt)
    return halt.takeError();
  return halt->value_or(Halt{Reason::Ended, {core}});
}

Expected<Halt> RunControl::StepInstruction(Viewpoint view, uint64_t pc) {
  if (Error error = DropOldEvents())
    return error;
  if (m_event)
    return TakeStepsHalt(view.core);
  if (view.thread)
    return StepSimtThread(view, pc);
  m_passed.erase(view);
  if (Error error = StepOverTraps(pc, view.core, std::nullopt))
    return error;
  return TakeStepsHalt(view.core);
}

Halt RunControl::TakeStepsHalt(CoreId core) {
  if (!m_event)
    return Halt{Reason::Blocked, {core}};
  DeviceEvent event = *std::exchange(m_event, std::nullopt);
  m_last_reported = core;
  bool faulted = event.core.status == CoreStatus::Exception;
  return Halt{faulted ? Reason::Exception : Reason::Stepped,
              {faulted ? event.core.id : core, event.thread},
              event.core.pc};
}

Expected<Halt> RunControl::RunToTraps(CoreId core,
                                      llvm::ArrayRef<uint64_t> addresses,
                                      bool with_others) {
  with_others |= m_device->GetChip().protocol.resumes_all_cores;
  for (uint64_t address : addresses)
    if (Error error = m_traps.Insert(address, Owner::Step))
      return error;
  while (true) {
    if (Error error = Resume(with_others ? Cores() : Cores(core)))
      return error;
    if (Error error =
            AwaitHalt(with_others ? UINT64_MAX : kHaltTimeout / kWaitSlice))
      return error;
    if (!m_halted && !m_pause_wanted) {
      // No instruction tells of a loop that polls global memory for a partner.
      with_others = true;
      if (Error error = TrapLoops().takeError())
        return error;
      if (Error error = AwaitHalt())
        return error;
    }
    if (!m_halted)
      return PauseOrGiveUp(core);

    bool trapped = m_event && m_event->core.status == CoreStatus::Breakpoint;
    if (trapped && !with_others) { // The event says all, with no listing.
      uint64_t pc = m_event->core.pc;
      if (llvm::is_contained(addresses, pc))
        return Halt{Reason::Stepped, {core}, pc};
      Expected<bool> hit = IsHit({core, m_event->thread}, pc);
      if (!hit)
        return hit.takeError();
      if (*hit)
        return Halt{Reason::Breakpoint, {core, m_event->thread}, pc};
      Pass({core}, pc);
      continue;
    }
    auto state = llvm::expectedToOptional(m_device->GetCore(core));
    bool was_stepped = m_event && m_event->core.id == core &&
                       m_event->core.status == CoreStatus::Stepped;
    if ((trapped || was_stepped) && state &&
        llvm::is_contained(addresses, state->pc))
      return Halt{Reason::Stepped, {core}, state->pc};
    Expected<std::optional<Halt>> halt = FindHalt();
    if (!halt)
      return halt.takeError();
    if (*halt || !state)
      return halt->value_or(Halt{Reason::Ended, {core}});
  }
}

Expected<Halt> RunControl::RunTo(CoreId core,
                                 llvm::ArrayRef<uint64_t> addresses,
                                 bool with_others) {
  Expected<Halt> halt = RunToTraps(core, addresses, with_others);
  m_moving.clear();
  Error error = RestoreLiftedTraps();
  for (uint64_t address : addresses)
    error = llvm::joinErrors(std::move(error),
                             m_traps.Remove(address, Owner::Step));
  if (!halt || error)
    return llvm::joinErrors(halt.takeError(), std::move(error));
  if (halt->reason == Reason::Stepped)
    m_event.reset();
  m_last_reported = halt->view.core;
  return halt;
}

} // namespace ascend
