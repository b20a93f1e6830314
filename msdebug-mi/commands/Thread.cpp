#include "msdebug-mi/commands/Command.h"
#include "msdebug-mi/session/Frames.h"

namespace ascend::mi {
namespace {

/// Most cores stand at the same few places, and unwinding one takes requests.
Tuple DescribeInnermost(SBThread &thread, llvm::StringMap<Tuple> &by_place) {
  SBStream place;
  if (!IsCore(thread) || !thread.GetInfoItemByPathAsString("place", place))
    return DescribeFrame(thread.GetFrameAtIndex(0));
  auto [entry, is_new] = by_place.try_emplace(place.GetData());
  if (is_new)
    entry->second = DescribeFrame(thread.GetFrameAtIndex(0));
  return entry->second;
}

List DescribeThreads(Call &call) {
  List threads;
  llvm::StringMap<Tuple> by_place;
  bool is_running = call.session.monitor.IsRunning();
  for (auto &[id, known] : call.session.monitor.GetThreads()) {
    if (call.arguments.GetNumber("ID", id) != id)
      continue;
    if (!is_running && !known.frame)
      known.frame = DescribeInnermost(known.thread, by_place);
    Tuple fields = known.identity;
    if (!is_running)
      fields.Add("frame", *known.frame);
    threads.Add(fields.Add("state", is_running ? "running" : "stopped"));
  }
  return threads;
}

Tuple DescribeSelection(Call &call) {
  if (!call.scope.thread)
    return {};
  return {{"current-thread-id", call.scope.thread.GetIndexID()}};
}

Result ListThreads(Call &call) {
  return Tuple{{"threads", DescribeThreads(call)}}.Merge(
      DescribeSelection(call));
}

Result ListIds(Call &call) {
  Tuple ids;
  for (uint32_t id : llvm::make_first_range(call.session.monitor.GetThreads()))
    ids.Add("thread-id", id);
  return Tuple{{"thread-ids", ids}}
      .Merge(DescribeSelection(call))
      .Add("number-of-threads", call.session.monitor.GetThreads().size());
}

Result Select(Call &call) {
  int64_t id = call.arguments.GetNumber("ID");
  SBProcess process = call.session.GetProcess();
  if (id != uint32_t(id) || !process.SetSelectedThreadByIndexID(id))
    return Fail("Invalid thread id: {0}; -thread-info lists them", id);
  return Tuple{{"new-thread-id", id},
               {"frame", DescribeFrameWithArguments(
                             process.GetSelectedThread().GetSelectedFrame())}};
}

/// For an IDE's dialogue that attaches.
Result ListAvailableProcesses() {
  SBError status;
  SBProcessInfoList processes =
      SBPlatform::GetHostPlatform().GetAllProcesses(status);
  List groups;
  SBProcessInfo info;
  for (uint32_t i = 0; processes.GetProcessInfoAtIndex(i, info); ++i)
    groups.Add(Tuple{{"id", info.GetProcessID()},
                     {"type", "process"},
                     {"description", GetPath(info.GetExecutableFile())}});
  return Tuple{{"groups", groups}};
}

Result ListGroups(Call &call) {
  if (call.arguments.Has("--available"))
    return ListAvailableProcesses();
  if (call.arguments.Has("GROUP")) {
    if (call.arguments.Get("GROUP") != kThreadGroup)
      return Fail("the only thread group is {0}", kThreadGroup);
    return Tuple{{"threads", DescribeThreads(call)}};
  }
  Tuple group{{"id", kThreadGroup}, {"type", "process"}};
  if (SBProcess process = call.session.GetProcess(); IsAlive(process))
    group.Add("pid", process.GetProcessID());
  if (SBFileSpec program = call.scope.target.GetExecutable())
    group.Add("executable", GetPath(program));
  if (call.arguments.GetNumber("--recurse"))
    group.Add("threads", DescribeThreads(call));
  return Tuple{{"groups", List{group}}};
}

const Command kCommands[] = {
    {"-list-thread-groups", "[--available] [--recurse=#DEPTH] [GROUP]",
     Needs::Nothing, ListGroups},
    {"-thread-info", "[#ID]", Needs::Nothing, ListThreads},
    {"-thread-list-ids", "", Needs::Nothing, ListIds},
    {"-thread-select", "#ID", Needs::Stop, Select},
};

} // namespace

const CommandTable kThreadCommands = kCommands;

} // namespace ascend::mi
