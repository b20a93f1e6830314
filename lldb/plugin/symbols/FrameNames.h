#pragma once

#include "lldb/plugin/Lldb.h"

#include "llvm/Support/SaveAndRestore.h"

namespace ascend::plugin {

/// While it lives, this thread's summaries of tensors read no elements, as
/// suits the arguments of a frame.
struct BriefSummaries : llvm::SaveAndRestore<bool> {
  BriefSummaries() : SaveAndRestore(wanted, true) {}
  static inline thread_local bool wanted = false;
};

/// "OUTER [inlined] INNER(args)", as msDebug has it, with long template
/// argument lists cut short. `code` has a function.
void PrintFrameName(const SymbolContext &code, const ExecutionContext *context,
                    Stream &stream);

} // namespace ascend::plugin
