// The elements of a tensor that NumPy would print: all of a small one, and the
// three at each end of every axis of a large one.
#pragma once

#include "libascend/tensor/Tensor.h"

namespace ascend {

struct Excerpt {
  static constexpr uint64_t kEdge = 3;

  /// Reads no more than it shows. With `full` it leaves nothing out.
  static Expected<Excerpt> Read(const Tensor &tensor, bool full);

  bool IsCut(size_t axis) const { return elided && shape[axis] > 2 * kEdge; }
  uint64_t CountShown(size_t axis) const {
    return IsCut(axis) ? 2 * kEdge : shape[axis];
  }
  /// As Python's `print` shows an array, with `--` as in a masked one.
  std::string ToString() const;

  ElementType type;
  Shape shape;
  bool elided = false;
  /// Those that are shown, in order. One that is not computed has no value.
  std::vector<std::optional<long double>> values;
};

} // namespace ascend
