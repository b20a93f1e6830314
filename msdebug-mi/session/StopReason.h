// LLDB's reasons for a stop, in GDB's terms.
#pragma once

#include "msdebug-mi/session/Breakpoints.h"

#include <functional>

namespace ascend::mi {

/// What the command that resumed the program means to reach.
struct Goal {
  /// The reason to give for a completed step, if LLDB's own will not do.
  std::string reason;
  /// Reaching this breakpoint completes the step. It goes at the next stop.
  SBBreakpoint breakpoint;
  /// The one that steps.
  SBThread thread;
  /// For a step with a count.
  int64_t steps_left = 0;
  std::function<SBError()> step;
};

struct Stop {
  /// The reason, and what goes with it.
  Tuple fields;
  /// For the console. Empty after a step.
  std::string message;
  /// Numbers of the breakpoints and watchpoints whose counts have grown.
  std::vector<int64_t> hit;
};

/// The thread whose reason the client should hear.
SBThread FindStoppedThread(SBProcess &process);

Stop ExplainStop(SBThread &thread, const Goal &goal, bool was_interrupted,
                 Breakpoints &breakpoints);
/// Adds the exit code, if there is one, to `group` too.
Stop ExplainExit(SBProcess &process, Tuple &group);

} // namespace ascend::mi
