#include "libascend/driver/Channel.h"

#include "libascend/device/NotComputed.h"
#include "llvm/ADT/STLExtras.h"

namespace ascend {
namespace {

using Clock = std::chrono::steady_clock;
using wire::Command;

/// Whether sending it twice does no more than sending it once.
bool IsRepeatable(Command command) {
  return llvm::is_contained({Command::InvalidateInstructionCache,
                             Command::GetDevicesInfo, Command::GetCoresInfo,
                             Command::ReadRegister, Command::ReadLocalMemory,
                             Command::GetWarpInfo},
                            command);
}

/// The driver translates only the first device page of a copy.
size_t ClipToPage(uint64_t address, size_t size) {
  return std::min(size,
                  wire::kDevicePageSize - address % wire::kDevicePageSize);
}

} // namespace

Channel::Channel(const DeviceIdentity &identity,
                 std::unique_ptr<Transport> transport,
                 Milliseconds reply_timeout)
    : m_identity(identity), m_transport(std::move(transport)),
      m_reply_timeout(reply_timeout) {}

int Channel::Ioctl(wire::Ioctl number, wire::Envelope &envelope,
                   Milliseconds timeout) {
  envelope.dev_id = m_identity.driver_id;
  envelope.timeout_ms = timeout.count();
  envelope.pid = m_identity.tgid;
  return m_transport ? m_transport->Ioctl(number, envelope) : wire::kGone;
}

Error Channel::Explain(int result, llvm::StringRef action) const {
  switch (result) {
  case wire::kOk:
    return Error::success();
  case wire::kBusy:
    return Fail("device {0} is busy: another debugger holds it; end that one "
                "(`fuser -v {1}` names it), or use another device",
                m_identity.id, wire::kDeviceNode);
  case wire::kSwitchOff:
    return ExplainSwitchOff();
  case wire::kGone:
    return Fail("device {0} is gone; run the program again", m_identity.id);
  case wire::kUnknownIoctl:
    return Fail("the debug driver does not know how to {0}; install a newer "
                "NPU driver",
                action);
  default:
    return Fail("the debug driver failed to {0} on device {1}, with result "
                "{2}; `dmesg | grep ts_debug` shows why",
                action, m_identity.id, result);
  }
}

Expected<wire::Bitmaps> Channel::Enable() {
  wire::Envelope envelope{};
  if (Error error =
          Explain(Ioctl(wire::Ioctl::DevRegister, envelope, m_reply_timeout),
                  "register the debugger"))
    return error;
  // The driver empties its queue only at a close on the main thread.
  for (size_t slot = 0; slot < wire::kQueueSlots; ++slot)
    if (Ioctl(wire::Ioctl::CqRecv, envelope, {}) != wire::kOk)
      break;

  m_enabled = true;
  if (Error error = Do(Order(Command::Enable)))
    return Fail("cannot turn debug mode on: {0}; stop any profiler on the "
                "device, and see `msdebug --check` for conflicting settings",
                toString(std::move(error)));

  // What replies echo is not known yet, so no stray one may be left waiting.
  if (Error error = Receive({}).takeError())
    return error;
  Expected<wire::Completion> info = Call(Order(Command::GetDevicesInfo));
  if (!info)
    return info.takeError();
  m_echoes_command = info->cmd_type == Command::GetDevicesInfo;
  m_echoes_serial = info->msg_id == m_serial;
  return wire::Unpack<wire::Bitmaps>(info->payload);
}

Error Channel::Disable() {
  Error error = std::exchange(m_enabled, false) ? Do(Order(Command::Disable))
                                                : Error::success();
  m_transport.reset();
  return error;
}

Expected<wire::Completion> Channel::Call(Order order) {
  Command command = order.request.req_id;
  for (int tries = IsRepeatable(command) ? 2 : 1; tries > 0; --tries) {
    if (Error error = m_unsettled ? Settle() : Error::success())
      return error;
    Expected<Reply> reply = Exchange(order.request);
    m_unsettled = !reply || !*reply;
    if (!reply)
      return reply.takeError();
    if (!*reply)
      continue;
    if ((*reply)->return_val == 0)
      return **reply;
    return Fail("device {0} refused {1} with code {2:x}", m_identity.id,
                GetName(command), (*reply)->return_val);
  }
  return Fail("device {0} did not answer {1} within {2} ms; see whether "
              "`npu-smi info` shows it healthy",
              m_identity.id, GetName(command), m_reply_timeout.count());
}

Expected<Channel::Reply> Channel::Exchange(wire::Request request) {
  request.is_return = 1;
  request.msg_id = ++m_serial;
  wire::Envelope envelope{};
  wire::Pack(envelope.data, request);
  if (int result = Ioctl(wire::Ioctl::SqSend, envelope, m_reply_timeout))
    return Explain(result, "send " + GetName(request.req_id).str());

  // However late this thread is, the reply may be in the queue behind old ones.
  auto deadline = Clock::now() + m_reply_timeout;
  for (size_t slot = 0; slot < wire::kQueueSlots; ++slot) {
    Expected<Reply> reply = AwaitReply(deadline);
    if (!reply || !*reply)
      return reply;
    bool other_command =
        m_echoes_command && (*reply)->cmd_type != request.req_id;
    bool other_serial = m_echoes_serial && (*reply)->msg_id != m_serial;
    if (!other_command && !other_serial)
      return reply;
  }
  return std::nullopt;
}

/// Takes one entry off the queue, and returns it unless it is an event.
Expected<Channel::Reply> Channel::Receive(Milliseconds timeout) {
  wire::Envelope envelope{};
  int result = Ioctl(wire::Ioctl::CqRecv, envelope, timeout);
  if (result == wire::kTimedOut)
    return std::nullopt;
  if (result != wire::kOk)
    return Explain(result, "receive an answer");
  auto completion = wire::Unpack<wire::Completion>(envelope.data);
  if (completion.cmd_type != Command::Event)
    return completion;
  m_events.push_back(wire::Unpack<wire::Event>(completion.payload));
  return std::nullopt;
}

Expected<Channel::Reply> Channel::AwaitReply(Clock::time_point deadline) {
  // A signal looks like a timeout, so only the clock says when to give up. It
  // is not heeded while the queue has entries, as this thread may have slept.
  for (size_t grace = wire::kQueueSlots; grace > 0;) {
    size_t events = m_events.size();
    bool late = Clock::now() >= deadline;
    Expected<Reply> reply = Receive(kWaitSlice);
    if (!reply || *reply || (late && m_events.size() == events))
      return reply;
    grace -= late;
  }
  return std::nullopt;
}

/// The firmware answers in order. So once it has answered a harmless question
/// and fallen silent, no older reply is still to come.
Error Channel::Settle() {
  Expected<Reply> reply = Exchange(Order(Command::GetDevicesInfo).request);
  if (reply && !*reply)
    return Fail("device {0} has stopped answering; see whether `npu-smi info` "
                "shows it healthy",
                m_identity.id);
  for (size_t slot = 0; slot < wire::kQueueSlots && reply && *reply; ++slot)
    reply = AwaitReply(Clock::now() + m_reply_timeout / 50);
  return reply.takeError();
}

Expected<std::optional<wire::Event>> Channel::TakeEvent(Milliseconds timeout) {
  for (size_t slot = 0; m_events.empty() && slot < wire::kQueueSlots; ++slot) {
    Expected<Reply> late_reply = Receive(timeout);
    if (!late_reply)
      return late_reply.takeError();
    if (!*late_reply)
      break;
  }
  if (m_events.empty())
    return std::nullopt;
  wire::Event event = m_events.front();
  m_events.pop_front();
  return event;
}

Error Channel::Copy(wire::GmCopy::Direction direction, uint64_t address,
                    size_t size) {
  wire::Envelope envelope{};
  wire::Pack(envelope.data,
             wire::GmCopy{reinterpret_cast<uint64_t>(m_page.data()), address,
                          size, direction});
  int result = Ioctl(wire::Ioctl::GmCopy, envelope, m_reply_timeout);
  if (result == wire::kNotComputed)
    if (Gaps gaps = FindGaps({m_page.data(), size}); !gaps.empty())
      return llvm::make_error<NotComputedError>(address + gaps[0].offset,
                                                gaps[0].size);
  if (llvm::is_contained({wire::kOk, wire::kBusy, wire::kSwitchOff, wire::kGone,
                          wire::kUnknownIoctl, wire::kNotComputed},
                         result))
    return Explain(result, "copy global memory");
  // The module checks no device address. It passes on the DMA engine's error.
  return Fail("the program has no {0}global memory at [{1:x}, {2:x}); check "
              "the pointer and the size",
              direction == wire::GmCopy::kToDevice ? "writable " : "", address,
              address + size);
}

/// The driver for the UB interconnect reports success and copies nothing. Until
/// one read has changed the buffer, it is filled beforehand to find that out.
Error Channel::ReadPage(uint64_t address, size_t size) {
  if (m_dma_proven)
    return Copy(wire::GmCopy::kToHost, address, size);
  for (uint8_t filler : {0xA7, 0x58}) {
    m_page.fill(filler);
    if (Error error = Copy(wire::GmCopy::kToHost, address, size))
      return error;
    m_dma_proven =
        size_t(std::count(m_page.data(), m_page.data() + size, filler)) != size;
    if (m_dma_proven)
      return Error::success();
  }
  return Fail("the driver of device {0} was built without debug DMA, so global "
              "memory is out of reach; use a PCIe build of the NPU driver",
              m_identity.id);
}

Error Channel::ReadGlobal(uint64_t address,
                          llvm::MutableArrayRef<uint8_t> bytes) {
  for (size_t done = 0, size; done < bytes.size(); done += size) {
    size = ClipToPage(address + done, bytes.size() - done);
    if (Error error = ReadPage(address + done, size))
      return error;
    std::copy_n(m_page.data(), size, &bytes[done]);
  }
  return Error::success();
}

Error Channel::WriteGlobal(uint64_t address, llvm::ArrayRef<uint8_t> bytes) {
  if (!m_dma_proven && !bytes.empty())
    if (Error error = ReadPage(address, 1))
      return error;
  for (size_t done = 0, size; done < bytes.size(); done += size) {
    size = ClipToPage(address + done, bytes.size() - done);
    std::copy_n(&bytes[done], size, m_page.data());
    if (Error error = Copy(wire::GmCopy::kToDevice, address + done, size))
      return error;
  }
  return Error::success();
}

} // namespace ascend
