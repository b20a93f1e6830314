#include "libascend/tensor/Compare.h"

#include "libascend/support/Text.h"
#include "libascend/tensor/Widener.h"

#include "llvm/Support/MathExtras.h"

#include <bit>

namespace ascend {
namespace {

/// Gathers runs of places into boxes, so that a bad tile is one item and not
/// one for each of its rows.
class BoxList {
public:
  explicit BoxList(const Shape &shape) : m_strides(shape.size() + 1, 1) {
    for (size_t axis = shape.size(); axis--;)
      m_strides[axis] = m_strides[axis + 1] * shape[axis];
  }

  /// Runs come in order.
  void AddRun(uint64_t first, uint64_t end) {
    while (first < end && !m_overflowed) {
      // The longest box from here: whole inner axes, and part of the next.
      size_t axis = 0;
      while (first % m_strides[axis] || end - first < m_strides[axis])
        ++axis;
      const uint64_t stop =
          axis ? std::min(llvm::alignDown(end, m_strides[axis]),
                          llvm::alignTo(first + 1, m_strides[axis - 1]))
               : end;
      Add({first, stop - 1});
      first = stop;
    }
  }

  bool HasOverflowed() const { return m_overflowed; }

  std::vector<std::string> Format(const Layout &layout) {
    std::ranges::sort(m_boxes, {}, &Box::first);
    std::vector<std::string> texts;
    for (const Box &box : m_boxes)
      texts.push_back(layout.FormatBox(box.first, box.last));
    return texts;
  }

private:
  static constexpr size_t kMostBoxes = 64;

  /// The places of two opposite corners.
  struct Box {
    uint64_t first, last;
  };

  /// Whether `later` carries `earlier` on along one axis.
  bool Continues(const Box &earlier, const Box &later) const {
    unsigned moved = 0;
    for (size_t axis = 1; axis < m_strides.size(); ++axis) {
      auto at = [&](uint64_t place) {
        return place % m_strides[axis - 1] / m_strides[axis];
      };
      if (at(earlier.last) + 1 == at(later.first))
        ++moved;
      else if (at(earlier.first) != at(later.first) ||
               at(earlier.last) != at(later.last))
        return false;
    }
    return moved == 1;
  }

  void Add(Box box) {
    for (size_t i = m_boxes.size(); i--;)
      if (Continues(m_boxes[i], box)) {
        box.first = m_boxes[i].first;
        m_boxes.erase(m_boxes.begin() + i);
        i = m_boxes.size();
      }
    m_overflowed = m_boxes.size() == kMostBoxes;
    if (!m_overflowed)
      m_boxes.push_back(box);
  }

  /// The count of all elements, and then each axis's stride.
  Shape m_strides;
  std::vector<Box> m_boxes;
  bool m_overflowed = false;
};

std::string DescribeType(const NpyFile &file) {
  if (file.GetType())
    return file.GetType()->GetName().str();
  return llvm::formatv("opaque {0}-byte items", file.GetItemSize());
}

} // namespace

Expected<Tensor> MatchReference(const Tensor &tensor, llvm::StringRef slice,
                                const NpyFile &file, llvm::StringRef path) {
  const ElementType type = file.GetType().value_or(tensor.type);
  const ElementType saved = tensor.type.GetNumPyType();
  if (type.GetBits() != file.GetItemSize() * 8 ||
      (type != tensor.type && type != saved))
    return Fail("'{0}' holds {1}, but the tensor holds {2}; save the file as "
                "{3}, or give --dtype",
                Printable(path), DescribeType(file), tensor.type.GetName(),
                saved.GetName());

  Tensor reference = file.AsTensor(type);
  if (file.GetShape() == tensor.layout.GetShape())
    return reference;
  if (file.GetShape() != tensor.layout.GetWholeShape())
    return Fail("'{0}' has the shape {1}, but the tensor has {2}; give --shape "
                "or --slice to match",
                Printable(path), FormatIndex(file.GetShape()),
                FormatIndex(tensor.layout.GetShape()));
  reference.layout = llvm::cantFail(reference.layout.Slice(slice));
  return reference;
}

Tolerance GetDefaultTolerance(ElementType type) {
  return type.IsFloat() ? Tolerance{1e-5, 1e-8} : Tolerance{};
}

Expected<Comparison>
Compare(const Tensor &actual, const Tensor &expected, Tolerance tolerance,
        const std::function<void(uint64_t, uint64_t)> &on_mismatches) {
  const Layout &layout = actual.layout;
  Comparison result{tolerance};
  BoxList boxes(layout.GetShape());
  long double worst_error = -1;
  Marks marks;
  std::vector<uint8_t> buffer;

  auto record = [&](const Chunk &ours, const Chunk &theirs, Worst worst) {
    if (worst.error > worst_error) {
      worst_error = worst.error;
      result.worst = {layout.GetIndex(ours.first + worst.place),
                      ours.GetValue(worst.place)};
      result.expected = theirs.GetValue(worst.place);
    }
    uint64_t from = FindMark(marks, 0);
    if (result.mismatches == 0)
      result.first = layout.GetIndex(ours.first + from);
    result.mismatches += CountMarks(marks);
    while (from < ours.count && (on_mismatches || !boxes.HasOverflowed())) {
      const uint64_t to = FindMark(marks, from, false);
      boxes.AddRun(ours.first + from, ours.first + to);
      if (on_mismatches)
        on_mismatches(ours.first + from, to - from);
      from = FindMark(marks, to);
    }
    while (marks.back() == 0)
      marks.pop_back();
    result.last = layout.GetIndex(ours.first + marks.size() * kGroup - 1 -
                                  std::countl_zero(marks.back()));
  };

  if (Error error = WithNumberType(actual.type, [&]<typename T>(T) {
        Widener<T> ours(actual.type), theirs(expected.type);
        return actual.Scan([&](const Chunk &chunk) -> Error {
          Expected<Chunk> other =
              expected.Read(chunk.first, chunk.count, buffer);
          if (!other)
            return other.takeError();
          // They are NaN on both sides, and so no mismatches.
          other->not_computed = chunk.not_computed;
          result.not_computed += chunk.not_computed.count();
          marks.resize(llvm::divideCeil(chunk.count, kGroup));
          const Worst worst = Kernels<T>::MarkMismatches(
              ours.Widen(chunk), theirs.Widen(*other), tolerance, marks.data());
          if (worst.error >= 0)
            record(chunk, *other, worst);
          return Error::success();
        });
      }))
    return error;
  result.ranges = boxes.Format(layout);
  result.ranges_are_complete = !boxes.HasOverflowed();
  return result;
}

} // namespace ascend
