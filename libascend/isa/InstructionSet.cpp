#include "libascend/isa/InstructionSet.h"

namespace ascend {

llvm::StringRef GetPipeName(unsigned pipe) {
  static constexpr llvm::StringRef kNames[] = {"SCALAR", "VEC",  "CUBE", "MTE1",
                                               "MTE2",   "MTE3", "ALL",  "",
                                               "",       "",     "FIXP"};
  return pipe < std::size(kNames) ? kNames[pipe] : "";
}

} // namespace ascend
