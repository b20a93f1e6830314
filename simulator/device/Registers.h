// A core's registers as a debugger or a core file sees them. Under stand-in
// code, those that it cannot name read as zero.
#pragma once

#include "libascend/driver/Protocol.h"
#include "simulator/device/Core.h"

namespace ascend::simulator {

class Registers {
public:
  explicit Registers(const Chip &chip);

  /// The register that a cell belongs to, or null.
  const Register *Find(uint64_t address) const;
  /// For any register but an error register. Nothing if it is not computed.
  std::optional<wire::Block> Read(const Core &core, const Register &reg,
                                  uint64_t address) const;

private:
  /// By their first cells.
  std::map<uint64_t, const Register *, std::greater<>> m_registers;
};

} // namespace ascend::simulator
