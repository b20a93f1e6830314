// Why live debugging would not work here, with the remedy for each cause.
#pragma once

#include "libascend/setup/Findings.h"
#include "libascend/setup/Machine.h"

namespace ascend {

class Chip;

/// All that `msdebug --check` looks at. `command` is a program with its
/// arguments, or a kernel, or empty.
Findings CheckSetup(const Machine &machine,
                    llvm::ArrayRef<llvm::StringRef> command);

/// The NPU and its debug driver. Returns the chip, if it is known.
const Chip *CheckDriver(const Machine &machine, Findings &findings);
void CheckCann(const Machine &machine, Findings &findings);
/// Those of CANN's settings that conflict with debug mode.
void CheckSettings(const Machine &machine, Findings &findings);
/// Whether a program can be run under ptrace.
void CheckTracing(const Machine &machine, Findings &findings);

} // namespace ascend
