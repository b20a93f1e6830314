// Translates the code that msdebug-cc emits.
#include "libascend/isa/StandIn.h"

#include "simulator/device/Op.h"

namespace ascend::simulator {
namespace {

using Kind = Op::Kind;
using standin::Opcode;

uint8_t Source(uint8_t number) { return number ? number : kZeroRegister; }

Kind GetJumpKind(const standin::Decoded &jump) {
  if (jump.rd != 0)
    return Kind::Call;
  return jump.opcode == Opcode::Jalr && jump.rs1 == kLinkRegister ? Kind::Return
                                                                  : Kind::Jump;
}

} // namespace

Op TranslateStandIn(uint32_t word, uint64_t address) {
  standin::Decoded decoded = standin::Decode(word);
  uint8_t rd = decoded.rd ? decoded.rd : kSinkRegister;
  uint8_t rs1 = Source(decoded.rs1), rs2 = Source(decoded.rs2),
          rs3 = Source(decoded.rs3);
  uint64_t immediate = decoded.immediate;

  auto registers = [&](Kind kind) { return Op{kind, rd, rs1, rs2}; };
  auto constant = [&](Kind kind) {
    return Op{.kind = kind, .rd = rd, .rs1 = rs1, .immediate = immediate};
  };
  auto store = [&](Kind kind) {
    return Op{.kind = kind, .rs1 = rs1, .rs2 = rs2, .immediate = immediate};
  };
  auto branch = [&](Kind kind) {
    return Op{
        .kind = kind, .rs1 = rs1, .rs2 = rs2, .immediate = address + immediate};
  };

  switch (decoded.opcode) {
    // clang-format off
  case Opcode::Add:   return registers(Kind::Add);
  case Opcode::Sub:   return registers(Kind::Sub);
  case Opcode::And:   return registers(Kind::And);
  case Opcode::Or:    return registers(Kind::Or);
  case Opcode::Xor:   return registers(Kind::Xor);
  case Opcode::Sll:   return registers(Kind::ShiftLeft);
  case Opcode::Srl:   return registers(Kind::ShiftRight);
  case Opcode::Sra:   return registers(Kind::ShiftRightSigned);
  case Opcode::Slt:   return registers(Kind::Less);
  case Opcode::Sltu:  return registers(Kind::LessUnsigned);
  case Opcode::Mul:   return registers(Kind::Mul);
  case Opcode::Mulh:  return registers(Kind::MulHigh);
  case Opcode::Mulhsu: return registers(Kind::MulHighMixed);
  case Opcode::Mulhu: return registers(Kind::MulHighUnsigned);
  case Opcode::Div:   return registers(Kind::Div);
  case Opcode::Divu:  return registers(Kind::DivUnsigned);
  case Opcode::Rem:   return registers(Kind::Rem);
  case Opcode::Remu:  return registers(Kind::RemUnsigned);
  case Opcode::Addw:  return registers(Kind::Add32);
  case Opcode::Subw:  return registers(Kind::Sub32);
  case Opcode::Sllw:  return registers(Kind::ShiftLeft32);
  case Opcode::Srlw:  return registers(Kind::ShiftRight32);
  case Opcode::Sraw:  return registers(Kind::ShiftRightSigned32);
  case Opcode::Mulw:  return registers(Kind::Mul32);
  case Opcode::Divw:  return registers(Kind::Div32);
  case Opcode::Divuw: return registers(Kind::DivUnsigned32);
  case Opcode::Remw:  return registers(Kind::Rem32);
  case Opcode::Remuw: return registers(Kind::RemUnsigned32);
  case Opcode::Addi:  return constant(Kind::Add);
  case Opcode::Andi:  return constant(Kind::And);
  case Opcode::Ori:   return constant(Kind::Or);
  case Opcode::Xori:  return constant(Kind::Xor);
  case Opcode::Slli:  return constant(Kind::ShiftLeft);
  case Opcode::Srli:  return constant(Kind::ShiftRight);
  case Opcode::Srai:  return constant(Kind::ShiftRightSigned);
  case Opcode::Slti:  return constant(Kind::Less);
  case Opcode::Sltiu: return constant(Kind::LessUnsigned);
  case Opcode::Addiw: return constant(Kind::Add32);
  case Opcode::Slliw: return constant(Kind::ShiftLeft32);
  case Opcode::Srliw: return constant(Kind::ShiftRight32);
  case Opcode::Sraiw: return constant(Kind::ShiftRightSigned32);
  case Opcode::Lb:    return constant(Kind::LoadI8);
  case Opcode::Lh:    return constant(Kind::LoadI16);
  case Opcode::Lw:    return constant(Kind::LoadI32);
  case Opcode::Lbu:   return constant(Kind::LoadU8);
  case Opcode::Lhu:   return constant(Kind::LoadU16);
  case Opcode::Lwu:   return constant(Kind::LoadU32);
  case Opcode::Ld:    return constant(Kind::Load64);
  case Opcode::Jalr:  return constant(GetJumpKind(decoded));
  case Opcode::Sb:    return store(Kind::Store8);
  case Opcode::Sh:    return store(Kind::Store16);
  case Opcode::Sw:    return store(Kind::Store32);
  case Opcode::Sd:    return store(Kind::Store64);
  case Opcode::Beq:   return branch(Kind::BranchEqual);
  case Opcode::Bne:   return branch(Kind::BranchNotEqual);
  case Opcode::Blt:   return branch(Kind::BranchLess);
  case Opcode::Bge:   return branch(Kind::BranchNotLess);
  case Opcode::Bltu:  return branch(Kind::BranchLessUnsigned);
  case Opcode::Bgeu:  return branch(Kind::BranchNotLessUnsigned);
  // clang-format on
  case Opcode::Lui:
    return {.kind = Kind::Add, .rd = rd, .immediate = immediate};
  case Opcode::Auipc:
    return {.kind = Kind::Add, .rd = rd, .immediate = address + immediate};
  case Opcode::Jal:
    return {.kind = GetJumpKind(decoded),
            .rd = rd,
            .immediate = address + immediate};
  case Opcode::Fence:
    return {Kind::Add};
  case Opcode::Control:
    return {.kind = Kind::Control,
            .rd = rd,
            .rs1 = rs1,
            .code = decoded.funct3,
            .immediate = immediate};
  case Opcode::Work:
    return {Kind::Work, Source(decoded.rd), rs1, rs2, rs3, uint8_t(immediate)};
  case Opcode::End:
    return {Kind::End};
  case Opcode::Breakpoint:
    return {Kind::Breakpoint};
  case Opcode::Assert:
  case Opcode::Ebreak:
  case Opcode::Unimp:
    return {Kind::Assert};
  case Opcode::Unknown:
    return {Kind::Illegal};
  default:
    // A field that is no operand must not pass a register's state on.
    bool is_unary =
        decoded.opcode == Opcode::Fsqrt || decoded.opcode >= Opcode::Fclass;
    return {Kind::Float,
            rd,
            rs1,
            is_unary ? kZeroRegister : rs2,
            decoded.opcode < Opcode::Fadd ? rs3 : kZeroRegister,
            uint8_t(decoded.opcode),
            {uint8_t(decoded.float_type)},
            decoded.funct3,
            decoded.rs2};
  }
}

} // namespace ascend::simulator
