// What the runtime stub and the debugger say to each other. They ship together,
// so the format is private. The stub includes this, so there is no LLVM here.
//
// Each process has one socket and one ring. A message on the socket is a
// question: the stub waits for its Reply. A message in the ring needs no
// answer, and the debugger always reads the ring before it reads a question.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <variant>

namespace ascend::stub {

/// Other tools look for these two names to learn that they are being debugged.
inline constexpr char kSocketVariable[] = "MSOP_SOCKET_PATH";
inline constexpr char kLibraryName[] = "libruntime_stub.so";

inline constexpr size_t kMaxBinarySize = size_t{1} << 30;
inline constexpr size_t kMaxMessageSize = kMaxBinarySize + (1 << 20);
inline constexpr size_t kMaxShownArguments = 4096;
inline constexpr size_t kMaxNameSize = 16384;
/// Of the memory that is copied for a launch: one buffer, and all.
inline constexpr size_t kMaxCopiedBuffer = size_t{256} << 20;
inline constexpr size_t kMaxCopiedTotal = size_t{1} << 30;

/// rtHostInputInfo_t and aclrtPlaceHolderInfo: the runtime aims the pointer at
/// the first offset in the arguments at its copy of the data at the second.
struct Placeholder {
  uint32_t pointer_offset, data_offset;
};

/// Where a debugger that attaches waits for a process.
inline std::string GetAttachName(int pid) {
  return "msdebug-attach." + std::to_string(pid);
}

/// Where a process with no debugger waits to be told of one.
inline std::string GetDoorbellName(int pid) {
  return "msdebug-doorbell." + std::to_string(pid);
}

/// Replies with `ok` if the device is debugged, and the kernel timeout or 0.
struct DeviceSelected {
  uint32_t device, driver_id;
  int32_t tgid;
  std::string_view soc, simulator_endpoint, acl_library;
  auto Fields() {
    return std::tie(device, driver_id, tgid, soc, simulator_endpoint,
                    acl_library);
  }
};

/// Precedes a kernel's first launch on a device. Replies with its name and
/// these flags.
struct KernelFound {
  /// A Flush must follow the launch's record.
  static constexpr uint64_t kNewImage = 1;
  /// Each launch must be offered for copying.
  static constexpr uint64_t kWatched = 2;

  uint32_t device;
  /// Neither number is ever used again.
  uint64_t kernel, binary;
  /// Of a mixed kernel, the cube cores'.
  uint64_t entry;
  /// The program chose by this if `name` is empty.
  uint64_t tiling_key;
  /// `elf` is empty if an earlier message had it.
  std::string_view name, path, elf;
  auto Fields() {
    return std::tie(device, kernel, binary, entry, tiling_key, name, path, elf);
  }
};

struct Launched {
  uint64_t kernel;
  uint32_t stream, blocks;
  /// 0 unless the program keeps the arguments in device memory.
  uint64_t arguments_address;
  uint64_t arguments_size;
  std::string_view arguments;
  /// An array of Placeholder.
  std::string_view placeholders;
  uint8_t has_tiling;
  Placeholder tiling;
  /// What the runtime puts just ahead of a SIMT kernel's arguments.
  std::string_view preamble;
  auto Fields() {
    return std::tie(kernel, stream, blocks, arguments_address, arguments_size,
                    arguments, placeholders, has_tiling, tiling, preamble);
  }
};

struct Allocated {
  uint32_t device;
  uint64_t address, size;
  std::string_view ipc_key;
  auto Fields() { return std::tie(device, address, size, ipc_key); }
};

struct Freed {
  uint32_t device;
  uint64_t address;
  auto Fields() { return std::tie(device, address); }
};

struct BinaryUnloading {
  uint64_t binary;
  auto Fields() { return std::tie(binary); }
};

/// The device is about to lose all its code.
struct DeviceResetting {
  uint32_t device;
  auto Fields() { return std::tie(device); }
};

/// Waits until the debugger has acted on everything so far.
struct Flush {
  auto Fields() { return std::tie(); }
};

/// Replies with `ok` if the launch is to be copied. Then come its buffers and
/// LaunchCopied, and when it has run, its buffers again and LaunchEnded.
struct LaunchOffered {
  uint64_t kernel;
  auto Fields() { return std::tie(kernel); }
};

struct BufferCopied {
  uint64_t address;
  /// Up to the end of its allocation, which the limits may have cut off.
  uint64_t full_size;
  std::string_view bytes;
  /// Not 0 for each byte that the simulator has not computed. It may end early.
  std::string_view mask;
  auto Fields() { return std::tie(address, full_size, bytes, mask); }
};

/// With all the arguments, wherever they are.
struct LaunchCopied {
  Launched launch;
  auto Fields() { return launch.Fields(); }
};

struct LaunchEnded {
  auto Fields() { return std::tie(); }
};

struct Problem {
  std::string_view text;
  auto Fields() { return std::tie(text); }
};

struct Reply {
  uint8_t ok;
  uint64_t value;
  std::string_view text;
  auto Fields() { return std::tie(ok, value, text); }
};

using Message =
    std::variant<Reply, DeviceSelected, KernelFound, Launched, Allocated, Freed,
                 BinaryUnloading, DeviceResetting, Flush, LaunchOffered,
                 BufferCopied, LaunchCopied, LaunchEnded, Problem>;

/// A frame is this size and then the message: its kind, and its fields.
using FrameSize = uint32_t;

/// Replaces what `frame` holds.
void Encode(Message message, std::string &frame);
/// Takes what follows the frame's size. The result's texts lie within it.
std::optional<Message> Decode(std::string_view body);
/// Takes one frame off the front, if all of it is there, and returns its body.
std::optional<std::string_view> TakeFrame(std::string_view &stream);

/// Frames in shared memory, from one writer to one reader.
class Ring {
public:
  /// Fails if there is no room.
  bool Push(std::string_view frame);
  /// Fails if the writer has damaged the ring.
  bool TakeAll(std::string &frames);

  /// The reader says that it has left.
  void Close() { m_closed = true; }
  bool IsClosed() const { return m_closed; }

private:
  static constexpr size_t kCapacity = 1 << 20;

  std::atomic<uint64_t> m_written, m_read;
  std::atomic<bool> m_closed;
  char m_bytes[kCapacity];
};

} // namespace ascend::stub
