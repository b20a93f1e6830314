#pragma once

#include "llvm/ADT/StringRef.h"

#include <bit>
#include <cstring>

namespace ascend {

/// StringRef::find, for the many short searches in each message. That one first
/// fills a table, and std::string_view's stops at each first letter. This tests
/// the first and the last letter at 32 places at a time.
inline size_t Find(llvm::StringRef text, llvm::StringRef key) {
  constexpr size_t kWidth = 32;
  using Bytes [[gnu::vector_size(kWidth)]] = char;
  using Bits [[clang::ext_vector_type(kWidth)]] = bool;
  if (key.empty() || text.size() < key.size() + kWidth)
    return std::string_view(text).find(key);
  const size_t last = text.size() - key.size() + 1 - kWidth;
  for (size_t at = 0;; at = std::min(at + kWidth, last)) {
    Bytes firsts, lasts;
    std::memcpy(&firsts, text.data() + at, kWidth);
    std::memcpy(&lasts, text.data() + at + key.size() - 1, kWidth);
    for (auto hits = std::bit_cast<uint32_t>(__builtin_convertvector(
             (firsts == key.front()) & (lasts == key.back()), Bits));
         hits; hits &= hits - 1)
      if (size_t place = at + std::countr_zero(hits);
          text.drop_front(place).starts_with(key))
        return place;
    if (at == last)
      return llvm::StringRef::npos;
  }
}

inline bool Contains(llvm::StringRef text, llvm::StringRef key) {
  return Find(text, key) != llvm::StringRef::npos;
}

} // namespace ascend
