#include "libascend/tensor/Widener.h"

#include <cstring>

namespace ascend {

template <typename T> Widener<T>::Widener(ElementType type) {
  if (type.GetBits() <= 8)
    for (unsigned bits = 0; bits < 1U << type.GetBits(); ++bits)
      m_table.push_back(type.Decode(bits));
}

template <typename T>
template <typename Element>
void Widener<T>::Convert(const Chunk &chunk) {
  T *__restrict values = m_values.data();
  for (size_t i = 0; i < chunk.count; ++i) {
    Element element;
    std::memcpy(&element, chunk.data + i * sizeof element, sizeof element);
    if constexpr (sizeof element == 1)
      values[i] = m_table[element];
    else
      values[i] = element;
  }
}

template <typename T> Numbers<T> Widener<T>::Widen(const Chunk &chunk) {
  if (chunk.type.IsFloat() && chunk.GetWidth() == sizeof(T) &&
      chunk.count % kGroup == 0 && chunk.not_computed.empty())
    return {chunk.data, chunk.count};

  m_values.resize(chunk.count);
  const bool is_signed = chunk.type.IsSignedInteger();
  if constexpr (std::is_same_v<T, long double>) {
    is_signed ? Convert<int64_t>(chunk) : Convert<uint64_t>(chunk);
  } else if (chunk.type.IsFloat() && chunk.GetWidth() == sizeof(T)) {
    Convert<T>(chunk);
  } else if constexpr (std::is_same_v<T, double>) {
    is_signed ? Convert<int32_t>(chunk) : Convert<uint32_t>(chunk);
  } else if (chunk.GetWidth() == 1) {
    Convert<uint8_t>(chunk);
  } else if (chunk.type.IsFloat()) {
    WidenHalves(chunk.data, chunk.type == ElementType::Float16, m_values);
  } else {
    is_signed ? Convert<int16_t>(chunk) : Convert<uint16_t>(chunk);
  }
  for (unsigned i : chunk.not_computed.set_bits())
    m_values[i] = NAN;
  m_values.resize(llvm::alignTo(chunk.count, kGroup), NAN);
  return m_values;
}

template class Widener<float>;
template class Widener<double>;
template class Widener<long double>;

} // namespace ascend
