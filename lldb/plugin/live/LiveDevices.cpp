#include "lldb/plugin/live/LiveDevices.h"

#include "libascend/setup/Check.h"
#include "libascend/support/Text.h"
#include "lldb/plugin/live/RunSettings.h"
#include "lldb/plugin/symbols/ObjectFileAscend.h"
#include "lldb/plugin/target/KernelModules.h"

#include "lldb/Host/HostInfo.h"

using namespace std::chrono_literals;

namespace ascend::plugin {

/// More than the streams of a device hold in their queues.
constexpr size_t kLaunchesKept = 4096;

LiveDevices::LiveDevices(DeviceProcess &process, HaltListener listener)
    : m_process(process),
      m_debugger(process.AsProcess().GetTarget().GetDebugger()),
      m_monitor([this, listener](const Monitor::Control &control,
                                 Expected<Halt> halt) {
        std::unique_lock lock(m_mutex);
        Session &session =
            *std::ranges::find(m_all_sessions, control, &Session::control);
        lock.unlock();
        listener(session, std::move(halt));
      }) {}

Error LiveDevices::StartServer() {
  Expected<StubOptions> options =
      StubOptions::Create(HostInfo::GetShlibDir().GetPath());
  return options ? StubServer::Start(*this, *options).moveInto(m_server)
                 : options.takeError();
}

Error LiveDevices::Inject(Environment &environment) {
  if (Error error = StartServer())
    return error;
  for (auto &[name, value] :
       m_server->GetEnvironment(environment.lookup("LD_PRELOAD")))
    environment[name] = value;
  m_record.SetEnvironment(environment);
  return Error::success();
}

void LiveDevices::Attach(int pid) {
  if (m_server)
    return;
  m_is_attached = true;
  Error error = StartServer();
  if (Error failure = error ? std::move(error) : m_server->Attach(pid))
    Warn(toString(std::move(failure)));
}

void LiveDevices::RestoreLoads() {
  std::scoped_lock loading(m_loading_mutex);
  for (const Load &load : m_process.GetLoads()) {
    m_process.RemoveLoad(load);
    if (Find(load.device.get()))
      m_process.AddLoad(load.device, load.module, load.base);
  }
}

void LiveDevices::ExplainUnresolved() {
  for (const std::string &line :
       m_record.ExplainUnresolved(m_process.AsProcess().GetTarget()))
    if (m_record.WasAllBare())
      Report(Fail("{0}", line));
    else
      Warn(line);
}

void LiveDevices::Warn(llvm::StringRef text) {
  *m_debugger.GetAsyncErrorStream() << "warning: " << text << "\n";
}

Error LiveDevices::Diagnose(Error failure) const {
  Machine machine{.environment = m_record.GetEnvironment()};
  return AddDiagnosis(std::move(failure), [&](Findings &findings) {
    CheckDriver(machine, findings);
    CheckSettings(machine, findings);
  });
}

Error LiveDevices::Close() {
  {
    std::scoped_lock lock(m_mutex);
    if (std::exchange(m_is_closed, true))
      return Error::success();
  }
  m_changed.notify_all();
  Drain();
  m_server.reset();
  m_monitor.RequestPause();
  return m_monitor.Execute([&]() -> Error {
    Error error = Error::success();
    for (Session *session : GetSessions())
      error = joinErrors(std::move(error), Drop(*session));
    return error;
  });
}

std::vector<Session *> LiveDevices::GetSessions() const {
  std::scoped_lock lock(m_mutex);
  return m_sessions;
}

Session *LiveDevices::Find(const Device *device) const {
  for (Session *session : GetSessions())
    if (session->device.get() == device)
      return session;
  return nullptr;
}

Session *LiveDevices::Find(const DeviceIdentity &identity) const {
  for (Session *session : GetSessions())
    if (session->device->GetIdentity().pid == identity.pid &&
        session->device->GetId() == identity.id)
      return session;
  return nullptr;
}

Error LiveDevices::Drop(Session &session) {
  {
    std::scoped_lock lock(m_mutex);
    if (!std::erase(m_sessions, &session))
      return Error::success();
    m_launches.erase(session.device.get());
  }
  m_monitor.Remove(session.control);
  return session.device->Close();
}

void LiveDevices::Drain() {
  if (m_server)
    m_server->Drain();
}

std::optional<KernelLaunch> LiveDevices::FindLaunch(
    const Device &device,
    llvm::function_ref<bool(const KernelLaunch &)> fits) const {
  std::scoped_lock lock(m_mutex);
  auto launches = m_launches.find(&device);
  if (launches == m_launches.end())
    return std::nullopt;
  for (const KernelLaunch &launch : llvm::reverse(launches->second))
    if (launch.kernel && launch.kernel->image && fits(launch))
      return launch;
  return std::nullopt;
}

std::optional<KernelLaunch>
LiveDevices::FindLaunch(const Device &device, const CoreState &core) const {
  return FindLaunch(device, [&](const KernelLaunch &launch) {
    const LoadedImage &image = *launch.kernel->image;
    return core.pc - image.base < image.size &&
           launch.stream == core.stream.value_or(launch.stream);
  });
}

void LiveDevices::Report(Error problem) {
  *m_debugger.GetAsyncErrorStream()
      << "error: " << toString(std::move(problem)) << "\n";
  NoteFailure();
}

void LiveDevices::ReportLoss(Session &session, Error cause) {
  std::unique_lock lock(m_mutex);
  bool has_ended = m_changed.wait_for(lock, 500ms, [&] {
    return m_is_closed || m_gone.contains(session.device->GetIdentity().pid);
  });
  lock.unlock();
  std::string first = toString(std::move(cause));
  std::string second = toString(Drop(session));
  if (has_ended)
    return;
  Report(Fail("{0}; device {1} is no longer being debugged", first,
              session.device->GetId()));
  if (!second.empty() && !llvm::StringRef(second).contains(first))
    Report(Fail("{0}", second));
}

Error LiveDevices::OnDeviceSelected(const DeviceIdentity &identity) {
  if (GetRunSettings(m_debugger).only_device.value_or(identity.id) !=
      identity.id)
    return Error::success();
  Expected<std::unique_ptr<LiveDevice>> device = LiveDevice::Open(identity);
  m_record.AddDevice(bool(device));
  if (!device)
    return identity.simulator_endpoint.empty() ? Diagnose(device.takeError())
                                               : device.takeError();
  if (!identity.simulator_endpoint.empty())
    std::call_once(m_simulator_announced, [&] {
      m_debugger.GetAsyncOutputStream()->Format(
          "[The device is a simulated {0}]\n", Printable(identity.soc));
    });

  std::scoped_lock lock(m_mutex);
  m_gone.erase(identity.pid); // It has called exec.
  Session &session = m_all_sessions.emplace_back(m_process, std::move(*device),
                                                 m_all_sessions.size());
  m_sessions.push_back(&session);
  m_monitor.Add(session.control);
  return Error::success();
}

void LiveDevices::OnImageLoaded(const DeviceIdentity &identity,
                                std::shared_ptr<const LoadedImage> loaded) {
  Session *session = Find(identity);
  if (!session)
    return;
  std::scoped_lock loading(m_loading_mutex);
  Expected<DeviceImage> image = DeviceImage::Create(
      SharedBytes{loaded, loaded->elf},
      loaded->path.empty() ? "a loaded kernel" : loaded->path);
  Expected<lldb::ModuleSP> module =
      image ? GetModuleToLoad(m_process.AsProcess().GetTarget(), *image,
                              loaded->path)
            : image.takeError();
  if (!module)
    return Report(module.takeError());
  Traps &traps = session->control->GetTraps();
  traps.AddCode({ObjectFileAscend::GetCode(*module), loaded->base});
  if (Error error =
          m_is_attached ? traps.RemoveStrays(loaded->base) : Error::success())
    Report(std::move(error));
  m_record.AddKernels(*module);
  m_process.AddLoad(session->device, *module, loaded->base);
}

void LiveDevices::OnImageUnloaded(const DeviceIdentity &identity,
                                  const LoadedImage &image) {
  Session *session = Find(identity);
  std::scoped_lock loading(m_loading_mutex);
  std::optional<Load> load =
      session ? m_process.FindLoad(*session->device, image.base) : std::nullopt;
  if (!load)
    return;
  m_process.RemoveLoad(*load);
  if (Error error = session->control->GetTraps().RemoveCode(image.base))
    Report(std::move(error));
}

void LiveDevices::OnLaunch(const DeviceIdentity &identity,
                           KernelLaunch launch) {
  Session *session = Find(identity);
  if (!session)
    return;
  session->control->NoteLaunch(launch.stream);
  llvm::raw_string_ostream(m_announcements)
      << "[Launch of Kernel " << Printable(launch.kernel->name) << " on Device "
      << identity.id << "]\n";

  std::scoped_lock lock(m_mutex);
  std::deque<KernelLaunch> &launches = m_launches[session->device.get()];
  launches.push_back(std::move(launch));
  if (launches.size() > kLaunchesKept)
    launches.pop_front();
}

void LiveDevices::OnDrained() {
  *m_debugger.GetAsyncOutputStream() << std::exchange(m_announcements, "");
}

void LiveDevices::OnAllocated(const DeviceIdentity &identity,
                              const Allocation &allocation) {
  if (Session *session = Find(identity))
    session->device->AddAllocation(allocation);
}

void LiveDevices::OnFreed(const DeviceIdentity &identity, uint64_t address) {
  if (Session *session = Find(identity))
    session->device->RemoveAllocation(address);
}

void LiveDevices::OnProcessGone(int pid) {
  {
    std::scoped_lock lock(m_mutex);
    m_gone.insert(pid);
  }
  m_changed.notify_all();
  for (Session *session : GetSessions())
    if (session->device->GetIdentity().pid == pid)
      consumeError(Drop(*session));
  // The first process's modules are left for LLDB, as it exits or calls exec.
  std::scoped_lock loading(m_loading_mutex);
  if (lldb::pid_t(pid) != m_process.AsProcess().GetID())
    for (const Load &load : m_process.GetLoads())
      if (static_cast<LiveDevice &>(*load.device).GetIdentity().pid == pid)
        m_process.RemoveLoad(load);
}

} // namespace ascend::plugin
