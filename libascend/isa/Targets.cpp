#include "libascend/isa/Targets.h"

#include "libascend/isa/AiCore.h"
#include "libascend/isa/StandIn.h"

#include "llvm/ADT/StringSwitch.h"

namespace ascend {

const InstructionSet &GetInstructionSet(const ImageTarget &target) {
  if (target.stand_in)
    return standin::GetInstructionSet();
  return aicore::GetInstructionSet(
      llvm::StringSwitch<aicore::Family>(target.chip)
          .Case("Ascend910B", aicore::k910B)
          .Cases({"Ascend910", "Ascend310P"}, aicore::k910)
          .Case("Ascend950", aicore::k950)
          .Case("Ascend310B", aicore::k310B)
          .Default(aicore::kUnknownChip));
}

} // namespace ascend
