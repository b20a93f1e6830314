#include "msdebug-mi/session/StopReason.h"

#include "msdebug-mi/session/Values.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/ScopedPrinter.h"

#include <csignal>

namespace ascend::mi {

static Tuple DescribeSignal(SBProcess process, int signal) {
  return {{"signal-name", process.GetUnixSignals().GetSignalAsCString(signal)},
          {"signal-meaning", strsignal(signal)}};
}

static Tuple ExplainStep(SBThread &thread, const Goal &goal,
                         StringRef description) {
  if (!goal.reason.empty())
    return {{"reason", goal.reason}};
  if (!description.starts_with("step out"))
    return {{"reason", "end-stepping-range"}};
  Tuple fields{{"reason", "function-finished"}};
  if (SBValue result = thread.GetStopReturnValue())
    fields.Add("gdb-result-var", result.Persist().GetName())
        .Add("return-value", FormatFully(result));
  return fields;
}

static Tuple ExplainWatchpoint(SBTarget target, int64_t number,
                               Breakpoints::Notes &notes) {
  SBWatchpoint watchpoint = target.FindWatchpointByID(number - kWatchpointBase);
  std::string now = FormatFully(target.CreateValueFromAddress(
      "value", SBAddress(watchpoint.GetWatchAddress(), target),
      watchpoint.GetType()));
  Tuple point{{"number", number}, {"exp", notes.original}}, change;
  if (std::string old = std::exchange(notes.value, now);
      !old.empty() && old != now)
    change.Add("old", old);
  change.Add("new", now);
  if (!watchpoint.IsWatchingReads())
    return {
        {"reason", "watchpoint-trigger"}, {"wpt", point}, {"value", change}};
  if (watchpoint.IsWatchingWrites())
    return {{"reason", "access-watchpoint-trigger"},
            {"hw-awpt", point},
            {"value", change}};
  return {{"reason", "read-watchpoint-trigger"},
          {"hw-rwpt", point},
          {"value", Tuple{{"value", now}}}};
}

SBThread FindStoppedThread(SBProcess &process) {
  auto has_reason = [](SBThread thread) {
    return !llvm::is_contained({eStopReasonInvalid, eStopReasonNone},
                               thread.GetStopReason());
  };
  SBThread selected = process.GetSelectedThread();
  if (!has_reason(selected))
    for (uint32_t i = 0, count = process.GetNumThreads(); i < count; ++i)
      if (SBThread thread = process.GetThreadAtIndex(i); has_reason(thread))
        return thread;
  return selected;
}

Stop ExplainStop(SBThread &thread, const Goal &goal, bool was_interrupted,
                 Breakpoints &breakpoints) {
  SBProcess process = thread.GetProcess();
  SBStream stream;
  thread.GetStopDescription(stream);
  StringRef description = stream.GetData();
  Stop stop;
  if (!description.empty())
    stop.message =
        llvm::formatv("Thread {0} \"{1}\" stopped: {2}\n", thread.GetIndexID(),
                      StringRef(thread.GetName()), description);
  int64_t datum = thread.GetStopReasonDataAtIndex(0);

  switch (thread.GetStopReason()) {
  case eStopReasonBreakpoint:
    for (size_t i = 0; i < thread.GetStopReasonDataCount(); i += 2)
      if (int64_t id = thread.GetStopReasonDataAtIndex(i);
          id > 0 && id != goal.breakpoint.GetID())
        stop.hit.push_back(id);
    // LLDB has deleted a temporary breakpoint by now. Only its words remain.
    if (StringRef rest = description;
        stop.hit.empty() && rest.consume_front("one-shot breakpoint ") &&
        !rest.consumeInteger(10, datum))
      stop.hit.push_back(datum);
    if (!stop.hit.empty()) {
      stop.fields = {{"reason", "breakpoint-hit"},
                     {"disp", breakpoints.GetNotes(stop.hit[0]).is_temporary
                                  ? "del"
                                  : "keep"},
                     {"bkptno", stop.hit[0]}};
      return stop;
    }
    [[fallthrough]];
  case eStopReasonPlanComplete:
  case eStopReasonTrace:
    return {ExplainStep(thread, goal, description)};
  case eStopReasonWatchpoint:
    stop.hit = {kWatchpointBase + datum};
    stop.fields = ExplainWatchpoint(process.GetTarget(), stop.hit[0],
                                    breakpoints.GetNotes(stop.hit[0]));
    return stop;
  case eStopReasonException:
    // Every client shows a signal's name and meaning, and few know more.
    stop.fields = {{"reason", "signal-received"},
                   {"signal-name", description.split(':').first},
                   {"signal-meaning", description}};
    return stop;
  case eStopReasonExec:
    stop.fields = {{"reason", "exec"}};
    return stop;
  case eStopReasonSignal:
    if (datum != SIGSTOP) {
      stop.fields.Add("reason", "signal-received")
          .Merge(DescribeSignal(process, datum));
      return stop;
    }
    [[fallthrough]];
  default:
    // Clients know their own interruption by SIGINT, where LLDB uses SIGSTOP.
    if (was_interrupted || datum == SIGSTOP)
      stop.fields.Add("reason", "signal-received")
          .Merge(DescribeSignal(process, was_interrupted ? SIGINT : SIGSTOP));
    return stop;
  }
}

Stop ExplainExit(SBProcess &process, Tuple &group) {
  int status = process.GetExitStatus();
  StringRef description = process.GetExitDescription();
  Stop stop;
  stop.message = llvm::formatv("Process {0} exited with status {1}{2}{3}\n",
                               process.GetProcessID(), status,
                               description.empty() ? "" : ": ", description);
  if (description.starts_with("killed by signal")) {
    stop.fields.Add("reason", "exited-signalled")
        .Merge(DescribeSignal(process, status));
    return stop;
  }
  std::string octal = llvm::to_string(llvm::format("%#o", status & 0xff));
  group.Add("exit-code", octal);
  stop.fields = status ? Tuple{{"reason", "exited"}, {"exit-code", octal}}
                       : Tuple{{"reason", "exited-normally"}};
  return stop;
}

} // namespace ascend::mi
