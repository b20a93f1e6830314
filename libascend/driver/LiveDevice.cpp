#include "libascend/driver/LiveDevice.h"

#include "libascend/chip/Chip.h"
#include "libascend/chip/Simt.h"
#include "libascend/driver/Claim.h"
#include "libascend/driver/CoreReader.h"
#include "libascend/driver/Mailbox.h"
#include "libascend/driver/Payloads.h"
#include "libascend/support/FairMutex.h"

#include "llvm/Support/Process.h"

#include <bit>
#include <mutex>
#include <thread>

namespace ascend {
namespace {

using Buffer = llvm::MutableArrayRef<uint8_t>;
using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

class DriverDevice final : public LiveDevice {
public:
  DriverDevice(const Chip &chip, DeviceIdentity identity,
               std::unique_ptr<Transport> transport,
               Channel::Milliseconds reply_timeout)
      : m_chip(chip), m_identity(std::move(identity)),
        m_channel(m_identity, std::move(transport), reply_timeout) {}
  ~DriverDevice() override { consumeError(Close()); }

  Error Enable();
  Error Close() override;
  Error Resume(llvm::ArrayRef<CoreId> cores) override;
  Error Step(llvm::ArrayRef<CoreId> cores,
             std::optional<uint16_t> warp) override;
  Error Kill(uint32_t stream) override;
  Expected<std::optional<DeviceEvent>>
  WaitForEvent(Channel::Milliseconds timeout) override;

  const Chip &GetChip() const override { return m_chip; }
  uint32_t GetId() const override { return m_identity.id; }
  const DeviceIdentity &GetIdentity() const override { return m_identity; }
  llvm::ArrayRef<CoreId> GetPresentCores() const override { return m_present; }

  bool IsHalted() const override {
    Lock lock(m_mutex);
    return m_cores.IsHalted();
  }
  void ForgetCores() override {
    Lock lock(m_mutex);
    m_cores.Forget();
  }
  Expected<std::string> ExplainStop(CoreId core) override {
    Lock lock(m_mutex);
    return m_identity.simulator_endpoint.empty() ? std::string()
                                                 : m_cores.ExplainStop(core);
  }
  Expected<llvm::ArrayRef<CoreState>> GetCores() override {
    Lock lock(m_mutex);
    return m_cores.GetCores();
  }
  Expected<CoreState> GetPlace(CoreId core) override {
    Lock lock(m_mutex);
    return m_cores.GetPlace(core);
  }
  Expected<std::vector<Warp>> GetWarps(CoreId core) override {
    Lock lock(m_mutex);
    return m_cores.GetWarps(core);
  }
  Expected<std::vector<Warp>> GetLeadingWarps(CoreId core) override {
    Lock lock(m_mutex);
    return m_cores.GetWarps(core,
                            [](const Warp &warp) { return warp.active_lanes; });
  }
  Expected<std::vector<uint16_t>> GetErrorBits(CoreId core) override {
    Lock lock(m_mutex);
    return m_cores.GetErrorBits(core);
  }

  void AddCode(uint64_t base, uint64_t size) override {
    Lock lock(m_mutex);
    m_breakpoints.AddCode(base, size);
  }
  Error RemoveCode(uint64_t base) override {
    Lock lock(m_mutex);
    return m_breakpoints.RemoveCode(base);
  }
  Error RemoveStrayTraps(uint64_t address,
                         llvm::ArrayRef<uint8_t> code) override {
    Lock lock(m_mutex);
    return m_breakpoints.RemoveStrays(address, code);
  }
  Error InsertTrap(uint64_t address) override {
    Lock lock(m_mutex);
    return m_breakpoints.InsertTrap(address);
  }
  Error RemoveTrap(uint64_t address) override {
    Lock lock(m_mutex);
    return m_breakpoints.RemoveTrap(address);
  }
  bool HasTrap(uint64_t address) const override {
    Lock lock(m_mutex);
    return m_breakpoints.HasTrap(address);
  }
  Error InsertHardwareBreakpoint(uint64_t address) override {
    Lock lock(m_mutex);
    return m_breakpoints.InsertHardware(address);
  }
  void RemoveHardwareBreakpoint(uint64_t address) override {
    Lock lock(m_mutex);
    m_breakpoints.RemoveHardware(address);
  }
  void SetVectorFunctionStart(CoreId core, uint64_t address) override {
    Lock lock(m_mutex);
    m_breakpoints.SetVectorFunctionStart(core, address);
  }

  Error ReadMemory(Viewpoint view, MemorySpace space, uint64_t address,
                   Buffer bytes) override {
    return ReadElements(view, space, address, sizeof(float), bytes);
  }
  Error ReadElements(Viewpoint view, MemorySpace space, uint64_t address,
                     unsigned element_size, Buffer bytes) override;
  Error ReadGlobal(uint64_t address, Buffer bytes) override;
  Error WriteGlobal(uint64_t address, llvm::ArrayRef<uint8_t> bytes) override;

  void AddAllocation(const Allocation &allocation) override {
    Lock lock(m_mutex);
    m_global.Add(allocation);
  }
  void RemoveAllocation(uint64_t address) override {
    Lock lock(m_mutex);
    m_global.Remove(address);
  }
  std::optional<Allocation> FindAllocation(uint64_t address) const override {
    Lock lock(m_mutex);
    const Allocation *found = m_global.Find(address, 1);
    return found ? std::optional(*found) : std::nullopt;
  }

private:
  using Lock = std::lock_guard<FairMutex>;

  Error ReadRegisterCell(CoreId core, uint64_t address, Buffer bytes) override;
  Error CheckPresent(llvm::ArrayRef<CoreId> cores) const;
  Error Run(wire::Command command, llvm::ArrayRef<CoreId> cores,
            std::optional<uint16_t> warp);
  Expected<std::optional<DeviceEvent>> TakeEvent(Channel::Milliseconds timeout);
  void FindWarpAtBreakpoint(DeviceEvent &event);

  const Chip &m_chip;
  const DeviceIdentity m_identity;
  std::vector<CoreId> m_present;
  mutable FairMutex m_mutex;
  Claim m_claim{m_identity};
  Channel m_channel;
  GlobalMemory m_global{m_identity, m_channel};
  Breakpoints m_breakpoints{m_chip, m_channel, m_global};
  CoreList m_cores{m_chip, m_channel, m_breakpoints};
  CoreReader m_reader{m_chip, m_channel, m_global, m_cores};
  Clock::time_point m_last_run;
};

Error DriverDevice::Enable() {
  if (!m_claim)
    return Fail("device {0} is being debugged for another process already, and "
                "the driver cannot tell their kernels apart; give each process "
                "a device of its own",
                GetId());
  Expected<wire::Bitmaps> cores = m_channel.Enable();
  if (!cores)
    return cores.takeError();
  m_present = DecodeCores(m_chip, *cores);
  return Error::success();
}

Error DriverDevice::Close() {
  Lock lock(m_mutex);
  if (!m_claim)
    return Error::success();
  Error error = m_breakpoints.RemoveAll();
  // A core may have reached a trap just before it went. What leaving debug mode
  // does to a halted core is unknown, so none is left.
  for (size_t slot = 0; slot < wire::kQueueSlots && !m_present.empty(); ++slot)
    if (!expectedToOptional(TakeEvent(0ms)).value_or(std::nullopt))
      break;
  if (m_cores.IsHalted() && m_cores.GetLastStop().status != CoreStatus::Killed)
    error = joinErrors(std::move(error), Run(wire::Command::Resume, {}, {}));
  error = joinErrors(std::move(error), m_channel.Disable());
  m_claim.Release();
  return error;
}

Error DriverDevice::CheckPresent(llvm::ArrayRef<CoreId> cores) const {
  for (CoreId core : cores)
    if (!llvm::binary_search(m_present, core))
      return Fail("device {0} has no {1}; see `ascend info cores`", GetId(),
                  GetName(core));
  return Error::success();
}

Error DriverDevice::Run(wire::Command command, llvm::ArrayRef<CoreId> cores,
                        std::optional<uint16_t> warp) {
  if (Error error = CheckPresent(cores))
    return error;
  CoreState leaving = m_cores.GetLastStop();
  if (m_chip.has_vector_functions && !cores.empty() &&
      !llvm::is_contained(cores, leaving.id))
    if (Error error = m_cores.GetPlace(cores.front()).moveInto(leaving))
      return error;
  RunScope scope{cores, leaving.position};
  if (warp && *warp >= CountWarps(leaving.thread_dim))
    return Fail("{0} has no warp {1}; see `ascend info threads`",
                GetName(leaving.id), *warp);
  if (warp)
    scope.thread = GetThreadIndex(leaving.thread_dim, *warp * kWarpSize);

  if (m_breakpoints.UsesHardware() && m_cores.IsHalted()) {
    Expected<uint32_t> stream = m_cores.GetStream();
    if (!stream)
      return stream.takeError();
    if (Error error = m_breakpoints.ArmHardware(*stream))
      return error;
  }

  Error error = m_channel.Do(MakeRunOrder(m_chip, command, scope));
  if (error) {
    // The cores may have moved even so, with only the reply lost.
    m_cores.Forget();
    m_reader.DropAll();
    return error;
  }
  m_cores.NoteMoving(cores);
  m_reader.DropMoving();
  m_last_run = Clock::now();
  return Error::success();
}

Error DriverDevice::Resume(llvm::ArrayRef<CoreId> cores) {
  Lock lock(m_mutex);
  if (!cores.empty() && m_chip.protocol.resumes_all_cores)
    return Fail("the {0} cannot resume some cores alone; continue them all",
                m_chip.name);
  return Run(wire::Command::Resume, cores, std::nullopt);
}

Error DriverDevice::Step(llvm::ArrayRef<CoreId> cores,
                         std::optional<uint16_t> warp) {
  Lock lock(m_mutex);
  return Run(wire::Command::SingleStep, cores, warp);
}

Error DriverDevice::Kill(uint32_t stream) {
  Lock lock(m_mutex);
  m_cores.Forget();
  m_reader.DropAll();
  m_last_run = Clock::now();
  return m_channel.Do({wire::Command::TaskKill, wire::Kill{stream}});
}

/// The event may name another warp than the one that hit.
void DriverDevice::FindWarpAtBreakpoint(DeviceEvent &event) {
  auto has_hit = [&](const Warp &warp) {
    return warp.active_lanes && m_breakpoints.HasHardware(warp.pc);
  };
  std::vector<Warp> warps;
  consumeError(m_cores.GetWarps(event.core.id, has_hit).moveInto(warps));
  for (auto [index, warp] : llvm::enumerate(warps))
    if (has_hit(warp)) {
      event.core.pc = warp.pc;
      event.thread = index * kWarpSize + std::countr_zero(warp.active_lanes);
      return;
    }
}

Expected<std::optional<DeviceEvent>>
DriverDevice::TakeEvent(Channel::Milliseconds timeout) {
  Expected<std::optional<wire::Event>> raw = m_channel.TakeEvent(timeout);
  if (!raw)
    return raw.takeError();
  if (!*raw)
    return std::nullopt;
  DeviceEvent event;
  if (Error error = DecodeCore(**raw).moveInto(event.core))
    return error;
  m_breakpoints.RepairPc(event.core);
  if (!m_cores.IsMoving(event.core.id))
    m_reader.DropAll();
  m_reader.DropMoving();
  m_cores.NoteStop(event.core);

  if (event.core.position != Position::Simt)
    return event;
  event.thread = (*raw)->thread_id < CountThreads(event.core.thread_dim)
                     ? (*raw)->thread_id
                     : 0;
  if (event.core.status == CoreStatus::Breakpoint &&
      !m_breakpoints.HasHardware(event.core.pc))
    FindWarpAtBreakpoint(event);
  return event;
}

Expected<std::optional<DeviceEvent>>
DriverDevice::WaitForEvent(Channel::Milliseconds timeout) {
  // A wait inside the driver stalls every other device and user of the machine.
  // So only a stop that is likely to come soon is awaited there; otherwise the
  // driver is polled.
  for (auto deadline = Clock::now() + timeout;;) {
    std::unique_lock lock(m_mutex);
    bool soon = timeout > 0ms && !m_cores.IsHalted() &&
                Clock::now() - m_last_run < 100ms;
    auto event = TakeEvent(soon ? Channel::kWaitSlice : 0ms);
    if (!event || *event || Clock::now() >= deadline)
      return event;
    lock.unlock();
    if (!soon)
      std::this_thread::sleep_until(std::min(deadline, Clock::now() + 5ms));
  }
}

Error DriverDevice::ReadRegisterCell(CoreId core, uint64_t address,
                                     Buffer bytes) {
  Lock lock(m_mutex);
  if (Error error = CheckPresent(core))
    return error;
  return m_reader.ReadRegisterCell(core, address, bytes);
}

Error DriverDevice::ReadElements(Viewpoint view, MemorySpace space,
                                 uint64_t address, unsigned element_size,
                                 Buffer bytes) {
  Lock lock(m_mutex);
  if (Error error = CheckPresent(view.core))
    return error;
  if (Error error =
          m_reader.ReadMemory(view, space, address, element_size, bytes))
    return error;
  m_breakpoints.Hide(address, bytes);
  return Error::success();
}

Error DriverDevice::ReadGlobal(uint64_t address, Buffer bytes) {
  Lock lock(m_mutex);
  if (Error error = m_global.Read(address, bytes))
    return error;
  m_breakpoints.Hide(address, bytes);
  return Error::success();
}

Error DriverDevice::WriteGlobal(uint64_t address,
                                llvm::ArrayRef<uint8_t> bytes) {
  Lock lock(m_mutex);
  // A write that runs off its allocation must not be left half done.
  if (Error error = m_global.Probe(address, bytes.size()))
    return error;
  if (Error error = m_breakpoints.PrepareWrite(address, bytes.size()))
    return error;
  return m_global.Write(address, bytes);
}

} // namespace

Expected<std::unique_ptr<LiveDevice>>
LiveDevice::Open(const DeviceIdentity &identity) {
  // Of two faults, name the one that no set-up can mend.
  if (Error error = Chip::ForSoc(identity.soc).takeError())
    return error;
  Expected<std::unique_ptr<Transport>> transport =
      identity.simulator_endpoint.empty()
          ? OpenDeviceNode()
          : OpenMailbox(identity.simulator_endpoint);
  std::string trace =
      llvm::sys::Process::GetEnv("MSDEBUG_DRIVER_TRACE").value_or("");
  if (transport && !trace.empty())
    transport = Trace(std::move(*transport), trace);
  if (!transport)
    return transport.takeError();
  return Open(identity, std::move(*transport), 3s);
}

Expected<std::unique_ptr<LiveDevice>>
LiveDevice::Open(const DeviceIdentity &identity,
                 std::unique_ptr<Transport> transport,
                 std::chrono::milliseconds reply_timeout) {
  Expected<const Chip &> chip = Chip::ForSoc(identity.soc);
  if (!chip)
    return chip.takeError();
  auto device = std::make_unique<DriverDevice>(
      *chip, identity, std::move(transport), reply_timeout);
  if (Error error = device->Enable())
    return error;
  return device;
}

} // namespace ascend
