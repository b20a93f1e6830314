#include "libascend/setup/Check.h"

#include "libascend/setup/ProgramChecks.h"

namespace ascend {

Findings CheckSetup(const Machine &machine,
                    llvm::ArrayRef<llvm::StringRef> command) {
  Findings findings;
  Program program(machine, command);
  const Chip *chip = nullptr;
  if (program.IsSimulated()) {
    findings.Ok("NPU", "the program runs on the simulator, and needs none");
  } else {
    chip = CheckDriver(machine, findings);
    CheckCann(machine, findings);
    CheckSettings(machine, findings);
  }
  CheckTracing(machine, findings);
  program.Check(chip, findings);
  return findings;
}

} // namespace ascend
