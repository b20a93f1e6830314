// Values as GDB's clients expect to read them.
#pragma once

#include "msdebug-mi/protocol/Request.h"
#include "msdebug-mi/session/Lldb.h"

namespace ascend::mi {

/// Without the members of a structure, which is "{...}", or of an array, "[4]".
std::string FormatBriefly(SBValue value);
/// With its first 200 members: "{x = 1, y = {2, 3}}".
std::string FormatFully(SBValue value);
/// The low `size` bytes, in GDB's format x, d, u, o or t.
std::string FormatBits(uint64_t bits, size_t size, char format);

/// Whether the value is anything but an array, a structure or a union.
bool IsScalar(SBValue value);
/// Whether "simple values" include it: a scalar, or a tensor by its summary.
bool IsSimple(SBValue value);

/// Adds the type and the value, as far as `print` asks for them.
void AddValue(Tuple &fields, SBValue value, PrintValues print);

} // namespace ascend::mi
