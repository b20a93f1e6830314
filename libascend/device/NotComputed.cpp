#include "libascend/device/NotComputed.h"

namespace ascend {

NotComputedError::NotComputedError(uint64_t address, uint64_t size)
    : ErrorInfo("not computed: it depends on an operation that the simulator "
                "does not model, on unwritten local memory, or on memory that "
                "a replayed file lacks",
                llvm::inconvertibleErrorCode()),
      address(address), size(size) {}

void AddGap(Gaps &gaps, Gap gap) {
  if (!gaps.empty() && gaps.back().offset + gaps.back().size == gap.offset)
    gaps.back().size += gap.size;
  else
    gaps.push_back(gap);
}

Gaps FindGaps(llvm::ArrayRef<uint8_t> mask) {
  Gaps gaps;
  for (const uint8_t *end = mask.begin();;) {
    const uint8_t *start = std::find_if(end, mask.end(), std::identity());
    if (start == mask.end())
      return gaps;
    end = std::find(start, mask.end(), 0);
    gaps.push_back({uint64_t(start - mask.begin()), uint64_t(end - start)});
  }
}

Expected<Gaps> ReadAroundGaps(ByteReader read, uint64_t address,
                              llvm::MutableArrayRef<uint8_t> bytes) {
  Gaps gaps;
  for (uint64_t done = 0; done < bytes.size();) {
    Gap gap{};
    if (Error error = llvm::handleErrors(
            read(address + done, bytes.drop_front(done)),
            [&](std::unique_ptr<NotComputedError> found) -> Error {
              gap = {found->address - address, found->size};
              if (gap.size && done <= gap.offset && gap.offset < bytes.size())
                return Error::success();
              return Error(std::move(found));
            }))
      return error;
    if (!gap.size)
      break;
    if (gap.offset > done)
      if (Error error =
              read(address + done, bytes.slice(done, gap.offset - done)))
        return error;
    gap.size = std::min(gap.size, bytes.size() - gap.offset);
    std::ranges::fill(bytes.slice(gap.offset, gap.size), 0);
    AddGap(gaps, gap);
    done = gap.offset + gap.size;
  }
  return gaps;
}

void ForEachComputed(
    llvm::ArrayRef<uint8_t> bytes, llvm::ArrayRef<Gap> gaps,
    llvm::function_ref<void(uint64_t, llvm::ArrayRef<uint8_t>)> visit) {
  uint64_t done = 0;
  for (auto [offset, size] : gaps) {
    if (offset > done)
      visit(done, bytes.slice(done, offset - done));
    done = offset + size;
  }
  if (done < bytes.size())
    visit(done, bytes.drop_front(done));
}

} // namespace ascend
