// Bytes that hold no result. Only the simulator has such, and the files that
// are saved from it.
#pragma once

#include "libascend/support/Error.h"

#include "llvm/ADT/ArrayRef.h"

#include <vector>

namespace ascend {

/// How a read fails that meets such bytes. It names the first of them, and
/// perhaps not all that follow.
class NotComputedError
    : public llvm::ErrorInfo<NotComputedError, llvm::StringError> {
public:
  static inline char ID; // NOLINT(readability-identifier-naming)

  /// A register has no address.
  explicit NotComputedError(uint64_t address = 0, uint64_t size = 0);

  uint64_t address, size;
};

/// A run of such bytes within a buffer.
struct Gap {
  bool operator==(const Gap &) const = default;
  uint64_t offset, size;
};
/// In rising order.
using Gaps = std::vector<Gap>;

/// Appends a gap, or lengthens the last one if they touch.
void AddGap(Gaps &gaps, Gap gap);

/// Those of a mask, which has a byte other than 0 for each such byte.
Gaps FindGaps(llvm::ArrayRef<uint8_t> mask);

using ByteReader =
    llvm::function_ref<Error(uint64_t, llvm::MutableArrayRef<uint8_t>)>;

/// Reads all that was computed, and leaves zeros in the gaps.
Expected<Gaps> ReadAroundGaps(ByteReader read, uint64_t address,
                              llvm::MutableArrayRef<uint8_t> bytes);

/// Visits what lies between the gaps.
void ForEachComputed(
    llvm::ArrayRef<uint8_t> bytes, llvm::ArrayRef<Gap> gaps,
    llvm::function_ref<void(uint64_t offset, llvm::ArrayRef<uint8_t>)> visit);

} // namespace ascend
