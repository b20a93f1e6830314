// The parts that run the vendor compiler's code for the 910B.
#pragma once

#include "libascend/isa/AiCore.h"
#include "simulator/device/Access.h"
#include "simulator/device/Context.h"

namespace ascend::simulator {

/// Of a register that packs an instruction's settings.
constexpr uint64_t Field(uint64_t value, unsigned low, unsigned width) {
  return value >> low & ((1ULL << width) - 1);
}

Op TranslateAiCore(uint32_t bits, uint64_t address);

/// The register that JUMPCMP compares with.
uint8_t GetComparand(aicore::Word jump);

/// Runs an Op::Kind::AiCore. With Stop::Paused, the PC has moved on.
Stop RunAiCore(Core &core, Context &context, const Op &op);

/// These are false if the word is not one of theirs.
bool RunAiCoreMove(Core &core, const uint64_t *x, aicore::Opcode opcode,
                   aicore::Word word);
bool RunAiCoreVector(Core &core, uint64_t *x, const Op &op);

/// Counts the instruction as not modelled, and marks all that it could write:
/// the memory from the address in a register on, as strides have no sign.
void SkipUnit(Core &core, const uint64_t *x, uint8_t destination, Memory memory,
              Pipe pipe);

} // namespace ascend::simulator
