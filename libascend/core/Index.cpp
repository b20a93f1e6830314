#include "libascend/core/Index.h"

#include "libascend/support/Text.h"

namespace ascend {

void CoreIndex::AddWarning(std::string text) {
  constexpr size_t kMaxWarnings = 20;
  if (warnings.size() <= kMaxWarnings)
    warnings.push_back(
        warnings.size() < kMaxWarnings
            ? std::move(text)
            : "more of the file is unusable than is listed here");
}

llvm::ArrayRef<uint8_t> CoreIndex::TakeWholeRecords(const Section &section,
                                                    size_t size, size_t limit) {
  size_t count = std::min(section.bytes.size() / size, limit);
  if (count * size != section.bytes.size())
    Warn("only the first {0} records of section {1} are usable", count,
         Printable(section.name));
  return section.bytes.take_front(count * size);
}

} // namespace ascend
