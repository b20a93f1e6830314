#include "libascend/driver/CoreList.h"

#include "libascend/chip/Chip.h"
#include "libascend/chip/Simt.h"
#include "libascend/driver/Payloads.h"

namespace ascend {

using wire::Command;

void CoreList::NoteMoving(llvm::ArrayRef<CoreId> cores) {
  if (m_halted || cores.empty())
    m_moving = cores;
  else if (!m_moving.empty())
    llvm::append_range(m_moving, cores);
  m_halted = m_sorted_holds = false;
  m_last_stop_holds &= !IsMoving(m_last_stop.id);
}

bool CoreList::IsMoving(CoreId core) const {
  return !m_halted && (m_moving.empty() || llvm::is_contained(m_moving, core));
}

void CoreList::NoteStop(const CoreState &reported) {
  // A core that was not set moving here belongs to another task.
  if (m_moving.empty() || !IsMoving(reported.id) ||
      reported.status == CoreStatus::Killed)
    Forget();
  std::erase_if(m_warps, [&](auto &warps) { return IsMoving(warps.first); });
  for (auto &[state, stale] : m_entries) {
    if (state.id == reported.id && reported.status == CoreStatus::Stepped &&
        !stale) {
      state.status = reported.status;
      state.position = reported.position;
      state.pc = reported.pc;
      state.thread_dim = reported.thread_dim;
    } else {
      stale |= IsMoving(state.id) || state.status == CoreStatus::Running;
    }
  }
  m_halted = m_last_stop_holds = true;
  m_last_stop = reported;
}

void CoreList::Forget() {
  m_entries.clear();
  m_warps.clear();
  m_last_stop_holds = m_sorted_holds = false;
}

/// Sets `total` to the length of the list. The core is valid only if the index
/// is within it.
Expected<CoreState> CoreList::Query(size_t index, size_t &total) {
  Expected<wire::CoreInfo> info = m_channel.Ask<wire::CoreInfo>(
      {Command::GetCoresInfo, wire::CoreQuery{uint16_t(index)}});
  if (!info)
    return info.takeError();
  total = info->total_num;
  if (total > UINT8_MAX)
    return Fail("the device lists {0} cores, which is more than any has; its "
                "firmware may be newer than msdebug",
                total);
  if (index >= total)
    return CoreState{};
  Expected<CoreState> state = DecodeCore(*info);
  if (state)
    m_breakpoints.RepairPc(*state);
  return state;
}

/// Says whether the list still holds the same cores.
Expected<bool> CoreList::RefreshStale() {
  for (auto [index, entry] : llvm::enumerate(m_entries)) {
    if (!entry.stale && !IsMoving(entry.state.id))
      continue;
    size_t total = 0;
    Expected<CoreState> state = Query(index, total);
    // The device may refuse an index that its list has shrunk below.
    if (!state && index > 0) {
      consumeError(state.takeError());
      return false;
    }
    if (!state)
      return state.takeError();
    if (total != m_entries.size() || state->id != entry.state.id)
      return false;
    entry = {*state};
  }
  return !m_entries.empty();
}

Error CoreList::ListAll() {
  // Running cores come and go meanwhile, which shifts the indexes.
  for (int tries = 4;; --tries) {
    m_entries.clear();
    std::vector<Entry> entries;
    size_t expected = 1, total = 1;
    while (entries.size() < expected && total == expected) {
      Expected<CoreState> state = Query(entries.size(), total);
      if (!state && (entries.empty() || tries == 0))
        return state.takeError();
      if (errorToBool(state.takeError()))
        break;
      if (entries.empty())
        expected = total;
      if (entries.size() < total)
        entries.push_back({*state});
    }
    if ((entries.size() == expected && total == expected) || tries == 0) {
      m_entries = std::move(entries);
      return Error::success();
    }
  }
}

Expected<llvm::ArrayRef<CoreState>> CoreList::GetCores() {
  if (m_sorted_holds)
    return m_sorted;
  Expected<bool> intact =
      !m_halted && m_moving.empty() ? false : RefreshStale();
  if (!intact)
    return intact.takeError();
  if (Error error = *intact ? Error::success() : ListAll())
    return error;

  m_sorted.clear();
  for (const Entry &entry : m_entries)
    m_sorted.push_back(entry.state);
  std::ranges::sort(m_sorted, {}, &CoreState::id);
  m_sorted.erase(std::ranges::unique(m_sorted, {}, &CoreState::id).begin(),
                 m_sorted.end());
  m_sorted_holds = m_halted;
  return m_sorted;
}

Expected<size_t> CoreList::FindIndex(CoreId core) {
  if (Error error = GetCores().takeError())
    return error;
  for (auto [index, entry] : llvm::enumerate(m_entries))
    if (entry.state.id == core)
      return index;
  return Fail("{0} is not at work; `ascend info cores` lists those that are",
              GetName(core));
}

Expected<CoreState> CoreList::GetPlace(CoreId core) {
  if (m_last_stop_holds && m_last_stop.id == core)
    return m_last_stop;
  Expected<size_t> index = FindIndex(core);
  if (!index)
    return index.takeError();
  return m_entries[*index].state;
}

Expected<uint32_t> CoreList::GetStream() {
  for (const Entry &entry : m_entries)
    if (entry.state.id == m_last_stop.id && !entry.stale)
      return *entry.state.stream;
  // Any halted core will do, and the first mostly is one.
  for (size_t index = 0, total = 1; index < total; ++index) {
    Expected<CoreState> state = Query(index, total);
    if (!state)
      return state.takeError();
    if (state->stream && state->status != CoreStatus::Running)
      return *state->stream;
  }
  return Fail("no core is halted");
}

Expected<std::vector<Warp>>
CoreList::GetWarps(CoreId core,
                   llvm::function_ref<bool(const Warp &)> is_enough) {
  if (!m_warps.contains(core) || IsMoving(core)) {
    Expected<CoreState> state = GetPlace(core);
    if (!state)
      return state.takeError();
    bool is_simt = state->position == Position::Simt;
    m_warps[core] = {.count = is_simt ? CountWarps(state->thread_dim) : 0};
  }
  auto &[warps, count] = m_warps[core];
  while (warps.size() < count &&
         !(is_enough && llvm::any_of(warps, is_enough))) {
    Expected<wire::WarpInfo> info = m_channel.Ask<wire::WarpInfo>(
        {Command::GetWarpInfo,
         wire::WarpQuery{uint8_t(core.type), wire::WarpQuery::kBkptType,
                         uint8_t(core.index), uint8_t(warps.size())}});
    if (!info)
      return info.takeError();
    if (!warps.empty() && info->warp_id != warps.size())
      return Fail("the device answered with warp {0} when asked for warp {1}; "
                  "its firmware may be newer than msdebug",
                  unsigned{info->warp_id}, warps.size());
    if (info->warp_num)
      count = std::min<unsigned>(info->warp_num, kMaxWarps);
    warps.push_back({info->simt_pc, info->exec_mask});
  }
  return warps;
}

Expected<std::vector<uint16_t>> CoreList::GetErrorBits(CoreId core) {
  Expected<size_t> index = FindIndex(core);
  if (!index)
    return index.takeError();
  Expected<wire::CoreErrors> errors = m_channel.Ask<wire::CoreErrors>(
      {Command::GetCoresInfo,
       wire::CoreQuery{.info_idx = uint16_t(*index), .require_err_info = 1}});
  if (!errors)
    return errors.takeError();
  return DecodeErrors(m_chip, *errors);
}

Expected<std::string> CoreList::ExplainStop(CoreId core) {
  std::string text;
  while (!llvm::is_contained(text, '\0') && text.size() <= UINT16_MAX) {
    auto piece = m_channel.Ask<decltype(wire::Completion::payload)>(
        {Command::ExplainStop,
         wire::ExplainQuery{uint8_t(core.type), uint8_t(core.index),
                            uint16_t(text.size())}});
    if (!piece)
      return piece.takeError();
    llvm::append_range(text, *piece);
  }
  return text.substr(0, text.find('\0'));
}

} // namespace ascend
