#include "libascend/driver/Mailbox.h"

#include "libascend/support/LocalSocket.h"

#include "llvm/Support/Errno.h"

#include <atomic>
#include <linux/futex.h>
#include <list>
#include <poll.h>
#include <sched.h>
#include <sys/syscall.h>
#include <thread>
#include <unistd.h>

namespace ascend {
namespace {

/// A device that has been stopped by a signal must not hang the debugger.
constexpr int kPatienceMs = 20'000;

/// Whose move it is. The waiting side sleeps on this word.
enum class Turn : uint32_t { Debugger, Device, Closed };

struct Slot {
  std::atomic<Turn> turn;
  /// Where the debugger and the device each last waited.
  std::atomic<int> processors[2];
  wire::Ioctl number;
  int result;
  wire::Envelope envelope;
  /// The largest page that a host kernel has.
  uint8_t host[64 << 10];

  void Pass(Turn next) {
    turn = next;
    Wake();
  }
  void Wake() { syscall(SYS_futex, &turn, FUTEX_WAKE, 2); }

  /// Says whether the turn has passed on from `current`.
  bool Wait(Turn current, const timespec *limit) {
    // An answer mostly takes less time than falling asleep does, but not if it
    // needs this processor: the scheduler seldom yields to another session.
    bool is_device = current == Turn::Debugger;
    bool is_apart =
        (processors[is_device] = sched_getcpu()) != processors[!is_device];
    using Clock = std::chrono::steady_clock;
    for (auto end = Clock::now() + std::chrono::microseconds(50);
         is_apart && turn == current && Clock::now() < end;)
      std::this_thread::yield();
    if (turn == current)
      syscall(SYS_futex, &turn, FUTEX_WAIT, current, limit);
    return turn != current;
  }
};

/// The caller's buffer, if the ioctl has one that fits the slot.
std::span<uint8_t> GetHostRange(wire::Ioctl number,
                                const wire::Envelope &envelope) {
  auto copy = wire::Unpack<wire::GmCopy>(envelope.data);
  if (number != wire::Ioctl::GmCopy || !copy.host_addr ||
      copy.size > sizeof Slot::host)
    return {};
  return {reinterpret_cast<uint8_t *>(copy.host_addr), copy.size};
}

class MailboxTransport final : public Transport {
public:
  MailboxTransport(LocalSocket socket, SharedMemory memory)
      : m_socket(std::move(socket)), m_memory(std::move(memory)) {}

  /// As with a real close, the device has been released once this returns.
  ~MailboxTransport() override {
    m_memory.As<Slot>().Pass(Turn::Closed);
    pollfd watch{m_socket.Get(), POLLRDHUP};
    poll(&watch, 1, m_lost ? 0 : kPatienceMs);
  }

  int Ioctl(wire::Ioctl number, wire::Envelope &envelope) override {
    if (m_lost)
      return wire::kGone;
    Slot &slot = m_memory.As<Slot>();
    std::span<uint8_t> host = GetHostRange(number, envelope);
    slot.number = number;
    slot.envelope = envelope;
    std::ranges::copy(host, slot.host);
    slot.Pass(Turn::Device);

    constexpr timespec kGlance{0, 50'000'000};
    int glances = (std::max(envelope.timeout_ms, 0) / 50) + (kPatienceMs / 50);
    while (!slot.Wait(Turn::Device, &kGlance))
      if (m_socket.HasHungUp() || --glances == 0)
        break;
    m_lost = slot.turn != Turn::Debugger;
    if (m_lost)
      return wire::kGone;
    envelope = slot.envelope;
    std::copy_n(slot.host, host.size(), host.begin());
    return slot.result;
  }

private:
  LocalSocket m_socket;
  SharedMemory m_memory;
  bool m_lost = false;
};

/// One debugger's descriptor, and the thread that serves it.
class Connection {
public:
  Connection(DriverModule &module, DriverModule::Caller caller,
             LocalSocket socket, SharedMemory memory)
      : m_socket(std::move(socket)), m_memory(std::move(memory)),
        m_thread([this, &module, caller] { Serve(module, caller); }) {}

  ~Connection() {
    m_closed = true;
    m_memory.As<Slot>().Pass(Turn::Closed);
    m_thread.join();
  }

  const LocalSocket &GetSocket() const { return m_socket; }

private:
  void Serve(DriverModule &module, DriverModule::Caller caller) {
    Slot &slot = m_memory.As<Slot>();
    while (!m_closed) {
      if (!slot.Wait(Turn::Debugger, nullptr))
        continue;
      Turn turn = Turn::Device;
      if (slot.turn != turn)
        break;
      wire::Ioctl number = slot.number;
      wire::Envelope envelope = slot.envelope;
      slot.result =
          module.Ioctl(caller, number, envelope,
                       {slot.host, GetHostRange(number, envelope).size()});
      slot.envelope = envelope;
      if (slot.turn.compare_exchange_strong(turn, Turn::Debugger))
        slot.Wake();
    }
    module.Release(caller);
    m_socket.Shutdown();
  }

  LocalSocket m_socket;
  SharedMemory m_memory;
  std::atomic<bool> m_closed = false;
  std::thread m_thread;
};

class Server final : public MailboxServer {
public:
  Server(DriverModule &module, std::string endpoint, LocalSocket door)
      : m_module(module), m_endpoint(std::move(endpoint)),
        m_door(std::move(door)), m_thread([this] { Watch(); }) {}

  ~Server() override {
    m_door.Shutdown();
    m_thread.join();
  }

  const std::string &GetEndpoint() const override { return m_endpoint; }

private:
  void Watch() {
    std::list<Connection> connections;
    for (uint64_t descriptor = 1; !m_door.HasHungUp(); ++descriptor) {
      std::vector<pollfd> watches{{m_door.Get(), POLLIN}};
      for (const Connection &connection : connections)
        watches.push_back({connection.GetSocket().Get(), POLLRDHUP});
      poll(watches.data(), watches.size(), -1);
      connections.remove_if([](const Connection &connection) {
        return connection.GetSocket().HasHungUp();
      });
      if (watches.front().revents != POLLIN)
        continue;
      LocalSocket socket = m_door.Accept();
      if (SharedMemory memory = SharedMemory::Offer(socket, sizeof(Slot))) {
        DriverModule::Caller caller{socket.GetPeerPid(), descriptor};
        connections.emplace_back(m_module, caller, std::move(socket),
                                 std::move(memory));
      }
    }
  }

  DriverModule &m_module;
  std::string m_endpoint;
  LocalSocket m_door;
  std::thread m_thread;
};

} // namespace

Expected<std::unique_ptr<Transport>> OpenMailbox(llvm::StringRef endpoint) {
  if (LocalSocket socket = LocalSocket::Connect(endpoint))
    if (SharedMemory memory = SharedMemory::Take(socket, sizeof(Slot)))
      return std::make_unique<MailboxTransport>(std::move(socket),
                                                std::move(memory));
  return Fail("cannot reach the simulated device: {0}; run the program again, "
              "as the same user as the debugger",
              llvm::sys::StrError());
}

Expected<std::unique_ptr<MailboxServer>>
MailboxServer::Start(DriverModule &module) {
  std::string endpoint = LocalSocket::MakeName("msdebug-device.");
  LocalSocket door = LocalSocket::Listen(endpoint);
  if (!door)
    return Fail("cannot open the simulated device's socket: {0}",
                llvm::sys::StrError());
  return std::make_unique<Server>(module, std::move(endpoint), std::move(door));
}

} // namespace ascend
