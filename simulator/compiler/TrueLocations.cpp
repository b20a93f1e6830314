#include "simulator/compiler/TrueLocations.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/OptBisect.h"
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

/// The allocator repeats a formula of several registers after one has changed.
bool IsUnsafe(const MachineInstr &note) {
  return note.isDebugValue() &&
         (note.getNumDebugOperands() > 1 ||
          any_of(note.getDebugExpression()->expr_ops(), DependsOnWidth));
}

struct DropUnsafeFormulas : MachineFunctionPass {
  static inline char identity;
  DropUnsafeFormulas() : MachineFunctionPass(identity) {}

  bool runOnMachineFunction(MachineFunction &function) override {
    for (MachineBasicBlock &block : function)
      for (MachineInstr &note : make_filter_range(block, IsUnsafe))
        for (MachineOperand &operand : note.debug_operands())
          operand.ChangeToRegister(Register(), /*isDef=*/false);
    return true;
  }
};

/// The integers that variables become just before `instruction`.
SmallVector<Value *> GetDescribedValues(const Instruction &instruction) {
  SmallVector<Value *> values;
  for (DbgVariableRecord &record :
       filterDbgVars(instruction.getDbgRecordRange()))
    for (Value *value : record.location_ops())
      if (isa<Instruction>(value) && value->getType()->isIntegerTy())
        values.push_back(value);
  return values;
}

} // namespace

void RequireTrueLocations() {
  static const RegisterTargetPassConfigCallback callback(
      [](TargetMachine &machine, PassManagerBase &, TargetPassConfig *passes) {
        if (!machine.getTargetTriple().isRISCV())
          return;
        passes->insertPass(&FinalizeISelID, new DropUnsafeFormulas);
        // It moves a register's next value ahead of a location that names the
        // last one, and the simulator has no pipeline to fill.
        passes->disablePass(&MachineSchedulerID);
      });
}

void ProtectVariables(Module &module) {
  // It describes a counter by the pointer that replaces it, but loses the terms
  // that turn one into the other.
  static OptDisable gate;
  gate.setDisabled("Loop Strength Reduction");
  module.getContext().setOptPassGate(gate);

  // Many passes rewrite a value in place if its uses cannot tell, and a debug
  // record counts as no use.
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      for (Value *value : GetDescribedValues(instruction))
        IRBuilder<>(&instruction)
            .CreateIntrinsic(Intrinsic::fake_use, {}, value)
            ->setDebugLoc({});
}

} // namespace ascend::cc
