#pragma once

#include "libascend/device/Device.h"
#include "simulator/device/Countdown.h"
#include "simulator/device/CrossFlags.h"
#include "simulator/device/Program.h"

namespace ascend::simulator {

class Core;

/// How a task ended, if not well.
struct Failure {
  /// An aclError.
  int32_t code;
  std::string text;
  bool dumped_core = false;
};

/// One launch of a kernel.
struct Task {
  std::shared_ptr<Program> program;
  const Kernel *kernel;
  /// How many cores of each type run one block.
  TaskRatio ratio;
  uint32_t stream, id, blocks;
  DeviceMemory::Range arguments;
  /// They were copied for this launch, and go when it ends.
  bool owns_arguments;
  /// Time spent halted by a debugger does not count.
  Countdown countdown{Clock::duration::zero()};

  // The rest is the machine's.
  uint32_t started_blocks = 0;
  std::vector<Core *> cores;
  CrossFlags cross_flags;
  int64_t quantum = 0;
  /// On the memory checks' clock.
  uint64_t start_tick = 0;
  /// A task starts out so, until it is submitted.
  bool halted = true;
  bool deadlocked = false, finished = false;
  /// The event that is due once no core is left in mid-step, and its thread.
  std::optional<std::pair<CoreState, uint16_t>> stepped;
  std::optional<Failure> failure;
  /// An instruction's address, and the part of it that is meant, if any.
  using Gap = std::pair<uint64_t, llvm::StringRef>;
  /// How often each ran that is not modelled.
  std::map<Gap, uint64_t> skipped;
  std::map<Gap, Cause> causes;
};

} // namespace ascend::simulator
