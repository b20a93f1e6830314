// A stop inside LLDB costs more than ten hits that are let go at once. So the
// cores that a breakpoint is for, and simple conditions, are tested here, while
// the program runs. LLDB gets each hit that passes, and has the last word.
#pragma once

#include "libascend/live/RunControl.h"
#include "lldb/plugin/live/NumberedDevice.h"
#include "lldb/plugin/live/SimpleCondition.h"
#include "lldb/plugin/target/DeviceProcess.h"

namespace ascend::plugin {

class BreakpointFilter : public HitFilter {
public:
  BreakpointFilter(DeviceProcess &process, const NumberedDevice &owner)
      : m_process(process), m_owner(owner) {}

  bool IsSelective(uint64_t pc) override;
  bool Wants(const CoreState &core, Viewpoint view, uint64_t pc) override;
  bool IsBetweenLines(uint64_t pc) override;

  /// Null if there is none.
  lldb::BreakpointSiteSP FindSite(uint64_t pc) const;
  std::vector<lldb::BreakpointLocationSP> GetLocations(uint64_t pc) const;
  /// The inlined calls that begin at a breakpoint, inside what it was set on.
  unsigned CountHiddenFrames(uint64_t pc) const;

private:
  bool IsFor(const ThreadSpec &threads, CoreId core) const;

  DeviceProcess &m_process;
  const NumberedDevice &m_owner;
  /// By address and text. Null for one that only LLDB can evaluate.
  std::map<std::tuple<const KernelCode *, uint64_t, std::string>,
           std::unique_ptr<SimpleCondition>>
      m_conditions;
};

} // namespace ascend::plugin
