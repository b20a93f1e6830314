#include "simulator/compiler/TrueLocations.h"

#include "simulator/compiler/Assignments.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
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

/// No test compares a formula of several registers with its source.
bool HasUnsafeFormula(const MachineInstr &note) {
  return note.isDebugValue() &&
         (note.getNumDebugOperands() > 1 ||
          any_of(note.getDebugExpression()->expr_ops(), DependsOnWidth));
}

/// When a copy overwrites a variable's register, LLVM moves the variable to
/// another with the same content, even if the variable was long gone from it.
class LateMoves {
public:
  /// Takes each instruction of a block in turn.
  bool IsLateMove(const MachineInstr &instruction) {
    if (!instruction.isDebugValueLike()) {
      if (!instruction.isDebugInstr())
        Execute(instruction);
      return false;
    }
    Place &place = m_places[{instruction.getDebugVariable(),
                             instruction.getDebugExpression(),
                             instruction.getDebugLoc()->getInlinedAt()}];
    auto operands = instruction.debug_operands();
    bool is_register = !operands.empty() && operands.begin()->isReg();
    if (is_register && place.state == Place::Gone)
      return true;
    place = {is_register ? operands.begin()->getReg() : Register()};
    return false;
  }

private:
  struct Place {
    Register holder;
    enum { Held, JustOverwritten, Gone } state = Held;
  };

  void Execute(const MachineInstr &instruction) {
    const TargetRegisterInfo *registers =
        instruction.getMF()->getSubtarget().getRegisterInfo();
    for (Place &place : make_second_range(m_places))
      if (place.state != Place::Held)
        place.state = Place::Gone;
      else if (place.holder &&
               instruction.modifiesRegister(place.holder, registers))
        place.state = Place::JustOverwritten;
  }

  DenseMap<DebugVariable, Place> m_places;
};

void Drop(MachineInstr &note) {
  for (MachineOperand &operand : note.debug_operands())
    operand.ChangeToRegister(Register(), /*isDef=*/false);
}

void DropUnsafeLocations(MachineFunction &function) {
  for (MachineBasicBlock &block : function) {
    LateMoves moves;
    for (MachineInstr &note : block)
      if (moves.IsLateMove(note) || HasUnsafeFormula(note))
        Drop(note);
    // LLVM ignores a location that covers no code, and may then take a
    // variable's first value for its only one. It does heed a dropped one.
    for (MachineInstr &note : reverse(block)) {
      if (!note.isMetaInstruction())
        break;
      if (note.isDebugValue())
        Drop(note);
    }
  }
}

/// Where branches meet, the allocator names a value's spill slot even if the
/// value has yet to be stored there.
void ForgetSpilledValues(MachineFunction &function) {
  for (MachineBasicBlock &block : function)
    for (MachineInstr &note : make_early_inc_range(block))
      if (note.isDebugPHI() && note.getOperand(0).isFI())
        note.eraseFromParent();
}

template <void Run(MachineFunction &)> struct PassOf : MachineFunctionPass {
  static inline char identity;
  PassOf() : MachineFunctionPass(identity) {}

  bool runOnMachineFunction(MachineFunction &function) override {
    Run(function);
    return true;
  }
};

/// A variable in memory is right only if each store to it is made, and in
/// its turn.
void PinStore(Instruction &instruction) {
  if (auto *store = dyn_cast<StoreInst>(&instruction))
    store->setVolatile(true);
  if (auto *transfer = dyn_cast<MemIntrinsic>(&instruction))
    transfer->setVolatile(ConstantInt::getTrue(instruction.getContext()));
}

/// InstCombine would describe a scalar by what is stored under its own name,
/// and miss what is stored through a pointer. It leaves arrays alone.
void PinSlot(AllocaInst &slot) {
  slot.setAllocatedType(ArrayType::get(slot.getAllocatedType(), 1));
}

} // namespace

void RequireTrueLocations() {
  // Follow each value from the instruction that makes it. Otherwise locations
  // are fixed before registers are allocated, and outlive a value whose
  // register or stack slot is then given to another.
  cl::getRegisteredOptions()["experimental-debug-variable-locations"]
      ->addOccurrence(0, "", "true");
  static const RegisterTargetPassConfigCallback callback(
      [](TargetMachine &machine, PassManagerBase &, TargetPassConfig *passes) {
        if (!machine.getTargetTriple().isRISCV())
          return;
        passes->insertPass(&FinalizeISelID, new PassOf<PlaceAssignments>);
        passes->insertPass(&StackMapLivenessID,
                           new PassOf<ForgetSpilledValues>);
        passes->insertPass(&LiveDebugValuesID, new PassOf<DropUnsafeLocations>);
        // It moves a register's next value ahead of a location that names the
        // last one, and the simulator has no pipeline to fill.
        passes->disablePass(&MachineSchedulerID);
        // Where two branches begin or end alike, the code that they come to
        // share keeps the locations of one.
        passes->disablePass(&BranchFolderPassID);
        passes->setEnableTailMerge(false);
      });
}

void ProtectVariables(Module &module) {
  // It describes a counter by the pointer that replaces it, but loses the terms
  // that turn one into the other.
  static OptDisable gate;
  gate.setDisabled("Loop Strength Reduction");
  module.getContext().setOptPassGate(gate);

  if (module.debug_compile_units().empty())
    return;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function)) {
      PinStore(instruction);
      if (auto *slot = dyn_cast<AllocaInst>(&instruction))
        PinSlot(*slot);
      // One call for two branches would have the line of neither.
      if (auto *call = dyn_cast<CallInst>(&instruction))
        call->setCannotMerge();
    }
  ConvertAssignmentsToUses(module);
}

} // namespace ascend::cc
