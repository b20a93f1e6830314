// Which bytes of shared memory hold no result. Any mapping, in any process, may
// change that, so it is kept in the shared file too: a byte for each byte. None
// of those is touched until the first is set.
#pragma once

#include "simulator/device/Pages.h"

#include <optional>

namespace ascend::simulator {

/// A part of a shared file that holds device memory, and then its marks.
struct SharedExtent {
  /// A multiple of any host's page size.
  static constexpr uint64_t kAlignment = 2 << 20;

  uint64_t GetMarksOffset() const;
  uint64_t GetEnd() const;

  int file;
  uint64_t offset, size;
};

/// Those of one mapping. Offsets count from its start.
class SharedMarks {
public:
  /// For a mapping that starts `start` bytes into the extent.
  static std::optional<SharedMarks> Map(const SharedExtent &extent,
                                        uint64_t start);

  /// Whether the first byte is marked, and how many bytes are alike.
  std::pair<bool, uint64_t> Get(uint64_t offset, uint64_t size) const;
  void Set(uint64_t offset, uint64_t size, bool marked);

private:
  /// Whether any mark of the extent has ever been set.
  uint8_t &IsInUse() const { return m_pages.GetBytes()[m_pages.GetSize() - 1]; }

  Pages m_pages;
  uint8_t *m_marks = nullptr;
};

} // namespace ascend::simulator
