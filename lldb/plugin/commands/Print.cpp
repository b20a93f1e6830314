#include "lldb/plugin/commands/Commands.h"

#include "lldb/Expression/ExpressionVariable.h"

namespace ascend::plugin {

/// LLDB would print the result as it was, and compute with its source as it is.
static void FreezeIfNumbered(ExpressionVariable &result) {
  if (!llvm::all_of(result.GetName().GetStringRef().substr(1), llvm::isDigit))
    return;
  result.m_live_sp.reset();
  result.m_flags = ExpressionVariable::EVNeedsAllocation;
}

static Error KeepResults(Invocation &invocation,
                         llvm::function_ref<void()> original) {
  PersistentExpressionState *results =
      invocation.context.GetTargetRef().GetPersistentExpressionStateForLanguage(
          lldb::eLanguageTypeC_plus_plus);
  const size_t count = results ? results->GetSize() : 0;
  original();
  for (size_t i = count; results && i < results->GetSize(); ++i)
    FreezeIfNumbered(*results->GetVariableAtIndex(i));
  return Error::success();
}

/// msDebug's `p` numbers its results, as in "(int) $0 = 7".
static Error PrintNumbered(Invocation &invocation,
                           llvm::function_ref<void()> original) {
  std::string &line = invocation.arguments.front();
  // A register or an earlier result has a name already.
  OptionsWithRaw parts(line);
  llvm::StringRef expression = llvm::StringRef(parts.GetRawPart()).trim();
  const bool has_name = expression.starts_with('$') &&
                        llvm::all_of(expression.drop_front(), [](char letter) {
                          return llvm::isAlnum(letter) || letter == '_';
                        });
  if (!has_name)
    line = (parts.HasArgs() ? "--persistent-result on "
                            : "--persistent-result on -- ") +
           line;
  return KeepResults(invocation, original);
}

void AddPrintCommands(CommandInterpreter &interpreter) {
  ExtendCommand(interpreter,
                {"dwim-print", nullptr, {}, IsOnCore, PrintNumbered});
  ExtendCommand(interpreter,
                {"expression", nullptr, {}, IsOnCore, KeepResults});
}

} // namespace ascend::plugin
