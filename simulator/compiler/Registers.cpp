#include "simulator/compiler/Registers.h"

#include "libascend/isa/Native.h"

#include <initializer_list>

namespace ascend::cc {
namespace {

/// The lowest bit of each register field.
enum Field { Rd = 7, Rs1 = 15, Rs2 = 20, Rs3 = 27 };

uint32_t Rename(uint32_t word, std::initializer_list<Field> fields) {
  for (Field field : fields) {
    unsigned number = word >> field & 31;
    word ^= (number ^ RenameRegister(number)) << field;
  }
  return word;
}

} // namespace

uint32_t RenameRegisters(uint32_t word) {
  switch (word & 0x7f) {
  case 0x17: // AUIPC
  case 0x37: // LUI
  case 0x6f: // JAL
    return Rename(word, {Rd});
  case 0x03: // LOAD
  case 0x13: // OP-IMM
  case 0x1b: // OP-IMM-32
  case 0x67: // JALR
  case 0x73: // SYSTEM
  case native::kControlOpcode:
    return Rename(word, {Rd, Rs1});
  case 0x23: // STORE
  case 0x63: // BRANCH
    return Rename(word, {Rs1, Rs2});
  case 0x53: // OP-FP. With bit 30, rs2 names a conversion, not a register.
    if (word >> 30 & 1)
      return Rename(word, {Rd, Rs1});
    [[fallthrough]];
  case 0x33: // OP
  case 0x3b: // OP-32
    return Rename(word, {Rd, Rs1, Rs2});
  case 0x43: // FMADD
  case 0x47: // FMSUB
  case 0x4b: // FNMSUB
  case 0x4f: // FNMADD
  case native::kWorkOpcode:
    return Rename(word, {Rd, Rs1, Rs2, Rs3});
  default:
    return word;
  }
}

} // namespace ascend::cc
