#include "libascend/tensor/Search.h"

#include "libascend/support/Text.h"
#include "libascend/tensor/Widener.h"

#include "llvm/ADT/StringExtras.h"

#include <bit>

namespace ascend {
namespace {

using Test = Condition::Test;

/// Longer ones first.
constexpr std::pair<llvm::StringLiteral, Test> kOperators[] = {
    {"<=", Test::AtMost},   {">=", Test::AtLeast}, {"==", Test::Equal},
    {"!=", Test::NotEqual}, {"<", Test::Less},     {">", Test::Greater},
    {"=", Test::Equal},
};

template <typename T>
Range<T> ToRange(const Condition &condition, ElementType type) {
  constexpr T kInf = INFINITY;
  const long double operand = type.Round(condition.operand);
  // The nearest T on each side. Nothing lies beyond an infinity.
  const T near = operand;
  const T above = near > operand    ? near
                  : operand == kInf ? NAN
                                    : std::nextafter(near, kInf);
  const T below = near < operand     ? near
                  : operand == -kInf ? NAN
                                     : std::nextafter(near, -kInf);
  const T floor = near == operand ? near : below;
  const T ceiling = near == operand ? near : above;

  const bool of_magnitude = condition.of_magnitude;
  switch (condition.test) {
  case Test::Less:
    return {-kInf, below, of_magnitude, false};
  case Test::AtMost:
    return {-kInf, floor, of_magnitude, false};
  case Test::Equal:
  case Test::NotEqual:
    return {ceiling, floor, of_magnitude, condition.test == Test::NotEqual};
  case Test::AtLeast:
    return {ceiling, kInf, of_magnitude, false};
  case Test::Greater:
    return {above, kInf, of_magnitude, false};
  case Test::NaN:
    return {0, kInf, true, true};
  case Test::NotFinite:
    return {0, std::numeric_limits<T>::max(), true, true};
  }
  llvm_unreachable("every test is handled");
}

} // namespace

Expected<Stats> ComputeStats(const Tensor &tensor) {
  Stats stats;
  if (Error error = WithNumberType(tensor.type, [&]<typename T>(T) {
        Widener<T> widener(tensor.type);
        return tensor.Scan([&](const Chunk &chunk) {
          Kernels<T>::Tally(widener.Widen(chunk), stats);
          stats.not_computed += chunk.not_computed.count();
          return Error::success();
        });
      }))
    return error;
  const uint64_t stand_ins =
      stats.count - tensor.layout.GetCount() + stats.not_computed;
  stats.count -= stand_ins;
  stats.nan -= stand_ins;
  return stats;
}

Expected<Condition> Condition::Parse(llvm::StringRef text) {
  const std::string letters = text.lower();
  const llvm::StringRef lower = llvm::StringRef(letters).trim();
  // A blank within the number stays, and spoils it.
  const llvm::StringRef start = lower.take_while(
      [](char letter) { return llvm::StringRef("abs<>=! ").contains(letter); });
  std::string compact = start.str();
  llvm::erase(compact, ' ');
  compact += lower.drop_front(start.size());
  if (compact == "nan")
    return Condition{compact, Test::NaN};
  if (compact == "inf")
    return Condition{compact, Test::Equal, INFINITY, /*of_magnitude=*/true};
  if (compact == "nonfinite")
    return Condition{compact, Test::NotFinite};

  Condition condition{compact};
  llvm::StringRef rest = compact;
  condition.of_magnitude = rest.consume_front("abs");
  for (auto [symbol, test] : kOperators) {
    if (!rest.consume_front(symbol))
      continue;
    if (rest.empty() || !llvm::to_float(rest, condition.operand))
      break;
    if (std::isnan(condition.operand))
      return Fail("nothing compares with NaN; use --find nan");
    condition.test = test;
    return condition;
  }
  return Fail("cannot find '{0}'; give nan, inf, nonfinite or a comparison "
              "such as >100, ==0 or abs>=1e4",
              Printable(text));
}

uint64_t CountMarks(const Marks &marks) {
  uint64_t count = 0;
  for (uint64_t word : marks)
    count += std::popcount(word);
  return count;
}

uint64_t FindMark(const Marks &marks, uint64_t from, bool value) {
  for (; from / kGroup < marks.size(); from = llvm::alignTo(from + 1, kGroup)) {
    const uint64_t word = marks[from / kGroup];
    if (const uint64_t rest = (value ? word : ~word) >> from % kGroup)
      return from + std::countr_zero(rest);
  }
  return marks.size() * kGroup;
}

Expected<Matches> Find(const Tensor &tensor, const Condition &condition,
                       size_t how_many_first) {
  Matches matches;
  Marks marks;
  if (Error error = WithNumberType(tensor.type, [&]<typename T>(T) {
        const Range<T> range = ToRange<T>(condition, tensor.type);
        Widener<T> widener(tensor.type);
        return tensor.Scan([&](const Chunk &chunk) {
          const Numbers<T> values = widener.Widen(chunk);
          marks.resize(values.GetCount() / kGroup);
          Kernels<T>::MarkRange(values, range, marks.data());
          marks.back() &= UINT64_MAX >> (values.GetCount() - chunk.count);
          for (unsigned i : chunk.not_computed.set_bits())
            marks[i / kGroup] &= ~(uint64_t{1} << i % kGroup);
          matches.not_computed += chunk.not_computed.count();
          matches.count += CountMarks(marks);
          for (uint64_t i = 0;
               matches.first.size() <
               std::min<uint64_t>(matches.count, how_many_first);
               ++i) {
            i = FindMark(marks, i);
            matches.first.push_back(
                {tensor.layout.GetIndex(chunk.first + i), values[i]});
          }
          return Error::success();
        });
      }))
    return error;
  return matches;
}

} // namespace ascend
