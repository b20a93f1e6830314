// `memory read` in the number formats that LLDB lacks, laid out as float16[]
// is.
#pragma once

#include "libascend/tensor/ElementType.h"
#include "lldb/plugin/commands/Command.h"

namespace ascend::plugin {

/// Nothing for a format of LLDB's own, or an unknown one.
std::optional<ElementType> FindExtraFormat(llvm::StringRef format);

struct Rows {
  /// With the options of `memory read`, from an address and perhaps to another.
  static Expected<Rows> Parse(Invocation &invocation, ElementType type,
                              llvm::ArrayRef<addr_t> addresses);
  /// Then moves on to those that follow.
  Error Print(Invocation &invocation);

  ElementType type;
  addr_t address;
  /// In bytes.
  uint64_t row_size = 128, size = 0;
};

} // namespace ascend::plugin
