#include "simulator/compiler/Assignments.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace ascend::cc {
namespace {

/// On a use, the variable and the expression of its record.
constexpr StringLiteral kAssigns = "assigns";

/// Those just before `instruction`.
SmallVector<DbgVariableRecord *> GetAssignments(Instruction &instruction) {
  SmallVector<DbgVariableRecord *> records;
  for (DbgVariableRecord &record :
       filterDbgVars(instruction.getDbgRecordRange()))
    if (record.isDbgValue())
      records.push_back(&record);
  return records;
}

void ConvertToUse(DbgVariableRecord &record, Instruction &before) {
  IRBuilder<> builder(&before);
  builder.SetCurrentDebugLocation(record.getDebugLoc());
  DIExpression *expression = record.getExpression();
  Value *value = PoisonValue::get(builder.getInt64Ty());
  if (record.hasArgList() || record.isKillLocation())
    expression = const_cast<DIExpression *>(
        DIExpression::convertToUndefExpression(expression));
  else
    value = record.getValue();
  CallInst *use = builder.CreateIntrinsic(Intrinsic::fake_use, {}, value);
  use->setCannotMerge();
  use->setMetadata(kAssigns, MDNode::get(builder.getContext(),
                                         {record.getVariable(), expression}));
  record.eraseFromParent();
}

/// Returns the value if the use lets go of it, as it needs no register.
Value *RestoreRecord(Instruction &use, const MDNode &assigns) {
  // A location that no other has pairs the two in machine code.
  DILocation *place = MDNode::replaceWithDistinct(use.getDebugLoc()->clone());
  use.setDebugLoc(place);
  Value *value = use.getOperand(0);
  use.getParent()->insertDbgRecordBefore(
      DbgVariableRecord::createDbgVariableRecord(
          value, cast<DILocalVariable>(assigns.getOperand(0)),
          cast<DIExpression>(assigns.getOperand(1)), place),
      use.getIterator());
  if (!isa<Constant, AllocaInst>(value->stripInBoundsConstantOffsets()))
    return nullptr;
  // Zero has a register of its own, so it costs no instruction.
  use.setOperand(0, ConstantInt::get(use.getContext(), APInt(64, 0)));
  return value;
}

/// An argument is described where the function begins, by its register there.
bool CanMove(const MachineInstr &note) {
  return note.isDebugValueLike() &&
         none_of(note.debug_operands(), [](const MachineOperand &operand) {
           return operand.isReg() && operand.getReg().isPhysical();
         });
}

} // namespace

void ConvertAssignmentsToUses(Module &module) {
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      for (DbgVariableRecord *record : GetAssignments(instruction))
        ConvertToUse(*record, instruction);
}

void RestoreAssignments(Module &module) {
  SmallVector<WeakTrackingVH> released;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function)) {
      // These are the optimiser's own, and had no protection.
      for (DbgVariableRecord *record : GetAssignments(instruction))
        record->setKillLocation();
      if (const MDNode *assigns = instruction.getMetadata(kAssigns))
        released.push_back(RestoreRecord(instruction, *assigns));
    }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(released);
}

void PlaceAssignments(MachineFunction &function) {
  DenseMap<const DILocation *, MachineInstr *> uses;
  SmallVector<MachineInstr *> notes;
  for (MachineBasicBlock &block : function)
    for (MachineInstr &instruction : block)
      if (instruction.isFakeUse()) {
        uses.try_emplace(instruction.getDebugLoc(), &instruction);
        instruction.setDebugLoc({});
      } else if (CanMove(instruction)) {
        notes.push_back(&instruction);
      }
  for (MachineInstr *note : notes)
    if (MachineInstr *use = uses.lookup(note->getDebugLoc()))
      note->moveBefore(use);
}

} // namespace ascend::cc
