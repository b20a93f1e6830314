// The cores of one device, and the tasks that they run.
//
// Cores take turns, in rounds. When one stops, the others catch up with it
// before the task halts, as if all had run side by side. With a seed of 0 they
// keep in step and in order; any other seed shuffles and staggers them.
#pragma once

#include "simulator/device/Core.h"
#include "simulator/device/Settings.h"

#include <deque>
#include <list>
#include <random>

namespace ascend::simulator {

class Machine {
public:
  explicit Machine(Settings settings);

  const Settings &GetSettings() const { return m_settings; }
  DeviceMemory &GetMemory() { return m_memory; }
  /// Null if the memory checks are off.
  Checker *GetChecker() { return m_checker.get(); }
  Expected<std::shared_ptr<Program>> Load(DeviceImage image);
  /// Fails if a block needs cores that the chip lacks.
  Expected<TaskRatio> GetRatio(const Kernel &kernel) const;
  void Submit(std::shared_ptr<Task> task);

  /// One round of every task. Says whether anything moved.
  bool Advance();
  /// When a task will next time out.
  std::optional<Clock::time_point> GetDeadline() const;

  // Debugging.

  /// With a thread, in SIMT code.
  using Listener = std::function<void(const CoreState &, uint16_t thread)>;
  /// While there is a listener, what stops a core halts its task. Without one,
  /// it ends the task.
  void SetListener(Listener listener);
  bool IsDebugged() const { return bool(m_listener); }
  /// Whether there are tasks, and all are halted.
  bool IsAtRest() const;
  /// Whether a task has finished since this was last asked.
  bool TakeNews() { return std::exchange(m_has_news, false); }
  bool HasKilled() const { return !m_killed.empty(); }
  /// Cube cores first.
  std::deque<Core> &GetCores() { return m_cores; }
  /// The list has the cores of the last task that was killed, then those at
  /// work.
  size_t CountListed() const { return m_killed.size() + m_busy.size(); }
  std::optional<CoreState> GetListed(size_t index) const;
  /// These take halted cores.
  void Resume(llvm::ArrayRef<Core *> cores);
  void Step(llvm::ArrayRef<Core *> cores, std::optional<unsigned> warp);
  /// False if the stream has no task.
  bool Kill(uint32_t stream);
  void Invalidate(std::optional<uint64_t> address);

  /// The stream that each is set for, by address.
  std::map<uint64_t, uint16_t> hardware_breakpoints;

private:
  bool Advance(Task &task);
  bool Dispatch(Task &task);
  void Release(Task &task, Core &core);
  void Unhalt(Task &task);
  void Halt(Task &task, const CoreState &reported, uint16_t thread);
  void Report(Task &task, Core &core);
  void TimeOut(Task &task);
  void NoteDeadlock(Task &task);
  void Finish(Task &task, std::optional<Failure> failure);

  Settings m_settings;
  DeviceMemory m_memory;
  std::unique_ptr<Checker> m_checker;
  std::deque<Core> m_cores;
  std::list<std::shared_ptr<Task>> m_tasks;
  std::vector<std::weak_ptr<Program>> m_programs;
  /// By their ids.
  std::vector<const Core *> m_busy;
  std::vector<CoreState> m_killed;
  bool m_has_news = false;
  Listener m_listener;
  std::mt19937_64 m_random;
};

} // namespace ascend::simulator
