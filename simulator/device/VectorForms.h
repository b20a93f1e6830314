// The 910B's vector operations that the simulator computes. A form is listed
// only with evidence, never because its neighbours in the encoding have some.
#pragma once

#include "libascend/isa/Native.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace ascend::simulator {

struct VectorForm {
  enum Shape : uint8_t {
    // What an element is computed from.
    TwoVectors,
    VectorAndScalar,
    OneVector,
    OneScalar,
    /// From one vector, with the settings in XM.
    Conversion,
    /// Eight elements of a vector, each to a whole block; the settings
    /// likewise.
    Broadcast,
    // What is reduced to one element.
    Repeats,
    Blocks,
    Pairs,
  };

  /// As the disassembler prints it.
  llvm::StringRef mnemonic;
  Shape shape;
  native::VectorOp op;
  native::Type from, to = from;
  native::Rounding rounding = native::Rounding::Default;
};

llvm::ArrayRef<VectorForm> GetVectorForms();

} // namespace ascend::simulator
