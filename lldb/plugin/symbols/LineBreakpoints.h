// Which matches of a source line become a breakpoint's locations.
#pragma once

#include "lldb/plugin/Lldb.h"

namespace ascend::plugin {

/// Host and kernel code may share a file. A breakpoint slides from `line` to
/// `matches`, which are of one module, only if the other side has nothing
/// closer.
bool HasCloserLine(Target &target, SearchFilter &filter,
                   const SymbolContextList &matches, uint32_t line);

/// Whether `other` is an optimizer's copy of the kernel code at `first`, as in
/// an unrolled loop. Another part of the same code begins differently.
bool IsCopy(Target &target, const SymbolContext &first,
            const SymbolContext &other);

} // namespace ascend::plugin
