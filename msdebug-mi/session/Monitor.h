// Follows the process, and tells the client what it does. Commands of either
// language only act on LLDB; every asynchronous record comes from here.
#pragma once

#include "msdebug-mi/session/StopReason.h"

#include <atomic>
#include <set>

namespace ascend::mi {

struct KnownThread {
  SBThread thread;
  /// LLDB tells these only while the program stands.
  Tuple identity;
  /// Its innermost frame, once a client has asked.
  std::optional<Tuple> frame;
};

class Monitor {
public:
  Monitor(SBDebugger &debugger, Output &output, Breakpoints &breakpoints);

  void Handle(const SBEvent &event);
  /// Forwards some of what the program printed. False if there was nothing.
  bool ForwardProgramOutput();

  /// After a command and before its result: announces a process that has come
  /// or gone. Returns whether the command has resumed the program.
  bool NoticeProcess();
  /// After the result: announces that the program runs, or where it stands.
  void NoticeState();

  void SetGoal(Goal goal) { m_goal = std::move(goal); }
  /// After whatever may have moved a thread while the program stands.
  void ForgetFrames();
  /// Safe on any thread.
  void Interrupt();

  bool IsRunning() const { return m_is_running; }
  /// By id, as of the last stop.
  std::map<uint32_t, KnownThread> &GetThreads() { return m_threads; }

private:
  bool HasResumed();
  void AnnounceThreads(bool has_host_run = true);
  void AnnounceLibraries(const SBEvent &event);
  void AnnounceStop();
  void AnnounceEnd();
  bool RepeatStep(SBThread &thread);

  SBDebugger &m_debugger;
  Output &m_output;
  Breakpoints &m_breakpoints;

  /// The one that the client knows of, if any.
  SBProcess m_process;
  bool m_is_running = false;
  std::optional<uint32_t> m_announced_stop;
  std::map<uint32_t, KnownThread> m_threads;
  std::set<std::string> m_libraries;
  Goal m_goal;
  std::atomic<bool> m_was_interrupted = false;
};

} // namespace ascend::mi
