// What LLDB drops as it parses DWARF, fetched from the entries themselves.
#pragma once

#include "libascend/unwind/Location.h"
#include "lldb/plugin/Lldb.h"

namespace ascend::plugin {

/// DW_AT_address_class, if the type is a device image's and has one.
std::optional<MemorySpace> GetAddressClassOf(Type &type);

/// False where the optimiser has dropped a result or an argument that nobody
/// uses.
bool FollowsCallingConvention(Function &function);

/// The compiler describes all calls only when it optimises.
bool IsOptimised(Function &function);

/// As the compiler wrote it; see GetLocation.
std::optional<Location> ReadLocation(Variable &variable, addr_t file_address);

} // namespace ascend::plugin
