#pragma once

#include "simulator/device/NotComputed.h"
#include "simulator/device/Op.h"

#include <vector>

namespace ascend::simulator {

/// Host memory that stands at some addresses of a core.
struct Window {
  /// Null unless the range lies within it.
  uint8_t *Locate(uint64_t start, uint64_t length) const {
    return length <= size && start - address <= size - length
               ? bytes + (start - address)
               : nullptr;
  }

  uint64_t address = 0, size = 0;
  uint8_t *bytes = nullptr;
};

/// What runs instructions: a scalar unit, a SIMD function or a SIMT thread.
struct Context {
  Cause GetCause(uint8_t number) const {
    return causes.empty() ? nullptr : causes[number];
  }

  uint64_t x[kRegisterSlots] = {};
  /// For each register; empty while all are computed.
  std::vector<Cause> causes;
  uint64_t pc = 0;
  Window stack;
  /// Calls that have not returned, and for the memory checks, which they are.
  uint32_t depth = 0, call_chain = 0;
  /// The instruction at `pc` has had its effect, and is only being shown.
  bool lingering = false;
};

/// Why a core stopped executing. Except with Paused, it stands at the
/// instruction that is the cause.
enum class Stop : uint8_t {
  /// Its budget is spent.
  Paused,
  Blocked,
  /// A vector function is to start. Only a core's own parts see this.
  Launch,
  End,
  Breakpoint,
  Fault,
  /// Of the memory checks.
  Finding,
};

class Core;

/// Runs a context, and takes what it used from `budget`. The unit is one scalar
/// instruction; other work costs about as much as the host's time for it.
Stop Execute(Core &core, Context &context, int64_t &budget);

} // namespace ascend::simulator
