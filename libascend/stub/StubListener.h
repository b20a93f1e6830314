// What the debugger hears from the runtime stub.
#pragma once

#include "libascend/driver/DeviceIdentity.h"
#include "libascend/stub/Messages.h"
#include "libascend/support/Error.h"

#include <memory>
#include <optional>
#include <vector>

namespace ascend {

/// A device ELF in a device's memory.
struct LoadedImage {
  uint64_t base = 0;
  /// Of the loaded segments.
  uint64_t size = 0;
  std::vector<uint8_t> elf;
  /// The file that the program loaded it from, if any.
  std::string path;
};

struct LoadedKernel {
  /// With no mix suffix.
  std::string name;
  std::shared_ptr<const LoadedImage> image;
  /// Absolute. A mixed kernel has two, the cube cores' first.
  std::vector<uint64_t> entries;
  std::optional<uint64_t> tiling_key;
};

struct KernelLaunch {
  std::shared_ptr<const LoadedKernel> kernel;
  uint32_t stream = 0;
  uint32_t blocks = 0;
  /// The first 4 KiB at most. Empty where the runtime does not show them.
  std::vector<uint8_t> arguments;
  /// Where the arguments are instead, if the program put them in global memory.
  uint64_t arguments_address = 0;
  uint64_t arguments_size = 0;
  /// Pointers among the arguments that the runtime has yet to fill in.
  std::vector<stub::Placeholder> placeholders;
  /// Where in the arguments the tiling data starts, if the program says.
  std::optional<uint32_t> tiling_offset;
  /// See stub::Launched.
  std::vector<uint8_t> preamble;
};

struct CopiedBuffer {
  uint64_t address = 0;
  /// Up to the end of its allocation. `bytes` may stop short of that.
  uint64_t full_size = 0;
  std::vector<uint8_t> bytes;
  /// See BufferCopied.
  std::vector<uint8_t> mask;
};

/// A launch with all its arguments, and the memory that they point at.
struct LaunchCopy {
  KernelLaunch launch;
  std::vector<CopiedBuffer> buffers;
};

/// The calls about one process come in order, one at a time, on the server's
/// thread or on one that called StubServer::Drain. Nothing is told about a
/// device that OnDeviceSelected refused.
class StubListener {
public:
  virtual ~StubListener() = default;

  /// Once for each process and device; blocks the program. After an error,
  /// which goes to OnProblem, the program runs on that device undebugged.
  virtual Error OnDeviceSelected(const DeviceIdentity &device) = 0;
  /// Before the first launch from the image, or its capture into a graph;
  /// blocks the program.
  virtual void OnImageLoaded(const DeviceIdentity &device,
                             std::shared_ptr<const LoadedImage> image) {}
  /// While the code is still there; blocks the program.
  virtual void OnImageUnloaded(const DeviceIdentity &device,
                               const LoadedImage &image) {}
  /// These three come late, within 50 ms or at Drain, and must not call Drain.
  virtual void OnLaunch(const DeviceIdentity &device, KernelLaunch launch) {}
  virtual void OnAllocated(const DeviceIdentity &device,
                           const Allocation &allocation) {}
  virtual void OnFreed(const DeviceIdentity &device, uint64_t address) {}
  /// Ends each batch of those three.
  virtual void OnDrained() {}
  /// A process that had selected a device has ended, or called exec.
  virtual void OnProcessGone(int pid) {}
  /// Each launch of a watched kernel blocks the program for WantsCopy.
  virtual bool Watches(const LoadedKernel &kernel) { return false; }
  /// If it is wanted, the stream is waited for before and after the launch,
  /// and the next two calls tell what the memory then holds.
  virtual bool WantsCopy(const LoadedKernel &kernel) { return false; }
  virtual void OnCopiedBefore(const DeviceIdentity &device, LaunchCopy copy) {}
  virtual void OnCopiedAfter(std::vector<CopiedBuffer> buffers) {}
  /// Something for the user to read.
  virtual void OnProblem(int pid, Error problem) = 0;
};

} // namespace ascend
