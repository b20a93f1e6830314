#include "lldb/plugin/live/StoppedCores.h"

namespace ascend::plugin {

using Reason = Halt::Reason;

LiveThread *StoppedCores::FindStepped() const {
  for (const std::shared_ptr<LiveThread> &thread : m_threads)
    if (thread->GetStepPlan() &&
        thread->GetTemporaryResumeState() != lldb::eStateSuspended)
      return thread.get();
  return nullptr;
}

Expected<LiveThread *> StoppedCores::Update(Session &session,
                                            const Halt &halt) {
  Expected<std::vector<Fault>> states = AnalyzeFaults(*session.device);
  if (!states)
    return states.takeError();

  llvm::DenseMap<lldb::tid_t, std::shared_ptr<LiveThread>> before(
      states->size());
  for (std::shared_ptr<LiveThread> &thread : std::exchange(m_resumed, {}))
    if (thread->IsValid()) {
      thread->ForgetStop();
      before[thread->GetID()] = std::move(thread);
    }
  std::erase_if(m_threads, [&](const std::shared_ptr<LiveThread> &thread) {
    return thread->GetDevice() == session.device &&
           before.try_emplace(thread->GetID(), thread).second;
  });
  LiveThread *cause = nullptr;
  for (Fault &state : *states) {
    CoreId core = state.core.id;
    std::shared_ptr<LiveThread> &thread = before[session.GetThreadId(core)];
    if (!thread || !thread->IsValid())
      thread = std::make_shared<LiveThread>(
          m_process, session.GetThreadId(core), session.device,
          session.GetThreadName(core));
    if (thread->GetState().core.pc != state.core.pc)
      thread->SetReason("");
    thread->Update(std::move(state));
    if (core == halt.view.core) {
      cause = thread.get();
      cause->FocusOn(halt.view.thread);
    }
    m_threads.push_back(thread);
  }
  return cause;
}

namespace {
/// Empty where there is no breakpoint.
struct BreakpointReason {
  BreakpointReason(const BreakpointFilter &filter, uint64_t pc)
      : hidden_frames(filter.CountHiddenFrames(pc)) {
    for (const lldb::BreakpointLocationSP &location : filter.GetLocations(pc))
      text +=
          llvm::formatv("{0} {1}.{2}", text.empty() ? "breakpoint" : "",
                        location->GetBreakpoint().GetID(), location->GetID());
  }

  std::string text;
  unsigned hidden_frames;
};
} // namespace

static bool IsUpToCallback(BreakpointLocation &location) {
  const BreakpointOptions &options =
      location.GetOptionsSpecifyingKind(BreakpointOptions::eCallback);
  return options.HasCallback() && !location.GetIgnoreCount();
}

/// For one that set no error bit.
static std::string ExplainException(LiveDevice &device, CoreId core) {
  std::string why = expectedToOptional(device.ExplainStop(core)).value_or("");
  return why.empty() ? "device exception" : why;
}

void StoppedCores::SetReasons(Session &session, const Halt &halt,
                              LiveThread *cause) {
  std::map<uint64_t, BreakpointReason> by_pc;
  for (const std::shared_ptr<LiveThread> &thread : m_threads) {
    const Fault &state = thread->GetState();
    if (thread->GetDevice() != session.device)
      continue;
    if (state.IsFaulting())
      thread->SetReason(state.GetStopReason());
    else if (halt.reason == Reason::Killed &&
             (!cause || state.core.stream == cause->GetState().core.stream))
      thread->SetReason("killed");
    else if (thread.get() == cause || thread->GetReason().empty()) {
      uint64_t pc = thread->GetDevicePc();
      BreakpointReason &reason =
          by_pc.try_emplace(pc, session.filter, pc).first->second;
      thread->SetReason(reason.text, reason.hidden_frames);
    }
  }
  if (!cause)
    return;
  StepPlan *plan = cause->GetStepPlan();
  if (plan && (halt.reason == Reason::Stepped || halt.reason == Reason::Ended))
    cause->SetReason(plan->GetReason(), plan->GetStep().GetHiddenFrames());
  else if (halt.reason == Reason::Paused)
    cause->SetReason("signal SIGSTOP");
  else if (halt.reason == Reason::Exception && !cause->GetState().IsFaulting())
    cause->SetReason(
        ExplainException(*session.device, cause->GetState().core.id));
}

void StoppedCores::Report(Session *session, const Halt *halt,
                          LiveThread *cause) {
  if (halt)
    SetReasons(*session, *halt, cause);
  for (const std::shared_ptr<LiveThread> &thread : m_threads)
    if (thread.get() != cause)
      thread->ReportStop(lldb::eStopReasonNone);
  if (!cause)
    return;

  cause->MarkResumed();
  lldb::BreakpointSiteSP site = session->filter.FindSite(halt->pc);
  switch (halt->reason) {
  case Reason::Breakpoint:
    cause->ReportStop(lldb::eStopReasonNone); // Which settles its first frame.
    if (!site)                                // It was deleted just now.
      return;
    m_hit = {session, *halt, cause->GetState().core.stream};
    for (const auto &location : session->filter.GetLocations(halt->pc)) {
      m_hit->counts.emplace_back(location, location->GetHitCount());
      m_hit->is_up_to_callback |= IsUpToCallback(*location);
    }
    cause->SetStopInfo(
        StopInfo::CreateStopReasonWithBreakpointSiteID(*cause, site->GetID()));
    return;
  case Reason::Watchpoint:
    cause->SetReason("watchpoint " + std::to_string(halt->watch));
    return cause->SetStopInfo(
        StopInfo::CreateStopReasonWithWatchpointID(*cause, halt->watch));
  case Reason::Stepped:
  case Reason::Ended:
    return cause->ReportStop(lldb::eStopReasonTrace);
  case Reason::Paused:
  case Reason::Blocked:
    return cause->ReportStop(lldb::eStopReasonSignal);
  case Reason::Exception:
  case Reason::Killed:
    return cause->ReportStop(lldb::eStopReasonException);
  }
}

void StoppedCores::PassBreakpoint(bool has_stopped_program) {
  std::optional<Hit> hit = std::exchange(m_hit, std::nullopt);
  if (!hit)
    return;
  Session &session = *hit->session;
  session.control->Pass(hit->halt.view, hit->halt.pc);

  // One stop stands for every core of the launch that is on that breakpoint, at
  // any of its locations. But where a condition or a callback let this core go,
  // it may yet stop the next.
  if (hit->is_up_to_callback && !has_stopped_program)
    return;
  std::set<Breakpoint *> counted;
  for (const auto &[location, count] : hit->counts)
    if (location->GetHitCount() != count)
      counted.insert(&location->GetBreakpoint());
  auto is_counted = [&](const lldb::BreakpointLocationSP &location) {
    return counted.contains(&location->GetBreakpoint());
  };
  for (const std::shared_ptr<LiveThread> &thread : m_threads) {
    const CoreState &core = thread->GetState().core;
    uint64_t pc = core.id == hit->halt.view.core ? hit->halt.pc : core.pc;
    if (thread->GetDevice() == session.device && core.stream == hit->stream &&
        llvm::any_of(session.filter.GetLocations(pc), is_counted))
      session.control->Pass({core.id}, pc);
  }
}

void StoppedCores::Forget(const Session &session) {
  std::erase_if(m_threads, [&](const std::shared_ptr<LiveThread> &thread) {
    return thread->GetDevice() == session.device;
  });
}

void StoppedCores::ForgetLost(const LiveDevices &devices) {
  std::erase_if(m_threads, [&](const std::shared_ptr<LiveThread> &thread) {
    return !devices.Find(thread->GetDevice().get());
  });
}

void StoppedCores::WillResume() {
  for (const std::shared_ptr<LiveThread> &thread : m_threads)
    thread->SetThreadStoppedAtUnexecutedBP(
        thread->GetRegisterContext()->GetPC());
}

} // namespace ascend::plugin
