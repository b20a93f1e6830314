// Rules of thumb. What they give is likely, not proven, and is worded so.
#pragma once

#include "libascend/diagnosis/Verdict.h"

namespace ascend {

/// Sets the blame and the next steps, from the verdict's kind and groups.
void Advise(const Failure &failure, Verdict &verdict);

} // namespace ascend
