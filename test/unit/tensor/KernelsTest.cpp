// Every kind of vector that this processor has, against the scalar loops.
#include "libascend/tensor/Kernels.h"
#include "libascend/tensor/ElementType.h"

#include <gmock/gmock.h>

#include <random>

namespace ascend {
namespace {

class EveryTarget : public testing::TestWithParam<size_t> {
  void SetUp() override { GetVectorLoops() = ListVectorLoops()[GetParam()]; }
  void TearDown() override { GetVectorLoops() = ListVectorLoops().front(); }
};

INSTANTIATE_TEST_SUITE_P(Kernels, EveryTarget,
                         testing::Range<size_t>(0, ListVectorLoops().size()));

/// Eighths, whose sums and differences are exact, among the special values.
template <typename T> std::vector<T> MakeValues(unsigned seed) {
  const T special[] = {NAN, -NAN, INFINITY, -INFINITY, 0, -0.0};
  std::mt19937 random(seed);
  std::vector<T> values(40 * kGroup);
  for (T &value : values)
    value =
        random() % 3 ? (int(random() % 41) - 20) / T(8) : special[random() % 6];
  return values;
}

template <typename T> auto Tally() {
  Stats stats;
  Kernels<T>::Tally(MakeValues<T>(1), stats);
  return std::tuple(stats.count, stats.nan, stats.inf, stats.zeros, stats.min,
                    stats.max, stats.sum);
}

template <typename T> Marks MarkRange(bool of_magnitude, bool outside) {
  Marks marks(40);
  Kernels<T>::MarkRange(MakeValues<T>(2),
                        {0.5, INFINITY, of_magnitude, outside}, marks.data());
  return marks;
}

template <typename T> auto MarkMismatches(bool only_finite) {
  std::vector<T> actual = MakeValues<T>(3), expected = MakeValues<T>(4);
  for (auto [ours, theirs] : llvm::zip(actual, expected))
    if (only_finite && !std::isfinite(ours - theirs))
      ours = theirs;
  Marks marks(40);
  const Worst worst =
      Kernels<T>::MarkMismatches(actual, expected, {0.5, 0.25}, marks.data());
  return std::tuple(marks, worst.error, worst.place);
}

TEST_P(EveryTarget, WidensEveryHalf) {
  // An odd count, so that the last few take the other path.
  std::vector<uint16_t> halves(0x10000 + 5);
  std::iota(halves.begin(), halves.end(), 0x7c02);
  std::vector<float> values(halves.size());
  for (ElementType type : {ElementType::Float16, ElementType::BFloat16}) {
    WidenHalves(reinterpret_cast<uint8_t *>(halves.data()),
                type == ElementType::Float16, values);
    for (auto [bits, value] : llvm::zip(halves, values)) {
      const float expected = type.Decode(bits);
      ASSERT_TRUE(std::isnan(expected) ? std::isnan(value) : value == expected)
          << bits;
    }
  }
}

TEST_P(EveryTarget, Tallies) {
  EXPECT_EQ(Tally<float>(), Tally<long double>());
  EXPECT_EQ(Tally<double>(), Tally<long double>());
}

TEST_P(EveryTarget, MarksRanges) {
  for (bool of_magnitude : {false, true})
    for (bool outside : {false, true}) {
      const Marks expected = MarkRange<long double>(of_magnitude, outside);
      EXPECT_EQ(MarkRange<float>(of_magnitude, outside), expected);
      EXPECT_EQ(MarkRange<double>(of_magnitude, outside), expected);
    }
}

TEST_P(EveryTarget, MarksMismatches) {
  for (bool only_finite : {false, true}) {
    const auto expected = MarkMismatches<long double>(only_finite);
    EXPECT_EQ(MarkMismatches<float>(only_finite), expected);
    EXPECT_EQ(MarkMismatches<double>(only_finite), expected);
  }
}

} // namespace
} // namespace ascend
