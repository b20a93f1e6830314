// Rules of thumb. What they give is likely, not proven, and is worded so.
#pragma once

#include "libascend/diagnosis/Failure.h"

namespace ascend {

enum class FailureKind : uint8_t { Fault, Trap, Timeout, Hardware, Unknown };
enum class Blame : uint8_t { Unknown, Input, Kernel, Binary, Hardware };

struct Advice {
  Blame blame = Blame::Unknown;
  llvm::StringRef blame_reason;
  std::vector<std::string> next_steps;
};

/// `core` is the one that is most likely guilty, or null if none is known.
Advice Advise(const Failure &failure, FailureKind kind, const CoreFault *core);

} // namespace ascend
