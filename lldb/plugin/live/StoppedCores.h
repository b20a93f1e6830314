// The cores that the user sees as threads: those of each device whose halt has
// been reported, until the devices run again.
#pragma once

#include "lldb/plugin/live/LiveDevices.h"
#include "lldb/plugin/live/LiveThread.h"

namespace ascend::plugin {

class StoppedCores {
public:
  explicit StoppedCores(Process &process) : m_process(process) {}

  llvm::ArrayRef<std::shared_ptr<LiveThread>> GetThreads() const {
    return m_threads;
  }
  /// The one whose step is under way, if any.
  LiveThread *FindStepped() const;

  /// Makes threads of the device's cores, and gives the one that halted. Null
  /// if that core has since ended its block. Best called before LLDB lists the
  /// threads of this stop, which destroys those that are missing.
  Expected<LiveThread *> Update(Session &session, const Halt &halt);
  /// Gives each thread its reason, once LLDB lists them all. Only `cause`, if
  /// there is one, stops the program.
  void Report(Session *session, const Halt *halt, LiveThread *cause);

  /// Lets the cores go on from the breakpoint that was reported.
  void PassBreakpoint(bool has_stopped_program);
  /// Keeps LLDB from stepping each thread over its breakpoint.
  void WillResume();
  /// For a device that is running again, and for those that are gone.
  void Forget(const Session &session);
  void ForgetLost(const LiveDevices &devices);
  /// For when every device runs.
  void Clear() { m_resumed = std::exchange(m_threads, {}); }

private:
  void SetReasons(Session &session, const Halt &halt, LiveThread *cause);

  Process &m_process;
  std::vector<std::shared_ptr<LiveThread>> m_threads;
  /// Most of them are back at the next stop, and LLDB is slow to make threads.
  std::vector<std::shared_ptr<LiveThread>> m_resumed;

  struct Hit {
    Session *session;
    Halt halt;
    std::optional<uint32_t> stream;
    /// Of the site's locations, before LLDB has judged this hit.
    std::vector<std::pair<lldb::BreakpointLocationSP, uint32_t>> counts;
    /// Whether a function decides, as for a log point or a script's callback.
    bool is_up_to_callback = false;
  };
  std::optional<Hit> m_hit;
};

} // namespace ascend::plugin
