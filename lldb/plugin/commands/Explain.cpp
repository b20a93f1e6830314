#include "libascend/diagnosis/Examine.h"
#include "libascend/diagnosis/Report.h"
#include "lldb/plugin/commands/Commands.h"
#include "lldb/plugin/target/Stops.h"

namespace ascend::plugin {

static Expected<std::vector<Failure>> ExamineStop(ThreadAscend &thread) {
  DeviceProcess &process = *DeviceProcess::Of(thread.GetProcess().get());
  StopContext context = GetStopContext(thread);
  auto find_kernel = [&](uint64_t pc) -> std::optional<PlacedKernel> {
    std::optional<Load> load = process.FindLoad(*context.device, pc);
    if (!load)
      return std::nullopt;
    return PlacedKernel{load->code->GetImage(), load->base};
  };
  if (context.core_file)
    return Examine(*context.core_file, find_kernel);
  // A launch from before the debugger attached has no known tensors.
  CoreDescription launch = expectedToOptional(process.DescribeLaunch(thread))
                               .value_or(CoreDescription());
  return Examine(
      {*context.device, find_kernel, launch.regions, context.get_stop_reason});
}

static Error Explain(Invocation &invocation) {
  Expected<ThreadAscend &> core = invocation.GetCore();
  if (!core)
    return Fail(
        "{0}. If a kernel hangs, `ascend kill` stops it for a diagnosis",
        toString(core.takeError()));
  Evidence evidence;
  if (Error error = ExamineStop(*core).moveInto(evidence.failures))
    return error;
  if (invocation.Has("json"))
    invocation.Out() << ToJson(evidence) << '\n';
  else if (evidence.IsEmpty())
    invocation.Out() << "No core has faulted or is stuck.\n";
  else
    PrintReport(evidence,
                invocation.Has("all") ? Detail::All : Detail::OneScreen,
                invocation.Out());
  return Error::success();
}

void AddExplainCommands(CommandInterpreter &interpreter) {
  AddCommand(
      interpreter,
      {"ascend explain",
       "Say why the kernel faulted, or what its stuck cores wait for.",
       nullptr,
       "ascend explain",
       {{"json", 'j', lldb::eArgTypeNone, "Print JSON."},
        {"all", 'a', lldb::eArgTypeNone, "Show every core and frame in full."}},
       Explain});
}

} // namespace ascend::plugin
