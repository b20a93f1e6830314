// The threads of a SIMT function. Each has a PC of its own, and a warp runs
// those of its lanes that are furthest behind, which brings lanes that have
// diverged together again.
#pragma once

#include "libascend/chip/Simt.h"
#include "libascend/device/Device.h"
#include "simulator/device/Context.h"
#include "simulator/device/Pages.h"

#include <set>

namespace ascend::simulator {

class Simt {
public:
  /// Each thread is like `first`, but with a stack of its own.
  void Start(Core &core, const Context &first, Dim3 dim);
  /// One instruction on every warp that can move, or on the one given.
  Stop StepWarps(Core &core, int64_t &budget, std::optional<unsigned> only,
                 const std::set<uint64_t> &breakpoints);

  Dim3 GetDim() const { return m_dim; }
  const Context &GetThread(unsigned thread) const { return m_threads[thread]; }
  unsigned GetCurrentThread() const { return m_current; }
  Warp GetWarp(unsigned warp) const { return m_warps[warp].front; }
  /// The first thread that is active.
  unsigned GetLeader() const;

private:
  struct Lanes {
    /// Those that run next.
    Warp front;
    uint32_t alive = 0;
    /// Those at a barrier, and those that may pass it.
    uint32_t waiting = 0, released = 0;
  };

  void Regroup(Core &core, unsigned warp);
  Stop StepWarp(Core &core, unsigned warp);
  void Exchange(Core &core, const Op &op, unsigned warp);
  void ReleaseBarrier(Core &core);

  Dim3 m_dim;
  std::vector<Context> m_threads;
  std::vector<Lanes> m_warps;
  Pages m_stacks;
  unsigned m_current = 0;
};

} // namespace ascend::simulator
