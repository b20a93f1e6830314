// The simulated driver, libascend_hal.so: it starts one process for each device
// that the program uses, and carries the runtime's calls to it.
#pragma once

#include "simulator/Messages.h"

#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#pragma GCC visibility push(default)

namespace ascend::simulator {

struct Answer : Reply {
  std::string text;
};

/// Lasts as long as the process. In a forked child it is closed, as a device
/// belongs to the process that opened it.
class Link {
public:
  /// Starts the device on first use. On failure, gives null and the reason.
  static Link *Open(uint32_t driver_id, std::string &reason);
  static Link *Find(uint32_t driver_id);

  /// Does not wait. The answer only says whether the device is still there.
  Answer Tell(const Call &call, std::string_view payload = {});
  /// A negative timeout means none. Any number of threads may wait at once.
  Answer Ask(Call call, std::string_view payload = {}, int timeout_ms = -1);

  uint32_t GetDriverId() const { return m_driver_id; }
  const std::string &GetEndpoint() const { return m_endpoint; }

private:
  Link(uint32_t driver_id, int socket)
      : m_driver_id(driver_id), m_socket(socket) {}
  static void CloseAllInChild();
  /// Files one reply under its ticket. False if the device has gone.
  bool Receive(std::unique_lock<std::mutex> &lock, int timeout_ms);

  uint32_t m_driver_id;
  int m_socket;
  std::string m_endpoint;
  std::mutex m_mutex;
  std::condition_variable m_received;
  bool m_receiving = false;
  uint64_t m_tickets = 0;
  std::map<uint64_t, std::optional<Answer>> m_awaited;
};

/// A part of the memory file that the program shares with its devices.
class HostPages {
public:
  explicit HostPages(uint64_t size);
  HostPages(HostPages &&other) noexcept
      : m_bytes(std::exchange(other.m_bytes, nullptr)), m_size(other.m_size),
        m_offset(other.m_offset), m_owner(other.m_owner) {}
  ~HostPages();

  /// Null if there is no memory.
  char *GetBytes() const { return m_bytes; }
  uint64_t GetSize() const { return m_size; }
  uint64_t GetOffset() const { return m_offset; }

private:
  char *m_bytes = nullptr;
  uint64_t m_size, m_offset;
  int m_owner;
};

constexpr unsigned kAdviseReadOnly = 2, kAdviseReadWrite = 3;

} // namespace ascend::simulator

extern "C" int halMemAdvise(uint64_t address, size_t size, unsigned advice,
                            uint32_t device);

#pragma GCC visibility pop
