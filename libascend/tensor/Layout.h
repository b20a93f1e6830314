// Where each element of a tensor, or of a slice of it, lies in its buffer.
// Offsets and strides count elements.
#pragma once

#include "libascend/support/Error.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>
#include <string>

namespace ascend {

using Shape = llvm::SmallVector<uint64_t, 4>;
using Index = llvm::SmallVector<uint64_t, 4>;

/// NumPy's limit, and more elements than any address space holds.
constexpr size_t kMaxAxes = 32;
constexpr uint64_t kMaxElements = uint64_t(1) << 48;

/// An error past either limit.
Expected<uint64_t> CountElements(llvm::ArrayRef<uint64_t> shape);
/// "[4, 1024]".
std::string FormatIndex(llvm::ArrayRef<uint64_t> index);
/// "4,1024", "(4, 1024)" or "4x1024". One extent may be -1, for as many as
/// `available` elements allow.
Expected<Shape> ParseShape(llvm::StringRef text,
                           std::optional<uint64_t> available);

enum class AxisOrder : uint8_t {
  /// Row by row, as in C.
  ND,
  /// The last two axes are cut into fractals. The first letter is the order of
  /// the fractals and the second that within one: z by rows, n by columns.
  NZ,
  ZZ,
  ZN,
  Fortran,
};

class Layout {
public:
  /// A fractal has 16 lines of `fractal_width` neighbouring elements.
  static Expected<Layout> Create(llvm::ArrayRef<uint64_t> shape,
                                 AxisOrder order = AxisOrder::ND,
                                 unsigned fractal_width = 16);
  /// Applies a subscript in NumPy's syntax, such as "2, -8:, ::2" or "..., 0",
  /// to a whole tensor. Unlike NumPy it refuses bounds that are out of range.
  Expected<Layout> Slice(llvm::StringRef text) const;

  Shape GetShape() const;
  Shape GetWholeShape() const;
  uint64_t GetCount() const;
  /// The elements that the buffer must hold, with the padding of fractals.
  uint64_t GetFootprint() const { return m_footprint; }

  /// The index in the whole tensor of the element at a place in C order.
  Index GetIndex(uint64_t place) const;
  /// The subscript of the whole tensor, such as "[3, 16:32]", for the box
  /// between the elements at two places.
  std::string FormatBox(uint64_t first, uint64_t last) const;

  /// Calls `visit(offset, length)` for the runs of neighbouring elements that
  /// make up `count` places from `first`.
  void ForEachRun(uint64_t first, uint64_t count,
                  llvm::function_ref<void(uint64_t, uint64_t)> visit) const;

private:
  struct Axis {
    uint64_t GetIndex(uint64_t place) const { return start + place * step; }
    uint64_t GetOffset(uint64_t index) const {
      return index < block
                 ? index * stride
                 : index / block * block_stride + index % block * stride;
    }
    Error Select(llvm::StringRef text, size_t number);

    uint64_t extent = 0, stride = 1;
    uint64_t block = UINT64_MAX, block_stride = 0;
    /// The indices that a slice keeps.
    uint64_t start = 0, count = 0;
    int64_t step = 1;
    /// Picked by one index, and so no part of the slice's shape.
    bool dropped = false;
  };

  llvm::SmallVector<Axis, 4> m_axes;
  uint64_t m_footprint = 1;
};

} // namespace ascend
