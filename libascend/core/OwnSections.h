// Reads the sections that our writer adds to those of the runtime's format.
#pragma once

#include "libascend/core/Index.h"

namespace ascend {

/// False if the section is of no such type. The index must have its chip.
bool ReadOwnSection(const Section &section, CoreIndex &index);

} // namespace ascend
