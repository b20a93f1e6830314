// Follows values that were not computed through one core's registers, so that
// the simulator never makes one up. It costs nothing until there is one.
#pragma once

#include "simulator/device/Access.h"
#include "simulator/device/Context.h"

#include <bitset>
#include <optional>
#include <utility>

namespace ascend::simulator {

class Tracker {
public:
  Tracker(Core &core, NotComputed &memory) : m_core(core), m_memory(memory) {}
  void Reset();

  /// All that follows is about the registers and the stack of this context.
  void Enter(Context &context);
  /// While a register or a byte of the stack is not computed, each operation
  /// must go between Admit and Retire, and reach its stack through the core.
  bool IsActive() const { return m_active; }
  /// False, with a fault raised, if it needs a value that was not computed.
  bool Admit(const Op &op);
  void Retire(const Op &op);

  /// What was read so far in this instruction passes to all that it writes.
  void Note(const uint8_t *bytes, uint64_t size, Access::Mode mode) {
    if (mode != Access::Write && !taint)
      taint = m_memory.Find(bytes, size);
    if (mode != Access::Read)
      m_memory.Set(bytes, size, taint || !m_detour ? taint : m_detour->cause);
  }
  /// A plain copy is followed byte by byte.
  void NoteCopy(const uint8_t *to, const uint8_t *from, uint64_t size) {
    if (std::exchange(taint, nullptr))
      m_memory.Carry(to, from, size);
  }

  bool IsAllKnown() const { return m_memory.IsAllKnown(); }
  /// How many of the first bytes are all known, or all share a cause.
  uint64_t CountAlike(const uint8_t *bytes, uint64_t size) const {
    NotComputed::Run run = m_memory.FindRun(bytes, size);
    return !run.cause ? size : run.offset ? run.offset : run.size;
  }
  Cause Find(const uint8_t *bytes, uint64_t size) const {
    return m_memory.Find(bytes, size);
  }

  Cause Get(uint8_t number) const { return m_context->GetCause(number); }
  /// That of the first register that has one.
  Cause FindCause(std::initializer_list<uint8_t> numbers) const;
  void Set(uint8_t number, Cause cause);
  /// The same as Admit, for a value or for registers that `what` depends on.
  bool Require(Cause cause, const char *what);
  bool Require(std::initializer_list<uint8_t> numbers, const char *what) {
    return Require(FindCause(numbers), what);
  }

  /// Blames the current instruction, or with "an overflow in " a part of it.
  Cause MakeCause(const char *part = "");
  /// The same, and counts it as an operation that is not modelled.
  Cause Skip(const char *part = "");
  /// The same, for a read of the flags that note an overflow.
  Cause SkipOverflowFlags() { return m_overflow_flags = Skip(); }
  void Spoil(const uint8_t *bytes, uint64_t size, Cause cause) {
    m_memory.Set(bytes, size, cause);
  }

  Cause taint = nullptr;

private:
  /// Code that may or may not have run. All that it writes is not computed.
  struct Detour {
    Cause cause;
    uint64_t end;
    std::bitset<kRegisterSlots> written;
  };
  bool TakeDetour(const Op &branch);
  bool IsStackKnown() const {
    return !m_memory.Find(m_context->stack.bytes, m_context->stack.size);
  }

  Core &m_core;
  NotComputed &m_memory;
  Context *m_context = nullptr;
  Cause m_overflow_flags = nullptr;
  std::optional<Detour> m_detour;
  bool m_active = false;
};

} // namespace ascend::simulator
