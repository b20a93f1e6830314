// How a tensor differs from the values that were expected.
#pragma once

#include "libascend/tensor/Npy.h"
#include "libascend/tensor/Search.h"

namespace ascend {

struct Comparison {
  Tolerance tolerance;
  uint64_t mismatches = 0;
  /// Elements that could not be compared.
  uint64_t not_computed = 0;
  /// The rest means nothing without a mismatch.
  Element worst;
  long double expected = 0;
  Index first, last;
  /// Subscripts, such as "[16:32, 48:64]", in which every element differs.
  std::vector<std::string> ranges;
  /// False if the mismatches are too scattered for the ranges to hold them all.
  bool ranges_are_complete = true;
};

/// The file's elements, checked to stand for those of `tensor`. It has the
/// tensor's type or the one that --save writes, and either its shape or the
/// shape from before `slice`.
Expected<Tensor> MatchReference(const Tensor &tensor, llvm::StringRef slice,
                                const NpyFile &file, llvm::StringRef path);

/// NumPy's for floats, and none for integers.
Tolerance GetDefaultTolerance(ElementType type);

/// `on_mismatches` is told of each run of them, by its first place and length.
Expected<Comparison>
Compare(const Tensor &actual, const Tensor &expected, Tolerance tolerance,
        const std::function<void(uint64_t, uint64_t)> &on_mismatches = {});

} // namespace ascend
