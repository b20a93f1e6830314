// Moves one core through a stretch of code, such as a source line.
//
// Stepping instruction by instruction costs three requests each, and one line
// of Ascend C can run for millions. So the code is explored from the PC, traps
// go on the ways out of the stretch, and the core runs at full speed.
#pragma once

#include "libascend/live/RunControl.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace ascend {

class Stepper {
public:
  using Predicate = llvm::function_ref<bool(uint64_t address)>;

  /// How a move ended.
  enum class Outcome {
    Arrived,
    /// The core has left the function, for its caller or for a callee.
    Returned,
    Entered,
    /// Something else is to be reported; see GetHalt.
    Interrupted,
  };

  Stepper(RunControl &control, Viewpoint view, Position position, uint64_t pc)
      : m_control(control), m_position(position),
        m_halt{Halt::Reason::Stepped, view, pc} {}

  uint64_t GetPc() const { return m_halt.pc; }
  const Halt &GetHalt() const { return m_halt; }
  /// The number of the concrete frame with that CFA, if it is still there.
  std::optional<size_t> FindFrame(uint64_t cfa) const;

  Expected<Outcome> StepInstruction(bool over_calls);
  /// At least one instruction, until `is_goal` holds within this activation.
  /// Calls are run through, except those to where `enters` holds.
  Expected<Outcome> RunUntil(Predicate is_goal, Predicate enters = nullptr);
  /// Until the concrete frame of that number has returned.
  Expected<Outcome> Finish(size_t frame_index);
  /// For as long as the core has watches. With none left, it counts as ended.
  Expected<Outcome> RunWatching();

private:
  struct Stretch;
  Stretch Explore(Predicate is_goal, Predicate enters) const;
  CallStack GetCallStack() const;
  bool IsWatched() const;
  /// Whether it may be polling for other cores, though each run is short.
  bool HasTakenLong() const;
  bool WaitsForOtherCores(uint64_t function) const;

  Expected<Outcome> Accept(Expected<Halt> halt);
  Expected<Outcome> StepOnce(const std::optional<Instruction> &instruction);
  Expected<Outcome> EnterVectorFunction();
  Expected<Outcome> LeaveVectorFunction();
  /// Recursion may bring the core there in a frame below `cfa`; it then runs
  /// on.
  Expected<Outcome> RunTo(llvm::ArrayRef<uint64_t> addresses, bool with_others,
                          uint64_t cfa);

  // While this core has watches, the others move in turns: see
  // StepperTurns.cpp.
  /// Before each instruction. Gives nothing if that is still to be stepped.
  Expected<std::optional<Outcome>> ShareTime(Flow flow);
  /// Gives Returned if no other core has anything left to do.
  Expected<Outcome> GiveTurn();
  Expected<Outcome> TakeTurn();
  Expected<Outcome> TryWaits(llvm::ArrayRef<CoreState> cores);
  Expected<Outcome> Interrupt(const Halt &halt);

  RunControl &m_control;
  Position m_position;
  Halt m_halt;
  /// The core that has given this one a turn.
  std::optional<CoreId> m_watcher;
  std::optional<CoreId> m_last_turn;
  size_t m_halts = 0, m_watched_steps = 0;
};

} // namespace ascend
