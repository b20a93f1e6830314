// Where a variable is, by the vendor's dialect of DWARF.
//
// Each location ends in `CLASS, DW_OP_swap, DW_OP_xderef`. That only names a
// memory, where the standard would load from it. And as the compiler takes the
// tag for a computation, it writes "the value is in Xn" as `DW_OP_bregx Xn, 0`.
#pragma once

#include "libascend/unwind/Frame.h"

#include "llvm/ADT/SmallVector.h"

#include <functional>

namespace ascend {

/// Some bytes of a variable.
struct Piece {
  enum class Kind : uint8_t {
    /// Optimised out.
    Missing,
    /// `value` holds them.
    Value,
    /// They are at address `value` of `space`.
    Memory,
    /// They are at link-time address `value`: in the image, or per core.
    Global,
  };
  Kind kind = Kind::Missing;
  uint64_t size = 0;
  uint64_t value = 0;
  MemorySpace space = MemorySpace::Stack;
};

struct IntegerType {
  uint64_t bits;
  bool is_signed;
};

/// What one piece of a location is read from.
struct PieceSource {
  /// Within the variable.
  uint64_t offset, size;
  /// A bit for each general register but the stack pointer.
  uint32_t registers = 0;
  /// From the stack pointer.
  std::optional<int64_t> slot;
  /// Whether the piece is said to be in the slot, and not computed from it.
  bool is_in_slot = false;
};

/// How a piece of the vendor's code is to be taken. The compiler
/// writes "the pointer is in this slot" and "it points to this slot" alike.
enum class Reading : uint8_t {
  AsWritten,
  /// Its place may hold another value.
  Stale,
  Address,
  /// An address if the slot holds nothing that a plain pointer could be.
  AddressUnlessPointer,
  AddressUnlessPointerOrNull,
};

/// One location, with what it may refer to.
struct Location {
  /// The pieces add up to `size`. Only globals and constants need no frame.
  Expected<llvm::SmallVector<Piece, 1>> Evaluate(const Frame *frame) const;

  /// One for each piece that the expression names. None if it is damaged.
  llvm::SmallVector<PieceSource, 1> GetSources() const;

  /// Whether it names a register that changes from line to line.
  bool UsesWorkingRegister() const;

  llvm::ArrayRef<uint8_t> expression;
  /// The variable's, in bytes.
  uint64_t size = 0;
  /// The function's DW_AT_frame_base.
  llvm::ArrayRef<uint8_t> frame_base;
  /// The compile unit's table of addresses, and its base types by offset.
  std::function<uint64_t(uint64_t index)> get_address;
  std::function<Expected<IntegerType>(uint64_t offset)> get_type;
  /// By piece. Those past the end are taken as written.
  llvm::SmallVector<Reading, 1> readings;
  /// How far a pointer to a constant can be from the PC.
  uint64_t image_size = 0;
};

} // namespace ascend
