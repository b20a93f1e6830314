#include "simulator/compiler/TrueLocations.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/OptBisect.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"

using namespace llvm;

namespace ascend::cc {
namespace {

/// LLVM spells a deleted instruction in DWARF's 64-bit operations, whatever its
/// width and sign were. Sums and products keep their low bits; these do not.
bool DependsOnWidth(DIExpression::ExprOperand operation) {
  using namespace dwarf;
  return is_contained<uint64_t>({DW_OP_div, DW_OP_mod, DW_OP_shr, DW_OP_shra,
                                 DW_OP_eq, DW_OP_ne, DW_OP_lt, DW_OP_le,
                                 DW_OP_gt, DW_OP_ge},
                                operation.getOp());
}

struct DropWrongFormulas : MachineFunctionPass {
  static inline char identity;
  DropWrongFormulas() : MachineFunctionPass(identity) {}

  bool runOnMachineFunction(MachineFunction &function) override {
    const TargetInstrInfo &opcodes = *function.getSubtarget().getInstrInfo();
    for (MachineBasicBlock &block : function)
      for (MachineInstr &note : make_early_inc_range(block)) {
        if (!note.isDebugValueLike() ||
            none_of(note.getDebugExpression()->expr_ops(), DependsOnWidth))
          continue;
        BuildMI(
            block, note, note.getDebugLoc(),
            opcodes.get(TargetOpcode::DBG_VALUE), /*IsIndirect=*/false,
            Register(), note.getDebugVariable(),
            DIExpression::convertToUndefExpression(note.getDebugExpression()));
        note.eraseFromParent();
      }
    return true;
  }
};

} // namespace

void RequireTrueLocations() {
  // Otherwise a location names a register, which the scheduler and the
  // allocator give a new value without looking at the locations that use it.
  cl::getRegisteredOptions()["experimental-debug-variable-locations"]
      ->addOccurrence(0, "", "true");
  static const RegisterTargetPassConfigCallback callback(
      [](TargetMachine &, PassManagerBase &, TargetPassConfig *passes) {
        passes->insertPass(&FinalizeISelID, new DropWrongFormulas);
      });
}

void SkipCarelessPasses(LLVMContext &context) {
  static OptDisable gate;
  // It regroups sums in place, under the variables that they describe.
  gate.setDisabled("reassociate");
  // It describes a counter by the pointer that replaces it, but loses the terms
  // that turn one into the other.
  gate.setDisabled("Loop Strength Reduction");
  context.setOptPassGate(gate);
}

} // namespace ascend::cc
