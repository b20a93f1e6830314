#pragma once

namespace ascend::stub {

/// Gives the current device the user's kernel timeout, if there is one.
void ApplyKernelTimeout();

} // namespace ascend::stub
