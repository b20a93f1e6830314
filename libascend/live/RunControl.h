// Runs one device from breakpoint to breakpoint.
//
// A trap halts the whole task, and the event names one core. Others may stand
// on breakpoints too. So after each halt every core is looked at, and a core
// moves on only once its hit has been *passed*: reported, or found not to
// matter. All the cores on one trap then step over it together.
//
// One thread drives this class. Only the traps may be used from others.
#pragma once

#include "libascend/live/Traps.h"
#include "libascend/live/Watches.h"

#include <atomic>
#include <chrono>

namespace ascend {

/// Why a device has halted, as the user is to hear it.
struct Halt {
  enum class Reason : uint8_t {
    Breakpoint,
    Watchpoint,
    Stepped,
    /// The core that was stepped has come to the end of its block.
    Ended,
    Paused,
    Exception,
    Killed,
    /// A pause found no core moving. The device has not halted.
    Blocked,
  };
  Reason reason;
  Viewpoint view;
  uint64_t pc = 0;
  /// The one that changed.
  uint32_t watch = 0;
};

/// Decides at once, with no stop of the debugger, which hits matter.
class HitFilter {
public:
  virtual ~HitFilter() = default;
  /// Whether Wants can be false at this breakpoint.
  virtual bool IsSelective(uint64_t pc) = 0;
  virtual bool Wants(const CoreState &core, Viewpoint view, uint64_t pc) = 0;
  /// Whether the code there has source lines, but this instruction is of none.
  virtual bool IsBetweenLines(uint64_t pc) = 0;
};

class RunControl {
public:
  using Cores = llvm::ArrayRef<CoreId>;

  RunControl(std::shared_ptr<LiveDevice> device, HitFilter &filter)
      : m_device(std::move(device)), m_filter(filter), m_traps(*m_device),
        m_watches(*m_device) {}

  const std::shared_ptr<LiveDevice> &GetDevice() const { return m_device; }
  Traps &GetTraps() { return m_traps; }
  Watches &GetWatches() { return m_watches; }
  bool IsHalted() const { return m_halted; }
  /// From any thread: makes a wait that is under way pause the device.
  void RequestPause(bool wanted) { m_pause_wanted = wanted; }
  bool IsPauseWanted() const { return m_pause_wanted; }

  /// From any thread. Once the program has used two streams, a task may run
  /// while another is halted, and guarding against that costs requests.
  void NoteLaunch(uint32_t stream);

  /// Waits for a running device to halt, for so long at most.
  Error Poll(std::chrono::milliseconds timeout);
  /// For a halted device: the next halt to report. With none, it runs again.
  Expected<std::optional<Halt>> Advance();
  /// The same, but it stays halted.
  Expected<std::optional<Halt>> FindHalt();
  /// Halts running cores by trapping their loops. Nothing if none is at work.
  Expected<std::optional<Halt>> Pause();
  /// Completes a pause: cores halt anywhere, and each is to show a line.
  Expected<Halt> MoveOntoLines(Halt paused);
  /// Ends the task of that stream, or else the first, which is the only way to
  /// halt blocked cores. Nothing if no core is at work.
  Expected<std::optional<Halt>> Kill(std::optional<uint32_t> stream);

  /// Lets this core, or just this SIMT thread, go on from a breakpoint.
  void Pass(Viewpoint view, uint64_t pc);
  /// A hit of a user's breakpoint by a core that has just been moved.
  Expected<bool> IsHit(Viewpoint view, uint64_t pc);

  // The two ways to move one core. Either may end in a halt for another cause.
  /// One instruction; in SIMT code, of that thread, which moves its warp.
  Expected<Halt> StepInstruction(Viewpoint view, uint64_t pc);
  /// Until it comes to one of the addresses. The rest stay unless
  /// `with_others`, or it takes so long that it may be waiting for them.
  Expected<Halt> RunTo(CoreId core, llvm::ArrayRef<uint64_t> addresses,
                       bool with_others);

  bool IsCrossCoreWait(uint64_t pc) const;
  /// Lets those of a task's cores that stand on such a wait get just past it,
  /// if they can. The rest do not move. Gives a halt to report, if there is
  /// one.
  Expected<std::optional<Halt>> TryWaits(llvm::ArrayRef<CoreState> cores);

private:
  /// The driver serves nobody else during a wait.
  static constexpr std::chrono::milliseconds kWaitSlice{10};
  static constexpr std::chrono::milliseconds kHaltTimeout{1000};

  Expected<std::optional<Halt>> FindHit(const CoreState &core);
  bool IsPassed(Viewpoint view, uint64_t pc) const;

  /// No cores means all. It may halt again at once.
  Error Resume(Cores cores);
  /// The same, with no care for the traps that they stand on.
  Error Release(Cores cores);
  /// Adds to `planted` those that had no trap of a step's.
  Error PlantStandIns(llvm::ArrayRef<uint64_t> places,
                      std::vector<uint64_t> &planted);
  Error RemoveStandIns(llvm::ArrayRef<uint64_t> planted);
  Error StepOverTraps(llvm::ArrayRef<uint64_t> addresses, Cores cores,
                      std::optional<uint16_t> warp);
  Halt TakeStepsHalt(CoreId core);
  Expected<Halt> StepSimtThread(Viewpoint view, uint64_t pc);
  std::vector<uint64_t> GetPassedTraps(CoreId core) const;
  /// For the last instruction of a kernel, its first, unless that has a trap.
  std::optional<uint64_t> FindGate(uint64_t pc) const;
  /// Whether the core is free to go, and one step from a breakpoint on a
  /// cross-core wait at `pc`.
  bool IsLateFor(const CoreState &core, uint64_t pc);
  Error LiftWait(uint64_t pc);
  Error RestoreLiftedTraps();
  /// Every task that halts posts an event, and a move must not take one of
  /// those for its own. It leaves no present event, unless a fault turns up.
  Error DropOldEvents();
  Error PollFor(std::chrono::milliseconds time);
  /// Gives up if a pause is wanted first, or after so many idle polls.
  Error AwaitHalt(uint64_t polls = UINT64_MAX);
  /// Gives a core that is at work and could not be halted, if there is one.
  Expected<std::optional<CoreId>> TrapLoops();
  Expected<Halt> PauseOrGiveUp(CoreId core);
  Expected<Halt> RunToTraps(CoreId core, llvm::ArrayRef<uint64_t> addresses,
                            bool with_others);

  std::shared_ptr<LiveDevice> m_device;
  HitFilter &m_filter;
  Traps m_traps;
  Watches m_watches;
  std::atomic<bool> m_halted = false, m_pause_wanted = false;
  std::atomic<bool> m_has_several_streams = false;
  std::atomic<int64_t> m_last_stream = -1;

  /// The cause of the present halt, until it has been looked at.
  std::optional<DeviceEvent> m_event;
  /// The cores whose halt is awaited, unless any will do.
  std::vector<CoreId> m_moving;
  bool m_has_several_tasks = false;
  /// Where each core or thread may go on from. A core's entry covers its
  /// threads.
  std::map<Viewpoint, uint64_t> m_passed;
  /// Traps on instructions that wait for other cores, out until the next halt.
  std::vector<uint64_t> m_lifted;
  /// Those that stand in for them.
  std::vector<uint64_t> m_stand_ins;
  /// The focus stays with this core when it is among those that hit.
  std::optional<CoreId> m_last_reported;
};

} // namespace ascend
