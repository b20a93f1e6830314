// The flags through which the cores of one task wait for each other.
#pragma once

#include "libascend/binary/Kernel.h"
#include "libascend/isa/Native.h"

#include <vector>

namespace ascend::simulator {

/// A core's part in a task.
struct Seat {
  bool operator==(const Seat &) const = default;

  CoreType type = CoreType::AIC;
  uint8_t sub_block = 0;
  uint32_t block = 0;
};

class CrossFlags {
public:
  static constexpr unsigned kFlags = 16;

  CrossFlags() = default;
  CrossFlags(TaskRatio ratio, uint32_t blocks)
      : m_ratio(ratio), m_blocks(blocks) {}

  /// False if a counter overflows.
  bool Set(Seat seat, native::CrossMode mode, unsigned flag);
  /// False if the core must go on waiting.
  bool Take(Seat seat, unsigned flag);
  /// Four bits for each flag: how often it could be taken.
  uint64_t GetCounts(Seat seat) const;

private:
  struct Counters {
    uint8_t sent[3][kFlags] = {}, received[kFlags] = {};
  };

  unsigned CountPerBlock(CoreType type) const {
    return type == CoreType::AIC ? m_ratio.cube : m_ratio.vector;
  }
  size_t GetIndex(Seat seat) const;
  llvm::MutableArrayRef<Counters> GetGroup(CoreType type,
                                           std::optional<uint32_t> block);

  TaskRatio m_ratio{};
  uint32_t m_blocks = 0;
  /// All cube cores' first. Empty until a flag is set.
  std::vector<Counters> m_counters;
};

} // namespace ascend::simulator
