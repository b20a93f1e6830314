// Which instruction set an image is in.
#pragma once

#include "libascend/binary/ImageTarget.h"
#include "libascend/isa/InstructionSet.h"

namespace ascend {

const InstructionSet &GetInstructionSet(const ImageTarget &target);

} // namespace ascend
