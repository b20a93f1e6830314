#include "lldb/plugin/symbols/FrameNames.h"

#include "libascend/binary/SymbolNames.h"

#include "lldb/Core/FormatEntity.h"

namespace ascend::plugin {

static std::string GetShortName(const Mangled &name) {
  return ShortenTemplates(
      name.GetName(Mangled::ePreferDemangledWithoutArguments));
}

void PrintFrameName(const SymbolContext &code, const ExecutionContext *context,
                    Stream &stream) {
  stream << GetShortName(code.function->GetMangled());
  Block *inlined =
      code.block ? code.block->GetContainingInlinedBlock() : nullptr;
  if (inlined) {
    const InlineFunctionInfo &info = *inlined->GetInlinedFunctionInfo();
    stream << " [inlined] "
           << (info.GetMangled() ? GetShortName(info.GetMangled())
                                 : ShortenTemplates(info.GetName()));
  }

  VariableList arguments;
  Block &body = inlined ? *inlined : code.function->GetBlock(true);
  if (lldb::VariableListSP variables = body.GetBlockVariableList(true))
    variables->AppendVariablesWithScope(lldb::eValueTypeVariableArgument,
                                        arguments);
  stream << '(';
  const BriefSummaries brief;
  FormatEntity::PrettyPrintFunctionArguments(
      stream, arguments,
      context ? context->GetBestExecutionContextScope() : nullptr);
  stream << ')';
}

} // namespace ascend::plugin
