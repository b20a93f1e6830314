#pragma once

#include "libascend/device/Device.h"

#include <map>

namespace ascend {

/// Memory that is compared after each instruction, as one core sees it. The
/// driver has no watchpoints, so cores are stepped for as long as there are
/// any.
class Watches {
public:
  explicit Watches(Device &device) : m_device(device) {}

  Error Add(uint32_t id, Viewpoint view, MemorySpace space, uint64_t address,
            size_t size);
  void Remove(uint32_t id) { m_watches.erase(id); }
  /// Of one core, or of all.
  std::vector<uint32_t> List(std::optional<CoreId> core) const;

  /// Whether one of the core's is in memory that other cores can write.
  bool IsShared(CoreId core) const;
  /// One of the core's that has changed since it was last asked about.
  /// Those that can no longer be read end.
  std::optional<uint32_t> FindChange(CoreId core);
  /// Of one core, or of all.
  void EndAll(std::optional<CoreId> core, llvm::StringRef cause);
  /// Ends those on the stacks of the core's SIMT threads.
  void EndOfThreads(CoreId core);
  /// Those that have ended since it was last asked, with the cause.
  std::map<uint32_t, std::string> TakeEnded() {
    return std::exchange(m_ended, {});
  }

private:
  struct Watch {
    Viewpoint view;
    MemorySpace space;
    uint64_t address;
    std::vector<uint8_t> bytes;

    bool IsShared() const;
  };

  void End(uint32_t id, std::string cause);

  Device &m_device;
  std::map<uint32_t, Watch> m_watches;
  std::map<uint32_t, std::string> m_ended;
};

} // namespace ascend
