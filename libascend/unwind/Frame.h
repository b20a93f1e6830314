#pragma once

#include "libascend/device/Device.h"
#include "libascend/isa/InstructionSet.h"

#include <array>

namespace ascend {

constexpr unsigned kGeneralRegisters = 32;

/// Which general register a DWARF number names. The vendor's compiler counts
/// from 64, and the kernels in the vendor's test cores from 0.
std::optional<unsigned> GetGeneralRegister(uint64_t dwarf);

/// Where a frame's value of a general register is now.
struct RegisterPlace {
  enum class Kind : uint8_t { Lost, InRegister, InHalves, OnStack, Known };
  Kind kind = Kind::Lost;
  /// The register's number; the DWARF numbers of its halves, with the high
  /// one's shifted by 16; the stack address; or the value itself.
  uint64_t value = 0;
};

/// One activation of a function. It reads the device only when asked to.
struct Frame {
  /// With every register as the core has it.
  static Frame Innermost(Device &device, Viewpoint view, uint64_t pc);

  Expected<uint64_t> ReadGeneralRegister(unsigned number) const;
  Expected<uint64_t> ReadDwarfRegister(uint64_t dwarf) const;
  /// An integer of up to 8 bytes, through a pointer of no address space.
  Expected<uint64_t> ReadInteger(uint64_t address, unsigned size) const;

  /// An address within the instruction that is under way.
  uint64_t GetLookupPc() const { return is_caller ? pc - 1 : pc; }

  Device *device = nullptr;
  Viewpoint view;
  uint64_t pc = 0;
  Position position = Position::Scalar;
  /// The caller's stack pointer, which tells activations apart; 0 if unknown.
  uint64_t cfa = 0;
  /// An epilogue restores the caller's, but the variables go by this one.
  std::optional<uint64_t> former_frame_pointer;
  /// Whether `pc` is a return address.
  bool is_caller = false;
  /// Set if the core ran on after a fault at `pc`: the registers and the stack
  /// are as they were at this later lookup PC.
  std::optional<uint64_t> state_pc;
  std::array<RegisterPlace, kGeneralRegisters> registers;
};

} // namespace ascend
