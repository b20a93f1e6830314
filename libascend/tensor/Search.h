// Statistics of a tensor, and the search for values in it.
#pragma once

#include "libascend/tensor/Kernels.h"
#include "libascend/tensor/Tensor.h"

namespace ascend {

Expected<Stats> ComputeStats(const Tensor &tensor);

struct Condition {
  enum class Test : uint8_t {
    Less,
    AtMost,
    Equal,
    NotEqual,
    AtLeast,
    Greater,
    NaN,
    NotFinite,
  };
  /// "nan", "inf", "nonfinite", or a comparison such as ">=1e4" or "abs<0.5".
  static Expected<Condition> Parse(llvm::StringRef text);

  std::string text;
  Test test = Test::Equal;
  long double operand = 0;
  bool of_magnitude = false;
};

struct Element {
  Index index;
  long double value;
};

struct Matches {
  uint64_t count = 0;
  std::vector<Element> first;
  /// Elements that could not be tested.
  uint64_t not_computed = 0;
};

/// The operand is rounded as the elements are, so a printed value is found.
Expected<Matches> Find(const Tensor &tensor, const Condition &condition,
                       size_t how_many_first);

uint64_t CountMarks(const Marks &marks);
/// The first place from `from` whose mark has that value, or the end of them.
uint64_t FindMark(const Marks &marks, uint64_t from, bool value = true);

} // namespace ascend
