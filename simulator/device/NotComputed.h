// Which bytes hold no result, as when an operation that the simulator does not
// model could have written them. All memories are the host's in the end, so one
// set of host addresses serves for GM, the local buffers and the stacks. Where
// memory is shared, its marks decide, and this set only adds the cause.
#pragma once

#include "simulator/device/RangeMap.h"
#include "simulator/device/SharedMarks.h"

#include <map>
#include <string>

namespace ascend::simulator {

/// Why a value is not computed, as a clause: "the simulator does not model X".
/// Null for a known value.
using Cause = const std::string *;

class NotComputed {
public:
  struct Run {
    /// From the start of the range that was searched.
    uint64_t offset = 0, size = 0;
    Cause cause = nullptr;
  };

  Cause MakeCause(std::string text) {
    return &*m_causes.insert(std::move(text)).first;
  }

  bool IsAllKnown() const { return m_runs.IsUniform() && m_shared.empty(); }
  /// The first such bytes in the range that share a cause; empty if none.
  Run FindRun(const uint8_t *bytes, uint64_t size) const;
  Cause Find(const uint8_t *bytes, uint64_t size) const {
    return IsAllKnown() ? nullptr : FindRun(bytes, size).cause;
  }
  /// A bit for each of up to 32 bytes.
  uint32_t GetMask(const uint8_t *bytes, uint64_t size) const;

  /// With no cause, the bytes are known again.
  void Set(const uint8_t *bytes, uint64_t size, Cause cause) {
    if (cause || !IsAllKnown())
      SetRun(bytes, size, cause);
  }
  /// For bytes that were copied.
  void Carry(const uint8_t *to, const uint8_t *from, uint64_t size);

  /// Others can now reach the range. What is not computed in it stays so.
  void Share(const uint8_t *bytes, uint64_t size, SharedMarks marks);
  /// The range is being unmapped, which changes nothing for other mappings.
  void Forget(const uint8_t *bytes, uint64_t size);

private:
  struct Shared {
    uint64_t start;
    SharedMarks marks;
  };

  /// The cause at `start`, and how far towards `end` it holds at least.
  std::pair<Cause, uint64_t> Get(uint64_t start, uint64_t end) const;
  void SetRun(const uint8_t *bytes, uint64_t size, Cause cause);

  RangeMap<Cause> m_runs;
  /// By their ends.
  std::map<uint64_t, Shared> m_shared;
  std::set<std::string> m_causes;
};

} // namespace ascend::simulator
