// How the host and the devices resume and stop together.

#include "lldb/plugin/live/ProcessAscend.h"

#include "lldb/Target/UnixSignals.h"

using namespace std::chrono_literals;

namespace ascend::plugin {

using Reason = Halt::Reason;

constexpr char kBlockedNotice[] =
    "The cores are blocked, or busy in a vector function, so none can be "
    "paused. `ascend kill` ends the task and shows where they are; `continue` "
    "waits on.\n";

Status ProcessAscend::WillResume() {
  if (Error error = CheckAlive())
    return Status::FromError(std::move(error));
  // LLDB takes requests while it tests a condition, and then resumes by itself.
  if (m_is_resumed.exchange(true))
    return Status::FromErrorString("the program is running");
  // A step goes on past a breakpoint only if that did not stop the program.
  lldb::EventSP stop = GetStopEventForStopID(GetStopID());
  bool has_stopped = !ProcessEventData::GetRestartedFromEvent(stop.get());
  if (has_stopped)
    for (const std::shared_ptr<LiveThread> &thread : m_cores.GetThreads())
      if (StepPlan *plan = thread->GetStepPlan(); plan && plan->HasRun())
        thread->DiscardThreadPlans(/*force=*/true);

  for (const auto &[thread, signal] : m_hidden_signals)
    thread->SetResumeSignal(signal);
  RetryRefusedTraps();
  m_cores.PassBreakpoint(has_stopped);
  StepWatchedCore();
  m_cores.WillResume();
  GetAddresses().ForgetFragments();
  return ProcessGDBRemote::WillResume();
}

Status ProcessAscend::StartStep(LiveThread &thread) {
  Session *session = m_devices.Find(thread.GetDevice().get());
  if (!session) {
    m_is_resumed = false;
    return Status::FromErrorString("the core's device is gone");
  }
  m_is_core_step = true;
  m_stepped = thread.GetID();
  auto run = [control = session->control, plan = thread.GetStepPlan(),
              view = thread.GetViewpoint(),
              position = thread.GetState().core.position,
              pc = thread.GetDevicePc()] {
    Expected<ascend::Halt> halt =
        plan->GetStep().Run(*control, view, position, pc);
    plan->DidRun(halt ? *halt : ascend::Halt{Reason::Blocked});
    return halt;
  };
  SetPrivateState(lldb::eStateRunning);
  m_devices.GetMonitor().Start(session->control, run);
  return {};
}

Status ProcessAscend::DoResume(lldb::RunDirection direction) {
  std::scoped_lock resuming(m_resume_mutex);
  if (LiveThread *thread = m_cores.FindStepped())
    return StartStep(*thread);

  m_is_core_step = false;
  m_hidden_signals.clear();
  bool is_host_alone = !m_continue_s_tids.empty() ||
                       !m_continue_S_tids.empty() ||
                       GetModIDRef().IsRunningExpression();
  if (m_continue_c_tids.size() == m_thread_ids.size())
    m_continue_c_tids.clear(); // Which stands for all, however many there are.
  {
    std::scoped_lock lock(m_halt_mutex);
    m_is_host_running = true;
  }
  Status status = ProcessGDBRemote::DoResume(direction);
  m_is_resumed = status.Success();
  if (status.Success() && !is_host_alone) {
    m_cores.Clear();
    for (Session *session : m_devices.GetSessions())
      session->control->GetWatches().EndAll(std::nullopt,
                                            "its core is running freely");
    DisableEndedWatches();
    m_devices.GetMonitor().Watch();
  }
  return status;
}

void ProcessAscend::OnHalt(Session &session, Expected<ascend::Halt> halt) {
  std::unique_lock lock(m_halt_mutex, std::defer_lock);
  if (halt) {
    lock.lock();
    m_halted = {&session, *halt};
  } else {
    m_devices.ReportLoss(session, halt.takeError());
  }
  if (m_is_core_step)
    return SetPrivateState(lldb::eStateStopped);

  // LLDB's own interrupt waits 100 ms for a second reply. Ours is lost if it
  // meets one of LLDB's, so it is repeated.
  while (lock && m_is_host_running) {
    lldb::ConnectionStatus status;
    m_gdb_comm.Write("\x03", 1, status, nullptr);
    m_host_stopped.wait_for(lock, 500ms, [&] { return !m_is_host_running; });
  }
}

Status ProcessAscend::DoHalt(bool &caused_stop) {
  m_devices.GetMonitor().RequestPause();
  if (m_is_core_step) {
    caused_stop = true;
    return {};
  }
  m_is_pause_wanted =
      !m_destroy_in_process && !GetModIDRef().IsRunningExpression();
  return ProcessGDBRemote::DoHalt(caused_stop);
}

std::optional<ProcessAscend::Halted> ProcessAscend::PauseDevices() {
  std::optional<Halted> halted;
  m_devices.GetMonitor().Execute([&] {
    for (Session *session : m_devices.GetSessions()) {
      Expected<std::optional<ascend::Halt>> halt = session->control->Pause();
      if (!halt)
        m_devices.ReportLoss(*session, halt.takeError());
      else if (*halt)
        halted = {session, **halt};
      if (halted && halted->halt.reason != Reason::Blocked)
        return;
    }
  });
  return halted;
}

/// Such as the loader's. Their callbacks have run by the time of a stop, and
/// LLDB, which asks again beside a core's breakpoint, would take them for a
/// yes.
static bool IsHousekeeping(const lldb::BreakpointSiteSP &site) {
  return site && site->IsInternal() &&
         site->GetConstituentAtIndex(0)->IsCallbackSynchronous();
}

void ProcessAscend::HideHostStops() {
  UnixSignals &signals = *GetUnixSignals();
  int interrupt = signals.GetSignalNumberFromName("SIGSTOP");
  for (const lldb::ThreadSP &thread : m_thread_list.Threads()) {
    if (ThreadAscend::Of(thread.get()))
      continue;
    lldb::StopInfoSP stop = m_is_core_step ? nullptr : thread->GetStopInfo();
    if (stop && stop->GetStopReason() == lldb::eStopReasonBreakpoint &&
        IsHousekeeping(GetBreakpointSiteList().FindByID(stop->GetValue())))
      stop->OverrideShouldStop(false);
    if (stop && stop->GetStopReason() != lldb::eStopReasonSignal)
      continue;
    // A SIGCHLD that comes just now would end a batch, as if it were a crash.
    if (int signal = stop ? stop->GetValue() : interrupt; signal != interrupt) {
      if (signals.GetShouldStop(signal))
        continue;
      if (!signals.GetShouldSuppress(signal))
        m_hidden_signals.emplace_back(thread, signal);
    }
    thread->SetStopInfo(nullptr);
  }
}

LiveThread *ProcessAscend::UpdateCores(const std::optional<Halted> &halted) {
  LiveThread *cause = nullptr;
  if (halted && halted->halt.reason == Reason::Blocked) {
    m_notice = kBlockedNotice;
    m_cores.Forget(*halted->session);
  } else if (halted) {
    if (Error error =
            m_cores.Update(*halted->session, halted->halt).moveInto(cause))
      m_devices.ReportLoss(*halted->session, std::move(error));
  }
  m_cores.ForgetLost(m_devices);
  return cause;
}

void ProcessAscend::Show(const std::optional<Halted> &halted,
                         LiveThread *cause) {
  std::scoped_lock lock(m_thread_list.GetMutex());
  if (halted || m_is_core_step)
    m_thread_list.SetStopID(
        0); // It may have been listed for this stop already.
  UpdateThreadListIfNeeded();
  m_cores.Report(halted ? halted->session : nullptr,
                 halted ? &halted->halt : nullptr, cause);
}

void ProcessAscend::RefreshStateAfterStop() {
  std::scoped_lock resuming(m_resume_mutex);
  m_is_resumed = false;
  std::unique_lock lock(m_halt_mutex);
  m_is_host_running = false;
  lock.unlock();
  m_host_stopped.notify_all();
  m_devices.GetMonitor().Rest();
  lock.lock();
  std::optional<Halted> halted = std::exchange(m_halted, std::nullopt);
  lock.unlock();

  m_devices.Drain();
  if (m_is_pause_wanted.exchange(false)) {
    if (!halted)
      halted = PauseDevices();
    // LLDB tests no condition at an interrupt, so the hit waits for `continue`.
    if (halted && halted->halt.reason == Reason::Breakpoint)
      halted->halt.reason = Reason::Paused;
  }
  LiveThread *cause = UpdateCores(halted);
  if (!m_is_core_step)
    ProcessGDBRemote::RefreshStateAfterStop();

  if (halted && halted->halt.reason == Reason::Ended)
    halted->session->control->GetWatches().EndAll(
        halted->halt.view.core, "its core has finished its block");
  DisableEndedWatches();

  Show(halted, cause);
  if (cause && cause->GetID() == m_stepped &&
      halted->halt.reason == Reason::Stepped)
    m_stepped = LLDB_INVALID_THREAD_ID;
  m_is_device_stop = cause || m_is_core_step;
  if (m_is_device_stop || (halted && halted->halt.reason != Reason::Blocked))
    HideHostStops();
  // A step that has lost its core must still end in a stop.
  if (m_is_core_step && !cause &&
      !(halted && halted->halt.reason == Reason::Ended))
    ProcessEventData::SetInterruptedInEvent(
        GetStopEventForStopID(GetStopID()).get(), true);
}

/// In a script, LLDB selects the stepped thread again, even if it is gone and
/// the stop that it has just shown is another's.
void ProcessAscend::FocusOnCauseAfterStep() {
  if (GetTarget().GetDebugger().GetAsyncExecution() ||
      !std::exchange(m_stepped, LLDB_INVALID_THREAD_ID) ||
      GetState() != lldb::eStateStopped)
    return;
  for (const lldb::ThreadSP &thread : Threads())
    if (lldb::StopInfoSP stop = thread->GetStopInfo();
        stop && stop->ShouldSelect()) {
      m_thread_list.SetSelectedThreadByID(thread->GetID());
      return;
    }
}

void ProcessAscend::WillPublicStop() {
  // It fetches the state of every host thread, which nobody is looking at.
  if (!m_is_device_stop)
    ProcessGDBRemote::WillPublicStop();
}

bool ProcessAscend::DoUpdateThreadList(ThreadList &old_list,
                                       ThreadList &new_list) {
  ThreadList host(*this);
  for (uint32_t index = 0; index < old_list.GetSize(false); ++index)
    if (lldb::ThreadSP thread = old_list.GetThreadAtIndex(index, false);
        !ThreadAscend::Of(thread.get()))
      host.AddThread(thread);
  if (m_is_core_step)
    new_list = host;
  else if (!ProcessGDBRemote::DoUpdateThreadList(host, new_list))
    return false;
  for (const std::shared_ptr<LiveThread> &thread : m_cores.GetThreads())
    new_list.AddThread(thread);
  return true;
}

Expected<ThreadAscend &> ProcessAscend::HaltBetweenStops(
    llvm::function_ref<Expected<std::optional<ascend::Halt>>(Session &)> halt,
    llvm::StringRef if_idle) {
  if (GetState() != lldb::eStateStopped)
    return Fail("the program is running; interrupt it first");
  for (Session *session : m_devices.GetSessions()) {
    std::optional<ascend::Halt> halted;
    if (Error error = m_devices.GetMonitor().Execute(
            [&] { return halt(*session).moveInto(halted); }))
      return error;
    if (!halted)
      continue;
    // A breakpoint that it stands on is reported as usual, after `continue`.
    if (halted->reason == Reason::Breakpoint)
      halted->reason = Reason::Paused;
    LiveThread *cause = UpdateCores(Halted{session, *halted});
    Show(Halted{session, *halted}, cause);
    if (cause)
      return *cause;
    std::string notice = TakeNotice();
    return Fail("{0}", notice.empty() ? "the device's cores have finished"
                                      : llvm::StringRef(notice).rtrim());
  }
  return Fail("{0}", if_idle);
}

Expected<ThreadAscend &> ProcessAscend::HaltDevice(uint32_t id) {
  if (GetState() == lldb::eStateStopped)
    for (const std::shared_ptr<LiveThread> &thread : m_cores.GetThreads())
      if (thread->GetDevice()->GetId() == id)
        return *thread;
  auto is_meant = [&](Session *session) {
    return session->device->GetId() == id;
  };
  if (llvm::none_of(m_devices.GetSessions(), is_meant))
    return Fail("the program does not use device {0}; see `ascend info "
                "devices`",
                id);
  return HaltBetweenStops(
      [&](Session &session) {
        return is_meant(&session) ? session.control->Pause() : std::nullopt;
      },
      "no kernel is running on device " + std::to_string(id));
}

Expected<ThreadAscend &> ProcessAscend::KillTask(Thread *focus) {
  ThreadAscend *core = ThreadAscend::Of(focus);
  return HaltBetweenStops(
      [&](Session &session) {
        if (!core)
          return session.control->Kill(std::nullopt);
        return core->GetDevice() == session.device
                   ? session.control->Kill(core->GetState().core.stream)
                   : std::nullopt;
      },
      "no kernel is running");
}

} // namespace ascend::plugin
