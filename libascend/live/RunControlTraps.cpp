// Getting cores past a trap, which all cores share and which must come out for
// that. Whoever may be running meanwhile is caught by other traps that stand
// in for it.
//
// A single step over a cross-core wait would wait for ever, as the partners are
// halted. So that trap stays out while all run, with one behind it for the
// cores that get through, and guards before it for those that come late.
#include "libascend/live/RunControl.h"

#include "libascend/chip/Chip.h"

namespace ascend {

using Owner = Traps::Owner;

Error RunControl::PlantStandIns(llvm::ArrayRef<uint64_t> places,
                                std::vector<uint64_t> &planted) {
  for (uint64_t place : places)
    if (!m_traps.Has(place, Owner::Step))
      if (Error error =
              m_traps.Insert(planted.emplace_back(place), Owner::Step))
        return error;
  return Error::success();
}

Error RunControl::RemoveStandIns(llvm::ArrayRef<uint64_t> planted) {
  Error error = Error::success();
  for (uint64_t place : planted)
    error = joinErrors(std::move(error), m_traps.Remove(place, Owner::Step));
  return error;
}

Error RunControl::StepOverTraps(llvm::ArrayRef<uint64_t> addresses, Cores cores,
                                std::optional<uint16_t> warp) {
  std::vector<uint64_t> stand_ins;
  auto step = [&]() -> Error {
    for (uint64_t pc : addresses) {
      std::vector<uint64_t> places;
      if (m_has_several_streams)
        places = m_traps.GetGuards(pc);
      // The step may end the task, and the next must not pass the lifted trap.
      if (std::optional<uint64_t> gate = FindGate(pc))
        places.push_back(*gate);
      if (Error error = PlantStandIns(places, stand_ins))
        return error;
      if (Error error = m_traps.Lift(pc))
        return error;
    }
    if (Error error = m_device->Step(cores, warp))
      return error;
    m_halted = false;
    m_moving = cores;
    m_event.reset();
    // A step is over in a moment unless it blocks, so a pause can wait.
    if (Error error = PollFor(kHaltTimeout))
      return error;
    return AwaitHalt();
  };
  Error error = step();
  m_moving.clear();
  for (uint64_t pc : addresses) {
    if (auto word = m_traps.Decode(pc); word && word->flow == Flow::End)
      m_device->ForgetCores();
    error = llvm::joinErrors(std::move(error), m_traps.Restore(pc));
  }
  return joinErrors(std::move(error), RemoveStandIns(stand_ins));
}

std::optional<uint64_t> RunControl::FindGate(uint64_t pc) const {
  std::optional<Instruction> instruction = m_traps.Decode(pc);
  if (!instruction || instruction->flow != Flow::End)
    return std::nullopt;
  LoadedCode loaded = m_traps.FindCode(pc);
  auto *function = loaded.code->GetImage().FindFunctionAt(pc - loaded.base);
  if (!function || !loaded.code->GetImage().FindKernelAt(function->address) ||
      m_traps.Has(loaded.base + function->address))
    return std::nullopt;
  return loaded.base + function->address;
}

bool RunControl::IsCrossCoreWait(uint64_t pc) const {
  std::optional<Instruction> word = m_traps.Decode(pc);
  return word && word->flow == Flow::CrossCoreWait;
}

bool RunControl::IsLateFor(const CoreState &core, uint64_t pc) {
  return core.pc != pc && core.status != CoreStatus::Running &&
         IsCrossCoreWait(pc) &&
         llvm::is_contained(m_traps.GetGuards(pc), core.pc) &&
         (!m_traps.Has(core.pc, Owner::User) || IsPassed({core.id}, core.pc));
}

Error RunControl::LiftWait(uint64_t pc) {
  std::vector<uint64_t> places = m_traps.GetGuards(pc);
  places.push_back(m_traps.Decode(pc)->GetNext());
  if (Error error = PlantStandIns(places, m_stand_ins))
    return error;
  m_lifted.push_back(pc);
  return m_traps.Lift(pc);
}

Error RunControl::RestoreLiftedTraps() {
  Error error = Error::success();
  for (uint64_t pc : std::exchange(m_lifted, {}))
    error = joinErrors(std::move(error), m_traps.Restore(pc));
  return joinErrors(std::move(error),
                    RemoveStandIns(std::exchange(m_stand_ins, {})));
}

Expected<std::optional<Halt>>
RunControl::TryWaits(llvm::ArrayRef<CoreState> cores) {
  std::vector<CoreId> moving;
  for (const CoreState &core : cores) {
    if (core.position != Position::Scalar)
      continue;
    // One that does not wait halts the task again at once, where it stands.
    if (Error error = IsCrossCoreWait(core.pc)
                          ? LiftWait(core.pc)
                          : PlantStandIns(core.pc, m_stand_ins))
      return error;
    if (!m_device->GetChip().protocol.resumes_all_cores)
      moving.push_back(core.id);
  }
  if (Error error = Release(moving))
    return error;
  if (Error error = PollFor(kHaltTimeout))
    return error;
  if (Error error = AwaitHalt())
    return error;
  m_moving.clear();
  return m_halted ? FindHalt() : Pause();
}

} // namespace ascend
