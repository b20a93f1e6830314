#include "simulator/device/Machine.h"

#include "libascend/support/Text.h"
#include "simulator/device/FaultReport.h"

#include "acl/acl.h"

namespace ascend::simulator {
namespace {

using Motion = Core::Motion;

/// Turns start short, so that no core is far ahead when another stops soon, and
/// grow to make switching cheap.
constexpr int64_t kFirstQuantum = 256, kLastQuantum = 1 << 15;
/// How much further the others run than a core that stopped, as their paths to
/// the same place may be a little longer.
constexpr int64_t kSlack = 128;

bool HasFaulted(const Task &task) {
  return llvm::any_of(task.cores,
                      [](const Core *core) { return core->fault.has_value(); });
}

} // namespace

Machine::Machine(Settings settings)
    : m_settings(std::move(settings)), m_random(m_settings.seed) {
  if (m_settings.check)
    m_checker = std::make_unique<Checker>(m_memory);
  for (CoreType type : {CoreType::AIC, CoreType::AIV})
    for (unsigned index = 0; index < m_settings.chip.CountCores(type); ++index)
      m_cores.emplace_back(m_settings.chip, CoreId{type, uint16_t(index)},
                           m_memory);
}

Expected<std::shared_ptr<Program>> Machine::Load(DeviceImage image) {
  auto program = Program::Load(m_settings.chip, m_memory, std::move(image));
  std::erase_if(m_programs, [](auto &known) { return known.expired(); });
  if (program)
    m_programs.push_back(*program);
  return program;
}

Expected<TaskRatio> Machine::GetRatio(const Kernel &kernel) const {
  const KernelEntry *cube = kernel.GetEntry(CoreType::AIC),
                    *vector = kernel.GetEntry(CoreType::AIV);
  // Code for either kind of core goes to one that has a UB.
  if (cube == vector)
    return m_settings.chip.aic_memory.ub ? TaskRatio{1, 0} : TaskRatio{0, 1};
  TaskRatio ratio =
      kernel.task_ratio.value_or(TaskRatio{1, uint16_t(cube ? 2 : 1)});
  ratio = {cube ? ratio.cube : uint16_t(0),
           vector ? ratio.vector : uint16_t(0)};
  if (ratio.cube > 1 || ratio.vector > 2 || ratio.cube + ratio.vector == 0)
    return Fail("a block cannot run on {0} cube and {1} vector cores",
                ratio.cube, ratio.vector);
  return ratio;
}

void Machine::Submit(std::shared_ptr<Task> task) {
  task->cross_flags = CrossFlags(task->ratio, task->blocks);
  task->start_tick = m_checker ? m_checker->Tick() : 0;
  Unhalt(*task);
  m_tasks.push_back(std::move(task));
}

bool Machine::Dispatch(Task &task) {
  if (task.started_blocks == task.blocks || HasFaulted(task))
    return false;
  llvm::SmallVector<Core *, 128> idle[2];
  for (Core &core : llvm::reverse(m_cores))
    if (!core.busy)
      idle[unsigned(core.GetId().type)].push_back(&core);
  if (m_settings.seed)
    for (auto &cores : idle)
      std::ranges::shuffle(cores, m_random);

  uint32_t before = task.started_blocks;
  const unsigned needed[] = {task.ratio.cube, task.ratio.vector};
  for (; task.started_blocks < task.blocks && idle[0].size() >= needed[0] &&
         idle[1].size() >= needed[1];
       ++task.started_blocks)
    for (CoreType type : {CoreType::AIC, CoreType::AIV})
      for (unsigned sub_block = 0; sub_block < needed[unsigned(type)];
           ++sub_block) {
        Core &core = *idle[unsigned(type)].pop_back_val();
        core.Start(task, {type, uint8_t(sub_block), task.started_blocks},
                   GetChecker());
        core.busy = true;
        core.motion = task.halted ? Motion::Halted : Motion::Running;
        core.status = task.halted ? CoreStatus::Unknown : CoreStatus::Running;
        task.cores.push_back(&core);
        m_busy.insert(
            std::ranges::upper_bound(m_busy, core.GetId(), {}, &Core::GetId),
            &core);
        m_killed.clear();
      }
  // Waiting for cores does not count against the timeout.
  if (before == 0)
    task.countdown.Start();
  std::ranges::sort(task.cores, {}, &Core::GetId);
  return task.started_blocks != before;
}

void Machine::Release(Task &task, Core &core) {
  core.busy = false;
  std::erase(task.cores, &core);
  std::erase(m_busy, &core);
}

void Machine::Finish(Task &task, std::optional<Failure> failure) {
  while (!task.cores.empty())
    Release(task, *task.cores.back());
  ReportSkipped(task);
  task.failure = std::move(failure);
  task.finished = m_has_news = true;
}

bool Machine::Advance() {
  bool moved = false;
  for (const std::shared_ptr<Task> &task : m_tasks)
    moved |= task->finished || Advance(*task);
  m_tasks.remove_if([](const auto &task) { return task->finished; });
  return moved;
}

bool Machine::Advance(Task &task) {
  bool moved = Dispatch(task);
  if (task.halted)
    return moved;

  std::set<uint64_t> breakpoints;
  for (auto [address, stream] : hardware_breakpoints)
    if (stream == uint16_t(task.stream))
      breakpoints.insert(address);
  llvm::SmallVector<Core *, 128> order(task.cores.begin(), task.cores.end());
  if (m_settings.seed)
    std::ranges::shuffle(order, m_random);

  Core *stopped = nullptr;
  int64_t quantum = task.quantum;
  for (Core *core : order) {
    if (core->motion == Motion::Halted)
      continue;
    bool stepping = core->motion == Motion::Stepping;
    int64_t given =
                m_settings.seed ? 1 + int64_t(m_random() % quantum) : quantum,
            left = given;
    Stop stop = stepping ? core->Step(core->stepping_warp, breakpoints)
                         : core->Run(left, breakpoints);
    moved |= stop != Stop::Blocked || left != given;
    if (stop == Stop::Blocked || (stop == Stop::Finding && !m_listener) ||
        (stop == Stop::Paused && !stepping))
      continue;

    core->motion = Motion::Halted;
    if (stop == Stop::Paused || stop == Stop::End) {
      core->status = CoreStatus::Stepped;
      if (stepping && !task.stepped)
        task.stepped = {core->GetState(), core->GetSimt().GetCurrentThread()};
      if (stop == Stop::End)
        Release(task, *core);
      continue;
    }
    if (stop == Stop::Breakpoint && !m_listener) {
      core->Raise(CoreFault::Trap, {},
                  "the kernel reached a breakpoint with no debugger there");
      stop = core->TakeStop();
    }
    core->status = stop == Stop::Breakpoint ? CoreStatus::Breakpoint
                                            : CoreStatus::Exception;
    if (!stopped)
      quantum = given - left + kSlack;
    if (!stopped || (core->fault && !stopped->fault))
      stopped = core;
  }
  task.quantum = std::min(2 * task.quantum, kLastQuantum);

  auto is = [](Motion motion) {
    return [=](const Core *core) { return core->motion == motion; };
  };
  if (stopped)
    Report(task, *stopped);
  else if (task.stepped && llvm::none_of(task.cores, is(Motion::Stepping)))
    Halt(task, task.stepped->first, task.stepped->second);
  else if (!task.cores.empty() && task.countdown.IsOver(moved))
    TimeOut(task);
  else if (!moved && !task.cores.empty() &&
           llvm::all_of(task.cores, is(Motion::Running)) &&
           (task.started_blocks == task.blocks || m_tasks.size() == 1))
    NoteDeadlock(task);
  if (!task.finished && task.cores.empty() &&
      task.started_blocks == task.blocks)
    Finish(task, std::nullopt);
  return moved || task.finished;
}

void Machine::Report(Task &task, Core &core) {
  if (!m_listener)
    return Finish(task, ReportFault(m_settings, m_memory, task));
  CoreState state = core.GetState();
  uint16_t thread = core.GetSimt().GetCurrentThread();
  // As on hardware, the event need not name the warp that hit.
  if (state.position == Position::Simt &&
      state.status == CoreStatus::Breakpoint) {
    thread = core.GetSimt().GetLeader();
    state.pc = core.GetSimt().GetThread(thread).pc;
  }
  Halt(task, state, thread);
}

void Machine::Halt(Task &task, const CoreState &reported, uint16_t thread) {
  for (Core *core : task.cores)
    if (std::exchange(core->motion, Motion::Halted) != Motion::Halted)
      core->status = CoreStatus::Unknown;
  task.halted = true;
  Dispatch(task); // Or else a block would start with the next step, and run.
  task.countdown.Pause();
  m_listener(reported, thread);
  task.stepped.reset();
}

void Machine::Unhalt(Task &task) {
  if (std::exchange(task.halted, false))
    task.countdown.Start();
  task.quantum = kFirstQuantum;
}

void Machine::TimeOut(Task &task) {
  for (Core *core : task.cores) {
    core->Raise(CoreFault::Timeout, {},
                "the task is still here when its time is up");
    core->TakeStop();
    core->motion = Motion::Halted;
    core->status = CoreStatus::Exception;
  }
  Report(task, *task.cores.front());
}

void Machine::NoteDeadlock(Task &task) {
  if (m_checker && !m_listener)
    return TimeOut(task);
  if (m_listener || std::exchange(task.deadlocked, true))
    return;
  llvm::errs() << llvm::formatv(
      "msdebug-simulator: every core of {0} waits for a flag that none can "
      "set. As on hardware, it hangs until it times out; run it under msdebug "
      "to see where.\n",
      Printable(task.kernel->name));
}

std::optional<Clock::time_point> Machine::GetDeadline() const {
  std::optional<Clock::time_point> first;
  for (const std::shared_ptr<Task> &task : m_tasks)
    if (!task->halted && !task->cores.empty())
      first = std::min(first.value_or(Clock::time_point::max()),
                       task->countdown.GetDeadline());
  return first;
}

bool Machine::IsAtRest() const {
  return !m_tasks.empty() && llvm::all_of(m_tasks, [](const auto &task) {
    return task->halted && !task->finished;
  });
}

std::optional<CoreState> Machine::GetListed(size_t index) const {
  if (index < m_killed.size())
    return m_killed[index];
  index -= m_killed.size();
  if (index >= m_busy.size())
    return std::nullopt;
  return m_busy[index]->GetState();
}

void Machine::SetListener(Listener listener) {
  m_listener = std::move(listener);
  if (m_listener)
    return;
  hardware_breakpoints.clear();
  m_killed.clear();
  for (const std::shared_ptr<Task> &task : m_tasks) {
    task->stepped.reset();
    Resume(std::vector(task->cores));
  }
}

void Machine::Resume(llvm::ArrayRef<Core *> cores) {
  for (Core *core : cores) {
    if (!core->busy)
      continue;
    Task &task = core->GetTask();
    if (task.halted && HasFaulted(task)) {
      Finish(task, ReportFault(m_settings, m_memory, task));
      continue;
    }
    Unhalt(task);
    core->motion = Motion::Running;
    core->status = CoreStatus::Running;
  }
}

void Machine::Step(llvm::ArrayRef<Core *> cores, std::optional<unsigned> warp) {
  for (Core *core : cores) {
    Unhalt(core->GetTask());
    core->motion = Motion::Stepping;
    core->status = CoreStatus::Running;
    core->stepping_warp = warp;
  }
}

bool Machine::Kill(uint32_t stream) {
  auto found = llvm::find_if(m_tasks, [&](const auto &task) {
    return task->stream == stream && !task->cores.empty();
  });
  if (found == m_tasks.end())
    return false;
  Task &task = **found;
  m_killed.clear();
  for (Core *core : task.cores) {
    core->status = CoreStatus::Killed;
    m_killed.push_back(core->GetState());
  }
  m_listener(m_killed.front(),
             task.cores.front()->GetSimt().GetCurrentThread());
  Finish(task, Failure{task.ratio.cube ? ACL_ERROR_RT_AICORE_EXCEPTION
                                       : ACL_ERROR_RT_VECTOR_CORE_EXCEPTION,
                       "the debugger killed the task"});
  return true;
}

void Machine::Invalidate(std::optional<uint64_t> address) {
  for (const std::weak_ptr<Program> &known : m_programs)
    if (std::shared_ptr<Program> program = known.lock();
        program && (!address || program->GetRange().Holds(*address)))
      program->Invalidate(address ? DeviceMemory::Range{*address, kWordSize}
                                  : program->GetRange());
}

} // namespace ascend::simulator
