#pragma once

#include "libascend/driver/LiveDevice.h"
#include "libascend/unwind/CallStack.h"

#include <map>
#include <mutex>

namespace ascend {

/// The code on one device, and the traps in it: the user's breakpoints, and
/// those that a step needs for a moment. Any thread may use it at any time.
class Traps {
public:
  enum class Owner { User, Step };

  explicit Traps(LiveDevice &device) : m_device(device) {}

  void AddCode(LoadedCode code);
  Error RemoveCode(uint64_t base);
  /// Restores what a debugger that was killed has left in that image.
  Error RemoveStrays(uint64_t base);
  /// With no code, if the address is in none.
  LoadedCode FindCode(uint64_t address) const;
  /// With its addresses those of the device.
  std::optional<Instruction> Decode(uint64_t address) const;

  Error Insert(uint64_t address, Owner owner);
  Error Remove(uint64_t address, Owner owner);
  bool Has(uint64_t address) const;
  bool Has(uint64_t address, Owner owner) const;
  /// Those in vector functions, lifted or not.
  std::vector<uint64_t> GetHardwareBreakpoints() const;

  /// Where traps catch the cores that head for a user's breakpoint while it is
  /// lifted. None for any other address.
  std::vector<uint64_t> GetGuards(uint64_t address);
  /// Takes a trap out of the code, so that a core can get past, until Restore.
  Error Lift(uint64_t address);
  Error Restore(uint64_t address);

private:
  struct Site {
    bool IsWanted() const { return by_user || by_step || as_gate; }
    bool IsArmed() const { return IsWanted() && !lifted; }
    bool by_user = false, by_step = false, as_gate = false, lifted = false;
  };
  Error Set(uint64_t address, bool Site::*flag, bool value);
  Error UpdateGates(uint64_t address);

  LiveDevice &m_device;
  mutable std::recursive_mutex m_mutex;
  std::map<uint64_t, LoadedCode> m_code;
  std::map<uint64_t, Site> m_sites;
  std::map<uint64_t, std::vector<uint64_t>> m_guards;
};

} // namespace ascend
