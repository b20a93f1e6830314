// What a kernel takes, as far as anything tells.
#pragma once

#include "tools/msdebug-launch/DebugTypes.h"

namespace ascend::launch {

/// As real kernels expect them: each is naturally aligned and takes at least 4
/// bytes.
struct BlockLayout {
  explicit BlockLayout(llvm::ArrayRef<Parameter> parameters);
  /// Whether the size is the one that the kernel records, if it does.
  bool Fits(const Kernel &kernel) const;

  std::vector<uint64_t> offsets;
  uint64_t size = 0;
  /// The vendor's compiler counts each struct as if it were a pointer.
  uint64_t size_as_recorded = 0;
};

struct Signature {
  /// From the debug information, or else the meta records, the mangled name or
  /// the kernel's JSON.
  static Signature Find(const ChosenKernel &chosen, const DebugTypes &types);

  /// "x, y, length"
  std::string ListNames() const;

  std::vector<Parameter> parameters;
  /// Whether no more follow.
  bool is_complete = false;
};

} // namespace ascend::launch
