#pragma once

#include "libascend/core/Description.h"
#include "tools/msdebug-launch/Acl.h"
#include "tools/msdebug-launch/Parameters.h"

namespace ascend::launch {

/// Prints where the device's buffers differ from those that a capture's launch
/// left. Fails if any do, or if not all of them could be compared.
Error CompareWithCapture(const Acl &acl, const CoreDescription &capture,
                         const Signature &signature);

} // namespace ascend::launch
