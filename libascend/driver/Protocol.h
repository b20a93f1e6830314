// What travels through /dev/drv_debug, byte for byte.
//
// The kernel module copies global memory itself and relays all else, 64 bytes
// at a time, to the device's firmware. A command is one SqSend of a Request and
// one CqRecv of a Completion. Replies and events share a single queue.
//
// Reserved bytes are spelt out, so that `{}` zeroes every byte that is sent.
#pragma once

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace ascend::wire {

inline constexpr char kDeviceNode[] = "/dev/drv_debug";
inline constexpr char kDebugSwitch[] = "/proc/debug_switch";

/// Each number encodes a size of 8, yet takes a pointer to an Envelope.
enum class Ioctl : uint32_t {
  SqSend = 0x80084400,
  CqRecv = 0xC0084401,
  GmCopy = 0x80084402,
  DevRegister = 0x80084403,
};

/// What the module returns. Its numbers are private, so their errno names
/// mislead. Success is exactly 0.
enum Result : int {
  kOk = 0,
  kFailed = -1,
  kTimedOut = -3,
  /// Reads as EINTR, but must never be retried.
  kUnknownIoctl = -4,
  kBadParameter = -5,
  kSwitchOff = -6,
  /// Positive, so libc does not take it for a failure.
  kBusy = 0x10000,
  /// Not the module's own: the device, real or simulated, is no more.
  kGone = -ENODEV,
  /// Only from the simulator: some of the bytes hold no result. The host's
  /// buffer then has 1 for the first run of those, and 0 elsewhere.
  kNotComputed = -ENODATA,
};

enum class Command : uint32_t {
  Enable = 0,
  Disable = 1,
  SetHardBreakpoint = 2,
  UnsetHardBreakpoint = 3,
  InvalidateInstructionCache = 4,
  SingleStep = 5,
  Resume = 6,
  GetDevicesInfo = 8,
  GetCoresInfo = 9,
  ReadRegister = 10,
  ReadLocalMemory = 11,
  GetWarpInfo = 12,
  TaskKill = 14,
  /// Only ever received.
  Event = 101,
  /// Only to the simulator.
  ExplainStop = 0x5100,
};

enum class MemoryType : uint32_t {
  L0A = 1,
  L0B = 2,
  L0C = 3,
  UB = 4,
  L1 = 5,
  FB = 6,
  /// Global memory as a core addresses it, its scalar stack included.
  Out = 7,
  ScalarBuffer = 9,
  SimdStack = 12,
  SimtStack = 13,
};

inline constexpr uint32_t kMaxDevices = 64;
inline constexpr size_t kQueueSlots = 9;
/// A mask with this magic selects the cores it lists; a zero mask, all cores.
inline constexpr uint32_t kMaskMagic = 0x5A5A5A5A;
inline constexpr uint32_t kTrap = 0x41800000;
/// Bytes in the reply to ReadRegister and ReadLocalMemory.
inline constexpr size_t kBlockSize = 32;
inline constexpr size_t kSimtStackBlockSize = 4;
/// A GmCopy stays within one of these, and within one page of the host.
inline constexpr size_t kDevicePageSize = 4096;
/// The part of a PC that is good inside a SIMD vector function.
inline constexpr uint64_t kSimdPcMask = (1 << 18) - 1;

template <size_t N> using Bytes = std::array<uint8_t, N>;
using Block = Bytes<kBlockSize>;

/// Only from the simulator: a Block, of which some bytes hold no result.
struct MarkedBlock {
  static constexpr Bytes<8> kMagic = {'N', 'O', 'R', 'E', 'S', 'U', 'L', 'T'};
  bool IsComputed(size_t index) const {
    return magic != kMagic || !(not_computed >> index & 1);
  }

  Block bytes;
  Bytes<8> magic;
  uint32_t not_computed;
};

/// Payloads are not aligned within their carriers, so they are copied.
template <typename T, size_t N> T Unpack(const Bytes<N> &bytes) {
  static_assert(sizeof(T) <= N);
  T value;
  std::memcpy(&value, bytes.data(), sizeof value);
  return value;
}

template <typename T, size_t N> void Pack(Bytes<N> &bytes, const T &value) {
  static_assert(sizeof(T) <= N);
  std::memcpy(bytes.data(), &value, sizeof value);
}

struct Envelope {
  uint32_t dev_id;
  int32_t timeout_ms;
  uint32_t data_len;
  /// The debugged process as the host kernel numbers it. Only GmCopy uses it.
  int32_t pid;
  Bytes<64> data;
};

struct Request {
  Command req_id;
  uint8_t is_return, reserved[3];
  uint32_t msg_id;
  uint32_t data_len;
  Bytes<48> params;
};

struct Completion {
  uint8_t phase, reserved[3];
  uint16_t sq_index, sq_head;
  Command cmd_type;
  uint32_t return_val;
  uint32_t msg_id;
  Bytes<44> payload;
};

struct GmCopy {
  enum Direction : uint8_t { kToDevice = 0, kToHost = 1 };
  uint64_t host_addr, device_addr, size;
  uint8_t direction, reserved[7];
};

struct CoreMask {
  uint32_t magic, aic_mask;
  uint64_t aiv_mask;
};

struct Invalidate {
  uint8_t enable_all, redirect_ifu, reserved[6];
  uint64_t virt_addr;
  CoreMask cores;
};

struct DeviceInfo {
  uint64_t aic_bitmap, aiv_bitmap;
};

/// The reply is a piece of text, which a zero byte ends.
struct ExplainQuery {
  uint8_t core_type, core_id;
  uint16_t offset;
};

struct CoreQuery {
  uint16_t info_idx;
  uint8_t require_err_info, reserved;
};

struct CoreInfo {
  uint8_t core_id, pos_type;
  uint16_t total_num;
  uint32_t core_type, stream_id, task_id, block_id, status;
  uint64_t pc;
  uint16_t thread_dim_x, thread_dim_y, thread_dim_z, reserved;
};

struct CoreErrors {
  uint64_t cube;
  uint32_t scalar, sc;
  uint64_t vector;
  uint32_t mte, reserved;
  uint64_t l1;
};

struct RegQuery {
  uint8_t core_type, reserved[3];
  uint32_t core_id;
  uint64_t src_addr;
};

struct MemQuery {
  uint8_t core_type, reserved;
  uint16_t core_id;
  MemoryType mem_type;
  uint64_t src_addr;
  uint16_t thread_id_x, thread_id_y, thread_id_z, reserved2;
};

struct Kill {
  uint32_t stream_id, reserved;
};

struct Event {
  uint8_t core_type, pos_type, reserved[2];
  uint32_t status, core_id, reserved2;
  uint64_t pc;
  uint16_t thread_dim_x, thread_dim_y, thread_dim_z;
  /// x + dim_x * (y + dim_y * z)
  uint16_t thread_id;
};

// The 950's own payloads.
#pragma pack(push, 4)

struct Bitmaps {
  uint64_t aic[2], aiv[2];
};

struct Run950 {
  uint32_t magic;
  Bitmaps cores;
  /// Of the stop that is being left.
  uint8_t pos_type;
  /// In SIMT code, 0 selects the warp of the thread below.
  uint8_t enable_all_warp;
  uint16_t thread_id_x, thread_id_y, thread_id_z;
};

struct Invalidate950 {
  uint8_t enable_all, redirect_ifu, reserved[2];
  uint64_t virt_addr;
  uint32_t magic;
  Bitmaps cores;
};

struct HwBreak {
  uint8_t enable_all, reserved;
  uint16_t stream_id;
  uint64_t virt_addr;
  Bitmaps cores;
};

struct WarpQuery {
  static constexpr uint8_t kBkptType = 2;
  uint8_t core_type, bkpt_type, core_id, warp_id;
};

struct WarpInfo {
  /// `warp_num` may be 0; the thread dimensions then give the count.
  uint8_t core_id, warp_id, warp_num, reserved;
  uint64_t simt_pc;
  uint32_t exec_mask;
};

#pragma pack(pop)

static_assert(sizeof(Envelope) == 80 && offsetof(Envelope, data) == 16);
static_assert(sizeof(Request) == 64 && offsetof(Request, params) == 16);
static_assert(sizeof(Completion) == 64 && offsetof(Completion, payload) == 20);
static_assert(sizeof(GmCopy) == 32 && offsetof(GmCopy, direction) == 24);
static_assert(sizeof(CoreMask) == 16 && sizeof(DeviceInfo) == 16);
static_assert(sizeof(Invalidate) == 32 && offsetof(Invalidate, cores) == 16);
static_assert(sizeof(CoreQuery) == 4 && sizeof(Kill) == 8);
static_assert(sizeof(CoreInfo) == 40 && offsetof(CoreInfo, pc) == 24);
static_assert(sizeof(CoreErrors) == 40 && offsetof(CoreErrors, l1) == 32);
static_assert(sizeof(RegQuery) == 16 && offsetof(RegQuery, core_id) == 4);
static_assert(sizeof(MemQuery) == 24 && offsetof(MemQuery, thread_id_x) == 16);
static_assert(sizeof(Event) == 32 && offsetof(Event, thread_id) == 30);
static_assert(sizeof(Run950) == 44 && offsetof(Run950, pos_type) == 36);
static_assert(sizeof(Invalidate950) == 48 &&
              offsetof(Invalidate950, cores) == 16);
static_assert(sizeof(HwBreak) == 44 && offsetof(HwBreak, cores) == 12);
static_assert(sizeof(WarpQuery) == 4 && sizeof(Bitmaps) == 32);
static_assert(sizeof(WarpInfo) == 16 && offsetof(WarpInfo, exec_mask) == 12);

} // namespace ascend::wire
