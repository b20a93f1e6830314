// Address spaces in types and names.
//
// What a device pointer points to gets a Clang address space, numbered as the
// DWARF address class is, so that it follows the pointer through expressions.
// Pointers to the stack stay generic, as `&local` is: Clang would refuse to mix
// the two otherwise.
#pragma once

#include "libascend/chip/Types.h"
#include "lldb/plugin/Lldb.h"

namespace ascend::plugin {

bool IsDeviceType(const CompilerType &type);

/// The memory that objects of this type are in, if the type says.
std::optional<MemorySpace> GetSpaceOfType(const CompilerType &type);
CompilerType WithSpace(const CompilerType &type, MemorySpace space);
/// The same for the target of a pointer or a reference.
std::optional<MemorySpace> GetSpaceOfPointee(const CompilerType &pointer);

/// Applies DW_AT_address_class to a pointer or reference type.
void ApplyAddressClass(Type &type, CompilerType &compiler_type);

/// Writes Clang's address spaces as msDebug does: `half *__ubuf__`.
std::string SpellAddressSpaces(std::string type_name);

/// Defines `__gm__` and its kind for expressions.
std::string GetQualifierMacros();

/// With no mix suffix, and with `__gm__` in place of `AS1`.
ConstString GetStandardMangling(ConstString mangled);

} // namespace ascend::plugin
