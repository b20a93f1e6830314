#include "runtime-stub/Ledger.h"

#include <algorithm>
#include <cinttypes>
#include <csignal>
#include <pthread.h>
#include <unistd.h>

namespace ascend::stub {

Ledger::Locked::Locked() : m_ledger(Get()), m_lock(m_ledger.m_mutex) {}

/// Never destroyed, as programs unload kernels from their own destructors.
Ledger &Ledger::Get() {
  static Ledger &ledger = *new Ledger;
  return ledger;
}

Ledger::Ledger() {
  pthread_atfork([] { Get().m_mutex.lock(); }, [] { Get().m_mutex.unlock(); },
                 [] {
                   Get().ForgetParent();
                   Get().m_mutex.unlock();
                 });
}

/// A child keeps the binaries that were registered, but has no device.
void Ledger::ForgetParent() {
  m_link.Close();
  m_doorbell.Reset();
  m_awaits_debugger = false;
  m_devices.clear();
  m_kernels.clear();
  m_ranges.clear();
}

void Ledger::Join() {
  if (!m_link.Open())
    return;
  for (auto &[handle, binary] : m_binaries)
    binary.is_sent = false;
  for (auto &[id, device] : m_devices)
    Announce(device);
  for (auto &[address, range] : m_ranges)
    Announce(range);
  for (auto &[key, kernel] : m_kernels)
    Announce(key, kernel);
  for (auto &[id, device] : m_devices)
    if (device.last_launch)
      m_link.Tell(*device.last_launch);
  if (std::exchange(m_has_new_image, false))
    m_link.Ask(Flush{});
}

/// The program's own threads may all be waiting for a kernel that hangs, so it
/// takes one of ours to let a debugger in.
void Ledger::AwaitDebugger() {
  if (m_link.IsOpen() || std::exchange(m_awaits_debugger, true))
    return;
  m_doorbell.Reset(LocalSocket::Listen(GetDoorbellName(getpid())));
  sigset_t all, previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  if (pthread_t thread;
      !pthread_create(&thread, nullptr, WatchDoorbell, nullptr))
    pthread_detach(thread);
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  // A debugger may have come just before there was a doorbell.
  Join();
}

void *Ledger::WatchDoorbell(void *) {
  for (bool is_working = true; is_working;) {
    const LocalSocket *doorbell = Get().m_doorbell.Get();
    is_working = doorbell && doorbell->HasCaller(/*wait=*/true) &&
                 LockLedger()->AnswerDoorbell();
  }
  return nullptr;
}

bool Ledger::AnswerDoorbell() {
  const LocalSocket *doorbell = m_doorbell.Get();
  if (!doorbell || !doorbell->HasCaller(/*wait=*/false))
    return doorbell;
  if (!doorbell->Accept())
    return errno == EACCES;
  Join();
  return true;
}

void Ledger::Complain(const char *text) {
  Log("%s", text);
  if (std::exchange(m_last_complaint, text) != text)
    m_link.Ask(Problem{text});
}

Ledger::Device *Ledger::FindDevice(uint32_t id) {
  auto found = m_devices.find(id);
  return found == m_devices.end() ? nullptr : &found->second;
}

std::optional<uint32_t> Ledger::RemoveContext(const void *context) {
  for (auto &[id, device] : m_devices)
    if (device.contexts.erase(context))
      return id;
  return std::nullopt;
}

void Ledger::AddDevice(const DeviceIdentity &identity) {
  auto [entry, is_new] = m_devices.emplace(identity.id, Device{identity});
  if (!is_new)
    return;
  Log("device %u is %s", identity.id, identity.soc.c_str());
  if (m_link.IsOpen())
    Announce(entry->second);
  else
    Join();
  AwaitDebugger();
}

void Ledger::Announce(Device &device) {
  const DeviceIdentity &is = device.identity;
  Reply reply =
      m_link.Ask(DeviceSelected{is.id, is.driver_id, is.tgid, is.soc,
                                is.simulator_endpoint, is.acl_library});
  device.is_debugged = reply.ok;
  m_kernel_timeout = reply.value;
}

void Ledger::ResetDevice(uint32_t id) {
  if (std::erase_if(m_kernels,
                    [&](auto &entry) { return entry.first.device == id; }))
    m_link.Ask(DeviceResetting{id});
}

void Ledger::AddBinary(const void *handle, std::string elf, std::string path) {
  Log("binary %p has %zu bytes of device code", handle, elf.size());
  RemoveBinary(handle);
  m_binaries[handle] = {++m_last_id, std::move(elf), std::move(path)};
}

std::optional<bool> Ledger::IsDeviceBinary(const void *handle) const {
  auto found = m_binaries.find(handle);
  if (found == m_binaries.end())
    return std::nullopt;
  return !found->second.elf.empty();
}

void Ledger::RemoveBinary(const void *handle) {
  auto binary = m_binaries.extract(handle);
  if (!binary)
    return;
  std::erase_if(m_functions,
                [&](auto &entry) { return entry.second.binary == handle; });
  std::erase_if(m_kernels, [&](auto &entry) {
    return entry.second.function.binary == handle;
  });
  if (binary.mapped().is_sent)
    m_link.Ask(BinaryUnloading{binary.mapped().id});
}

void Ledger::AddFunction(const void *handle, Function function) {
  m_functions.emplace(handle, std::move(function));
}

std::optional<Function> Ledger::FindFunction(const void *handle) const {
  auto found = m_functions.find(handle);
  if (found == m_functions.end())
    return std::nullopt;
  return found->second;
}

Kernel *Ledger::FindKernel(const KernelKey &key) {
  auto found = m_kernels.find(key);
  return found == m_kernels.end() ? nullptr : &found->second;
}

Kernel &Ledger::AddKernel(const KernelKey &key, Function function,
                          uint64_t entry) {
  auto [position, is_new] =
      m_kernels.emplace(key, Kernel{std::move(function), entry, ++m_last_id});
  if (is_new)
    Announce(key, position->second);
  return position->second;
}

void Ledger::Announce(const KernelKey &key, Kernel &kernel) {
  const Function &function = kernel.function;
  Log("kernel '%s' (key %" PRIu64 ") starts at 0x%" PRIx64,
      function.name.c_str(), function.tiling_key, kernel.entry);
  auto found = m_binaries.find(function.binary);
  kernel.name.clear();
  if (!kernel.entry || found == m_binaries.end() ||
      !m_devices[key.device].is_debugged)
    return;
  Binary &binary = found->second;
  Reply reply =
      m_link.Ask(KernelFound{key.device, kernel.id, binary.id, kernel.entry,
                             function.tiling_key, function.name, binary.path,
                             binary.is_sent ? std::string_view() : binary.elf});
  binary.is_sent |= reply.ok;
  m_has_new_image |= reply.value & KernelFound::kNewImage;
  kernel.is_watched = reply.value & KernelFound::kWatched;
  kernel.name = reply.text;
}

bool Ledger::HasKernelIn(const Allocation &range) const {
  return std::ranges::any_of(m_kernels, [&](auto &entry) {
    return entry.second.entry - range.address < range.size;
  });
}

void Ledger::AddLaunch(const KernelKey &key, Launched launch) {
  // No launch after an attach may get ahead of the doorbell's thread. The
  // link still looks open if the last debugger was killed.
  AnswerDoorbell();
  Device &device = m_devices[key.device];
  if (device.is_debugged)
    m_link.Tell(launch);
  if (std::exchange(m_has_new_image, false))
    m_link.Ask(Flush{});
  launch.arguments = launch.placeholders = {};
  device.last_launch = launch;
  AwaitDebugger();
}

void Ledger::AddRange(Range range) {
  Announce(m_ranges[range.address] = range);
}

void Ledger::Announce(const Range &range) {
  m_link.Tell(
      Allocated{range.device, range.address, range.size, range.ipc_key});
}

std::string Ledger::RemoveRange(uint64_t address) {
  auto removed = m_ranges.extract(address);
  if (!removed)
    return {};
  const Range &range = removed.mapped();
  m_link.Tell(Freed{range.device, address});
  if (!range.ipc_key.empty())
    m_link.Ask(Flush{});
  return range.ipc_key;
}

} // namespace ascend::stub
