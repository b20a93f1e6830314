// Where a variable is, once the debug information has been held against the
// code. libascend/unwind/ValueFlow.h says why the two can disagree.
#pragma once

#include "libascend/unwind/Location.h"
#include "lldb/plugin/Lldb.h"

namespace ascend::plugin {

/// The variable's location at an address of its image. It lives as long as the
/// module does. Nothing if the variable has none there.
std::optional<Location> GetLocation(Variable &variable, addr_t file_address);

/// Whether the place is the variable's only for a part of the function.
bool IsPassing(Variable &variable, const Location &location);

} // namespace ascend::plugin
