// Turns elements of any type into the numbers that Kernels.h works on.
#pragma once

#include "libascend/tensor/Kernels.h"
#include "libascend/tensor/Tensor.h"

namespace ascend {

/// Calls `use` with a zero of the narrowest C++ type that holds every element.
template <typename Use> auto WithNumberType(ElementType type, Use use) {
  if (type.GetBits() <= 16 || type == ElementType::Float32)
    return use(0.0F);
  if (type.GetBits() == 32 || type == ElementType::Float64)
    return use(0.0);
  return use(0.0L);
}

template <typename T> class Widener {
public:
  explicit Widener(ElementType type);
  /// NaN stands for what is not computed, and pads to whole groups. Valid until
  /// the next call.
  Numbers<T> Widen(const Chunk &chunk);

private:
  template <typename Element> void Convert(const Chunk &chunk);

  /// Every value of a type of up to 8 bits.
  std::vector<T> m_table;
  std::vector<T> m_values;
};

} // namespace ascend
