// The loops that touch every element, for float, double and long double. The
// first two use the widest vectors that the processor has.
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <cmath>
#include <cstring>
#include <vector>

namespace ascend {

/// Loops take whole groups, each of which fills one word of marks.
constexpr size_t kGroup = 64;

/// One bit for each element.
using Marks = std::vector<uint64_t>;

/// An array that need not be aligned, as a core file's tensors are not.
template <typename T> class Numbers {
public:
  Numbers(const uint8_t *bytes, size_t count)
      : m_bytes(bytes), m_count(count) {}
  Numbers(const std::vector<T> &values)
      : Numbers(reinterpret_cast<const uint8_t *>(values.data()),
                values.size()) {}

  size_t GetCount() const { return m_count; }
  const uint8_t *GetBytes(size_t i) const { return m_bytes + i * sizeof(T); }
  T operator[](size_t i) const {
    T value;
    std::memcpy(&value, GetBytes(i), sizeof value);
    return value;
  }

private:
  const uint8_t *m_bytes;
  size_t m_count;
};

struct Stats {
  uint64_t CountFinite() const { return count - nan - inf; }
  long double GetMean() const { return sum / CountFinite(); }

  /// No other figure covers these.
  uint64_t not_computed = 0;
  uint64_t count = 0, nan = 0, inf = 0, zeros = 0;
  /// Of the finite values.
  long double min = INFINITY, max = -INFINITY, sum = 0;
};

/// Any test of one value that `--find` offers. NaN is in no range.
template <typename T> struct Range {
  T low, high;
  bool of_magnitude, outside;
};

/// Values match as in numpy.isclose, and NaN matches NaN.
struct Tolerance {
  double relative = 0, absolute = 0;
};

/// The first mismatch with the greatest error, which NaN makes infinite.
struct Worst {
  long double error = -1;
  uint64_t place = 0;
};

template <typename T> struct Kernels {
  static void Tally(Numbers<T> values, Stats &stats);
  static void MarkRange(Numbers<T> values, Range<T> range, uint64_t *marks);
  /// Takes at most 2^24 values.
  static Worst MarkMismatches(Numbers<T> actual, Numbers<T> expected,
                              Tolerance tolerance, uint64_t *marks);
};

/// Turns any number of float16, or else bfloat16, into floats.
void WidenHalves(const uint8_t *halves, bool is_float16,
                 llvm::MutableArrayRef<float> values);

/// All of the above for one kind of vector.
struct VectorLoops;
/// Those that this processor can run, the widest first.
std::vector<const VectorLoops *> ListVectorLoops();
/// The ones in use: the widest, unless a test sets others.
const VectorLoops *&GetVectorLoops();

} // namespace ascend
