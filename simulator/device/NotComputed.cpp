#include "simulator/device/NotComputed.h"

#include <vector>

namespace ascend::simulator {

std::pair<Cause, uint64_t> NotComputed::Get(uint64_t start,
                                            uint64_t end) const {
  static const std::string elsewhere =
      "it was not computed when another mapping of that memory wrote it";
  auto [cause, run_end] = m_runs.Get(start);
  end = std::min(end, run_end);
  auto next = m_shared.upper_bound(start);
  if (next == m_shared.end())
    return {cause, end};
  const auto &[shared_end, shared] = *next;
  if (start < shared.start)
    return {cause, std::min(end, shared.start)};
  auto [marked, size] =
      shared.marks.Get(start - shared.start, std::min(end, shared_end) - start);
  return {!marked ? nullptr : cause ? cause : &elsewhere, start + size};
}

NotComputed::Run NotComputed::FindRun(const uint8_t *bytes,
                                      uint64_t size) const {
  uint64_t first = uintptr_t(bytes);
  for (uint64_t at = first; at < first + size;) {
    auto [cause, end] = Get(at, first + size);
    if (cause)
      return {at - first, end - at, cause};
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
  uint64_t start = uintptr_t(bytes), end = start + size;
  m_runs.Set(start, end, cause);
  for (auto next = m_shared.upper_bound(start);
       next != m_shared.end() && next->second.start < end; ++next) {
    auto &[shared_end, shared] = *next;
    uint64_t first = std::max(start, shared.start);
    shared.marks.Set(first - shared.start, std::min(end, shared_end) - first,
                     cause);
  }
}

void NotComputed::Carry(const uint8_t *to, const uint8_t *from, uint64_t size) {
  // The two ranges may overlap.
  std::vector<Run> runs;
  uint64_t first = uintptr_t(from);
  for (uint64_t at = first; at < first + size;) {
    auto [cause, end] = Get(at, first + size);
    runs.push_back({at - first, end - at, cause});
    at = end;
  }
  for (const Run &run : runs)
    Set(to + run.offset, run.size, run.cause);
}

void NotComputed::Share(const uint8_t *bytes, uint64_t size,
                        SharedMarks marks) {
  uint64_t first = uintptr_t(bytes);
  m_runs.ForEach(first, first + size,
                 [&](uint64_t start, uint64_t end, Cause cause) {
                   if (cause)
                     marks.Set(start - first, end - start, true);
                 });
  m_shared.emplace(first + size, Shared{first, std::move(marks)});
}

void NotComputed::Forget(const uint8_t *bytes, uint64_t size) {
  uint64_t first = uintptr_t(bytes);
  m_shared.erase(m_shared.upper_bound(first),
                 m_shared.upper_bound(first + size));
  Set(bytes, size, nullptr);
}

} // namespace ascend::simulator
