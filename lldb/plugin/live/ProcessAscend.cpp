// The process's life, and its memory. Its running is in ProcessAscendRun.cpp.

#include "lldb/plugin/live/ProcessAscend.h"

#include "libascend/chip/Chip.h"
#include "libascend/driver/Transport.h"
#include "libascend/live/Snapshot.h"
#include "libascend/setup/Check.h"
#include "lldb/plugin/live/LaunchBreakpoint.h"
#include "lldb/plugin/symbols/ObjectFileAscend.h"
#include "lldb/plugin/target/KernelModules.h"

#include "lldb/Utility/Connection.h"

#include <poll.h>

namespace ascend::plugin {

static lldb::ProcessSP CreateInstance(lldb::TargetSP target,
                                      lldb::ListenerSP listener,
                                      const FileSpec *core, bool) {
  if (core)
    return nullptr;
  return std::make_shared<ProcessAscend>(target, listener);
}

void ProcessAscend::Initialize(DebuggerInitializeCallback initialize_debugger) {
  PluginManager::RegisterPlugin("accelerated",
                                "A local process with Ascend devices.",
                                plugin::CreateInstance, initialize_debugger);
}

ProcessAscend::ProcessAscend(lldb::TargetSP target, lldb::ListenerSP listener)
    : ProcessGDBRemote(target, listener), m_cores(*this),
      m_devices(*this, [this](Session &session, Expected<ascend::Halt> halt) {
        OnHalt(session, std::move(halt));
      }) {}

ProcessAscend::~ProcessAscend() {
  Finalize(/*destructing=*/true);
  // It may still be in DidExit, which uses the members.
  StopAsyncThread();
}

Status ProcessAscend::DoLaunch(Module *program, ProcessLaunchInfo &launch) {
  // A copy, or the target would keep this run's variables for the next.
  ProcessLaunchInfo with_stub = launch;
  Environment &environment = with_stub.GetEnvironment();
  if (std::string path = environment.lookup("LAUNCH_KERNEL_PATH");
      !path.empty())
    if (Error error = AddKernelFile(GetTarget(), path))
      return Status::FromErrorStringWithFormatv("LAUNCH_KERNEL_PATH: {0}",
                                                toString(std::move(error)));
  if (Error error = m_devices.Inject(environment))
    return Status::FromError(std::move(error));
  Status status = ProcessGDBRemote::DoLaunch(program, with_stub);
  if (status.Fail())
    return Status::FromError(
        AddDiagnosis(status.takeError(), [](Findings &findings) {
          CheckTracing(Machine::Probe(), findings);
        }));
  m_tether.Tie(GetID());
  return status;
}

void ProcessAscend::DidAttach(ArchSpec &architecture) {
  ProcessGDBRemote::DidAttach(architecture);
  m_devices.Attach(GetID());
}

void ProcessAscend::DidExec() {
  ProcessGDBRemote::DidExec();
  m_devices.RestoreLoads();
}

/// Around a fork, LLDB writes to the host's memory at each software breakpoint.
/// CANN maps device addresses into the host too.
void ProcessAscend::HideDeviceSites(llvm::function_ref<void()> action) {
  auto mark = [&](BreakpointSite::Type type) {
    GetBreakpointSiteList().ForEach([&](BreakpointSite *site) {
      if (FindLoad(site->GetLoadAddress()))
        site->SetType(type);
    });
  };
  mark(BreakpointSite::eHardware);
  action();
  mark(BreakpointSite::eExternal);
}

void ProcessAscend::DidFork(lldb::pid_t child, lldb::tid_t thread) {
  HideDeviceSites([&] { ProcessGDBRemote::DidFork(child, thread); });
}

void ProcessAscend::DidVFork(lldb::pid_t child, lldb::tid_t thread) {
  HideDeviceSites([&] { ProcessGDBRemote::DidVFork(child, thread); });
}

void ProcessAscend::DidVForkDone() {
  HideDeviceSites([&] { ProcessGDBRemote::DidVForkDone(); });
}

Error ProcessAscend::Release() {
  {
    std::scoped_lock lock(m_halt_mutex);
    m_is_host_running = false;
  }
  m_host_stopped.notify_all();
  return m_devices.Close();
}

Status ProcessAscend::DoDetach(bool keep_stopped) {
  m_tether.Untie();
  if (Error error = Release())
    m_devices.Report(std::move(error));
  return ProcessGDBRemote::DoDetach(keep_stopped);
}

Status ProcessAscend::DoDestroy() {
  // A run that is cut short has nothing to explain.
  std::call_once(m_ended, [&] { consumeError(Release()); });
  Status status = ProcessGDBRemote::DoDestroy();
  m_tether.Cut();
  return status;
}

/// LLDB announces an exit before it calls DidExit, so a command that waited for
/// it may come here first.
void ProcessAscend::End() {
  std::call_once(m_ended, [&] {
    m_tether.Untie();
    consumeError(Release()); // The code has gone with the program.
    m_devices.ExplainUnresolved();
  });
}

/// The server leaves then, which LLDB would take for a resume that times out.
Error ProcessAscend::CheckAlive() {
  Connection *connection = m_gdb_comm.GetConnection();
  lldb::IOObjectSP socket = connection ? connection->GetReadObject() : nullptr;
  pollfd watch{socket ? socket->GetWaitableHandle() : -1, POLLRDHUP};
  if (poll(&watch, 1, 0) <= 0)
    return Error::success();
  m_tether.Cut();
  SetExitStatus(-1, "killed while it was stopped");
  return Fail("the program was killed while it was stopped; run it again");
}

void ProcessAscend::DidExit() {
  End();
  ProcessGDBRemote::DidExit();
}

/// Kernels come on the stub's thread, and mean nothing to the host's runtimes.
void ProcessAscend::ModulesDidLoad(ModuleList &modules) {
  if (!llvm::all_of(modules.Modules(), ObjectFileAscend::GetCode))
    ProcessGDBRemote::ModulesDidLoad(modules);
}

std::vector<std::shared_ptr<Device>> ProcessAscend::GetDevices() {
  std::vector<std::shared_ptr<Device>> devices;
  for (Session *session : m_devices.GetSessions())
    devices.push_back(session->device);
  return devices;
}

std::string ProcessAscend::GetRecordedKernelName(ThreadAscend &thread) {
  auto launch =
      m_devices.FindLaunch(*thread.GetDevice(), thread.GetState().core);
  return launch ? launch->kernel->name : "";
}

Expected<CoreDescription> ProcessAscend::DescribeLaunch(Thread &thread) {
  m_devices.Drain();
  ThreadAscend *core = ThreadAscend::Of(&thread);
  std::optional<PendingLaunch> pending =
      core ? std::nullopt : PendingLaunch::Of(thread);
  for (Session *session : m_devices.GetSessions()) {
    std::optional<KernelLaunch> launch;
    if (core && core->GetDevice() == session->device)
      launch = m_devices.FindLaunch(*session->device, core->GetState().core);
    else if (pending)
      launch =
          m_devices.FindLaunch(*session->device, [&](const KernelLaunch &made) {
            return pending->Is(made);
          });
    if (launch)
      return ascend::DescribeLaunch(*session->device, *launch);
  }
  return Fail("this launch was not seen; it may have begun before the debugger "
              "attached");
}

void ProcessAscend::DidRunCommand(CommandReturnObject &result) {
  FocusOnCauseAfterStep();
  if (GetPrivateState() == lldb::eStateExited)
    End();
  ReleaseDeviceNodes();
  // A later command is not to blame for what went wrong in the background.
  if (m_devices.TakeFailure() && !GetTarget().GetDebugger().GetAsyncExecution())
    result.SetStatus(lldb::eReturnStatusFailed);
}

/// LLDB's cache would read 512 bytes, which is 32 requests to a core.
size_t ProcessAscend::ReadMemory(addr_t address, void *buffer, size_t size,
                                 Status &status) {
  std::optional<size_t> read = ReadDeviceMemory(address, buffer, size, status);
  return read ? *read
              : ProcessGDBRemote::ReadMemory(address, buffer, size, status);
}

size_t ProcessAscend::DoReadMemory(addr_t address, void *buffer, size_t size,
                                   Status &status) {
  std::optional<size_t> read = ReadDeviceMemory(address, buffer, size, status);
  return read ? *read
              : ProcessGDBRemote::DoReadMemory(address, buffer, size, status);
}

static Error Write(const Place &place, uint64_t address,
                   llvm::ArrayRef<uint8_t> bytes) {
  if (Error error = place.CheckWritable(address))
    return error;
  return static_cast<LiveDevice &>(*place.device).WriteGlobal(address, bytes);
}

Status ProcessAscend::DoGetMemoryRegionInfo(addr_t address,
                                            MemoryRegionInfo &region) {
  if (!Accelerator::IsQualified(address))
    return ProcessGDBRemote::DoGetMemoryRegionInfo(address, region);
  region = DescribeRegion(address);
  return {};
}

size_t ProcessAscend::DoWriteMemory(addr_t address, const void *buffer,
                                    size_t size, Status &status) {
  if (FindLoad(address)) {
    status = Status::FromErrorString("a loaded kernel cannot be changed");
    return 0;
  }
  if (!Accelerator::IsQualified(address))
    return ProcessGDBRemote::DoWriteMemory(address, buffer, size, status);
  Expected<Place> place = GetAddresses().Resolve(address);
  status = Status::FromError(
      place ? Write(*place, Accelerator::GetPlainAddress(address),
                    {static_cast<const uint8_t *>(buffer), size})
            : place.takeError());
  return status.Success() ? size : 0;
}

std::optional<Status> ProcessAscend::SetTrap(BreakpointSite &site,
                                             bool is_enabled) {
  std::optional<Load> load = FindLoad(site.GetLoadAddress());
  if (!load)
    return std::nullopt;
  // LLDB must not look for a trap of its own making in the bytes that it reads.
  site.SetType(BreakpointSite::eExternal);
  if (Session *session = m_devices.Find(load->device.get())) {
    Traps &traps = session->control->GetTraps();
    uint64_t address = load->FromLldb(site.GetLoadAddress());
    if (Error error = is_enabled ? traps.Insert(address, Traps::Owner::User)
                                 : traps.Remove(address, Traps::Owner::User)) {
      m_devices.NoteFailure();
      m_is_trap_refused |= is_enabled;
      return Status::FromError(std::move(error));
    }
    m_is_trap_freed |= m_is_trap_refused && !is_enabled;
  }
  site.SetEnabled(is_enabled);
  return Status();
}

/// Hardware breakpoints are few, so one that was refused may fit now.
void ProcessAscend::RetryRefusedTraps() {
  if (!std::exchange(m_is_trap_freed, false))
    return;
  m_is_trap_refused = false;
  for (const lldb::BreakpointSP &breakpoint :
       GetTarget().GetBreakpointList().Breakpoints())
    for (size_t index = 0; index < breakpoint->GetNumLocations(); ++index)
      if (lldb::BreakpointLocationSP location =
              breakpoint->GetLocationAtIndex(index);
          location->IsEnabled() && FindLoad(location->GetLoadAddress()))
        consumeError(location->ResolveBreakpointSite());
}

Status ProcessAscend::EnableBreakpointSite(BreakpointSite *site) {
  std::optional<Status> status = SetTrap(*site, true);
  return status ? std::move(*status)
                : ProcessGDBRemote::EnableBreakpointSite(site);
}

Status ProcessAscend::DisableBreakpointSite(BreakpointSite *site) {
  std::optional<Status> status = SetTrap(*site, false);
  return status ? std::move(*status)
                : ProcessGDBRemote::DisableBreakpointSite(site);
}

} // namespace ascend::plugin
