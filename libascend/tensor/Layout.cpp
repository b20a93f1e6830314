#include "libascend/tensor/Layout.h"

#include "libascend/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace ascend {
namespace {

constexpr unsigned kFractalLines = 16;

/// The items of "a, b", "[a, b]" or "(a,)".
llvm::SmallVector<llvm::StringRef> SplitList(llvm::StringRef text) {
  text = text.trim();
  if ((text.starts_with("[") && text.ends_with("]")) ||
      (text.starts_with("(") && text.ends_with(")")))
    text = text.drop_front().drop_back().trim();
  text.consume_back(",");
  llvm::SmallVector<llvm::StringRef> items;
  for (llvm::StringRef item : llvm::split(text, ','))
    items.push_back(item.trim());
  return items;
}

} // namespace

Expected<uint64_t> CountElements(llvm::ArrayRef<uint64_t> shape) {
  if (shape.size() > kMaxAxes)
    return Fail("the shape has {0} axes, and the limit is {1}", shape.size(),
                kMaxAxes);
  uint64_t count = 1;
  for (uint64_t extent : shape)
    count = llvm::SaturatingMultiply(count, std::max<uint64_t>(extent, 1));
  if (count > kMaxElements)
    return Fail("the shape {0} is past the limit of 2^48 elements",
                FormatIndex(shape));
  return llvm::is_contained(shape, 0) ? 0 : count;
}

std::string FormatIndex(llvm::ArrayRef<uint64_t> index) {
  return llvm::formatv("[{0}]", llvm::iterator_range(index));
}

Expected<Shape> ParseShape(llvm::StringRef text,
                           std::optional<uint64_t> available) {
  std::string list = text.str();
  // No hexadecimal: "0x10" would be ambiguous, and "010" is ten.
  if (!text.contains("0x") || !text.starts_with("0"))
    llvm::replace(list, 'x', ',');
  Shape shape;
  std::optional<size_t> open;
  for (llvm::StringRef item : SplitList(list)) {
    uint64_t extent = 1;
    if (item == "-1" && !open)
      open = shape.size();
    else if (item.getAsInteger(10, extent))
      return Fail("'{0}' is not a shape; write it as 8,128 or -1,128",
                  Printable(text));
    shape.push_back(extent);
  }
  Expected<uint64_t> count = CountElements(shape);
  if (!count)
    return count.takeError();
  if (!open)
    return shape;
  if (!available)
    return Fail("the length is not known, so the shape can have no -1");
  if (*count == 0 || *available % *count)
    return Fail("the {0} elements do not divide into the shape {1}", *available,
                Printable(text));
  shape[*open] = *available / *count;
  return shape;
}

Expected<Layout> Layout::Create(llvm::ArrayRef<uint64_t> shape, AxisOrder order,
                                unsigned fractal_width) {
  if (Error error = CountElements(shape).takeError())
    return error;
  Layout layout;
  for (uint64_t extent : shape)
    layout.m_axes.push_back({.extent = extent, .count = extent});
  auto take = [&](uint64_t count) {
    return std::exchange(layout.m_footprint, layout.m_footprint * count);
  };

  llvm::MutableArrayRef<Axis> plain = layout.m_axes;
  if (order == AxisOrder::Fortran) {
    for (Axis &axis : plain)
      axis.stride = take(axis.extent);
    return layout;
  }
  if (order != AxisOrder::ND) {
    if (shape.size() < 2)
      return Fail("fractals need rows and columns, but the shape is {0}; give "
                  "--shape ROWS,COLUMNS",
                  FormatIndex(shape));
    Axis *rows = &plain.end()[-2], *columns = &plain.back();
    plain = plain.drop_back(2);
    Axis *along = order == AxisOrder::ZN ? rows : columns;
    Axis *across = order == AxisOrder::ZN ? columns : rows;
    along->stride = take(along->block = fractal_width);
    across->stride = take(across->block = kFractalLines);
    for (Axis *axis : order == AxisOrder::NZ ? std::array{rows, columns}
                                             : std::array{columns, rows})
      axis->block_stride = take(llvm::divideCeil(axis->extent, axis->block));
  }
  for (Axis &axis : llvm::reverse(plain))
    axis.stride = take(axis.extent);
  return layout;
}

Error Layout::Axis::Select(llvm::StringRef text, size_t number) {
  llvm::SmallVector<std::optional<int64_t>, 3> parts;
  bool valid = !text.empty();
  for (llvm::StringRef part : llvm::split(text, ':')) {
    int64_t value = 0;
    valid &= part.trim().empty() || !part.trim().getAsInteger(10, value);
    parts.push_back(part.trim().empty() ? std::nullopt : std::optional(value));
  }
  if (!valid || parts.size() > 3)
    return Fail("'{0}' is not a slice; write INDEX or START:STOP:STEP",
                Printable(text));
  dropped = parts.size() == 1;
  parts.resize(3);
  const int64_t size = extent;
  step = std::clamp(parts[2].value_or(1), -size - 1, size + 1);
  if (step == 0)
    return Fail("the step of '{0}' cannot be zero", text);

  for (std::optional<int64_t> &bound :
       llvm::MutableArrayRef(parts).take_front(2)) {
    if (bound && (*bound < -size || *bound > size - dropped))
      return Fail("{0} {1} is out of range for axis {2}, of size {3}",
                  dropped ? "index" : "slice", text, number, extent);
    if (bound && *bound < 0)
      *bound += size;
  }
  const int64_t from = step > 0 ? parts[0].value_or(0)
                                : std::min(parts[0].value_or(size), size - 1);
  const int64_t to =
      dropped ? from + 1 : parts[1].value_or(step > 0 ? size : -1);
  start = from;
  count = std::max<int64_t>(llvm::divideCeilSigned(to - from, step), 0);
  return Error::success();
}

Expected<Layout> Layout::Slice(llvm::StringRef text) const {
  llvm::SmallVector<llvm::StringRef> items = SplitList(text);
  if (auto *rest = llvm::find(items, "..."); rest != items.end()) {
    rest = items.erase(rest);
    if (items.size() < m_axes.size())
      items.insert(rest, m_axes.size() - items.size(), ":");
  }
  if (items.size() > m_axes.size())
    return Fail("the slice has {0} axes, but the shape {1} has {2}",
                items.size(), FormatIndex(GetWholeShape()), m_axes.size());
  Layout slice = *this;
  for (auto [number, item] : llvm::enumerate(items))
    if (Error error = slice.m_axes[number].Select(item, number))
      return error;
  return slice;
}

Shape Layout::GetShape() const {
  Shape shape;
  for (const Axis &axis : m_axes)
    if (!axis.dropped)
      shape.push_back(axis.count);
  return shape;
}

Shape Layout::GetWholeShape() const {
  return Shape(llvm::map_range(m_axes, std::mem_fn(&Axis::extent)));
}

uint64_t Layout::GetCount() const {
  return llvm::product_of(llvm::map_range(m_axes, std::mem_fn(&Axis::count)));
}

Index Layout::GetIndex(uint64_t place) const {
  Index index(m_axes.size());
  for (size_t i = m_axes.size(); i--; place /= m_axes[i].count)
    index[i] = m_axes[i].GetIndex(place % m_axes[i].count);
  return index;
}

std::string Layout::FormatBox(uint64_t first, uint64_t last) const {
  std::vector<std::string> items;
  for (auto [axis, from, to] :
       llvm::zip(m_axes, GetIndex(first), GetIndex(last))) {
    std::string &item = items.emplace_back(std::to_string(std::min(from, to)));
    if (from != to)
      item += ":" + std::to_string(std::max(from, to) + 1);
    if (from != to && std::abs(axis.step) > 1)
      item += ":" + std::to_string(std::abs(axis.step));
  }
  return "[" + llvm::join(items, ", ") + "]";
}

void Layout::ForEachRun(
    uint64_t first, uint64_t count,
    llvm::function_ref<void(uint64_t, uint64_t)> visit) const {
  if (count == 0)
    return;
  // Whole inner axes that lie side by side are walked as one long row.
  llvm::ArrayRef<Axis> outer = m_axes;
  Axis row{.extent = 1, .count = 1};
  for (; !outer.empty(); outer = outer.drop_back()) {
    const Axis &axis = outer.back();
    if (row.extent == 1)
      row = axis;
    else if (row.count == row.extent && row.step == 1 && axis.step == 1 &&
             row.block == UINT64_MAX && axis.block == UINT64_MAX &&
             axis.stride == row.extent * row.stride)
      row = {.extent = axis.extent * row.extent,
             .stride = row.stride,
             .start = axis.start * row.extent,
             .count = axis.count * row.extent};
    else
      break;
  }

  const bool adjacent = row.step == 1 && row.stride == 1;
  uint64_t column = first % row.count;
  for (uint64_t line = first / row.count; count; ++line, column = 0) {
    uint64_t base = 0, rest = line;
    for (const Axis &axis : llvm::reverse(outer)) {
      base += axis.GetOffset(axis.GetIndex(rest % axis.count));
      rest /= axis.count;
    }
    while (count && column < row.count) {
      const uint64_t index = row.GetIndex(column);
      const uint64_t length = adjacent
                                  ? std::min({count, row.count - column,
                                              row.block - index % row.block})
                                  : 1;
      visit(base + row.GetOffset(index), length);
      column += length;
      count -= length;
    }
  }
}

} // namespace ascend
