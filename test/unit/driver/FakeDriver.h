// A scripted kernel module behind `open` and `ioctl`, so that the tests take
// the path that hardware does. It shares no logic with the simulator.
#pragma once

#include "libascend/driver/LiveDevice.h"
#include "libascend/driver/Transport.h"

#include <deque>
#include <functional>
#include <gmock/gmock.h>
#include <map>

namespace ascend {

inline constexpr uint64_t kCode = 0x12c0c0000000, kMemorySize = 1 << 20;

class FakeDriver : public testing::Test {
public:
  enum class Fault {
    None,
    Error,
    Refusal,
    LostReply,
    LateReply,
    DoubleReply,
    Signal,
    Vanish
  };

  FakeDriver();
  ~FakeDriver() override;

  Expected<std::unique_ptr<LiveDevice>> TryOpen(const char *soc);
  /// With the code loaded, and cores 0 to `core_count` halted at a breakpoint.
  std::unique_ptr<LiveDevice> OpenHalted(const char *soc = "Ascend910B1");
  void Queue(const wire::Event &event);
  /// The parameters of the last such request, in hex.
  std::string GetLast(wire::Command command) const;
  /// How many ioctls it takes, without waits that time out.
  size_t Count(const std::function<void()> &action);
  bool HasTraps() const;

  /// As the module answers.
  int Ioctl(uint32_t number, wire::Envelope &envelope);

  /// The descriptor that was last opened.
  int node = -1;
  int open_error = 0, register_result = 0;
  std::chrono::milliseconds reply_timeout{1};
  bool has_dma = true, echoes = true;
  /// Writes to these addresses fail, and each try is counted.
  std::map<uint64_t, int> unwritable;
  uint16_t core_count = 4;
  /// What events and listings report.
  wire::Event stop{.core_type = 1, .status = 2, .pc = kCode + 8};
  std::function<void(const wire::Request &)> before_reply;
  /// Strikes the ioctl with that number.
  Fault fault = Fault::None;
  size_t fault_at = 0, ioctls = 0;

  std::vector<uint8_t> memory;
  std::vector<wire::Request> requests;
  std::deque<wire::Completion> queue;
  bool is_enabled = false, has_vanished = false;

private:
  void Push(const wire::Completion &completion);
  wire::Completion Answer(const wire::Request &request);
  int Send(const wire::Request &request, Fault now);
  int Copy(const wire::GmCopy &copy);

  std::optional<wire::Completion> m_late;
  size_t m_idle_waits = 0;
};

/// The error's text; empty for success.
inline std::string Outcome(Error error) { return toString(std::move(error)); }
template <typename T> std::string Outcome(Expected<T> value) {
  return Outcome(value.takeError());
}

} // namespace ascend
