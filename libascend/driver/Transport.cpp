#include "libascend/driver/Transport.h"

#include "libascend/support/LocalSocket.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"

#include <fcntl.h>
#include <mutex>
#include <sys/ioctl.h>
#include <unistd.h>

namespace ascend {
namespace {

/// A close frees the first device that this process holds, whichever descriptor
/// served it, and tears down the channels of all. So descriptors stay open
/// until no device is in use, and are then closed, one for each device. That
/// frees nothing unless the main thread does it.
class NodeTransport final : public Transport {
public:
  explicit NodeTransport(Descriptor node) : m_node(std::move(node)) {
    std::lock_guard lock(s_mutex);
    ++s_in_use;
  }
  ~NodeTransport() override {
    {
      std::lock_guard lock(s_mutex);
      s_retired.push_back(std::move(m_node));
      --s_in_use;
    }
    CloseRetired();
  }

  static void CloseRetired() {
    std::lock_guard lock(s_mutex);
    if (s_in_use == 0 && !s_retired.empty() && gettid() == getpid())
      s_retired.clear();
  }

  int Ioctl(wire::Ioctl number, wire::Envelope &envelope) override {
    int result = ioctl(m_node.Get(), uint32_t(number), &envelope);
    return result == -1 ? -errno : result;
  }

private:
  static inline std::mutex s_mutex;
  static inline unsigned s_in_use = 0;
  static inline auto &s_retired = *new std::vector<Descriptor>;
  Descriptor m_node;
};

std::string Describe(wire::Ioctl number, const wire::Envelope &envelope,
                     int result) {
  auto hex = [](llvm::ArrayRef<uint8_t> bytes) {
    return bytes.empty() ? "-" : llvm::toHex(bytes, /*LowerCase=*/true);
  };
  switch (number) {
  case wire::Ioctl::SqSend: {
    auto request = wire::Unpack<wire::Request>(envelope.data);
    return llvm::formatv(
        "SQ_SEND {0} {1}", GetName(request.req_id),
        hex(llvm::ArrayRef(request.params).take_front(request.data_len)));
  }
  case wire::Ioctl::CqRecv: {
    if (result != wire::kOk)
      return "CQ_RECV";
    auto completion = wire::Unpack<wire::Completion>(envelope.data);
    return llvm::formatv("CQ_RECV {0} return_val={1:x} {2}",
                         GetName(completion.cmd_type), completion.return_val,
                         hex(completion.payload));
  }
  case wire::Ioctl::GmCopy: {
    auto copy = wire::Unpack<wire::GmCopy>(envelope.data);
    return llvm::formatv("GM_COPY {0} {1:x} size={2}",
                         copy.direction == copy.kToDevice ? "write" : "read",
                         copy.device_addr, copy.size);
  }
  case wire::Ioctl::DevRegister:
    return "DEV_REGISTER";
  }
  return "UNKNOWN";
}

class TracingTransport final : public Transport {
public:
  TracingTransport(std::unique_ptr<Transport> inner, Descriptor file)
      : m_inner(std::move(inner)), m_file(std::move(file)) {}

  int Ioctl(wire::Ioctl number, wire::Envelope &envelope) override {
    int result = m_inner->Ioctl(number, envelope);
    if (number == wire::Ioctl::CqRecv && result == wire::kTimedOut)
      return result;
    // One write a line, so that several devices can share the file.
    std::string line =
        llvm::formatv("device={0} {1} -> {2}\n", envelope.dev_id,
                      Describe(number, envelope, result), result);
    write(m_file.Get(), line.data(), line.size());
    return result;
  }

private:
  std::unique_ptr<Transport> m_inner;
  Descriptor m_file;
};

} // namespace

llvm::StringRef wire::GetName(Command command) {
  switch (command) {
  case Command::Enable:
    return "ENABLE_DEBUG_MODE";
  case Command::Disable:
    return "DISABLE_DEBUG_MODE";
  case Command::SetHardBreakpoint:
    return "SET_HARD_BREAKPOINT";
  case Command::UnsetHardBreakpoint:
    return "UNSET_HARD_BREAKPOINT";
  case Command::InvalidateInstructionCache:
    return "INVALID_INSTR_CACHE";
  case Command::SingleStep:
    return "SINGLE_STEP_DEVICE";
  case Command::Resume:
    return "RESUME_DEVICE";
  case Command::GetDevicesInfo:
    return "GET_DEVICES_INFO";
  case Command::GetCoresInfo:
    return "GET_CORES_INFO";
  case Command::ReadRegister:
    return "READ_REGISTER";
  case Command::ReadLocalMemory:
    return "READ_LOCAL_MEMORY";
  case Command::ExplainStop:
    return "EXPLAIN_STOP";
  case Command::GetWarpInfo:
    return "GET_WARP_INFO";
  case Command::TaskKill:
    return "TASK_KILL";
  case Command::Event:
    return "INTERRUPT_EVENT";
  }
  return "UNKNOWN";
}

Expected<std::unique_ptr<Transport>> OpenDeviceNode() {
  if (Descriptor node{open(wire::kDeviceNode, O_RDWR | O_CLOEXEC)})
    return std::make_unique<NodeTransport>(std::move(node));
  return ExplainOpenFailure(errno);
}

void ReleaseDeviceNodes() { NodeTransport::CloseRetired(); }

Error ExplainSwitchOff() {
  return Fail("the driver's debug switch is off; as root on the host, run: "
              "echo 1 > {0}",
              wire::kDebugSwitch);
}

Error ExplainOpenFailure(int error) {
  if (error == ENOENT || error == ENXIO || error == ENODEV)
    return Fail("there is no debug driver: {0} is missing; install the NPU "
                "driver with --debug, and start a container with --device {0}",
                wire::kDeviceNode);
  if (error == EACCES || error == EPERM)
    return Fail("this user may not open {0}; as root, run: setfacl -m u:{1}:rw "
                "{0} (a container also needs --device {0})",
                wire::kDeviceNode, geteuid());
  return Fail("cannot open {0}: {1}; run `msdebug --check`", wire::kDeviceNode,
              llvm::sys::StrError(error));
}

Expected<std::unique_ptr<Transport>> Trace(std::unique_ptr<Transport> inner,
                                           llvm::StringRef path) {
  Descriptor file(open(path.str().c_str(),
                       O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
  if (!file)
    return Fail("cannot write the driver trace to '{0}': {1}; change or unset "
                "MSDEBUG_DRIVER_TRACE",
                path, llvm::sys::StrError());
  return std::make_unique<TracingTransport>(std::move(inner), std::move(file));
}

} // namespace ascend
