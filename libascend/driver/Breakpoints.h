// The loaded code of one device, and what has been planted in it.
#pragma once

#include "libascend/device/Device.h"
#include "libascend/driver/GlobalMemory.h"

#include <set>

namespace ascend {

class Breakpoints {
public:
  Breakpoints(const Chip &chip, Channel &channel, GlobalMemory &memory)
      : m_chip(chip), m_channel(channel), m_memory(memory) {}

  void AddCode(uint64_t base, uint64_t size) { m_code[base] = size; }
  Error RemoveCode(uint64_t base);

  Error InsertTrap(uint64_t address);
  Error RemoveTrap(uint64_t address);
  bool HasTrap(uint64_t address) const;
  /// Takes out everything, going on after a failure.
  Error RemoveAll();
  Error RemoveStrays(uint64_t address, llvm::ArrayRef<uint8_t> code);
  /// Puts the original instructions into bytes that were read at `address`.
  void Hide(uint64_t address, llvm::MutableArrayRef<uint8_t> bytes) const;
  /// Refuses a write over a trap.
  Error PrepareWrite(uint64_t address, uint64_t size);

  Error InsertHardware(uint64_t address);
  void RemoveHardware(uint64_t address) { m_wanted.erase(address); }
  bool HasHardware(uint64_t address) const;
  bool UsesHardware() const { return !m_wanted.empty() || !m_armed.empty(); }
  /// Brings the halted device's breakpoints into line with what is wanted.
  Error ArmHardware(uint16_t stream);

  void SetVectorFunctionStart(CoreId core, uint64_t address) {
    m_function_starts[core] = address;
  }
  /// Supplies the bits that the PC of a core in SIMD code lacks.
  void RepairPc(CoreState &state) const;

private:
  using Word = wire::Bytes<sizeof wire::kTrap>;

  /// An instruction whose original bytes are known.
  struct Site {
    /// A patch that failed half way leaves a site in doubt.
    enum class State : uint8_t { Original, Trapped, InDoubt };
    Word original;
    State state = State::Original;
  };

  Error Patch(uint64_t address, Site &site, Site::State goal);
  Error Restore(uint64_t address, uint64_t size);
  Error SendHardware(wire::Command command, uint64_t address, uint16_t stream);

  const Chip &m_chip;
  Channel &m_channel;
  GlobalMemory &m_memory;
  /// Sizes, by base.
  std::map<uint64_t, uint64_t> m_code;
  std::map<uint64_t, Site> m_sites;
  std::set<uint64_t> m_wanted;
  /// The stream that each hardware breakpoint was set for, by address.
  std::map<uint64_t, uint16_t> m_armed;
  std::map<CoreId, uint64_t> m_function_starts;
};

} // namespace ascend
