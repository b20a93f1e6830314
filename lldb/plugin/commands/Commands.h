// Each function adds the commands of the file that it is named after.
#pragma once

#include "lldb/plugin/commands/Command.h"

namespace ascend::plugin {

void AddInfoCommands(CommandInterpreter &interpreter);
void AddFocusCommands(CommandInterpreter &interpreter);
void AddMemoryCommands(CommandInterpreter &interpreter);
void AddFindCommands(CommandInterpreter &interpreter);
void AddRegisterCommands(CommandInterpreter &interpreter);
void AddSaveCoreCommands(CommandInterpreter &interpreter);
void AddPrintCommands(CommandInterpreter &interpreter);
void AddImageCommands(CommandInterpreter &interpreter);
void AddTensorCommands(CommandInterpreter &interpreter);
void AddRunCommands(CommandInterpreter &interpreter);
void AddApplyCommands(CommandInterpreter &interpreter);
void AddExplainCommands(CommandInterpreter &interpreter);

inline void AddCommands(CommandInterpreter &interpreter) {
  AddCommandGroup(interpreter, "ascend", "Commands for Ascend devices.");
  AddInfoCommands(interpreter);
  AddFocusCommands(interpreter);
  AddMemoryCommands(interpreter);
  AddFindCommands(interpreter);
  AddRegisterCommands(interpreter);
  AddSaveCoreCommands(interpreter);
  AddPrintCommands(interpreter);
  AddImageCommands(interpreter);
  AddTensorCommands(interpreter);
  AddRunCommands(interpreter);
  AddApplyCommands(interpreter);
  AddExplainCommands(interpreter);
}

} // namespace ascend::plugin
