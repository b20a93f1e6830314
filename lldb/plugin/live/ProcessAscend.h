// A program on this machine, with the cores of its devices as further threads.
//
// The host and the devices stop apart, and LLDB knows only one state for both:
// - A halt of a device that the user is to see also interrupts the host. That
//   SIGSTOP is hidden.
// - A stop of the host leaves the devices running, as the driver cannot halt
//   them. Their events wait until the host is resumed.
// - A step of a core leaves the host stopped, and does not involve it at all.
#pragma once

#include "libascend/support/Tether.h"
#include "lldb/plugin/live/RunSettings.h"
#include "lldb/plugin/live/StoppedCores.h"

#include "Plugins/Process/gdb-remote/ProcessGDBRemote.h"

namespace ascend::plugin {

class ProcessAscend : public process_gdb_remote::ProcessGDBRemote,
                      public DeviceProcess {
public:
  static void Initialize(DebuggerInitializeCallback initialize_debugger);

  ProcessAscend(lldb::TargetSP target, lldb::ListenerSP listener);
  ~ProcessAscend() override;

  /// At a stop: halts that device too, and gives one of its cores.
  Expected<ThreadAscend &> HaltDevice(uint32_t id);
  /// At a stop: ends the task in focus, or else the first that is running.
  Expected<ThreadAscend &> KillTask(Thread *focus);

  Process &AsProcess() override { return *this; }
  std::vector<std::shared_ptr<Device>> GetDevices() override;
  std::string GetRecordedKernelName(ThreadAscend &thread) override;
  Expected<CoreDescription> DescribeLaunch(Thread &thread) override;
  std::string TakeNotice() override { return std::exchange(m_notice, ""); }
  void DidRunCommand(CommandReturnObject &result) override;

  bool CanDebug(lldb::TargetSP, bool is_asked_for) override {
    return is_asked_for;
  }
  Status DoLaunch(Module *program, ProcessLaunchInfo &launch) override;
  void DidAttach(ArchSpec &architecture) override;
  Status DoDetach(bool keep_stopped) override;
  Status DoDestroy() override;
  void DidExit() override;
  void DidFork(lldb::pid_t child, lldb::tid_t thread) override;
  void DidVFork(lldb::pid_t child, lldb::tid_t thread) override;
  void DidVForkDone() override;
  void DidExec() override;
  void ModulesDidLoad(ModuleList &modules) override;

  Status WillResume() override;
  Status DoResume(lldb::RunDirection direction) override;
  Status DoHalt(bool &caused_stop) override;
  void RefreshStateAfterStop() override;
  void WillPublicStop() override;

  size_t ReadMemory(addr_t address, void *buffer, size_t size,
                    Status &status) override;
  size_t DoReadMemory(addr_t address, void *buffer, size_t size,
                      Status &status) override;
  size_t DoWriteMemory(addr_t address, const void *buffer, size_t size,
                       Status &status) override;
  Status DoGetMemoryRegionInfo(addr_t address,
                               MemoryRegionInfo &region) override;
  Status EnableBreakpointSite(BreakpointSite *site) override;
  Status DisableBreakpointSite(BreakpointSite *site) override;
  Status EnableWatchpoint(lldb::WatchpointSP watchpoint, bool notify) override;
  Status DisableWatchpoint(lldb::WatchpointSP watchpoint, bool notify) override;
  std::optional<bool> DoGetWatchpointReportedAfter() override;

protected:
  bool DoUpdateThreadList(ThreadList &old_list, ThreadList &new_list) override;

private:
  struct Halted {
    Session *session;
    ascend::Halt halt;
  };

  void OnHalt(Session &session, Expected<ascend::Halt> halt);
  /// Fails if some code could not be restored.
  Error Release();
  void End();
  /// Fails if the program was killed during the stop.
  Error CheckAlive();
  void HideDeviceSites(llvm::function_ref<void()> action);
  Status StartStep(LiveThread &thread);
  /// The first device that halts, if any is at work.
  std::optional<Halted> PauseDevices();
  /// Gives the one that halted.
  LiveThread *UpdateCores(const std::optional<Halted> &halted);
  /// Has LLDB list the cores, each with its reason.
  void Show(const std::optional<Halted> &halted, LiveThread *cause);
  /// At a stop: shows the first device that `halt` gives a halt for.
  Expected<ThreadAscend &> HaltBetweenStops(
      llvm::function_ref<Expected<std::optional<ascend::Halt>>(Session &)> halt,
      llvm::StringRef if_idle);
  void HideHostStops();
  void FocusOnCauseAfterStep();
  std::optional<Status> SetTrap(BreakpointSite &site, bool is_enabled);
  void RetryRefusedTraps();
  Error SetWatch(Watchpoint &watchpoint, bool is_enabled);
  void StepWatchedCore();
  void DisableEndedWatches();

  /// Keeps a resume whole: the host may stop again before it is over.
  std::mutex m_resume_mutex;

  std::mutex m_halt_mutex;
  std::condition_variable m_host_stopped;
  std::optional<Halted> m_halted;
  bool m_is_host_running = false;

  std::atomic<bool> m_is_resumed = false;
  /// Whether the last resume was a core's step.
  std::atomic<bool> m_is_core_step = false;
  std::atomic<bool> m_is_pause_wanted = false;
  bool m_is_device_stop = false;
  bool m_is_trap_refused = false, m_is_trap_freed = false;
  /// The core of the last step, until it stops itself or the command is over.
  lldb::tid_t m_stepped = LLDB_INVALID_THREAD_ID;
  std::string m_notice;
  /// Those that came with a device's halt, until the host runs and gets them.
  std::vector<std::pair<lldb::ThreadSP, int>> m_hidden_signals;

  /// Holds a launched program, with its children.
  Tether m_tether;
  std::once_flag m_ended;

  StoppedCores m_cores;
  LiveDevices m_devices;
};

} // namespace ascend::plugin
