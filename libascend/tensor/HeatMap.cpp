#include "libascend/tensor/HeatMap.h"

#include "libascend/support/WriteFile.h"
#include "libascend/tensor/Widener.h"

#include "llvm/Support/MathExtras.h"

#include <png.h>

namespace ascend {
namespace {

using Mark = HeatMap::Mark;

constexpr uint64_t kTerminalRows = 32, kTerminalColumns = 64;
constexpr uint64_t kPictureCells = 1024, kLeastPictureSide = 512;

constexpr llvm::StringLiteral kShades = ".:-=+*#%@";
/// Dark blue through green to yellow, which leaves the warm colours to marks.
constexpr uint32_t kScale[] = {0x1b1464, 0x2a6f97, 0x2a9d8f, 0x7ac74f,
                               0xf9e83a};
constexpr uint32_t kBackground = 0x000000;

struct MarkStyle {
  char character;
  uint32_t colour;
  llvm::StringRef name;
};
/// By Mark.
constexpr MarkStyle kMarkStyles[] = {
    {},
    {'X', 0xff0000, "mismatch"},
    {'I', 0xffffff, "Inf"},
    {'N', 0xff00ff, "NaN"},
};

uint32_t GetScaleColour(double level) {
  const double place = level * (std::size(kScale) - 1);
  const size_t below = std::min<size_t>(place, std::size(kScale) - 2);
  uint32_t colour = 0;
  for (int shift : {0, 8, 16})
    colour |=
        std::lround(std::lerp(kScale[below] >> shift & 0xff,
                              kScale[below + 1] >> shift & 0xff, place - below))
        << shift;
  return colour;
}

/// On the nearest of the 216 colours that every colour terminal has.
std::string Paint(char character, uint32_t colour) {
  auto level = [&](int shift) {
    return std::max(int(colour >> shift & 0xff) - 35, 0) / 40;
  };
  return llvm::formatv("\033[30;48;5;{0}m{1}\033[0m",
                       16 + 36 * level(16) + 6 * level(8) + level(0),
                       character);
}

} // namespace

Expected<HeatMap> HeatMap::ForTerminal(const Tensor &tensor) {
  return Create(tensor, kTerminalRows, kTerminalColumns);
}

Expected<HeatMap> HeatMap::ForPicture(const Tensor &tensor) {
  return Create(tensor, kPictureCells, kPictureCells);
}

Expected<HeatMap> HeatMap::Create(const Tensor &tensor, uint64_t most_rows,
                                  uint64_t most_columns) {
  const Shape shape = tensor.layout.GetShape();
  const uint64_t count = tensor.layout.GetCount();
  if (count == 0)
    return Fail("the shape {0} has no elements to plot", FormatIndex(shape));
  HeatMap map;
  map.m_layout = tensor.layout;
  if (shape.size() > 1 && shape.back() != count) {
    map.m_row_length = shape.back();
  } else {
    // A power of two, as tiles are, so that their edges line up.
    const uint64_t wanted =
        std::max<uint64_t>({kTerminalColumns, uint64_t(std::sqrt(count)),
                            llvm::divideCeil(count, most_rows)});
    map.m_row_length = std::min(count, llvm::PowerOf2Ceil(wanted));
  }
  const uint64_t rows = llvm::divideCeil(count, map.m_row_length);
  map.m_cell_height = llvm::divideCeil(rows, most_rows);
  map.m_cell_width = llvm::divideCeil(map.m_row_length, most_columns);
  map.m_rows = llvm::divideCeil(rows, map.m_cell_height);
  map.m_columns = llvm::divideCeil(map.m_row_length, map.m_cell_width);
  map.m_cells.resize(map.m_rows * map.m_columns);

  if (Error error = WithNumberType(tensor.type, [&]<typename T>(T) {
        Widener<T> widener(tensor.type);
        return tensor.Scan([&](const Chunk &chunk) {
          const Numbers<T> values = widener.Widen(chunk);
          map.ForEachCell(
              chunk.first, chunk.count,
              [&](Cell &cell, uint64_t offset, uint64_t length) {
                for (uint64_t i = offset; i < offset + length; ++i)
                  if (const T value = values[i]; std::isfinite(value)) {
                    cell.sum += value;
                    ++cell.finite;
                  } else {
                    cell.mark = std::max(
                        cell.mark, std::isnan(value) ? Mark::NaN : Mark::Inf);
                  }
              });
          return Error::success();
        });
      }))
    return error;

  map.m_least = map.m_most = NAN;
  for (const Cell &cell : map.m_cells) {
    map.m_least = std::fmin(map.m_least, cell.sum / cell.finite);
    map.m_most = std::fmax(map.m_most, cell.sum / cell.finite);
  }
  return map;
}

void HeatMap::ForEachCell(
    uint64_t first, uint64_t count,
    llvm::function_ref<void(Cell &, uint64_t, uint64_t)> visit) {
  for (uint64_t done = 0; done < count;) {
    const uint64_t row = (first + done) / m_row_length;
    const uint64_t column = (first + done) % m_row_length;
    const uint64_t length = std::min({count - done, m_row_length - column,
                                      m_cell_width - column % m_cell_width});
    visit(m_cells[row / m_cell_height * m_columns + column / m_cell_width],
          done, length);
    done += length;
  }
}

void HeatMap::MarkMismatches(uint64_t first, uint64_t count) {
  ForEachCell(first, count, [](Cell &cell, uint64_t, uint64_t) {
    cell.mark = std::max(cell.mark, Mark::Mismatch);
  });
}

double HeatMap::GetLevel(const Cell &cell) const {
  const double level = (cell.sum / cell.finite - m_least) / (m_most - m_least);
  return std::isnan(level) ? 0 : level;
}

char HeatMap::GetCharacter(const Cell &cell) const {
  if (cell.mark != Mark::None)
    return kMarkStyles[size_t(cell.mark)].character;
  return cell.finite
             ? kShades[std::lround(GetLevel(cell) * (kShades.size() - 1))]
             : ' ';
}

uint32_t HeatMap::GetColour(const Cell &cell) const {
  if (cell.mark != Mark::None)
    return kMarkStyles[size_t(cell.mark)].colour;
  return cell.finite ? GetScaleColour(GetLevel(cell)) : kBackground;
}

std::vector<std::string> HeatMap::GetRows() const {
  std::vector<std::string> rows(m_rows);
  for (auto [i, cell] : llvm::enumerate(m_cells))
    rows[i / m_columns] += GetCharacter(cell);
  return rows;
}

void HeatMap::Print(llvm::raw_ostream &out, bool colour) const {
  auto draw = [&](const Cell &cell) {
    if (!colour)
      out << GetCharacter(cell);
    else
      out << Paint(cell.mark == Mark::None ? ' ' : GetCharacter(cell),
                   GetColour(cell));
  };
  std::vector<std::string> labels;
  size_t width = 0;
  for (size_t row = 0; row < m_rows; ++row) {
    labels.push_back(
        FormatIndex(m_layout.GetIndex(row * m_cell_height * m_row_length)));
    width = std::max(width, labels.back().size());
  }
  for (auto [row, label] : llvm::enumerate(labels)) {
    out << llvm::right_justify(label, width) << ' ';
    for (const Cell &cell :
         llvm::ArrayRef(m_cells).slice(row * m_columns, m_columns))
      if (cell.finite || cell.mark != Mark::None)
        draw(cell);
    out << '\n';
  }

  out << llvm::formatv("a cell is {0} x {1}", m_cell_height, m_cell_width);
  if (!std::isnan(m_least)) {
    out << llvm::format("; %g ", m_least);
    for (size_t i = 0; i < kShades.size(); ++i)
      draw({std::lerp(m_least, m_most, i / (kShades.size() - 1.0)), 1});
    out << llvm::format(" %g", m_most);
  }
  for (Mark mark : {Mark::NaN, Mark::Inf, Mark::Mismatch})
    if (llvm::any_of(m_cells,
                     [&](const Cell &cell) { return cell.mark == mark; })) {
      out << "; ";
      draw({.mark = mark});
      out << ' ' << kMarkStyles[size_t(mark)].name;
    }
  out << '\n';
}

Error HeatMap::WritePng(llvm::StringRef path) const {
  const size_t zoom =
      llvm::divideCeil(kLeastPictureSide, std::max(m_rows, m_columns));
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = png_uint_32(m_columns * zoom),
                  .height = png_uint_32(m_rows * zoom),
                  .format = PNG_FORMAT_RGB};
  std::vector<uint8_t> pixels;
  for (size_t y = 0; y < image.height; ++y)
    for (size_t x = 0; x < image.width; ++x) {
      const uint32_t colour =
          GetColour(m_cells[y / zoom * m_columns + x / zoom]);
      for (int shift : {16, 8, 0})
        pixels.push_back(colour >> shift);
    }
  auto write = [&](llvm::raw_ostream &out) -> Error {
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::vector<char> file(size);
    if (!png_image_write_to_memory(&image, file.data(), &size, 0, pixels.data(),
                                   0, nullptr))
      return Fail("cannot make the picture: {0}", image.message);
    out.write(file.data(), size);
    return Error::success();
  };
  return WriteFile(path, write, Readers::OwnerOnly);
}

} // namespace ascend
