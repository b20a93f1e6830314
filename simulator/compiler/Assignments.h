// A debug record says what a variable becomes, but passes owe it nothing. They
// rewrite its value, move it, or drop it with a branch that does nothing else,
// and the variable then shows an earlier or a later value. So each record
// crosses the optimiser as an instruction with a side effect, `llvm.fake.use`,
// which keeps its place and its operand's meaning.
#pragma once

namespace llvm {
class MachineFunction;
class Module;
} // namespace llvm

namespace ascend::cc {

void ConvertAssignmentsToUses(llvm::Module &module);

/// Gives each use its record back. The uses stay, to mark the places.
void RestoreAssignments(llvm::Module &module);

/// Instruction selection may move a record up to where its value is computed.
/// This returns each to its use.
void PlaceAssignments(llvm::MachineFunction &function);

} // namespace ascend::cc
