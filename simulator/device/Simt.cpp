#include "simulator/device/Simt.h"

#include "simulator/device/Core.h"

namespace ascend::simulator {
namespace {

using native::Control;
using native::Special;

/// Calls `action` with the number of each bit that is set.
template <typename Action> void ForEachLane(uint32_t lanes, Action action) {
  for (; lanes; lanes &= lanes - 1)
    action(unsigned(std::countr_zero(lanes)));
}

bool IsControl(const Op &op, Control control) {
  return op.kind == Op::Kind::Control && Control(op.code) == control;
}

bool IsExchange(const Op &op) {
  return IsControl(op, Control::ReadSpecial) &&
         (Special(op.immediate) == Special::Ballot ||
          Special(op.immediate) == Special::Shuffle);
}

} // namespace

void Simt::Start(Core &core, const Context &first, Dim3 dim) {
  if (!m_stacks.GetBytes())
    m_stacks = Pages(kMaxThreads * native::kSimtStackSize);
  if (!m_stacks.GetBytes())
    llvm::report_bad_alloc_error("no memory for SIMT threads");
  core.tracker.Spoil(m_stacks.GetBytes(), m_stacks.GetSize(), nullptr);
  m_dim = dim;
  m_current = 0;
  m_threads.assign(CountThreads(dim), first);
  for (auto [number, thread] : llvm::enumerate(m_threads)) {
    thread.stack = {native::kSimtStackWindow, native::kSimtStackSize,
                    m_stacks.GetBytes() + number * native::kSimtStackSize};
    thread.x[kFramePointer] = thread.x[kStackPointer] =
        thread.stack.address + thread.stack.size;
  }
  m_warps.clear();
  for (unsigned warp = 0; warp < CountWarps(dim); ++warp)
    m_warps.push_back(
        {{first.pc, GetExistingLanes(dim, warp)}, GetExistingLanes(dim, warp)});
}

unsigned Simt::GetLeader() const {
  for (auto [index, warp] : llvm::enumerate(m_warps))
    if (warp.front.active_lanes)
      return index * kWarpSize + std::countr_zero(warp.front.active_lanes);
  return 0;
}

void Simt::Regroup(Core &core, unsigned index) {
  Lanes &warp = m_warps[index];
  const Context *threads = &m_threads[index * kWarpSize];
  for (;;) {
    uint32_t free = warp.alive & ~warp.waiting;
    // A lane in a call is behind those that wait after it, whatever its PC.
    std::pair<int32_t, uint64_t> least(INT32_MAX, 0);
    warp.front.active_lanes = 0;
    ForEachLane(free ? free : warp.waiting, [&](unsigned lane) {
      std::pair place(int32_t(0 - threads[lane].depth), threads[lane].pc);
      if (place < least || !warp.front.active_lanes) {
        least = place;
        warp.front = {place.second, 0};
      }
      warp.front.active_lanes |= uint32_t{place == least} << lane;
    });
    uint32_t arrived = warp.front.active_lanes & ~warp.released;
    if (!free || !arrived ||
        !IsControl(core.GetProgram().Translate(warp.front.pc),
                   Control::SyncThreads))
      return;
    warp.waiting |= arrived;
  }
}

void Simt::ReleaseBarrier(Core &core) {
  if (llvm::any_of(m_warps, [](const Lanes &warp) {
        return warp.waiting != warp.alive;
      }))
    return;
  for (auto [index, warp] : llvm::enumerate(m_warps)) {
    warp.released = std::exchange(warp.waiting, 0);
    Regroup(core, index);
  }
}

void Simt::Exchange(Core &core, const Op &op, unsigned warp) {
  Context *threads = &m_threads[warp * kWarpSize];
  uint32_t active = m_warps[warp].front.active_lanes, ballot = 0;
  uint64_t inputs[kWarpSize] = {};
  Cause cause = nullptr;
  ForEachLane(active, [&](unsigned lane) {
    inputs[lane] = threads[lane].x[op.rs1];
    cause = cause ? cause : threads[lane].GetCause(op.rs1);
    ballot |= uint32_t{inputs[lane] != 0} << lane;
  });
  ForEachLane(active, [&](unsigned lane) {
    threads[lane].x[op.rd] =
        Special(op.immediate) == Special::Ballot
            ? ballot
            : uint32_t(inputs[(inputs[lane] >> 32) % kWarpSize]);
    threads[lane].pc += kWordSize;
    core.tracker.Enter(threads[lane]);
    core.tracker.Set(op.rd, cause);
  });
}

Stop Simt::StepWarp(Core &core, unsigned index) {
  Lanes &warp = m_warps[index];
  const Op &op = core.GetProgram().Translate(warp.front.pc);
  Stop stop = Stop::Paused;
  if (op.kind == Op::Kind::End) {
    warp.alive &= ~warp.front.active_lanes;
  } else if (IsExchange(op)) {
    Exchange(core, op, index);
  } else {
    for (uint32_t lanes = warp.front.active_lanes; lanes; lanes &= lanes - 1) {
      m_current = index * kWarpSize + std::countr_zero(lanes);
      int64_t one = 1;
      if (stop = Execute(core, m_threads[m_current], one);
          stop != Stop::Paused) {
        // The lanes before it have moved on, so it is now the warp's first.
        warp.front.active_lanes = lanes;
        return stop;
      }
    }
  }
  warp.released &= ~warp.front.active_lanes;
  Regroup(core, index);
  return stop;
}

Stop Simt::StepWarps(Core &core, int64_t &budget, std::optional<unsigned> only,
                     const std::set<uint64_t> &breakpoints) {
  unsigned first = only.value_or(0), end = only ? first + 1 : m_warps.size();
  // Looking first lets warps that run together stop together.
  for (unsigned index = first; index < end; ++index)
    if (const Lanes &warp = m_warps[index];
        warp.alive && breakpoints.contains(warp.front.pc)) {
      m_current = index * kWarpSize + std::countr_zero(warp.front.active_lanes);
      return Stop::Breakpoint;
    }

  ReleaseBarrier(core);
  bool moved = false;
  for (unsigned index = first; index < end; ++index) {
    const Lanes &warp = m_warps[index];
    if (warp.alive == warp.waiting)
      continue;
    moved = true;
    budget -= std::popcount(warp.front.active_lanes);
    if (Stop stop = StepWarp(core, index); stop != Stop::Paused)
      return stop;
  }
  if (llvm::none_of(m_warps, [](const Lanes &warp) { return warp.alive; }))
    return Stop::End;
  const Lanes &stepped = m_warps[first];
  m_current = stepped.alive ? first * kWarpSize +
                                  std::countr_zero(stepped.front.active_lanes)
                            : GetLeader();
  return moved || !stepped.alive ? Stop::Paused : Stop::Blocked;
}

} // namespace ascend::simulator
