// A simulated device in this process, with the debugger's real driver client on
// it. There are no threads: the cores move only when a test says so.
#pragma once

#include "libascend/driver/LiveDevice.h"
#include "simulator/device/DebugDriver.h"

#include "gmock/gmock.h"

namespace ascend::simulator {

template <typename T> T Take(Expected<T> value) {
  if (!value)
    llvm::report_fatal_error(value.takeError());
  return std::move(*value);
}

#define EXPECT_OK(error) EXPECT_EQ(toString(error), "")

class Bench {
public:
  static constexpr uint32_t kStream = 7;
  static constexpr uint64_t kBufferSize = 8192;

  explicit Bench(const char *soc, const char *injection = "",
                 uint64_t seed = 0);

  /// Opens the debugger's side, on first use.
  LiveDevice &Debugger();
  uint64_t FindFunction(llvm::StringRef name) const;
  /// The kernel gets `buffer`.
  std::shared_ptr<Task> Launch(llvm::StringRef kernel, uint32_t blocks,
                               uint32_t stream = kStream);
  /// Until nothing moves.
  void Run();
  /// Runs, and takes the event if there is one.
  std::optional<DeviceEvent> Await();
  uint32_t *GetWords() {
    return reinterpret_cast<uint32_t *>(
        machine.GetMemory().Locate(buffer, kBufferSize));
  }

  // The protocol, without the client's care.
  int Ioctl(wire::Ioctl number, wire::Envelope &envelope, int caller = 1);
  void Send(wire::Command command, llvm::ArrayRef<uint8_t> payload = {});
  std::optional<wire::Completion> Receive();
  /// Whether the device carries the command out.
  template <typename Payload>
  bool Accepts(wire::Command command, const Payload &payload) {
    Send(command,
         {reinterpret_cast<const uint8_t *>(&payload), sizeof payload});
    return Receive()->return_val == 0;
  }

  Machine machine;
  std::shared_ptr<Program> program;
  uint64_t buffer;
  /// Whether the cores also move whenever the debugger waits.
  bool runs_by_itself = false;
  size_t requests = 0;

private:
  FairMutex m_mutex;
  DebugDriver m_driver;
  std::unique_ptr<LiveDevice> m_debugger;
};

} // namespace ascend::simulator
