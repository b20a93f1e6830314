#include "libascend/tensor/Excerpt.h"

#include "llvm/ADT/Sequence.h"

#include <charconv>
#include <cmath>

namespace ascend {
namespace {

// NumPy's default print options.
constexpr uint64_t kThreshold = 1000;
constexpr size_t kLineWidth = 75, kPrecision = 8;

constexpr char kMasked[] = "--";

constexpr uint64_t kMostShown = 1 << 20;

Error ReadShown(const Tensor &tensor, Excerpt &excerpt, size_t axis,
                uint64_t first, uint64_t count) {
  if (llvm::any_of(llvm::seq(axis, excerpt.shape.size()),
                   [&](size_t inner) { return excerpt.IsCut(inner); })) {
    const uint64_t extent = excerpt.shape[axis], stride = count / extent;
    const uint64_t hidden = extent - excerpt.CountShown(axis);
    for (uint64_t i = 0; i < extent - hidden; ++i) {
      const uint64_t index = i < Excerpt::kEdge ? i : i + hidden;
      if (Error error = ReadShown(tensor, excerpt, axis + 1,
                                  first + index * stride, stride))
        return error;
    }
    return Error::success();
  }
  std::vector<uint8_t> buffer;
  Expected<Chunk> chunk = tensor.Read(first, count, buffer);
  if (!chunk)
    return chunk.takeError();
  for (uint64_t i = 0; i < count; ++i)
    excerpt.values.push_back(chunk->IsComputed(i)
                                 ? std::optional(chunk->GetValue(i))
                                 : std::nullopt);
  return Error::success();
}

/// A negative precision gives the fewest digits that a double needs.
std::string ToChars(double value, std::chars_format format,
                    int precision = -1) {
  char text[64];
  return {
      text,
      precision < 0
          ? std::to_chars(text, std::end(text), value, format).ptr
          : std::to_chars(text, std::end(text), value, format, precision).ptr};
}

struct Digits {
  explicit Digits(llvm::StringRef text) {
    auto [mantissa, power] = text.split('e');
    whole = mantissa.split('.').first;
    fraction = mantissa.split('.').second.rtrim('0');
    exponent = power;
  }
  std::string whole, fraction, exponent;
};

bool NeedsExponents(llvm::ArrayRef<long double> values) {
  long double least = INFINITY, most = 0;
  for (long double value : values)
    if (std::isfinite(value) && value != 0) {
      least = std::min(least, std::fabs(value));
      most = std::max(most, std::fabs(value));
    }
  return most >= 1e8 || least < 1e-4 || most / least > 1000;
}

/// With their points in line, but for the blanks on the left.
std::vector<std::string> FormatFloats(ElementType type,
                                      llvm::ArrayRef<long double> values) {
  const bool scientific = NeedsExponents(values);
  const auto format =
      scientific ? std::chars_format::scientific : std::chars_format::fixed;
  std::vector<std::optional<Digits>> numbers(values.size());
  size_t fraction = 0, exponent = 0;
  for (auto [value, digits] : llvm::zip(values, numbers)) {
    if (!std::isfinite(value))
      continue;
    digits.emplace(ToChars(
        scientific || value != std::trunc(value) ? type.Shorten(value) : value,
        format));
    if (digits->fraction.size() > kPrecision)
      digits.emplace(ToChars(value, format, kPrecision));
    fraction = std::max(fraction, digits->fraction.size());
    exponent = std::max(exponent, digits->exponent.size());
  }

  std::vector<std::string> words;
  for (auto [value, digits] : llvm::zip(values, numbers)) {
    if (!digits) {
      words.push_back(type.ToString(value));
      continue;
    }
    if (scientific && digits->fraction.size() < fraction)
      digits.emplace(ToChars(value, format, fraction));
    digits->fraction.resize(fraction, scientific ? '0' : ' ');
    words.push_back(digits->whole + "." + digits->fraction);
    if (scientific)
      words.back() += "e" + digits->exponent.insert(
                                1, exponent - digits->exponent.size(), '0');
  }
  return words;
}

std::vector<std::string> FormatNumbers(ElementType type,
                                       llvm::ArrayRef<long double> values) {
  if (type.IsFloat())
    return FormatFloats(type, values);
  std::vector<std::string> words;
  for (long double value : values)
    words.push_back(type != ElementType::Bool ? type.ToString(value)
                    : value                   ? " True"
                                              : "False");
  return words;
}

std::vector<std::string> FormatWords(const Excerpt &excerpt) {
  std::vector<long double> numbers;
  for (std::optional<long double> value : excerpt.values)
    if (value)
      numbers.push_back(*value);
  std::vector<std::string> texts = FormatNumbers(excerpt.type, numbers), words;
  auto next = texts.begin();
  for (std::optional<long double> value : excerpt.values)
    words.push_back(value ? std::move(*next++) : kMasked);
  size_t width = 0;
  for (const std::string &word : words)
    width = std::max(width, word.size());
  for (std::string &word : words)
    word.insert(0, width - word.size(), ' ');
  return words;
}

/// Appends one pair of brackets, using up words from the front.
void PrintAxis(const Excerpt &excerpt, size_t axis,
               llvm::ArrayRef<std::string> &words, std::string &text) {
  const size_t rank = excerpt.shape.size(), inner = rank - axis - 1;
  const std::string indent(axis + 1, ' ');
  auto separate = [&](size_t next_width) {
    const size_t column = text.size() - (text.rfind('\n') + 1);
    if (!inner && column + 1 + next_width + rank <= kLineWidth) {
      text += ' ';
      return;
    }
    text.resize(llvm::StringRef(text).rtrim(' ').size());
    text += std::string(std::max<size_t>(inner, 1), '\n') + indent;
  };
  text += '[';
  for (uint64_t i = 0; i < excerpt.CountShown(axis); ++i) {
    if (i == Excerpt::kEdge && excerpt.IsCut(axis)) {
      separate(3);
      text += "...";
    }
    if (i)
      separate(words.front().size());
    if (inner)
      PrintAxis(excerpt, axis + 1, words, text);
    else
      text += words.consume_front();
  }
  text += ']';
}

} // namespace

Expected<Excerpt> Excerpt::Read(const Tensor &tensor, bool full) {
  const uint64_t count = tensor.layout.GetCount();
  Excerpt excerpt{tensor.type, tensor.layout.GetShape(),
                  !full && count > kThreshold};
  uint64_t shown = 1;
  for (size_t axis = 0; axis < excerpt.shape.size(); ++axis)
    shown *= excerpt.CountShown(axis);
  if (shown > kMostShown)
    return Fail("that would print {0} elements, and the limit is {1}; use "
                "--slice or --save",
                shown, kMostShown);
  excerpt.elided = shown < count;
  if (Error error = ReadShown(tensor, excerpt, 0, 0, count))
    return error;
  return excerpt;
}

std::string Excerpt::ToString() const {
  if (values.empty())
    return "[]";
  if (shape.empty())
    return values[0] ? type.ToString(*values[0]) : kMasked;
  const std::vector<std::string> words = FormatWords(*this);
  llvm::ArrayRef<std::string> rest = words;
  std::string text;
  PrintAxis(*this, 0, rest, text);
  return text;
}

} // namespace ascend
