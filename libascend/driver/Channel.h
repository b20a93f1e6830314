// The conversation with one device: commands, events and DMA, with the traps of
// the driver's queue dealt with.
//
// Replies and events share that queue. So an event can come where a reply is
// due, a reply can come after its command was given up, and a reply is lost if
// the queue is full. Nothing here ever takes one answer for another.
#pragma once

#include "libascend/driver/DeviceIdentity.h"
#include "libascend/driver/Transport.h"

#include "llvm/ADT/ArrayRef.h"

#include <chrono>
#include <deque>

namespace ascend {

/// A command with its parameters.
struct Order {
  explicit Order(wire::Command command) : request{.req_id = command} {}
  template <typename T>
  Order(wire::Command command, const T &params)
      : request{.req_id = command, .data_len = sizeof params} {
    wire::Pack(request.params, params);
  }
  wire::Request request;
};

class Channel {
public:
  using Milliseconds = std::chrono::milliseconds;
  /// The driver holds one lock for all devices and users while it waits, and
  /// rounds anything shorter down to no wait at all.
  static constexpr Milliseconds kWaitSlice{10};

  Channel(const DeviceIdentity &identity, std::unique_ptr<Transport> transport,
          Milliseconds reply_timeout);

  /// Claims the device and turns debug mode on. Returns the device's cores.
  Expected<wire::Bitmaps> Enable();
  /// Turns debug mode off, if it is on, and lets go of the driver.
  Error Disable();

  Error Do(Order order) { return Call(order).takeError(); }
  template <typename Reply> Expected<Reply> Ask(Order order) {
    Expected<wire::Completion> reply = Call(order);
    if (!reply)
      return reply.takeError();
    return wire::Unpack<Reply>(reply->payload);
  }

  /// Waits once, in the driver, unless an event has been set aside.
  Expected<std::optional<wire::Event>> TakeEvent(Milliseconds timeout);

  Error ReadGlobal(uint64_t address, llvm::MutableArrayRef<uint8_t> bytes);
  Error WriteGlobal(uint64_t address, llvm::ArrayRef<uint8_t> bytes);

private:
  using Reply = std::optional<wire::Completion>;

  int Ioctl(wire::Ioctl number, wire::Envelope &envelope, Milliseconds timeout);
  Error Explain(int result, llvm::StringRef action) const;
  Expected<wire::Completion> Call(Order order);
  Expected<Reply> Exchange(wire::Request request);
  Expected<Reply> Receive(Milliseconds timeout);
  Expected<Reply> AwaitReply(std::chrono::steady_clock::time_point deadline);
  Error Settle();
  Error Copy(wire::GmCopy::Direction direction, uint64_t address, size_t size);
  Error ReadPage(uint64_t address, size_t size);

  const DeviceIdentity &m_identity;
  std::unique_ptr<Transport> m_transport;
  Milliseconds m_reply_timeout;
  std::deque<wire::Event> m_events;
  uint32_t m_serial = 0;
  /// What the firmware repeats in a reply. It is unpublished, so Enable looks.
  bool m_echoes_command = false, m_echoes_serial = false;
  /// A reply to an abandoned command may yet come.
  bool m_unsettled = false;
  bool m_enabled = false;
  bool m_dma_proven = false;
  /// The driver takes only a writable range within one page of the host.
  alignas(wire::kDevicePageSize) wire::Bytes<wire::kDevicePageSize> m_page;
};

} // namespace ascend
