// Where something happened. In a kernel that is an instruction and the calls
// that led to it, as the user's own line is rarely the innermost.
#pragma once

#include "simulator/device/Program.h"

#include "llvm/ADT/DenseMap.h"

namespace ascend::simulator {

/// 0 is the start of a kernel.
using Site = uint32_t;

class Sites {
public:
  /// The instruction at `pc`, in the function that was called at `caller`.
  Site Get(Site caller, uint64_t pc) {
    Site &recent = m_recent[pc / kWordSize % m_recent.size()];
    return m_sites[recent] == std::pair(caller, pc)
               ? recent
               : recent = Intern(caller, pc);
  }
  Site GetCaller(Site site) const { return m_sites[site].first; }

  /// "add.cpp:12:5": the innermost place outside the Ascend C library.
  std::string Describe(Program &program, Site site) const;

private:
  Site Intern(Site caller, uint64_t pc);

  std::array<Site, 256> m_recent{};
  std::vector<std::pair<Site, uint64_t>> m_sites{{0, 0}};
  llvm::DenseMap<std::pair<Site, uint64_t>, Site> m_numbers;
};

/// The same for a caller of the runtime, which sends "ADDRESS FILE".
std::string DescribeHostSite(llvm::StringRef caller);

} // namespace ascend::simulator
