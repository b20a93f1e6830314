// Stand-in instructions as text.
#include "libascend/isa/Operands.h"
#include "libascend/isa/StandIn.h"

namespace ascend::standin {

using llvm::StringRef;
using native::Control;

namespace {

/// In the order of Opcode, of native::Control and of native::Work.
constexpr StringRef kMnemonics[] = {
#define OPCODE(name, mnemonic, match, format) mnemonic,
#include "libascend/isa/StandIn.def"
};
constexpr StringRef kControlNames[] = {
    "read_special",   "set_flag",        "wait_flag",  "barrier",
    "set_cross_core", "wait_cross_core", "set_atomic", "sync_threads"};
constexpr StringRef kWorkNames[] = {
    "copy",        "vector",      "mmad",        "print",
    "launch_simd", "launch_simt", "mark_tensor", "compare_exchange",
    "calculate",   "act_for",     "peek",        "mark_synchronized"};

StringRef GetWorkName(const Decoded &work) {
  return size_t(work.immediate) < std::size(kWorkNames)
             ? kWorkNames[work.immediate]
             : "";
}

void PrintControl(const Decoded &control, Operands &out) {
  unsigned low = control.immediate & 0xf, high = control.immediate >> 4 & 0xf;
  switch (Control(control.funct3)) {
  case Control::ReadSpecial:
    out.Register(control.rd).Next().Decimal(control.immediate);
    break;
  case Control::SetFlag:
  case Control::WaitFlag:
    out.Pipe(low).Next().Pipe(high).Registers({control.rs1});
    break;
  case Control::Barrier:
    out.Pipe(low);
    break;
  case Control::SetCross:
    out.Pipe(low).Next().Decimal(high).Registers({control.rs1});
    break;
  case Control::WaitCross:
  case Control::SetAtomic:
    out.Register(control.rs1);
    break;
  case Control::SyncThreads:
    break;
  }
}

void PrintRounding(const Decoded &decoded, Operands &out) {
  static constexpr StringRef kModes[] = {"rne", "rtz", "rdn", "rup", "rmm"};
  if (decoded.funct3 < std::size(kModes))
    out.Next().Text(kModes[decoded.funct3]);
}

void PrintOperands(const Decoded &d, uint64_t address, Operands out) {
  switch (d.format) {
  case Format::Bare:
  case Format::Fence:
    break;
  case Format::Control:
    PrintControl(d, out);
    break;
  case Format::Work:
    out.Registers({d.rd, d.rs1, d.rs2, d.rs3});
    break;
  case Format::Upper:
    out.Register(d.rd).Next().Hex(uint32_t(d.immediate) >> 12);
    break;
  case Format::Jump:
    out.Register(d.rd).Next().Hex(address + d.immediate);
    break;
  case Format::Branch:
    out.Registers({d.rs1, d.rs2}).Next().Hex(address + d.immediate);
    break;
  case Format::Load:
  case Format::Store:
    out.Register(d.format == Format::Load ? d.rd : d.rs2);
    out.Next().Decimal(d.immediate).Text("(").Register(d.rs1).Text(")");
    break;
  case Format::Immediate:
  case Format::Shift:
  case Format::ShiftWord:
    out.Registers({d.rd, d.rs1}).Next().Decimal(d.immediate);
    break;
  case Format::Register:
  case Format::Float:
    out.Registers({d.rd, d.rs1, d.rs2});
    break;
  case Format::FloatClass:
    out.Registers({d.rd, d.rs1});
    break;
  case Format::Fused:
    PrintRounding(d, out.Registers({d.rd, d.rs1, d.rs2, d.rs3}));
    break;
  case Format::FloatRounded:
    PrintRounding(d, out.Registers({d.rd, d.rs1, d.rs2}));
    break;
  case Format::FloatUnary:
  case Format::FloatConvert:
    PrintRounding(d, out.Registers({d.rd, d.rs1}));
    break;
  }
}

StringRef GetMnemonic(const Decoded &decoded) {
  switch (decoded.opcode) {
  case Opcode::Unknown:
    return "";
  case Opcode::Control:
    return kControlNames[decoded.funct3];
  case Opcode::Work:
    return GetWorkName(decoded);
  default:
    return kMnemonics[size_t(decoded.opcode)];
  }
}

} // namespace

InstructionText GetText(const Instruction &instruction) {
  Decoded decoded = Decode(instruction.bits);
  InstructionText text{GetMnemonic(decoded)};
  if (text.mnemonic.empty())
    return GetUnknownText("unknown", instruction);
  uint8_t type = uint8_t(decoded.float_type);
  for (char &letter : text.mnemonic)
    if (letter == '?')
      letter = "sdh"[std::exchange(type, decoded.rs2)];
  PrintOperands(decoded, instruction.address, Operands(text, "x"));
  return text;
}

} // namespace ascend::standin
