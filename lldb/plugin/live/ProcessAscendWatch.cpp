// Watchpoints on device memory. Each belongs to the core that it was set on.
// `continue` steps that core, and the others in turns, until its block ends.

#include "lldb/plugin/live/ProcessAscend.h"

#include "lldb/Breakpoint/Watchpoint.h"

namespace ascend::plugin {

Error ProcessAscend::SetWatch(Watchpoint &watchpoint, bool is_enabled) {
  Expected<Place> place = GetAddresses().Resolve(watchpoint.GetLoadAddress());
  if (!place)
    return place.takeError();
  Session *session = m_devices.Find(place->device.get());
  if (!is_enabled) {
    if (session)
      session->control->GetWatches().Remove(watchpoint.GetID());
    return Error::success();
  }
  if (!session || !place->view ||
      !FindThread(*place->device, place->view->core))
    return Fail(
        "device memory can be watched only from a core that is stopped");
  if (watchpoint.WatchpointRead())
    return Fail("reads cannot be watched on a device; only changes can");
  GetAddresses().Keep(watchpoint.GetLoadAddress());
  return session->control->GetWatches().Add(
      watchpoint.GetID(), *place->view, place->space,
      Accelerator::GetPlainAddress(watchpoint.GetLoadAddress()),
      watchpoint.GetByteSize());
}

Status ProcessAscend::EnableWatchpoint(lldb::WatchpointSP watchpoint,
                                       bool notify) {
  if (!Accelerator::IsQualified(watchpoint->GetLoadAddress()))
    return ProcessGDBRemote::EnableWatchpoint(watchpoint, notify);
  Error error = SetWatch(*watchpoint, true);
  if (!error)
    watchpoint->SetEnabled(true, notify);
  return Status::FromError(std::move(error));
}

Status ProcessAscend::DisableWatchpoint(lldb::WatchpointSP watchpoint,
                                        bool notify) {
  if (!Accelerator::IsQualified(watchpoint->GetLoadAddress()))
    return ProcessGDBRemote::DisableWatchpoint(watchpoint, notify);
  watchpoint->SetEnabled(false, notify);
  return Status::FromError(SetWatch(*watchpoint, false));
}

std::optional<bool> ProcessAscend::DoGetWatchpointReportedAfter() {
  return m_is_core_step ? true
                        : ProcessGDBRemote::DoGetWatchpointReportedAfter();
}

void ProcessAscend::StepWatchedCore() {
  // A step of the user's, on the host or on a core, is left as it is.
  for (const lldb::ThreadSP &thread : Threads())
    if (!thread->GetCurrentPlan()->IsBasePlan())
      return;
  for (const std::shared_ptr<LiveThread> &thread : m_cores.GetThreads()) {
    Session *session = m_devices.Find(thread->GetDevice().get());
    if (session && !session->control->GetWatches()
                        .List(thread->GetState().core.id)
                        .empty())
      return thread->QueueWatching();
  }
}

void ProcessAscend::DisableEndedWatches() {
  for (Session *session : m_devices.GetSessions())
    for (const auto &[id, cause] : session->control->GetWatches().TakeEnded()) {
      GetTarget().DisableWatchpointByID(id);
      GetTarget().GetDebugger().GetAsyncOutputStream()->Format(
          "Watchpoint {0} is disabled: {1}.\n", id, cause);
    }
}

} // namespace ascend::plugin
