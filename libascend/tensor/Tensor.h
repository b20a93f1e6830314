// A typed view of bytes on a device or in a file. It is read a chunk at a time,
// so the memory needed does not grow with the tensor.
#pragma once

#include "libascend/tensor/ElementType.h"
#include "libascend/tensor/Layout.h"

#include "llvm/ADT/BitVector.h"

#include <functional>

namespace ascend {

struct Storage {
  /// All the bytes, where they are at hand. Otherwise `read` fetches some.
  llvm::ArrayRef<uint8_t> bytes;
  /// `unknown` starts empty. If some bytes are not computed, it gets a byte for
  /// each one read: 0xff for those, and 0 for the others.
  std::function<Error(uint64_t offset, llvm::MutableArrayRef<uint8_t>,
                      std::vector<uint8_t> &unknown)>
      read;
  /// A gap of up to this many bytes costs less to read than a second request.
  uint64_t cheap_gap = 0;
  bool big_endian = false;
};

/// Elements in C order, little-endian, and with a whole byte for 4 bits.
struct Chunk {
  uint64_t GetBits(uint64_t i) const;
  long double GetValue(uint64_t i) const { return type.Decode(GetBits(i)); }
  bool IsComputed(uint64_t i) const {
    return not_computed.empty() || !not_computed[i];
  }
  size_t GetWidth() const { return type.GetSizeOf(1); }
  llvm::ArrayRef<uint8_t> GetBytes() const {
    return {data, count * GetWidth()};
  }

  ElementType type;
  uint64_t first, count;
  const uint8_t *data;
  /// A bit for each element, or empty if all are computed.
  llvm::BitVector not_computed;
};

/// Told how many elements are done. It returns false to interrupt.
using Progress = std::function<bool(uint64_t done, uint64_t total)>;

/// The storage must hold the layout's footprint.
struct Tensor {
  /// The chunk lies in the storage if it can, and otherwise in `buffer`.
  Expected<Chunk> Read(uint64_t first, uint64_t count,
                       std::vector<uint8_t> &buffer) const;
  /// Visits every element in order.
  Error Scan(llvm::function_ref<Error(const Chunk &)> visit) const;

  ElementType type;
  Layout layout;
  Storage storage;
  Progress progress;
  /// Otherwise reading an element that is not computed is an error.
  bool allows_not_computed = false;
};

} // namespace ascend
