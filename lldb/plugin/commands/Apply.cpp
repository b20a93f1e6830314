#include "libascend/chip/Names.h"
#include "lldb/plugin/commands/Commands.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Regex.h"

namespace ascend::plugin {

using Cores = std::vector<std::shared_ptr<ThreadAscend>>;

/// `list` is "all", or such as "aic,aiv0-3,aiv7".
static Expected<Cores> Select(Cores cores, llvm::StringRef list) {
  if (list == "all")
    return cores;
  std::set<ThreadAscend *> chosen;
  for (llvm::StringRef item : llvm::split(list, ',')) {
    std::optional<CoreType> type = ParseCoreType(item.take_front(3));
    llvm::StringRef range = item.substr(3);
    auto [from, to] = range.split('-');
    uint16_t first = 0, last = UINT16_MAX;
    if (!type || (!range.empty() &&
                  (!llvm::to_integer(from, first, 10) ||
                   !llvm::to_integer(to.empty() ? from : to, last, 10))))
      return Fail("'{0}' names no cores; write `all`, or a list such as "
                  "aic,aiv0-3,aiv7",
                  item);
    bool is_at_work = false;
    for (const std::shared_ptr<ThreadAscend> &core : cores)
      if (CoreId id = core->GetState().core.id;
          id.type == *type && first <= id.index && id.index <= last) {
        chosen.insert(core.get());
        is_at_work = true;
      }
    if (!is_at_work)
      return Fail("no core in '{0}' is at work, please check command: ascend "
                  "info cores",
                  item);
  }
  std::erase_if(cores,
                [&](auto &core) { return !chosen.contains(core.get()); });
  return cores;
}

/// "aic 2, aiv 0-3, aiv 7"
static std::string Summarize(llvm::ArrayRef<CoreId> cores) {
  std::vector<std::string> runs;
  while (!cores.empty()) {
    size_t length = 1;
    while (length < cores.size() && cores[length].type == cores[0].type &&
           cores[length].index == cores[0].index + length)
      ++length;
    runs.push_back(
        GetName(cores[0]) +
        (length > 1 ? "-" + std::to_string(cores[length - 1].index) : ""));
    cores = cores.drop_front(length);
  }
  return llvm::join(runs, ", ");
}

/// Without the numbers of the result and the expression, and the thread's line,
/// which always differ.
static std::string GetAnswer(CommandReturnObject &result) {
  static const llvm::Regex number("\\$[0-9]+ = "),
      place("<user expression [0-9]+>:[0-9:]+ "),
      header("^[* ] thread #[0-9]+[^\n]*\n");
  return header.sub("", number.sub("", result.GetOutputString())) +
         place.sub("", result.GetErrorString());
}

static Error Apply(Invocation &invocation) {
  auto [list, command] = llvm::getToken(invocation.arguments.front());
  if (command.trim().empty())
    return Fail("'ascend apply' takes cores and a command, as in: ascend apply "
                "all p offset");
  Expected<ThreadAscend &> focus = invocation.GetCore();
  if (!focus)
    return focus.takeError();
  Cores all = DeviceProcess::Of(focus->GetProcess().get())->GetDeviceThreads();
  std::erase_if(
      all, [&](auto &core) { return core->GetDevice() != focus->GetDevice(); });
  std::ranges::sort(all, {}, &Thread::GetID);
  Expected<Cores> cores = Select(std::move(all), list);
  if (!cores)
    return cores.takeError();

  // A step must be over before the next core takes its own.
  Debugger &debugger = invocation.interpreter.GetDebugger();
  bool was_async = debugger.GetAsyncExecution(), has_failed = false;
  debugger.SetAsyncExecution(false);
  llvm::MapVector<std::string, std::vector<CoreId>,
                  std::map<std::string, unsigned>>
      answers;
  for (const std::shared_ptr<ThreadAscend> &core : *cores) {
    if (!core->IsValid() || INTERRUPT_REQUESTED(debugger, "ascend apply"))
      break;
    CommandReturnObject result(/*colors=*/false);
    ExecutionContext context(
        core->GetSelectedFrame(DoNoSelectMostRelevantFrame));
    invocation.interpreter.HandleCommand(command.str().c_str(), eLazyBoolNo,
                                         context, result);
    has_failed |= !result.Succeeded();
    answers[GetAnswer(result)].push_back(core->GetState().core.id);
  }
  debugger.SetAsyncExecution(was_async);

  for (const auto &[answer, group] : answers)
    invocation.Out() << "[" << Summarize(group) << "]\n" << answer;
  return has_failed ? Fail("the command failed on some cores")
                    : Error::success();
}

void AddApplyCommands(CommandInterpreter &interpreter) {
  AddRawCommand(interpreter,
                {"ascend apply",
                 "Run a command on all or some cores, and group equal answers.",
                 "all|<cores> <command>",
                 "ascend apply aic,aiv0-3 p offset",
                 {},
                 Apply});
}

} // namespace ascend::plugin
