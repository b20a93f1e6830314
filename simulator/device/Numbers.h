// Arithmetic on runs of elements, for the vector, cube and copy units. Elements
// are widened to float or to 64-bit integers, worked on, and narrowed again, so
// each operation is written once for all types. Nothing need be aligned.
#pragma once

#include "libascend/isa/Native.h"

#include <cstddef>
#include <cstdint>
#include <limits>

// The oldest x86-64 has no instruction for halves, and only short vectors.
#ifdef __x86_64__
#define WIDEST_VECTORS                                                         \
  __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define WIDEST_VECTORS
#endif

namespace ascend::simulator {

using native::Type;

constexpr bool IsValid(Type type) { return type <= Type::F32; }
constexpr bool IsFloat(Type type) { return type >= Type::F16; }
constexpr size_t SizeOf(Type type) {
  return !IsFloat(type) ? 1 << unsigned(type) / 2 : type == Type::F32 ? 4 : 2;
}

/// Floating-point types go with float, and the others with int64_t.
void Widen(Type type, const uint8_t *from, float *to, size_t count);
void Widen(Type type, const uint8_t *from, int64_t *to, size_t count);
/// These round to the nearest even, and wrap around.
void Narrow(Type type, const float *from, uint8_t *to, size_t count);
void Narrow(Type type, const int64_t *from, uint8_t *to, size_t count);

double RoundToInteger(double value, native::Rounding rounding);

template <typename Integer, typename Number> Integer Saturate(Number value) {
  using Limits = std::numeric_limits<Integer>;
  if (value >= Number(Limits::max()))
    return Limits::max();
  return value > Number(Limits::min()) ? Integer(value) : Limits::min();
}

/// Between any two types; integers saturate. See native::VectorOp::Convert.
void Convert(Type to_type, Type from_type, native::Rounding rounding,
             uint8_t *to, const uint8_t *from, size_t count);

/// a = f(b, c), for the operations that give an element, or for a comparison a
/// byte, for each. Both types are floating-point, or neither.
struct Elementwise {
  native::VectorOp op;
  Type to_type, from_type;
  /// c is one element, used throughout.
  bool c_is_scalar = false;

  /// Whether the operation exists for these types.
  bool IsDefined() const;
  /// An operand that the operation lacks is null.
  void Run(uint8_t *a, const uint8_t *b, const uint8_t *c, size_t count) const;
};

constexpr bool IsComparison(native::VectorOp op) {
  return op >= native::VectorOp::Less && op <= native::VectorOp::NotEqual;
}

} // namespace ascend::simulator
