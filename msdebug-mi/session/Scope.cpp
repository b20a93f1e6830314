#include "msdebug-mi/session/Scope.h"

#include "msdebug-mi/session/SimpleExpression.h"

namespace ascend::mi {

/// Clang's first message, without the picture of the source around it.
static Error Explain(const SBError &status) {
  StringRef text = status.GetCString();
  if (size_t start = text.find("error: "); start != text.npos)
    text = text.substr(start + strlen("error: ")).split('\n').first;
  if (text.starts_with("<user expression"))
    text = text.split(": ").second;
  return MakeError(text);
}

Expected<SBValue> Scope::Evaluate(const std::string &expression) const {
  SBFrame where = frame;
  if (expression == "$_thread" || expression == "$_gthread")
    return MakeInteger(target, eBasicTypeInt, thread ? thread.GetIndexID() : 0);
  if (SBValue value = where
                          ? EvaluateSimpleExpression(expression, frame, target)
                          : SBValue())
    return value;

  SBExpressionOptions options;
  options.SetSuppressPersistentResult(true);
  options.SetIgnoreBreakpoints(true);
  options.SetAutoApplyFixIts(false);
  SBValue value =
      where ? where.EvaluateExpression(expression.c_str(), options)
            : SBTarget(target).EvaluateExpression(expression.c_str(), options);
  SBError status = value.GetError();
  // LLDB's way to say that the expression was of type void.
  constexpr uint32_t kNoResult = 0x1001;
  if (status.Fail() && status.GetError() != kNoResult)
    return Explain(status);
  return value;
}

} // namespace ascend::mi
