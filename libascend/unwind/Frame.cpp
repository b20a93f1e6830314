#include "libascend/unwind/Frame.h"

#include "libascend/chip/Chip.h"

#include "llvm/Support/Endian.h"

namespace ascend {

constexpr unsigned kFirstDwarfRegister = 64;

std::optional<unsigned> GetGeneralRegister(uint64_t dwarf) {
  if (dwarf < kGeneralRegisters)
    return dwarf;
  if (dwarf - kFirstDwarfRegister < kGeneralRegisters)
    return dwarf - kFirstDwarfRegister;
  return std::nullopt;
}

Frame Frame::Innermost(Device &device, Viewpoint view, uint64_t pc) {
  Frame frame{&device, view, pc};
  for (unsigned number = 0; number < kGeneralRegisters; ++number)
    frame.registers[number] = {RegisterPlace::Kind::InRegister, number};
  return frame;
}

static Expected<uint64_t> ReadFromCore(const Frame &frame, uint64_t dwarf) {
  const Register *reg = frame.device->GetChip().FindDwarfRegister(dwarf);
  if (!reg || reg->size > sizeof(uint64_t))
    return Fail("DWARF register {0} holds no integer on this chip", dwarf);
  uint8_t bytes[sizeof(uint64_t)] = {};
  if (Error error =
          frame.device->ReadRegister(frame.view, *reg, {bytes, reg->size}))
    return error;
  return llvm::support::endian::read64le(bytes);
}

Expected<uint64_t> Frame::ReadGeneralRegister(unsigned number) const {
  auto [kind, value] = registers[number];
  switch (kind) {
  case RegisterPlace::Kind::InRegister:
    return ReadFromCore(*this, kFirstDwarfRegister + value);
  case RegisterPlace::Kind::InHalves: {
    Expected<uint64_t> low = ReadFromCore(*this, value & 0xffff);
    if (!low)
      return low;
    Expected<uint64_t> high = ReadFromCore(*this, value >> 16);
    if (!high)
      return high;
    return *high << 32 | *low;
  }
  case RegisterPlace::Kind::OnStack:
    return ReadInteger(value, sizeof(uint64_t));
  case RegisterPlace::Kind::Known:
    return value;
  case RegisterPlace::Kind::Lost:
    break;
  }
  if (position != Position::Scalar && !is_caller)
    return Fail("unavailable: a vector function has no GPR{0} that can be read",
                number);
  return Fail("unavailable: this frame's GPR{0} was not kept", number);
}

Expected<uint64_t> Frame::ReadDwarfRegister(uint64_t dwarf) const {
  std::optional<unsigned> number = GetGeneralRegister(dwarf);
  if (number == kFramePointer && former_frame_pointer)
    return *former_frame_pointer;
  if (number)
    return ReadGeneralRegister(*number);
  if (is_caller)
    return Fail("unavailable: DWARF register {0} was not kept", dwarf);
  return ReadFromCore(*this, dwarf);
}

Expected<uint64_t> Frame::ReadInteger(uint64_t address, unsigned size) const {
  uint8_t bytes[sizeof(uint64_t)] = {};
  if (size > sizeof(bytes))
    return Fail("an integer cannot have {0} bytes", size);
  if (Error error =
          device->ReadMemory(view, MemorySpace::Stack, address, {bytes, size}))
    return error;
  return llvm::support::endian::read64le(bytes);
}

} // namespace ascend
