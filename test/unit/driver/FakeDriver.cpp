#include "test/unit/driver/FakeDriver.h"

#include "llvm/ADT/StringExtras.h"

#include <fcntl.h>
#include <unistd.h>

using namespace ascend;
using namespace std::chrono_literals;
using wire::Command;

static FakeDriver *g_driver;

extern "C" int __real_open(const char *path, int flags, int mode);

extern "C" int __wrap_open(const char *path, int flags, int mode) {
  if (llvm::StringRef(path) != "/dev/drv_debug")
    return __real_open(path, flags, mode);
  EXPECT_EQ(flags & O_ACCMODE, O_RDWR);
  errno = g_driver->open_error;
  return g_driver->node = errno ? -1 : __real_open("/dev/null", flags, mode);
}

/// Like libc, it turns only small negative results into errno.
extern "C" int __wrap_ioctl(int, unsigned long number, wire::Envelope *data) {
  int result = g_driver->Ioctl(number, *data);
  if (result >= 0)
    return result;
  errno = -result;
  return -1;
}

FakeDriver::FakeDriver() {
  g_driver = this;
  static const std::vector<uint8_t> kPattern = [] {
    std::vector<uint8_t> bytes(kMemorySize);
    for (size_t index = 0; index < kMemorySize; ++index)
      bytes[index] = index % 251;
    return bytes;
  }();
  memory = kPattern;
}

FakeDriver::~FakeDriver() { g_driver = nullptr; }

Expected<std::unique_ptr<LiveDevice>> FakeDriver::TryOpen(const char *soc) {
  Expected<std::unique_ptr<Transport>> node = OpenDeviceNode();
  if (!node)
    return node.takeError();
  return LiveDevice::Open({.tgid = 4321, .id = 1, .driver_id = 5, .soc = soc},
                          std::move(*node), reply_timeout);
}

std::unique_ptr<LiveDevice> FakeDriver::OpenHalted(const char *soc) {
  std::unique_ptr<LiveDevice> device = cantFail(TryOpen(soc));
  device->AddCode(kCode, 0x1000);
  Queue(stop);
  EXPECT_TRUE(cantFail(device->WaitForEvent(0ms)));
  return device;
}

void FakeDriver::Queue(const wire::Event &event) {
  wire::Completion completion{.cmd_type = Command::Event};
  wire::Pack(completion.payload, event);
  Push(completion);
}

void FakeDriver::Push(const wire::Completion &completion) {
  if (queue.size() < 9)
    queue.push_back(completion);
}

std::string FakeDriver::GetLast(Command command) const {
  for (const wire::Request &request : llvm::reverse(requests))
    if (request.req_id == command)
      return llvm::toHex(
          llvm::ArrayRef(request.params).take_front(request.data_len), true);
  return "never sent";
}

size_t FakeDriver::Count(const std::function<void()> &action) {
  size_t before = ioctls - m_idle_waits;
  action();
  return ioctls - m_idle_waits - before;
}

bool FakeDriver::HasTraps() const {
  for (size_t index = 0; index < 0x1000; ++index)
    if (memory[index] != index % 251)
      return true;
  return false;
}

wire::Completion FakeDriver::Answer(const wire::Request &request) {
  wire::Completion reply{};
  if (echoes)
    reply = {.cmd_type = request.req_id, .msg_id = request.msg_id};
  switch (request.req_id) {
  case Command::Enable:
  case Command::Disable:
    is_enabled = request.req_id == Command::Enable;
    break;
  case Command::GetDevicesInfo:
    wire::Pack(reply.payload, wire::Bitmaps{{0xff, 0xff}, {~0ull, 0xff}});
    break;
  case Command::GetCoresInfo:
    wire::Pack(reply.payload,
               wire::CoreInfo{request.params[0], stop.pos_type, core_count, 1,
                              7, 0, request.params[0], stop.status, stop.pc,
                              stop.thread_dim_x, 1, 1});
    break;
  case Command::ReadRegister:
    wire::Pack(reply.payload,
               wire::Unpack<wire::RegQuery>(request.params).src_addr + 1000);
    break;
  case Command::ReadLocalMemory:
    for (auto [index, byte] : llvm::enumerate(reply.payload))
      byte = wire::Unpack<wire::MemQuery>(request.params).src_addr + index;
    break;
  case Command::GetWarpInfo:
    wire::Pack(reply.payload,
               wire::WarpInfo{.warp_id = request.params[3],
                              .simt_pc = kCode + 0x100 * request.params[3],
                              .exec_mask = 0xf0});
    break;
  default:
    break;
  }
  return reply;
}

int FakeDriver::Send(const wire::Request &request, Fault now) {
  EXPECT_EQ(request.is_return, 1);
  requests.push_back(request);
  if (m_late)
    Push(*std::exchange(m_late, std::nullopt));
  if (before_reply)
    before_reply(request);
  if (now == Fault::Refusal) {
    Push({.cmd_type = request.req_id,
          .return_val = 9,
          .msg_id = request.msg_id});
    return 0;
  }
  wire::Completion reply = Answer(request);
  if (now == Fault::LateReply)
    m_late = reply;
  else if (now != Fault::LostReply)
    Push(reply);
  if (now == Fault::DoubleReply)
    Push(reply);
  if (request.req_id == Command::SingleStep) {
    stop.status = 3;
    stop.pc += 4;
    Queue(stop);
  }
  return 0;
}

int FakeDriver::Copy(const wire::GmCopy &copy) {
  uint64_t offset = copy.device_addr - kCode;
  if (!has_dma)
    return 0;
  if (copy.host_addr % 4096 + copy.size > 4096)
    return -1;
  if (offset >= memory.size())
    return -EINVAL;
  if (copy.direction == 0 && unwritable.contains(copy.device_addr)) {
    ++unwritable[copy.device_addr];
    return -EINVAL;
  }
  EXPECT_LE(offset % 4096 + copy.size, 4096u);
  auto *host = reinterpret_cast<uint8_t *>(copy.host_addr);
  if (copy.direction == 0)
    std::copy_n(host, copy.size, &memory[offset]);
  else
    std::copy_n(&memory[offset], copy.size, host);
  return 0;
}

int FakeDriver::Ioctl(uint32_t number, wire::Envelope &envelope) {
  EXPECT_EQ(envelope.dev_id, 5u);
  EXPECT_EQ(envelope.pid, 4321);
  Fault now = ++ioctls == fault_at ? fault : Fault::None;
  if ((has_vanished |= now == Fault::Vanish))
    return -ENODEV;
  if (now == Fault::Error)
    return -EBUSY;

  switch (number) {
  case 0x80084400:
    return Send(wire::Unpack<wire::Request>(envelope.data), now);
  case 0xC0084401:
    EXPECT_LE(envelope.timeout_ms, 10) << "a wait stalls every other user";
    if (queue.empty() || now == Fault::Signal) {
      ++m_idle_waits;
      return -3;
    }
    wire::Pack(envelope.data, queue.front());
    queue.pop_front();
    return 0;
  case 0x80084402:
    return Copy(wire::Unpack<wire::GmCopy>(envelope.data));
  case 0x80084403:
    return register_result;
  default:
    ADD_FAILURE() << "unknown ioctl";
    return -4;
  }
}
