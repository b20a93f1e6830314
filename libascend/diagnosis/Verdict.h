// What a failure means: its kind, whose fault it likely is, and what to do.
#pragma once

#include "libascend/diagnosis/Advice.h"

namespace ascend {

llvm::StringRef GetName(FailureKind kind);
llvm::StringRef GetName(Blame blame);

/// Cores that stopped at one instruction for one reason.
struct CoreGroup {
  const CoreFault &GetFirst() const { return *cores.front(); }

  std::vector<const CoreFault *> cores;
  /// They were only halted because another core failed.
  bool are_bystanders = false;
};

/// It points into the failure.
struct Verdict {
  FailureKind kind = FailureKind::Unknown;
  /// The cause in a few words.
  std::string cause;
  /// The guilty ones first.
  std::vector<CoreGroup> groups;
  std::vector<std::string> warnings;
  Advice advice;
};

FailureKind Classify(const Failure &failure);
Verdict Judge(const Failure &failure);

} // namespace ascend
