#include "libascend/tensor/Kernels.h"

#include <cstring>

#ifndef HWY_TARGET_INCLUDE
namespace ascend {

struct VectorLoops {
  decltype(&WidenHalves) widen;
  decltype(&Kernels<float>::Tally) tally_floats;
  decltype(&Kernels<double>::Tally) tally_doubles;
  decltype(&Kernels<float>::MarkRange) mark_floats;
  decltype(&Kernels<double>::MarkRange) mark_doubles;
  decltype(&Kernels<float>::MarkMismatches) compare_floats;
  decltype(&Kernels<double>::MarkMismatches) compare_doubles;
};

} // namespace ascend
#endif

// Highway compiles this file once for each kind of vector. With these settings
// its kinds are the levels of x86-64.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3_DL)
#define HWY_DISABLE_PCLMUL_AES
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libascend/tensor/Kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ascend::HWY_NAMESPACE {

using namespace hwy::HWY_NAMESPACE;

template <typename T> using Tag = CappedTag<T, kGroup>;

template <typename T>
Vec<Tag<T>> LoadAt(Tag<T> d, Numbers<T> values, size_t i) {
  // These loops do too much with each load for the processor to run far ahead.
  // Past the array's end the next chunk usually follows, and no address faults.
  constexpr uintptr_t kAhead = 8192;
  const auto place = uintptr_t(values.GetBytes(i));
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  __builtin_prefetch(reinterpret_cast<void *>(place + kAhead));
  return BitCast(d, LoadU(Repartition<uint8_t, Tag<T>>(), values.GetBytes(i)));
}

template <typename D> uint64_t GetBits(D d, Mask<D> mask) {
  uint64_t bits = 0;
  StoreMaskBits(d, mask, reinterpret_cast<uint8_t *>(&bits));
  return bits;
}

// By the bits, as some targets' own conversion makes Inf and NaN finite.
template <typename D>
void WidenVector(D d, const uint8_t *halves, bool is_float16, float *values) {
  const RebindToSigned<D> ints;
  const Rebind<uint16_t, D> shorts;
  const auto half = PromoteTo(
      ints, LoadU(shorts, reinterpret_cast<const uint16_t *>(halves)));
  auto bits = ShiftLeft<16>(half);
  if (is_float16) {
    const auto magnitude = And(half, Set(ints, 0x7fff));
    const auto bias = IfThenElse(Lt(magnitude, Set(ints, 0x7c00)),
                                 Set(ints, 112 << 23), Set(ints, 224 << 23));
    const auto tiny = Mul(ConvertTo(d, magnitude), Set(d, 0x1p-24F));
    bits = Or(And(bits, Set(ints, INT32_MIN)),
              IfThenElse(Lt(magnitude, Set(ints, 0x400)), BitCast(ints, tiny),
                         Add(ShiftLeft<13>(magnitude), bias)));
  }
  StoreU(BitCast(d, bits), d, values);
}

void Widen(const uint8_t *halves, bool is_float16,
           llvm::MutableArrayRef<float> values) {
  const Tag<float> d;
  size_t i = 0;
  for (; i + Lanes(d) <= values.size(); i += Lanes(d))
    WidenVector(d, halves + 2 * i, is_float16, &values.data()[i]);
  for (; i < values.size(); ++i)
    WidenVector(CappedTag<float, 1>(), halves + 2 * i, is_float16, &values[i]);
}

template <typename T> void Tally(Numbers<T> values, Stats &stats) {
  const Tag<T> d;
  const RebindToSigned<Tag<T>> ints;
  const Repartition<double, Tag<T>> doubles;
  auto count = [&](auto total, auto mask) HWY_ATTR {
    return Sub(total, BitCast(ints, VecFromMask(d, mask)));
  };
  auto numbers = Zero(ints), finites = numbers, zeros = numbers;
  auto min = Inf(d), max = Neg(min);
  auto sum = Zero(doubles);
  for (size_t i = 0; i < values.GetCount(); i += Lanes(d)) {
    const auto value = LoadAt(d, values, i);
    const auto finite = Lt(Abs(value), Inf(d));
    numbers = count(numbers, Eq(value, value));
    finites = count(finites, finite);
    zeros = count(zeros, Eq(value, Zero(d)));
    min = Min(min, IfThenElse(finite, value, Inf(d)));
    max = Max(max, IfThenElse(finite, value, Neg(Inf(d))));
    const auto term = IfThenElseZero(finite, value);
    if constexpr (sizeof(T) == sizeof(double)) {
      sum = Add(sum, term);
    } else {
      const Half<Tag<T>> half;
      sum = Add(sum, Add(PromoteTo(doubles, LowerHalf(half, term)),
                         PromoteTo(doubles, UpperHalf(half, term))));
    }
  }
  stats.count += values.GetCount();
  stats.nan += values.GetCount() - GetLane(SumOfLanes(ints, numbers));
  stats.inf += GetLane(SumOfLanes(ints, Sub(numbers, finites)));
  stats.zeros += GetLane(SumOfLanes(ints, zeros));
  stats.min = std::min<long double>(stats.min, GetLane(MinOfLanes(d, min)));
  stats.max = std::max<long double>(stats.max, GetLane(MaxOfLanes(d, max)));
  stats.sum += GetLane(SumOfLanes(doubles, sum));
}

template <typename T>
void MarkRange(Numbers<T> values, Range<T> range, uint64_t *marks) {
  const Tag<T> d;
  const auto sign = range.of_magnitude ? SignBit(d) : Zero(d);
  const auto low = Set(d, range.low), high = Set(d, range.high);
  for (size_t group = 0; group < values.GetCount(); group += kGroup) {
    uint64_t word = 0;
    for (size_t i = 0; i < kGroup; i += Lanes(d)) {
      const auto value = AndNot(sign, LoadAt(d, values, group + i));
      word |= GetBits(d, And(Ge(value, low), Le(value, high))) << i;
    }
    *marks++ = range.outside ? ~word : word;
  }
}

template <typename T>
Worst MarkMismatches(Numbers<T> actual, Numbers<T> expected,
                     Tolerance tolerance, uint64_t *marks) {
  const Tag<T> d;
  const auto relative = Set(d, T(tolerance.relative));
  const auto absolute = Set(d, T(tolerance.absolute));
  auto worst = Set(d, -1), places = Zero(d);
  for (size_t group = 0; group < actual.GetCount(); group += kGroup) {
    uint64_t word = 0;
    for (size_t i = group; i < group + kGroup; i += Lanes(d)) {
      const auto ours = LoadAt(d, actual, i);
      const auto theirs = LoadAt(d, expected, i);
      const auto error = Abs(Sub(ours, theirs));
      const auto finite = Lt(error, Inf(d));
      const auto close =
          And(finite, Le(error, Add(absolute, Mul(relative, Abs(theirs)))));
      if (AllTrue(d, close))
        continue;
      const auto either_is_number = Or(Eq(ours, ours), Eq(theirs, theirs));
      const auto bad = AndNot(Or(close, Eq(ours, theirs)), either_is_number);
      word |= GetBits(d, bad) << (i - group);
      const auto size = IfThenElse(finite, error, Inf(d));
      const auto worse = And(bad, Gt(size, worst));
      worst = IfThenElse(worse, size, worst);
      places = IfThenElse(worse, Add(Iota(d, 0), Set(d, T(i))), places);
    }
    *marks++ = word;
  }
  const auto error = MaxOfLanes(d, worst);
  places = MinOfLanes(d, IfThenElse(Eq(worst, error), places, Inf(d)));
  return {GetLane(error), uint64_t(GetLane(places))};
}

[[maybe_unused]] constexpr VectorLoops kLoops{Widen,
                                              Tally<float>,
                                              Tally<double>,
                                              MarkRange<float>,
                                              MarkRange<double>,
                                              MarkMismatches<float>,
                                              MarkMismatches<double>};

} // namespace ascend::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascend {

// Highway's own dispatch needs its library, which times the clock for over 2 ms
// whenever it is loaded.
std::vector<const VectorLoops *> ListVectorLoops() {
  std::vector<const VectorLoops *> loops{
#if HWY_ARCH_X86_64
      __builtin_cpu_supports("x86-64-v4") ? HWY_CHOOSE_AVX3(kLoops) : nullptr,
      __builtin_cpu_supports("x86-64-v3") ? HWY_CHOOSE_AVX2(kLoops) : nullptr,
      __builtin_cpu_supports("x86-64-v2") ? HWY_CHOOSE_SSE4(kLoops) : nullptr,
#endif
      &HWY_STATIC_DISPATCH(kLoops)};
  std::erase(loops, nullptr);
  return loops;
}

const VectorLoops *&GetVectorLoops() {
  static const VectorLoops *chosen = ListVectorLoops().front();
  return chosen;
}

void WidenHalves(const uint8_t *halves, bool is_float16,
                 llvm::MutableArrayRef<float> values) {
  GetVectorLoops()->widen(halves, is_float16, values);
}

template <typename T> void Kernels<T>::Tally(Numbers<T> values, Stats &stats) {
  if constexpr (std::is_same_v<T, float>) {
    GetVectorLoops()->tally_floats(values, stats);
  } else if constexpr (std::is_same_v<T, double>) {
    GetVectorLoops()->tally_doubles(values, stats);
  } else {
    stats.count += values.GetCount();
    for (size_t i = 0; i < values.GetCount(); ++i) {
      const T value = values[i];
      stats.nan += std::isnan(value);
      stats.inf += std::isinf(value);
      stats.zeros += value == 0;
      if (std::isfinite(value)) {
        stats.min = std::min(stats.min, value);
        stats.max = std::max(stats.max, value);
        stats.sum += value;
      }
    }
  }
}

template <typename T>
void Kernels<T>::MarkRange(Numbers<T> values, Range<T> range, uint64_t *marks) {
  if constexpr (std::is_same_v<T, float>) {
    GetVectorLoops()->mark_floats(values, range, marks);
  } else if constexpr (std::is_same_v<T, double>) {
    GetVectorLoops()->mark_doubles(values, range, marks);
  } else {
    std::fill_n(marks, values.GetCount() / kGroup, 0);
    for (size_t i = 0; i < values.GetCount(); ++i) {
      const T value = range.of_magnitude ? std::fabs(values[i]) : values[i];
      const bool inside = value >= range.low && value <= range.high;
      marks[i / kGroup] |= uint64_t(inside != range.outside) << i % kGroup;
    }
  }
}

template <typename T>
Worst Kernels<T>::MarkMismatches(Numbers<T> actual, Numbers<T> expected,
                                 Tolerance tolerance, uint64_t *marks) {
  if constexpr (std::is_same_v<T, float>) {
    return GetVectorLoops()->compare_floats(actual, expected, tolerance, marks);
  } else if constexpr (std::is_same_v<T, double>) {
    return GetVectorLoops()->compare_doubles(actual, expected, tolerance,
                                             marks);
  } else {
    std::fill_n(marks, actual.GetCount() / kGroup, 0);
    Worst worst;
    for (size_t i = 0; i < actual.GetCount(); ++i) {
      const T ours = actual[i], theirs = expected[i];
      if (ours == theirs || (std::isnan(ours) && std::isnan(theirs)))
        continue;
      T error = std::fabs(ours - theirs);
      if (!std::isfinite(error))
        error = INFINITY;
      else if (error <=
               tolerance.absolute + tolerance.relative * std::fabs(theirs))
        continue;
      marks[i / kGroup] |= uint64_t(1) << i % kGroup;
      if (error > worst.error)
        worst = {error, i};
    }
    return worst;
  }
}

template struct Kernels<float>;
template struct Kernels<double>;
template struct Kernels<long double>;

} // namespace ascend
#endif
