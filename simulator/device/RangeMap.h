#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <set>
#include <utility>

namespace ascend::simulator {

/// A value for every byte of an address space, kept as runs of equal values. So
/// a large access costs no more than a small one.
template <typename Value> class RangeMap {
public:
  RangeMap() = default;
  RangeMap(const RangeMap &) = delete;

  bool IsUniform() const { return m_runs.size() == 1; }
  /// The value at an address, and where its run ends.
  std::pair<Value, uint64_t> Get(uint64_t address) const {
    const Run &run = *Find(address);
    return {run.value, run.end};
  }

  /// Calls `visit(start, end, value)` for each run within a range.
  template <typename Visit>
  void ForEach(uint64_t start, uint64_t end, Visit visit) const {
    for (Run *run = Find(start); start < end; run = run->next) {
      uint64_t stop = std::min(end, run->end);
      visit(start, stop, std::as_const(run->value));
      start = stop;
    }
  }

  /// The same, but `change` may alter the values.
  template <typename Change>
  void Update(uint64_t start, uint64_t end, Change change) {
    while (start < end) {
      Run &run = *Find(start);
      uint64_t stop = std::min(end, run.end);
      Value value = run.value;
      change(start, stop, value);
      if (value != run.value)
        Assign(run, start, stop, value);
      start = stop;
    }
  }

  void Set(uint64_t start, uint64_t end, const Value &value) {
    Update(start, end, [&](uint64_t, uint64_t, Value &old) { old = value; });
  }

private:
  /// A loop over an array moves one boundary on at each step. So runs know
  /// their neighbours, and their bounds change in place, which never alters the
  /// order.
  struct Run {
    uint64_t start, end;
    Value value;
    Run *previous = nullptr, *next = nullptr;
  };
  struct Slot {
    mutable Run run;
    bool operator<(const Slot &other) const {
      return run.start < other.run.start;
    }
    friend bool operator<(const Slot &slot, uint64_t address) {
      return slot.run.end <= address;
    }
    friend bool operator<(uint64_t address, const Slot &slot) {
      return address < slot.run.start;
    }
  };

  Run *Find(uint64_t address) const {
    for (Run *recent : m_recent)
      if (recent && address >= recent->start && address < recent->end)
        return recent;
    auto found = m_runs.lower_bound(address);
    return m_recent[m_misses++ % m_recent.size()] =
               found == m_runs.end() ? nullptr : &found->run;
  }

  /// Gives the part from `address` on.
  Run &Split(Run &run, uint64_t address) {
    Run &tail = m_runs
                    .insert(Slot{{address, std::exchange(run.end, address),
                                  run.value, &run, run.next}})
                    .first->run;
    if (tail.next)
      tail.next->previous = &tail;
    return *(run.next = &tail);
  }

  void AbsorbNext(Run &run) {
    Run &next = *run.next;
    auto slot = m_runs.find(next.start);
    run.end = next.end;
    if ((run.next = next.next))
      run.next->previous = &run;
    std::ranges::replace(m_recent, &next, &run);
    m_runs.erase(slot);
  }

  void Assign(Run &run, uint64_t start, uint64_t stop, const Value &value) {
    auto matches = [&](const Run *neighbour) {
      return neighbour && neighbour->value == value;
    };
    if (start == run.start && stop < run.end && matches(run.previous)) {
      run.previous->end = run.start = stop;
      return;
    }
    if (stop < run.end)
      Split(run, stop);
    Run &part = start > run.start ? Split(run, start) : run;
    part.value = value;
    if (matches(part.next))
      AbsorbNext(part);
    if (matches(part.previous))
      AbsorbNext(*part.previous);
  }

  std::set<Slot, std::less<>> m_runs{Slot{{0, UINT64_MAX}}};
  mutable std::array<Run *, 4> m_recent{};
  mutable unsigned m_misses = 0;
};

} // namespace ascend::simulator
