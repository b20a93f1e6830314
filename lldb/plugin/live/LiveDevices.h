// The devices that a program and its children use, and the code on them. The
// runtime stub tells of both, on a thread of its own, whether or not the
// program's first process is stopped.
#pragma once

#include "libascend/live/Monitor.h"
#include "libascend/stub/StubServer.h"
#include "lldb/plugin/live/BreakpointFilter.h"
#include "lldb/plugin/live/RunRecord.h"

namespace ascend::plugin {

/// One device of one process.
struct Session : NumberedDevice {
  Session(DeviceProcess &process, std::shared_ptr<LiveDevice> device,
          unsigned ordinal)
      : NumberedDevice{device, ordinal}, filter(process, *this),
        control(std::make_shared<RunControl>(device, filter)) {}

  BreakpointFilter filter;
  const Monitor::Control control;
};

class LiveDevices : StubListener {
public:
  /// Called on the monitor's thread. After an error the device is gone.
  using HaltListener = std::function<void(Session &, Expected<Halt>)>;

  LiveDevices(DeviceProcess &process, HaltListener listener);
  ~LiveDevices() override { consumeError(Close()); }

  /// Adds the stub to the environment of a program that is about to start.
  Error Inject(Environment &environment);
  /// Does nothing after an exec, which LLDB takes for an attach.
  void Attach(int pid);
  /// An exec makes LLDB forget all code, also that of the other processes.
  void RestoreLoads();
  /// Restores all code, and lets the devices and the programs run on alone.
  Error Close();

  /// Once the program has ended.
  void ExplainUnresolved();

  Monitor &GetMonitor() { return m_monitor; }
  std::vector<Session *> GetSessions() const;
  /// Null once the device is gone.
  Session *Find(const Device *device) const;

  /// Takes in every launch so far.
  void Drain();
  /// The latest that fits.
  std::optional<KernelLaunch>
  FindLaunch(const Device &device,
             llvm::function_ref<bool(const KernelLaunch &)> fits) const;
  /// The latest launch whose kernel has code at the core's PC.
  std::optional<KernelLaunch> FindLaunch(const Device &device,
                                         const CoreState &core) const;

  /// Tells the user at once, and makes the command under way fail.
  void Report(Error problem);
  /// The latter alone, where LLDB tells the user.
  void NoteFailure() { m_has_failed = true; }
  bool TakeFailure() { return m_has_failed.exchange(false); }
  /// Reports it, unless the device is lost only because its program has ended.
  void ReportLoss(Session &session, Error cause);

private:
  Error StartServer();
  void Warn(llvm::StringRef text);
  Error Diagnose(Error failure) const;
  Session *Find(const DeviceIdentity &identity) const;
  Error Drop(Session &session);

  Error OnDeviceSelected(const DeviceIdentity &identity) override;
  void OnImageLoaded(const DeviceIdentity &identity,
                     std::shared_ptr<const LoadedImage> image) override;
  void OnImageUnloaded(const DeviceIdentity &identity,
                       const LoadedImage &image) override;
  void OnLaunch(const DeviceIdentity &identity, KernelLaunch launch) override;
  void OnAllocated(const DeviceIdentity &identity,
                   const Allocation &allocation) override;
  void OnFreed(const DeviceIdentity &identity, uint64_t address) override;
  void OnDrained() override;
  void OnProcessGone(int pid) override;
  void OnProblem(int pid, Error problem) override {
    Report(std::move(problem));
  }

  DeviceProcess &m_process;
  Debugger &m_debugger;

  /// Held while the process's loads change.
  std::mutex m_loading_mutex;
  mutable std::mutex m_mutex;
  std::condition_variable m_changed;
  /// None is ever freed, as another thread may still be at work on it.
  std::list<Session> m_all_sessions;
  std::vector<Session *> m_sessions;
  /// Processes that have ended.
  std::set<int> m_gone;
  bool m_is_closed = false;
  std::atomic<bool> m_is_attached = false;
  /// The last few, oldest first.
  std::map<const Device *, std::deque<KernelLaunch>> m_launches;

  /// Lines about launches, which are printed a batch at a time.
  std::string m_announcements;
  std::atomic<bool> m_has_failed = false;
  std::once_flag m_simulator_announced;
  RunRecord m_record;
  Monitor m_monitor;
  std::unique_ptr<StubServer> m_server;
};

} // namespace ascend::plugin
