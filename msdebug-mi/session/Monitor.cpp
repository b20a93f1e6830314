#include "msdebug-mi/session/Monitor.h"

#include "msdebug-mi/session/Console.h"
#include "msdebug-mi/session/Frames.h"

namespace ascend::mi {

Monitor::Monitor(SBDebugger &debugger, Output &output, Breakpoints &breakpoints)
    : m_debugger(debugger), m_output(output), m_breakpoints(breakpoints) {
  debugger.GetListener().StartListeningForEventClass(
      debugger, SBTarget::GetBroadcasterClassName(),
      SBTarget::eBroadcastBitBreakpointChanged |
          SBTarget::eBroadcastBitModulesLoaded |
          SBTarget::eBroadcastBitModulesUnloaded);
}

void Monitor::Handle(const SBEvent &event) {
  if (SBBreakpoint::EventIsBreakpointEvent(event))
    return m_breakpoints.AnnounceSoon(
        m_debugger.GetSelectedTarget(),
        SBBreakpoint::GetBreakpointFromEvent(event).GetID());
  if (SBTarget::EventIsTargetEvent(event))
    return AnnounceLibraries(event);
  if (!m_process || !SBProcess::EventIsProcessEvent(event) ||
      SBProcess::GetProcessFromEvent(event).GetUniqueID() !=
          m_process.GetUniqueID() ||
      event.GetType() != SBProcess::eBroadcastBitStateChanged)
    return;

  StateType state = SBProcess::GetStateFromEvent(event);
  if (state == eStateExited || state == eStateDetached) {
    AnnounceEnd();
  } else if (SBProcess::GetRestartedFromEvent(event)) {
    for (size_t i = 0; i < SBProcess::GetNumRestartedReasonsFromEvent(event);
         ++i)
      m_output.Print(
          Stream::Console,
          StringRef(SBProcess::GetRestartedReasonAtIndexFromEvent(event, i))
                  .str() +
              "\n");
  } else if (SBDebugger::StateIsStoppedState(state)) {
    AnnounceStop();
  }
}

bool Monitor::ForwardProgramOutput() {
  char buffer[1 << 16];
  size_t size = m_process.GetSTDOUT(buffer, sizeof buffer);
  size += m_process.GetSTDERR(buffer + size, sizeof buffer - size);
  if (size)
    m_output.Print(Stream::Program, {buffer, size});
  return size;
}

/// LLDB's state lags until an event is taken, but its threads are out of
/// reach from the moment that the program is resumed. They are back if it has
/// exited since, and by then the event is waiting.
bool Monitor::HasResumed() {
  if (!m_process || m_is_running)
    return false;
  SBEvent event;
  return !m_process.GetThreadAtIndex(0).IsValid() ||
         (m_debugger.GetListener().PeekAtNextEventForBroadcasterWithType(
              m_process.GetBroadcaster(), SBProcess::eBroadcastBitStateChanged,
              event) &&
          SBProcess::GetStateFromEvent(event) == eStateRunning);
}

bool Monitor::NoticeProcess() {
  SBProcess process = m_debugger.GetSelectedTarget().GetProcess();
  bool is_alive = IsAlive(process);
  if (m_process &&
      (!is_alive || process.GetUniqueID() != m_process.GetUniqueID()))
    AnnounceEnd();
  if (is_alive && !m_process) {
    m_process = process;
    m_output.Send("=thread-group-started",
                  {{"id", kThreadGroup}, {"pid", process.GetProcessID()}});
    AnnounceThreads();
  }
  return HasResumed();
}

void Monitor::NoticeState() {
  m_breakpoints.AnnounceDeferred(m_debugger.GetSelectedTarget());
  if (HasResumed()) {
    m_is_running = true;
    m_announced_stop.reset();
    m_output.Send("*running", {{"thread-id", "all"}});
  } else if (m_process && !m_is_running) {
    AnnounceStop();
  }
}

void Monitor::Interrupt() {
  m_was_interrupted = true;
  m_debugger.GetSelectedTarget().GetProcess().SendAsyncInterrupt();
}

void Monitor::ForgetFrames() {
  for (KnownThread &known : llvm::make_second_range(m_threads))
    known.frame.reset();
}

void Monitor::AnnounceThreads(bool has_host_run) {
  std::map<uint32_t, KnownThread> threads;
  for (uint32_t i = 0, count = m_process.GetNumThreads(); i < count; ++i) {
    SBThread thread = m_process.GetThreadAtIndex(i);
    uint32_t id = thread.GetIndexID();
    if (auto known = m_threads.find(id);
        has_host_run || known == m_threads.end())
      threads[id] = {thread, IdentifyThread(thread)};
    else
      threads[id] = {thread, known->second.identity,
                     IsCore(thread) ? std::nullopt : known->second.frame};
  }
  auto announce = [&](StringRef news, const auto &these,
                      const auto &not_those) {
    for (uint32_t id : llvm::make_first_range(these))
      if (!not_those.contains(id))
        m_output.Send(news, {{"id", id}, {"group-id", kThreadGroup}});
  };
  announce("=thread-exited", m_threads, threads);
  announce("=thread-created", threads, m_threads);
  m_threads = std::move(threads);
}

void Monitor::AnnounceLibraries(const SBEvent &event) {
  SBTarget target = SBTarget::GetTargetFromEvent(event);
  bool is_loaded = event.GetType() == SBTarget::eBroadcastBitModulesLoaded;
  for (uint32_t i = 0; m_process && i < SBTarget::GetNumModulesFromEvent(event);
       ++i) {
    SBModule module = SBTarget::GetModuleAtIndexFromEvent(i, event);
    std::string path = GetPath(module.GetFileSpec());
    SBSection code = module.FindSection(".text");
    addr_t start = code.GetLoadAddress(target);
    Tuple fields{{"id", path},
                 {"target-name", path},
                 {"host-name", path},
                 {"thread-group", kThreadGroup}};
    if (!is_loaded && m_libraries.erase(path))
      m_output.Send("=library-unloaded", fields);
    if (is_loaded && start != LLDB_INVALID_ADDRESS &&
        module.GetFileSpec() != target.GetExecutable() &&
        m_libraries.insert(path).second)
      m_output.Send(
          "=library-loaded",
          fields.Add("symbols-loaded", 0)
              .Add("ranges",
                   List{Tuple{{"from", Hex(start)},
                              {"to", Hex(start + code.GetByteSize())}}}));
  }
}

bool Monitor::RepeatStep(SBThread &thread) {
  return thread.GetStopReason() == eStopReasonPlanComplete &&
         m_goal.steps_left-- > 0 && !m_was_interrupted &&
         m_goal.step().Success();
}

void Monitor::AnnounceStop() {
  if (m_announced_stop == m_process.GetStopID())
    return;
  SBThread thread = FindStoppedThread(m_process);
  m_process.SetSelectedThread(thread);
  if (RepeatStep(thread))
    return;
  m_announced_stop = m_process.GetStopID();
  bool has_run = std::exchange(m_is_running, false);
  while (ForwardProgramOutput()) {
  }
  Goal goal = std::exchange(m_goal, {});
  bool has_arrived = goal.thread.GetStopReason() == eStopReasonPlanComplete;
  // The host, which may have hundreds of threads, stands while a core steps.
  AnnounceThreads(/*has_host_run=*/!goal.step || !has_arrived ||
                  !IsCore(thread));

  SBTarget target = m_process.GetTarget();
  m_breakpoints.AnnounceDeferred(target);
  Stop stop = ExplainStop(thread, goal, m_was_interrupted.exchange(false),
                          m_breakpoints);
  // As in GDB, the stop that attaching causes has no reason.
  if (!has_run && !m_process.GetCoreFile())
    stop = {};
  target.BreakpointDelete(goal.breakpoint.GetID());
  // LLDB would finish a step that was cut short when the program next runs.
  if (goal.thread && !has_arrived)
    RunInConsole({target, goal.thread, goal.thread.GetFrameAtIndex(0)},
                 "thread plan discard 1");
  m_output.Print(Stream::Console, stop.message);
  m_output.Send("*stopped", stop.fields
                                .Add("frame", DescribeFrameWithArguments(
                                                  thread.GetSelectedFrame()))
                                .Add("thread-id", thread.GetIndexID())
                                .Add("stopped-threads", "all")
                                .Add("is-device", IsCore(thread)));
  for (int64_t number : stop.hit)
    m_breakpoints.Announce(target, number);
  m_output.Prompt();
}

void Monitor::AnnounceEnd() {
  while (ForwardProgramOutput()) {
  }
  SBProcess process = std::exchange(m_process, {});
  process.GetTarget().BreakpointDelete(
      std::exchange(m_goal, {}).breakpoint.GetID());
  m_announced_stop.reset();
  m_breakpoints.AnnounceDeferred(process.GetTarget());
  m_libraries.clear();
  m_was_interrupted = false;
  AnnounceThreads();

  Tuple group{{"id", kThreadGroup}};
  // As in GDB, a program that is killed or let go while it stands has no stop.
  if (!std::exchange(m_is_running, false) || process.GetState() != eStateExited)
    return m_output.Send("=thread-group-exited", group);
  Stop stop = ExplainExit(process, group);
  m_output.Print(Stream::Console, stop.message);
  m_output.Send("=thread-group-exited", group);
  m_output.Send("*stopped", stop.fields);
  m_output.Prompt();
}

} // namespace ascend::mi
