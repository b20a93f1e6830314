#include "simulator/device/NotComputed.h"

#include <vector>

namespace ascend::simulator {

NotComputed::Run NotComputed::FindRun(const uint8_t *bytes,
                                      uint64_t size) const {
  uint64_t first = uintptr_t(bytes);
  // Neighbouring runs differ, so this looks at two at most.
  for (uint64_t at = first; at < first + size;) {
    auto [cause, end] = m_runs.Get(at);
    if (cause)
      return {at - first, std::min(end, first + size) - at, cause};
    at = end;
  }
  return {};
}

uint32_t NotComputed::GetMask(const uint8_t *bytes, uint64_t size) const {
  uint32_t mask = 0;
  for (uint64_t index = 0; index < size; ++index)
    mask |= uint32_t(Find(bytes + index, 1) != nullptr) << index;
  return mask;
}

void NotComputed::SetRun(const uint8_t *bytes, uint64_t size, Cause cause) {
  m_runs.Set(uintptr_t(bytes), uintptr_t(bytes) + size, cause);
}

void NotComputed::Carry(const uint8_t *to, const uint8_t *from, uint64_t size) {
  // The two ranges may overlap.
  std::vector<Run> runs;
  uint64_t first = uintptr_t(from);
  m_runs.ForEach(first, first + size,
                 [&](uint64_t start, uint64_t end, Cause cause) {
                   runs.push_back({start - first, end - start, cause});
                 });
  for (const Run &run : runs)
    Set(to + run.offset, run.size, run.cause);
}

} // namespace ascend::simulator
