#include "lldb/plugin/commands/Commands.h"
#include "lldb/plugin/core/ProcessAscendCore.h"
#include "lldb/plugin/live/LaunchBreakpoint.h"
#include "lldb/plugin/live/ProcessAscend.h"
#include "lldb/plugin/target/Stops.h"

namespace ascend::plugin {

static Error Kill(Invocation &invocation) {
  auto *process =
      dynamic_cast<ProcessAscend *>(invocation.context.GetProcessPtr());
  if (!process)
    return Fail("no program is running");
  Expected<ThreadAscend &> core =
      process->KillTask(invocation.context.GetThreadPtr());
  if (!core)
    return core.takeError();
  FocusOn(*core, invocation.result.GetOutputStream());
  invocation.Out()
      << "Run `ascend explain` to see what the cores waited for.\n";
  return Error::success();
}

static Error BreakOnLaunch(Invocation &invocation) {
  if (invocation.arguments.size() > 1)
    return Fail("'ascend break-on-launch' takes one pattern at most");
  lldb::BreakpointSP breakpoint = SetLaunchBreakpoint(
      invocation.interpreter.GetDebugger().GetSelectedOrDummyTarget(),
      llvm::join(invocation.arguments, ""));
  invocation.Out() << "Breakpoint " << breakpoint->GetID()
                   << ": on the launch of "
                   << (invocation.arguments.empty() ? "any kernel"
                                                    : invocation.arguments[0])
                   << ".\n";
  return Error::success();
}

static bool IsOnCoreFile(Invocation &invocation) {
  return dynamic_cast<ProcessAscendCore *>(invocation.context.GetProcessPtr());
}

static Error RefuseToRun(Invocation &invocation, llvm::function_ref<void()>) {
  return invocation.context.GetProcessRef().WillResume().takeError();
}

void AddRunCommands(CommandInterpreter &interpreter) {
  // LLDB would close the file or try to set traps before it asked.
  for (const char *name :
       {"process launch", "process continue", "thread continue",
        "thread step-over", "thread step-out", "thread step-inst",
        "thread step-inst-over", "thread until"})
    ExtendCommand(interpreter, {name, nullptr, {}, IsOnCoreFile, RefuseToRun});
  AddCommand(
      interpreter,
      {"ascend break-on-launch",
       "Stop the host as it launches a kernel whose name holds the pattern, "
       "in which * and ? are wildcards.",
       "[<pattern>]",
       "ascend break-on-launch add_*",
       {},
       BreakOnLaunch});
  AddCommand(
      interpreter,
      {"ascend kill",
       "End the running task, whose results are lost, and show where its "
       "cores were.",
       nullptr,
       "ascend kill",
       {},
       Kill});
  // LLDB takes the plan that it gets for one of its own, to pass this on.
  ExtendCommand(
      interpreter,
      {"thread step-in",
       "In a kernel it stays out of the Ascend C headers, unless given "
       "`-a false` or `-t FUNCTION`.\n",
       {},
       [](Invocation &invocation) {
         return IsOnCoreFile(invocation) ||
                (IsOnCore(invocation) && invocation.Has("step-over-regexp"));
       },
       [](Invocation &invocation, auto original) {
         if (IsOnCoreFile(invocation))
           return RefuseToRun(invocation, original);
         return Fail("-r does not work in a kernel; set "
                     "target.process.thread.step-avoid-regexp instead");
       }});
}

} // namespace ascend::plugin
