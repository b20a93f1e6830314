// The cores at work on one device: which are moving, and where the rest stand.
//
// The device lists cores and warps one to a request. So nothing is listed until
// it is wanted, and after a stop only the cores that moved are asked about.
#pragma once

#include "libascend/driver/Breakpoints.h"

namespace ascend {

class CoreList {
public:
  CoreList(const Chip &chip, Channel &channel, const Breakpoints &breakpoints)
      : m_chip(chip), m_channel(channel), m_breakpoints(breakpoints) {}

  /// No cores means all.
  void NoteMoving(llvm::ArrayRef<CoreId> cores);
  void NoteStop(const CoreState &reported);
  void Forget();

  bool IsHalted() const { return m_halted; }
  bool IsMoving(CoreId core) const;
  /// The core of the last event, as that event had it.
  const CoreState &GetLastStop() const { return m_last_stop; }

  Expected<llvm::ArrayRef<CoreState>> GetCores();
  /// With no request if the last event told of this core. The stream, task and
  /// block may then be missing.
  Expected<CoreState> GetPlace(CoreId core);
  /// Of the task that has halted.
  Expected<uint32_t> GetStream();
  /// Each costs a request, so the list may end with one that `is_enough`.
  Expected<std::vector<Warp>>
  GetWarps(CoreId core, llvm::function_ref<bool(const Warp &)> is_enough = {});
  Expected<std::vector<uint16_t>> GetErrorBits(CoreId core);
  /// Only for the simulator.
  Expected<std::string> ExplainStop(CoreId core);

private:
  struct Entry {
    CoreState state;
    bool stale = false;
  };
  struct Warps {
    std::vector<Warp> listed;
    size_t count = 0;
  };

  Expected<CoreState> Query(size_t index, size_t &total);
  Expected<bool> RefreshStale();
  Error ListAll();
  Expected<size_t> FindIndex(CoreId core);

  const Chip &m_chip;
  Channel &m_channel;
  const Breakpoints &m_breakpoints;
  bool m_halted = false;
  /// Empty, with the device not halted, when all are.
  std::vector<CoreId> m_moving;
  CoreState m_last_stop;
  bool m_last_stop_holds = false;
  /// In the device's order; empty when nothing is known.
  std::vector<Entry> m_entries;
  std::vector<CoreState> m_sorted;
  bool m_sorted_holds = false;
  std::map<CoreId, Warps> m_warps;
};

} // namespace ascend
