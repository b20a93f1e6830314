// One AI Core: a scalar unit, its local memories and its flags. The other units
// finish their work as it is issued; see Units.h.
#pragma once

#include "simulator/device/Access.h"
#include "simulator/device/Context.h"
#include "simulator/device/Simt.h"
#include "simulator/device/Task.h"
#include "simulator/device/Tracker.h"
#include "simulator/device/check/Checker.h"

#include <set>

namespace ascend::simulator {

class Core {
public:
  static constexpr unsigned kPipes = 16, kEvents = 8;

  Core(const Chip &chip, CoreId id, DeviceMemory &memory);

  /// `checks` is null if they are off.
  void Start(Task &task, Seat seat, Checker *checks);
  /// `hardware_breakpoints` stop vector functions only.
  Stop Run(int64_t &budget, const std::set<uint64_t> &hardware_breakpoints);
  /// One instruction: in SIMT code, on each warp or on the one given.
  Stop Step(std::optional<unsigned> warp,
            const std::set<uint64_t> &hardware_breakpoints);

  const Chip &GetChip() const { return m_chip; }
  CoreId GetId() const { return m_id; }
  Task &GetTask() const { return *m_task; }
  Program &GetProgram() const { return *m_task->program; }
  bool RunsStandIn() const {
    return GetProgram().GetImage().GetTarget().stand_in;
  }
  Seat GetSeat() const { return m_seat; }
  Position GetPosition() const { return m_position; }
  /// The pipe that the running code's own loads and stores belong to.
  Pipe GetOwnPipe() const {
    return m_position == Position::Scalar ? Pipe::Scalar : Pipe::Vector;
  }
  const Context &GetScalar() const { return m_scalar; }
  Context &GetScalar() { return m_scalar; }
  const Context &GetSimd() const { return m_simd; }
  const Simt &GetSimt() const { return m_simt; }
  /// The one that runs, or ran last.
  const Context &GetContext() const;
  /// As the hardware reports it: past the instruction, if another unit failed.
  uint64_t GetPc() const;
  uint64_t GetEntry() const;
  CoreState GetState() const;
  uint64_t ReadSpecial(native::Special which) const;

  // For the units. A range that cannot be reached raises a fault, and is null.

  uint8_t *Reach(const Access &access);
  /// By an address in the scalar unit's one space.
  uint8_t *ReachScalar(uint64_t address, uint64_t size, Access::Mode mode);
  /// Raises a fault if an operand in a local memory is not aligned.
  bool CheckAlignment(const Access &access, uint64_t alignment = kBlockBytes);
  void Raise(CoreFault::Kind kind, const Access &access, std::string text);
  /// Stops at an instruction that the hardware may have, but the simulator
  /// lacks; see Tracker::MakeCause.
  void RefuseWord(const char *part = "");
  /// From the address to the end of its buffer, or in GM of its allocation.
  Window GetRest(Memory memory, uint64_t address) const;
  /// What the instruction so far calls for; Stop::Paused if nothing.
  Stop TakeStop() {
    bool found = checker && checker->TakeNews();
    return found && m_stop == Stop::Paused
               ? Stop::Finding
               : std::exchange(m_stop, Stop::Paused);
  }
  /// Lets the other cores run before this one goes on.
  void EndTurn() { m_bytes_moved += kBytesPerInstruction << 24; }
  int64_t TakeCost() {
    return std::exchange(m_bytes_moved, 0) / kBytesPerInstruction;
  }

  // For a debugger, with no effect on the core.

  uint8_t *LocateLocal(Memory memory, uint64_t address, uint64_t size) const;
  /// The stacks and the UB window, as `context` sees them.
  uint8_t *LocateWindow(const Context &context, uint64_t address,
                        uint64_t size) const;

  std::optional<CoreFault> fault;
  std::unique_ptr<CoreChecker> checker;
  Tracker tracker;
  /// How often each flag is set, by the pipes that set and await it.
  uint8_t flags[kPipes][kPipes][kEvents];
  /// The operand of the last native::Control::SetAtomic.
  uint64_t atomic_mode = 0;
  /// See native::Work::Print.
  std::string unprinted;
  /// Of what L0C holds. A 310P's layout on the wire depends on it.
  uint8_t l0c_element_size = 4;

  // The machine's.
  enum class Motion : uint8_t { Halted, Running, Stepping };
  Motion motion = Motion::Halted;
  CoreStatus status = CoreStatus::Unknown;
  std::optional<unsigned> stepping_warp;
  bool busy = false;

private:
  static constexpr int64_t kBytesPerInstruction = 32;

  Stop RunPosition(int64_t &budget, std::optional<unsigned> warp,
                   const std::set<uint64_t> &hardware_breakpoints);
  void Launch();
  [[gnu::cold]] void RefuseAccess(const Access &access);
  /// The number that picks its stack slot.
  unsigned GetSlot() const;
  /// Empty if the core has no such memory.
  Window GetLocal(Memory memory) const;

  const Chip &m_chip;
  CoreId m_id;
  DeviceMemory &m_memory;
  Pages m_local[unsigned(Memory::BT) + 1], m_stack;

  Task *m_task = nullptr;
  Seat m_seat;
  Position m_position = Position::Scalar;
  Context m_scalar, m_simd;
  Simt m_simt;
  Stop m_stop = Stop::Paused;
  int64_t m_bytes_moved = 0;
  uint64_t m_cycles = 0;
};

std::optional<Memory> ToMemory(MemorySpace space);

} // namespace ascend::simulator
