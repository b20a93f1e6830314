// Running and stepping, with the monitor's thread, on the simulated device.
#include "Bench.h"

#include "libascend/live/CodeSearch.h"
#include "libascend/live/Monitor.h"
#include "libascend/live/Stepper.h"

#include <future>

using namespace ascend;
using namespace ascend::simulator;
using Reason = Halt::Reason;

namespace {

/// A debugger with a breakpoint in `triple`, which `count` calls.
struct Debugging : Bench, HitFilter {
  explicit Debugging(const char *soc, const std::string &injection = "")
      : Bench(soc, injection.c_str()) {
    runs_by_itself = true;
    control->GetTraps().AddCode({Take(KernelCode::Create(program->GetImage())),
                                 program->GetRange().address});
    monitor.Add(control);
  }

  bool IsSelective(uint64_t) override { return false; }
  bool Wants(const CoreState &, Viewpoint, uint64_t) override { return true; }
  bool IsBetweenLines(uint64_t) override { return false; }

  Error Break() {
    return control->GetTraps().Insert(place, Traps::Owner::User);
  }

  /// The monitor's next report, once `start` has set it going.
  Expected<Halt> Await(llvm::function_ref<void()> start) {
    std::future<Expected<Halt>> halt = monitor.Execute([&] {
      report = {};
      return report.get_future();
    });
    start();
    return halt.get();
  }
  Expected<Halt> Continue() {
    return Await([&] { monitor.Watch(); });
  }
  Expected<Halt> Finish(Halt from) {
    return Await([&] {
      monitor.Start(control, [=, this]() -> Expected<Halt> {
        Stepper stepper(*control, from.view, Position::Scalar, from.pc);
        if (Error error = stepper.Finish(0).takeError())
          return error;
        return stepper.GetHalt();
      });
    });
  }

  std::vector<uint8_t> ReadCode() {
    DeviceMemory::Range range = program->GetRange();
    const uint8_t *bytes =
        machine.GetMemory().Locate(range.address, range.size);
    return {bytes, bytes + range.size};
  }

  uint64_t place = FindFunction("triple") + 16;
  Monitor::Control control = std::make_shared<RunControl>(
      std::shared_ptr<LiveDevice>(&Debugger(), [](LiveDevice *) {}), *this);
  std::promise<Expected<Halt>> report;
  Monitor monitor{[this](auto &, Expected<Halt> halt) {
    report.set_value(std::move(halt));
  }};
};

/// As in the debugger, it ends at the first failure.
Error StopTwiceAndFinish(Debugging &run) {
  if (Error error = run.Break())
    return error;
  run.Launch("count", 2);
  Expected<Halt> halt = run.Continue();
  if (halt) {
    run.monitor.Rest();
    run.control->Pass(halt->view, halt->pc);
    halt = run.Continue();
  }
  if (halt) {
    EXPECT_EQ(halt->pc, run.place);
    halt = run.Finish(*halt);
  }
  if (halt)
    EXPECT_EQ(halt->reason, Reason::Stepped);
  return halt.takeError();
}

/// A breakpoint on a wait for other cores is out while they run through it, and
/// other traps stand in. At the next stop all must be as before.
Error StopTwiceOnAWait(Debugging &run) {
  if (Error error = run.Break()) // It stops a core that misses the other.
    return error;
  Traps &traps = run.control->GetTraps();
  for (run.place = run.FindFunction("meet");
       !run.control->IsCrossCoreWait(run.place);)
    run.place = traps.Decode(run.place).value().GetNext();
  if (Error error = run.Break())
    return error;
  std::vector<uint8_t> trapped = run.ReadCode();
  run.Launch("meet", 1);
  for (int round = 0; round < 2; ++round) {
    Expected<Halt> halt = run.Continue();
    if (!halt)
      return halt.takeError();
    run.monitor.Rest();
    EXPECT_EQ(halt->pc, run.place);
    if (run.ReadCode() != trapped)
      return Fail("the traps are not as they were");
    run.control->Pass(halt->view, halt->pc);
  }
  return Error::success();
}

void ExpectNoTrapWhateverRequestFails(Error (&debug)(Debugging &)) {
  size_t first, last;
  {
    Debugging run("Ascend910B1");
    first = run.requests + 1;
    EXPECT_OK(debug(run));
    EXPECT_OK(run.monitor.Execute([&] { return run.Debugger().Close(); }));
    last = run.requests;
  }
  for (const char *kind : {"error", "timeout", "duplicate", "late", "full"})
    for (size_t number = first; number <= last; ++number) {
      std::string injection = llvm::formatv("{0}@{1}", kind, number);
      SCOPED_TRACE(injection);
      Debugging run("Ascend910B1", injection);
      std::vector<uint8_t> code = run.ReadCode();
      std::string message = toString(debug(run));
      EXPECT_THAT(message, testing::AnyOf("", testing::HasSubstr("device 0"),
                                          testing::HasSubstr("global memory")));
      run.monitor.Execute([&] { consumeError(run.Debugger().Close()); });
      EXPECT_TRUE(run.ReadCode() == code);

      // The driver leaves debug mode when its descriptor is closed.
      run.machine.SetListener(nullptr);
      run.Launch("count", 2);
      run.Run();
      EXPECT_EQ(run.GetWords()[1], 6u);
    }
}

TEST(RunControl, LeavesNoTrapWhateverRequestFails) {
  ExpectNoTrapWhateverRequestFails(StopTwiceAndFinish);
}

TEST(RunControl, RestoresALiftedTrapWhateverRequestFails) {
  ExpectNoTrapWhateverRequestFails(StopTwiceOnAWait);
}

void ExpectAnotherStreamIsCaught(const char *kernel) {
  // Within a function, at its entry, and where it returns to.
  for (int way = 0; way < 3; ++way) {
    Debugging run("Ascend910B1");
    Traps &traps = run.control->GetTraps();
    if (way > 0)
      run.place = run.FindFunction("triple");
    if (way == 2) {
      LoadedCode loaded = traps.FindCode(run.place);
      std::vector<uint64_t> calls = FindWaysTo(loaded, run.place);
      auto call = llvm::lower_bound(calls, run.FindFunction(kernel));
      ASSERT_NE(call, calls.end());
      run.place = *call + sizeof kEndWord;
    }
    EXPECT_OK(run.Break());
    run.control->NoteLaunch(1);
    run.Launch(kernel, 1, 1);
    Halt first = Take(run.Continue());

    // The second task starts just as the first is stepped.
    run.monitor.Execute([&] {
      run.control->Pass(first.view, first.pc);
      run.control->NoteLaunch(2);
      run.runs_by_itself = false;
      auto second = run.Launch(kernel, 1, 2);
      EXPECT_FALSE(Take(run.control->Advance()));
      run.Run();
      EXPECT_FALSE(second->finished) << kernel << way;
    });
  }
}

TEST(RunControl, CatchesAnotherStreamWhileATrapIsOut) {
  ExpectAnotherStreamIsCaught("count");
  ExpectAnotherStreamIsCaught("by_pointer");
}

TEST(RunControl, ServesOtherThreadsWhileItWatches) {
  Debugging run("Ascend950PR_9599");
  constexpr uint32_t kBlocks = 40;
  EXPECT_OK(run.Break());
  run.Launch("count", kBlocks);
  uint64_t unused = run.FindFunction("stuck");
  std::jthread user([&](std::stop_token stop) {
    Traps &traps = run.control->GetTraps();
    for (uint8_t byte; !stop.stop_requested();) {
      EXPECT_OK(traps.Insert(unused, Traps::Owner::User));
      EXPECT_OK(run.Debugger().ReadGlobal(run.buffer, byte));
      EXPECT_OK(traps.Remove(unused, Traps::Owner::User));
      std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
  });
  std::set<CoreId> seen;
  for (uint32_t count = 0; count < kBlocks; ++count) {
    Halt hit = Take(run.Continue());
    EXPECT_TRUE(seen.insert(hit.view.core).second);
    EXPECT_EQ(Take(run.Finish(hit)).reason, Reason::Stepped);
    run.monitor.Rest();
  }
}

} // namespace
