#include "lldb/plugin/live/BreakpointFilter.h"

#include "lldb/plugin/symbols/BreakpointFrame.h"
#include "lldb/plugin/symbols/SourcePlace.h"

#include "lldb/Target/ThreadSpec.h"

namespace ascend::plugin {

lldb::BreakpointSiteSP BreakpointFilter::FindSite(uint64_t pc) const {
  std::optional<Load> load = m_process.FindLoad(*m_owner.device, pc);
  return load ? m_process.AsProcess().GetBreakpointSiteList().FindByAddress(
                    load->ToLldb(pc))
              : nullptr;
}

std::vector<lldb::BreakpointLocationSP>
BreakpointFilter::GetLocations(uint64_t pc) const {
  BreakpointLocationCollection locations;
  if (lldb::BreakpointSiteSP site = FindSite(pc))
    site->CopyConstituentsList(locations);
  auto all = locations.BreakpointLocations();
  return {all.begin(), all.end()};
}

static const ThreadSpec *GetThreads(BreakpointLocation &location) {
  return location.GetOptionsSpecifyingKind(BreakpointOptions::eThreadSpec)
      .GetThreadSpecNoCreate();
}

unsigned BreakpointFilter::CountHiddenFrames(uint64_t pc) const {
  for (const lldb::BreakpointLocationSP &location : GetLocations(pc))
    if (std::optional<unsigned> count = CountCallsInside(*location))
      return *count;
  return 0;
}

bool BreakpointFilter::IsSelective(uint64_t pc) {
  return llvm::any_of(GetLocations(pc), [](auto &location) {
    return bool(location->GetCondition());
  });
}

bool BreakpointFilter::IsBetweenLines(uint64_t pc) {
  std::optional<Load> load = m_process.FindLoad(*m_owner.device, pc);
  return load && SourcePlace(*load->module, pc - load->base).IsBetweenLines();
}

bool BreakpointFilter::IsFor(const ThreadSpec &threads, CoreId core) const {
  Process &process = m_process.AsProcess();
  lldb::tid_t id = m_owner.GetThreadId(core);
  return threads.TIDMatches(id) &&
         threads.NameMatches(m_owner.GetThreadName(core).c_str()) &&
         (threads.GetIndex() == LLDB_INVALID_INDEX32 ||
          (process.HasAssignedIndexIDToThread(id) &&
           threads.IndexMatches(process.AssignIndexIDToThread(id))));
}

bool BreakpointFilter::Wants(const CoreState &core, Viewpoint view,
                             uint64_t pc) {
  for (const lldb::BreakpointLocationSP &location : GetLocations(pc)) {
    const ThreadSpec *threads = GetThreads(*location);
    if (threads && !IsFor(*threads, core.id))
      continue;
    llvm::StringRef text = location->GetCondition().GetText();
    std::optional<Load> load = m_process.FindLoad(*m_owner.device, pc);
    if (text.empty() || !load)
      return true;

    auto [entry, is_new] = m_conditions.try_emplace(
        {load->code.get(), pc - load->base, text.str()});
    if (is_new)
      entry->second = SimpleCondition::Parse(text, location->GetAddress(),
                                             CountHiddenFrames(pc));
    if (!entry->second)
      return true;
    CallStack stack(*m_owner.device, view, *load, pc, pc, core.position);
    if (entry->second->Evaluate(core, *stack.GetFrame(0)).value_or(true))
      return true;
  }
  return false;
}

} // namespace ascend::plugin
