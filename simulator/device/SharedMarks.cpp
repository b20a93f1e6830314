#include "simulator/device/SharedMarks.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>

namespace ascend::simulator {

uint64_t SharedExtent::GetMarksOffset() const {
  return offset + llvm::alignTo(size, kAlignment);
}

uint64_t SharedExtent::GetEnd() const {
  return GetMarksOffset() + llvm::alignTo(size + 1, kAlignment);
}

std::optional<SharedMarks> SharedMarks::Map(const SharedExtent &extent,
                                            uint64_t start) {
  SharedMarks marks;
  Pages &pages = marks.m_pages = Pages(extent.size + 1);
  if (!pages.GetBytes() ||
      !pages.Share(0, pages.GetSize(), extent.file, extent.GetMarksOffset()))
    return std::nullopt;
  marks.m_marks = pages.GetBytes() + start;
  return marks;
}

std::pair<bool, uint64_t> SharedMarks::Get(uint64_t offset,
                                           uint64_t size) const {
  if (!IsInUse())
    return {false, size};
  const uint8_t *first = m_marks + offset;
  bool marked = *first;
  return {marked, std::find(first + 1, first + size, uint8_t(!marked)) - first};
}

void SharedMarks::Set(uint64_t offset, uint64_t size, bool marked) {
  if (marked)
    IsInUse() = true;
  if (IsInUse())
    std::fill_n(m_marks + offset, size, marked);
}

} // namespace ascend::simulator
