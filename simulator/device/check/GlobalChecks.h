// The checks on global memory, as kernels and the host use it.
#pragma once

#include "simulator/device/Access.h"
#include "simulator/device/CrossFlags.h"
#include "simulator/device/RangeMap.h"
#include "simulator/device/check/Findings.h"

namespace ascend::simulator {

class GlobalChecks {
public:
  using Range = DeviceMemory::Range;

  GlobalChecks(Findings &findings, DeviceMemory &memory)
      : m_findings(findings), m_memory(memory) {}

  /// `synchronized` is when the core's launch began or its last cross-core wait
  /// ended, and `now` is the present, on the same clock. Whatever was written
  /// before that is taken to be finished.
  void Check(const Core &core, const Access &access, Site site,
             uint64_t synchronized, uint64_t now);
  /// For an access that found no memory.
  void ReportUnmapped(const Core &core, const Access &access, Site site);

  // The host's calls. `caller` is for DescribeHostSite.
  void NoteAllocated(Range range, llvm::StringRef caller);
  void NoteFree(uint64_t address, llvm::StringRef caller);
  void NoteWritten(Range range) {
    m_writes.Set(range.address, range.address + range.size, {.written = true});
  }
  void NoteMoved(Range to, uint64_t from);
  void ReportBadCopy(Range range, llvm::StringRef caller);
  void ReportLeaks();

private:
  struct Write {
    bool operator==(const Write &) const = default;
    bool written = false, atomic = false;
    Seat seat;
    Site site = 0;
    uint64_t time = 0;
  };
  struct Life {
    uint64_t size;
    std::string allocator;
    std::optional<std::string> freer;
  };

  /// Reports an access that is not within a live allocation.
  void ReportStray(Range range, const Remark &finding);

  Findings &m_findings;
  DeviceMemory &m_memory;
  RangeMap<Write> m_writes;
  /// Every allocation of the program's, by address.
  std::map<uint64_t, Life, std::greater<>> m_lives;
  llvm::DenseSet<Site> m_strays;
};

} // namespace ascend::simulator
