#include "simulator/device/DebugDriver.h"

#include "libascend/driver/DeviceIdentity.h"

#include <unistd.h>

namespace ascend::simulator {
namespace {

using Kind = Injection::Kind;
using wire::Command;

/// The real firmware's codes are not public, so this one means nothing.
constexpr uint32_t kRefusal = 0x51;
constexpr int kTickMs = 10;

llvm::StringRef GetRequestName(wire::Ioctl number,
                               const wire::Envelope &envelope) {
  if (number == wire::Ioctl::SqSend)
    return GetName(wire::Unpack<wire::Request>(envelope.data).req_id);
  return number == wire::Ioctl::GmCopy ? "GM_COPY" : "DEV_REGISTER";
}

} // namespace

DebugDriver::DebugDriver(Machine &machine, FairMutex &mutex,
                         std::function<void()> wake, Injection injection)
    : m_machine(machine), m_mutex(mutex), m_wake(std::move(wake)),
      m_injection(std::move(injection)),
      m_firmware(machine, [this](const wire::Event &event) {
        wire::Completion completion{.cmd_type = Command::Event};
        wire::Pack(completion.payload, event);
        m_held ? m_held->push_back(completion) : Post(completion);
      }) {}

int DebugDriver::Ioctl(Caller caller, wire::Ioctl number,
                       wire::Envelope &envelope, std::span<uint8_t> host) {
  if ((uint32_t(number) >> 8 & 0xff) != 'D')
    return wire::kBadParameter;
  if (envelope.dev_id >= wire::kMaxDevices)
    return wire::kFailed;
  if (envelope.timeout_ms < 0 || envelope.pid < 0)
    return wire::kBadParameter;
  if (envelope.dev_id != m_machine.GetSettings().id)
    return wire::kFailed;

  std::lock_guard module_lock(m_module_mutex);
  Lock lock(m_mutex);
  std::optional<Kind> fault;
  if (number != wire::Ioctl::CqRecv)
    fault = m_injection.Next(GetRequestName(number, envelope));
  if (fault == Kind::Vanish)
    _exit(1);
  if (fault == Kind::Busy || (m_owner && m_owner->pid != caller.pid))
    return wire::kBusy;
  m_owner = m_owner.value_or(caller);
  if (fault == Kind::SwitchOff)
    return wire::kSwitchOff;

  switch (number) {
  case wire::Ioctl::SqSend:
    Send(wire::Unpack<wire::Request>(envelope.data), fault);
    return wire::kOk;
  case wire::Ioctl::CqRecv:
    return Receive(lock, envelope);
  case wire::Ioctl::GmCopy:
    return fault == Kind::Error || fault == Kind::Timeout
               ? wire::kFailed
               : Copy(envelope, host);
  case wire::Ioctl::DevRegister:
    return fault == Kind::Error ? wire::kFailed : wire::kOk;
  }
  return wire::kUnknownIoctl;
}

void DebugDriver::Release(Caller caller) {
  std::lock_guard module_lock(m_module_mutex);
  Lock lock(m_mutex);
  if (m_owner != caller)
    return;
  m_owner.reset();
  m_firmware.Handle({Command::Disable});
  m_queue.clear();
  m_late.reset();
  m_wake();
}

void DebugDriver::Post(const wire::Completion &completion) {
  if (m_queue.size() < wire::kQueueSlots)
    m_queue.push_back(completion);
  m_posted.notify_all();
}

/// A step or a near breakpoint takes less time than waking another thread.
void DebugDriver::Settle() {
  for (int round = 0;
       round < 3 && !m_machine.IsAtRest() && m_machine.Advance();)
    ++round;
  if (m_machine.TakeNews() || !m_machine.IsAtRest())
    m_wake();
}

void DebugDriver::Send(const wire::Request &request,
                       std::optional<Kind> fault) {
  if (m_late)
    Post(*std::exchange(m_late, std::nullopt));
  while (fault == Kind::Full && m_queue.size() < wire::kQueueSlots)
    Post({.cmd_type = Command::Enable});

  m_held.emplace();
  std::optional<Firmware::Payload> payload =
      fault == Kind::Error ? std::nullopt : m_firmware.Handle(request);
  if (llvm::is_contained({Command::Resume, Command::SingleStep,
                          Command::TaskKill, Command::Disable},
                         request.req_id))
    Settle();
  std::vector<wire::Completion> completions =
      *std::exchange(m_held, std::nullopt);

  // Whether the hardware echoes `msg_id` is unknown, so this does not.
  wire::Completion reply{.cmd_type = request.req_id,
                         .return_val = payload ? 0 : kRefusal,
                         .payload = payload.value_or(Firmware::Payload{})};
  if (fault == Kind::Late)
    m_late = reply;
  else if (request.is_return && fault != Kind::Timeout)
    completions.insert(fault == Kind::EventFirst ? completions.end()
                                                 : completions.begin(),
                       fault == Kind::Duplicate ? 2 : 1, reply);
  for (const wire::Completion &completion : completions)
    Post(completion);
}

int DebugDriver::Receive(Lock &lock, wire::Envelope &envelope) {
  std::chrono::milliseconds limit(envelope.timeout_ms / kTickMs * kTickMs);
  if (m_queue.empty() &&
      (limit.count() == 0 ||
       !m_posted.wait_for(lock, limit, [&] { return !m_queue.empty(); })))
    return wire::kTimedOut;
  wire::Pack(envelope.data, m_queue.front());
  m_queue.pop_front();
  return wire::kOk;
}

int DebugDriver::Copy(const wire::Envelope &envelope, std::span<uint8_t> host) {
  const Settings &settings = m_machine.GetSettings();
  if (NeedsIpcMemory(settings.soc))
    return wire::kOk;
  auto copy = wire::Unpack<wire::GmCopy>(envelope.data);
  auto fits = [&](uint64_t address, uint64_t page) {
    return address % page + host.size() <= page;
  };
  if (envelope.pid != settings.pid || host.empty() ||
      !fits(copy.host_addr, getpagesize()) ||
      !fits(copy.device_addr, wire::kDevicePageSize))
    return wire::kFailed;
  bool write = copy.direction == copy.kToDevice;
  uint8_t *bytes =
      m_machine.GetMemory().Locate(copy.device_addr, host.size(), write);
  if (!bytes)
    return wire::kFailed;
  if (Checker *checker = m_machine.GetChecker(); checker && write)
    checker->global.NoteWritten({copy.device_addr, host.size()});
  NotComputed &not_computed = m_machine.GetMemory().not_computed;
  if (write) {
    llvm::copy(host, bytes);
    not_computed.Set(bytes, host.size(), nullptr);
  } else if (auto run = not_computed.FindRun(bytes, host.size()); run.size) {
    std::ranges::fill(host, 0);
    std::ranges::fill(host.subspan(run.offset, run.size), 1);
    return wire::kNotComputed;
  } else {
    std::copy_n(bytes, host.size(), host.begin());
  }
  return wire::kOk;
}

} // namespace ascend::simulator
