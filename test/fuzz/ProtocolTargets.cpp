#include "libascend/device/Fault.h"
#include "libascend/driver/LiveDevice.h"
#include "libascend/driver/Transport.h"
#include "libascend/stub/Conversation.h"
#include "test/fuzz/Target.h"

using namespace std::chrono_literals;

namespace ascend::fuzz {
namespace {

struct Listener : StubListener {
  Error OnDeviceSelected(const DeviceIdentity &) override {
    return Error::success();
  }
  void OnProblem(int, Error problem) override { Try(std::move(problem)); }
};

/// Frames, each of which is offered both as a note and as a question.
Target stub_messages("stub", [](Bytes input) {
  Listener listener;
  stub::Conversation conversation(1, listener, /*kernel_timeout=*/0);
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::string_view stream = llvm::toStringRef(input);
  for (std::string_view before = stream; auto body = stub::TakeFrame(stream);
       before = stream) {
    conversation.Note(before.substr(0, before.size() - stream.size()));
    if (std::optional<stub::Message> message = stub::Decode(*body))
      conversation.Answer(*message, lock);
  }
  conversation.End();
});

/// Each answer is a byte that picks the result, and then the envelope's data.
struct ScriptedDriver : Transport {
  explicit ScriptedDriver(Bytes script) : script(script) {}

  int Ioctl(wire::Ioctl number, wire::Envelope &envelope) override {
    constexpr int kResults[] = {wire::kOk, wire::kTimedOut, wire::kFailed,
                                wire::kBusy};
    if (script.empty())
      return wire::kGone;
    int result = kResults[Take<uint8_t>(script) % std::size(kResults)];
    if (number == wire::Ioctl::CqRecv && result == wire::kOk)
      envelope.data = Take<decltype(envelope.data)>(script);
    return result;
  }

  Bytes script;
};

Target driver_replies("driver", [](Bytes input) {
  const char *socs[] = {"Ascend950PR", "Ascend910B1", "Ascend310P3"};
  DeviceIdentity identity{.soc = socs[Take<uint8_t>(input) % std::size(socs)]};
  auto opened = Try(
      LiveDevice::Open(identity, std::make_unique<ScriptedDriver>(input), 0ms));
  if (!opened)
    return;
  LiveDevice &device = **opened;
  device.AddCode(0x1000, 0x100000);
  while (Try(device.WaitForEvent(0ms))) {
    for (const Fault &fault :
         Try(AnalyzeFaults(device)).value_or(std::vector<Fault>())) {
      Viewpoint view = ChooseViewpoint(device, fault);
      uint8_t bytes[8];
      Try(device.ReadRegister(view, view.thread ? "R3" : "PC"));
      Try(device.ReadMemory(view, MemorySpace::Stack, 0x100000, bytes));
      Try(device.Step(view.core));
    }
    Try(device.InsertHardwareBreakpoint(0x1000));
    Try(device.Resume());
  }
});

} // namespace
} // namespace ascend::fuzz
