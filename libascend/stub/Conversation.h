// What one process has told the debugger, turned into calls of the listener.
//
// The stub reads no ELF files. It says where a kernel starts, and the image's
// base is worked out here. Nothing that it says is trusted.
#pragma once

#include "libascend/binary/DeviceImage.h"
#include "libascend/stub/Messages.h"
#include "libascend/stub/StubListener.h"

#include <map>
#include <mutex>

namespace ascend::stub {

class Conversation {
public:
  /// `kernel_timeout` is in seconds, or 0 to leave the device its own.
  Conversation(int pid, StubListener &listener, uint32_t kernel_timeout)
      : m_pid(pid), m_listener(listener), m_kernel_timeout(kernel_timeout) {}

  /// Acts on the frames from the ring; fails at one that is malformed.
  bool Note(std::string_view frames);
  /// Gives nothing for what is no question. The lock is let go during each call
  /// that blocks the program, so that the listener can wait for a Drain.
  std::optional<Reply> Answer(const Message &question,
                              std::unique_lock<std::mutex> &lock);
  /// Tells the listener that the process has gone.
  void End();

private:
  struct Binary {
    DeviceImage image;
    std::string path;
  };
  struct Load {
    uint32_t device;
    uint64_t binary;
    std::shared_ptr<const LoadedImage> image;
    bool announced = false;
  };
  struct KnownKernel {
    uint32_t device;
    std::shared_ptr<const LoadedKernel> kernel;
  };

  bool Note(const Message &message);
  Reply Select(const DeviceSelected &selected);
  Expected<Reply> AddKernel(const KernelFound &found);
  Expected<const Binary &> GetBinary(const KernelFound &found);
  Expected<const Load &> GetLoad(const KernelFound &found, const Binary &binary,
                                 uint64_t base);
  std::optional<Reply> AnswerAboutCopy(const Message &question);
  KernelLaunch Describe(const Launched &launch);
  void AnnounceLoads();
  void Unload(llvm::function_ref<bool(const Load &)> is_leaving);
  void Unlocked(llvm::function_ref<void()> call);

  int m_pid;
  StubListener &m_listener;
  uint32_t m_kernel_timeout;
  /// During Answer.
  std::unique_lock<std::mutex> *m_lock = nullptr;
  /// Those that the listener accepted.
  std::map<uint32_t, DeviceIdentity> m_devices;
  std::map<uint64_t, Binary> m_binaries;
  std::vector<Load> m_loads;
  std::map<uint64_t, KnownKernel> m_kernels;
  /// While a launch is being copied.
  std::optional<std::vector<CopiedBuffer>> m_copies;
};

} // namespace ascend::stub
