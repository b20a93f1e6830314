#pragma once

#include "libascend/device/NotComputed.h"

#include <map>

namespace ascend {

/// Pieces of a mapped file, found by the addresses that they were dumped from.
class SparseMemory {
public:
  using Visitor =
      llvm::function_ref<void(uint64_t address, llvm::ArrayRef<uint8_t>)>;

  /// Pieces may overlap; they are taken to agree where they do.
  void Add(uint64_t address, llvm::ArrayRef<uint8_t> bytes,
           llvm::ArrayRef<Gap> gaps = {});
  /// The longest run of bytes that starts at the address. It may be empty.
  llvm::ArrayRef<uint8_t> From(uint64_t address) const;
  /// How many bytes from the address on were not computed.
  uint64_t GetGapSize(uint64_t address) const;
  /// How far on the next piece or gap starts; the greatest number if none does.
  uint64_t GetDistanceToNext(uint64_t address) const;
  /// Where the last piece or gap ends.
  uint64_t GetEnd() const;
  /// Visits each byte of a range that it holds, once, in runs.
  void ForEachIn(uint64_t address, uint64_t size, Visitor visit) const;

private:
  void AddPiece(uint64_t address, llvm::ArrayRef<uint8_t> bytes);

  /// None lies inside another, so their ends rise as their starts do.
  std::map<uint64_t, llvm::ArrayRef<uint8_t>> m_pieces;
  /// Their sizes, by address.
  std::map<uint64_t, uint64_t> m_gaps;
};

/// Takes each byte from the first layer that has it. At one that was not
/// computed that is the error, and at one that none has, it is `explain`'s.
Error ReadLayers(llvm::ArrayRef<const SparseMemory *> layers, uint64_t address,
                 llvm::MutableArrayRef<uint8_t> bytes,
                 llvm::function_ref<Error(uint64_t missing)> explain);

} // namespace ascend
