// An IDE evaluates every watch again after every step, and Clang takes
// milliseconds for each. Nearly all of them are members, elements and integer
// arithmetic, which need no compiler.
#pragma once

#include "msdebug-mi/session/Lldb.h"

namespace ascend::mi {

/// An invalid value for anything else, and wherever C++ might give another
/// result than plain arithmetic does. Evaluating has no side effects.
SBValue EvaluateSimpleExpression(StringRef text, SBFrame frame,
                                 SBTarget target);

SBValue MakeInteger(SBTarget target, BasicType type, uint64_t bits);

} // namespace ascend::mi
