#include "Bench.h"

#include "libascend/chip/PcCorrection.h"
#include "simulator/device/ErrorRecord.h"

#include <random>
#include <thread>

using namespace ascend;
using namespace ascend::simulator;
using wire::Command;

namespace {

constexpr const char *k910B = "Ascend910B1";

class EachChip : public testing::TestWithParam<const char *> {
protected:
  DeviceEvent StopAtTriple(uint32_t blocks) {
    EXPECT_OK(debugger.InsertTrap(triple));
    task = bench.Launch("count", blocks);
    return bench.Await().value();
  }

  Bench bench{GetParam()};
  LiveDevice &debugger = bench.Debugger();
  uint64_t triple = bench.FindFunction("triple");
  std::shared_ptr<Task> task;
};

INSTANTIATE_TEST_SUITE_P(Simulator, EachChip,
                         testing::Values("Ascend310P3", k910B,
                                         "Ascend950PR_9599"));

TEST_P(EachChip, HasTheChipsCores) {
  EXPECT_EQ(
      debugger.GetPresentCores().size(),
      size_t(debugger.GetChip().aic_count + debugger.GetChip().aiv_count));
}

TEST_P(EachChip, CoresReachABreakpointTogetherAndComputeTheSame) {
  DeviceEvent event = StopAtTriple(4);
  EXPECT_EQ(event.core.status, CoreStatus::Breakpoint);
  EXPECT_EQ(event.core.pc, triple);
  std::vector<CoreState> cores = Take(debugger.GetCores());
  ASSERT_EQ(cores.size(), 4u);
  for (const CoreState &core : cores) {
    EXPECT_EQ(core.pc, triple);
    EXPECT_EQ(core.stream, Bench::kStream);
    EXPECT_EQ(Take(debugger.ReadRegister({core.id}, "GPR10")), *core.block + 1);
  }
  EXPECT_OK(debugger.RemoveTrap(triple));
  EXPECT_OK(debugger.Resume());
  EXPECT_FALSE(bench.Await());
  EXPECT_TRUE(task->finished && !task->failure);
  EXPECT_THAT(llvm::ArrayRef(bench.GetWords(), 5),
              testing::ElementsAre(3, 6, 9, 12, 0));
}

TEST_P(EachChip, StepMovesOnlyItsCoresAndShowsTheStack) {
  CoreId core = StopAtTriple(2).core.id;
  uint64_t link = Take(debugger.ReadRegister({core}, "GPR31")),
           top = Take(debugger.ReadRegister({core}, "GPR30"));
  EXPECT_OK(debugger.Step({core}));
  EXPECT_EQ(bench.Await()->core.status, CoreStatus::Breakpoint)
      << "a trap is hit again";
  EXPECT_OK(debugger.RemoveTrap(triple));
  for (uint64_t steps = 1; steps <= 2; ++steps) {
    EXPECT_OK(debugger.Step({core}));
    DeviceEvent event = bench.Await().value();
    EXPECT_EQ(event.core.status, CoreStatus::Stepped);
    EXPECT_EQ(event.core.pc, triple + 4 * steps);
  }
  EXPECT_EQ(Take(debugger.GetCores()).back().pc, triple);
  uint8_t saved[8];
  EXPECT_OK(debugger.ReadMemory({core}, MemorySpace::Stack, top - 8, saved));
  EXPECT_EQ(llvm::support::endian::read64le(saved), link);
}

TEST_P(EachChip, FaultHasItsBitAndLatchesTheGuiltyAddress) {
  task = bench.Launch("overrun", 1);
  CoreState state = bench.Await()->core;
  EXPECT_EQ(state.status, CoreStatus::Exception);
  const Chip &chip = debugger.GetChip();
  std::vector<uint16_t> codes = Take(debugger.GetErrorBits(state.id));
  EXPECT_THAT(codes, testing::ElementsAre(
                         chip.FindErrorBit("mte_biu_rdwr_resp")->code));

  const Core &core = *task->cores.front();
  ErrorRecord record(core);
  std::vector<PcCorrection> corrections =
      CorrectPc(chip, {state.pc, codes,
                       [&](llvm::StringRef name) { return record.Read(name); },
                       core.GetEntry()});
  ASSERT_EQ(corrections.size(), 1u);
  EXPECT_NE(state.pc, corrections[0].pc);
  EXPECT_EQ(bench.program->Translate(corrections[0].pc).kind, Op::Kind::Work);

  uint8_t word[4];
  EXPECT_OK(debugger.ReadMemory({state.id}, MemorySpace::UB, 252, word));
  EXPECT_EQ(word[0], 7);
}

TEST_P(EachChip, EveryKindOfFaultHasABitOrIsATrap) {
  for (int kind = 0; kind < CoreFault::Timeout; ++kind)
    for (Pipe pipe :
         {Pipe::Scalar, Pipe::Vector, Pipe::Cube, Pipe::Mte2, Pipe::Fixpipe})
      EXPECT_TRUE(
          FindErrorBit(debugger.GetChip(), {CoreFault::Kind(kind), {pipe}}) ||
          kind == CoreFault::Trap);
}

TEST_P(EachChip, BlockedCoreShowsOnlyItsPcOnceKilled) {
  task = bench.Launch("stuck", 2);
  EXPECT_FALSE(bench.Await());
  EXPECT_EQ(Take(debugger.GetCores()).front().status, CoreStatus::Running);
  EXPECT_OK(debugger.Kill(Bench::kStream));
  CoreState state = bench.Await()->core;
  EXPECT_EQ(state.status, CoreStatus::Killed);
  EXPECT_EQ(Take(debugger.GetCores()).size(), 2u);
  EXPECT_EQ(bench.program->Translate(state.pc).code,
            uint8_t(native::Control::WaitFlag));
  EXPECT_NE(toString(debugger.ReadRegister({state.id}, "GPR30").takeError()),
            "");
  EXPECT_NE(toString(debugger.Resume()), "");
  EXPECT_TRUE(task->failure);
}

TEST(Countdown, TakesNoTimeFromWorkThatTheHostDoesNotRun) {
  Countdown countdown(std::chrono::milliseconds(30));
  countdown.Start();
  std::this_thread::sleep_until(countdown.GetDeadline());
  countdown.Pause();
  countdown.Start();
  EXPECT_TRUE(countdown.IsOver(/*is_working=*/false));
  EXPECT_FALSE(countdown.IsOver(/*is_working=*/true));
}

TEST(Simulator, TimeoutHaltsTheTaskWithItsFlagsReadable) {
  Bench bench(k910B);
  LiveDevice &debugger = bench.Debugger();
  std::shared_ptr<Task> task = bench.Launch("stuck", 1);
  bench.Run();
  task->countdown = Countdown(Clock::duration::zero());
  CoreState state = bench.Await()->core;
  EXPECT_EQ(state.status, CoreStatus::Exception);
  EXPECT_THAT(Take(debugger.GetErrorBits(state.id)), testing::IsEmpty());
  EXPECT_EQ(Take(debugger.ReadRegister({state.id}, "SCALAR_EVENT_TABLE")),
            uint64_t{1} << (8 * unsigned(Pipe::Mte2) + 3));
}

TEST(Simulator, EverySeedRunsEveryBlockOnce) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    Bench bench(k910B, "", seed);
    LiveDevice &debugger = bench.Debugger();
    uint64_t triple = bench.FindFunction("triple");
    EXPECT_OK(debugger.InsertTrap(triple));
    bench.Launch("count", 100);
    std::multiset<uint32_t> stopped;
    while (bench.Await()) {
      std::vector<CoreId> trapped;
      for (const CoreState &core : Take(debugger.GetCores()))
        if (core.pc == triple) {
          trapped.push_back(core.id);
          stopped.insert(*core.block);
        }
      EXPECT_OK(debugger.RemoveTrap(triple));
      EXPECT_OK(debugger.Step(trapped));
      ASSERT_TRUE(bench.Await());
      EXPECT_OK(debugger.InsertTrap(triple));
      EXPECT_OK(debugger.Resume());
    }
    for (uint32_t block = 0; block < 100; ++block) {
      EXPECT_EQ(stopped.count(block), 1u);
      EXPECT_EQ(bench.GetWords()[block], 3 * (block + 1));
    }
  }
}

TEST(Simulator, AnotherStreamRunsOnWhileOneIsHalted) {
  Bench bench(k910B);
  EXPECT_OK(bench.Debugger().InsertTrap(bench.FindFunction("stuck")));
  bench.Launch("stuck", 1);
  EXPECT_TRUE(bench.Await());
  std::shared_ptr<Task> other = bench.Launch("count", 60, Bench::kStream + 1);
  bench.Run();
  EXPECT_TRUE(other->finished);
}

TEST(Simulator, StaleCodeRunsUntilItIsInvalidated) {
  Bench bench(k910B);
  uint64_t triple = bench.FindFunction("triple");
  EXPECT_OK(bench.Debugger().WriteGlobal(triple, {0x00, 0x00, 0x80, 0x41}));
  bench.Launch("count", 1);
  EXPECT_FALSE(bench.Await());
  EXPECT_TRUE(bench.Accepts(Command::InvalidateInstructionCache,
                            wire::Invalidate{.virt_addr = triple}));
  bench.Launch("count", 1);
  EXPECT_TRUE(bench.Await());
}

TEST(Simulator, UnscramblingA310PsL0IsTheClientsInverse) {
  Bench bench("Ascend310P3");
  LiveDevice &debugger = bench.Debugger();
  EXPECT_OK(debugger.InsertTrap(bench.FindFunction("triple")));
  std::shared_ptr<Task> task = bench.Launch("count", 1);
  CoreId id = bench.Await()->core.id;
  Core &core = *task->cores.front();
  std::vector<uint8_t> expected(4096), actual(expected.size());
  std::ranges::generate(expected, std::minstd_rand());
  for (auto [space, size] : {std::pair(MemorySpace::L0A, 2),
                             {MemorySpace::L0C, 4},
                             {MemorySpace::L0C, 2}}) {
    llvm::copy(expected, core.LocateLocal(*ToMemory(space), 8192 * size,
                                          expected.size()));
    core.l0c_element_size = size;
    EXPECT_OK(debugger.ReadElements({id}, space, 8192 * size, size, actual));
    EXPECT_EQ(actual, expected);
  }
}

TEST(Simulator, RefusesWhatIsNotKnownToWork) {
  Bench bench(k910B);
  bench.Send(Command::GetDevicesInfo);
  EXPECT_NE(bench.Receive()->return_val, 0u) << "not in debug mode";
  LiveDevice &debugger = bench.Debugger();
  bench.Launch("stuck", 1);
  bench.Run();
  EXPECT_FALSE(
      bench.Accepts(Command::ReadRegister, wire::RegQuery{1, {}, 0, 64}))
      << "running";
  EXPECT_OK(debugger.InsertTrap(bench.FindFunction("triple")));
  bench.Launch("count", 1, 1);
  uint16_t core = bench.Await()->core.id.index;

  EXPECT_TRUE(
      bench.Accepts(Command::ReadRegister, wire::RegQuery{1, {}, core, 64}));
  EXPECT_FALSE(
      bench.Accepts(Command::ReadRegister, wire::RegQuery{1, {}, core, 0x700}))
      << "core files only";
  EXPECT_FALSE(bench.Accepts(Command::ReadRegister,
                             wire::RegQuery{1, {}, core, 0x5555}));
  EXPECT_FALSE(
      bench.Accepts(Command::ReadRegister, wire::RegQuery{1, {}, 200, 64}));
  EXPECT_FALSE(bench.Accepts(Command::ReadRegister, wire::MemQuery{1}))
      << "wrong size";
  auto read = [&](wire::MemoryType type, uint64_t address) {
    return bench.Accepts(Command::ReadLocalMemory,
                         wire::MemQuery{1, 0, core, type, address});
  };
  EXPECT_TRUE(read(wire::MemoryType::UB, 32));
  EXPECT_FALSE(read(wire::MemoryType::UB, 16));
  EXPECT_FALSE(read(wire::MemoryType::UB, 192 << 10));
  EXPECT_FALSE(read(wire::MemoryType::L1, 0));
  EXPECT_FALSE(read(wire::MemoryType(10), 0));
  EXPECT_FALSE(bench.Accepts(Command::SetHardBreakpoint, wire::HwBreak{1}));
  EXPECT_FALSE(bench.Accepts(Command::GetWarpInfo,
                             wire::WarpQuery{1, 2, uint8_t(core)}));
  EXPECT_FALSE(bench.Accepts(Command::Resume, wire::CoreMask{0, 0, 1}))
      << "no magic";
  for (uint32_t id : {7, 13, 15, 16, 17, 18, 19, 20}) {
    bench.Send(Command(id));
    EXPECT_NE(bench.Receive()->return_val, 0u);
  }
}

TEST(Simulator, ModuleHasTheRealResults) {
  Bench bench(k910B);
  auto call = [&](uint32_t number, wire::Envelope envelope, int caller = 1) {
    return bench.Ioctl(wire::Ioctl(number), envelope, caller);
  };
  EXPECT_EQ(call(0x80084503, {}), wire::kBadParameter);
  EXPECT_EQ(call(0x80084403, {.dev_id = 64}), wire::kFailed);
  EXPECT_EQ(call(0x80084403, {.timeout_ms = -1}), wire::kBadParameter);
  EXPECT_EQ(call(0x80084404, {}), wire::kUnknownIoctl);
  EXPECT_EQ(call(0x80084403, {}, 2), wire::kBusy);
  EXPECT_EQ(call(0xC0084401, {}), wire::kTimedOut);

  alignas(65536) static uint8_t host[2 * 65536];
  auto copy = [&](uint8_t *to, uint64_t offset, int pid) {
    wire::Envelope envelope{.pid = pid};
    wire::Pack(envelope.data, wire::GmCopy{reinterpret_cast<uint64_t>(to),
                                           bench.buffer + offset, 16, 1});
    return call(0x80084402, envelope);
  };
  int pid = bench.machine.GetSettings().pid;
  EXPECT_EQ(copy(host, 0, pid), wire::kOk);
  EXPECT_EQ(copy(host, 0, pid + 1), wire::kFailed);
  EXPECT_EQ(copy(host + 65536 - 8, 0, pid), wire::kFailed);
  EXPECT_EQ(copy(host, 4096 - 8, pid), wire::kFailed);
  EXPECT_EQ(copy(host, Bench::kBufferSize + 32, pid), wire::kFailed);

  for (int i = 0; i < 12; ++i)
    bench.Send(Command::Enable);
  size_t queued = 0;
  while (bench.Receive())
    ++queued;
  EXPECT_EQ(queued, wire::kQueueSlots);
}

TEST(Simulator, InjectsEachFaultAtItsRequest) {
  // What arrives after the first and the second step: R a reply, X a refusal, E
  // an event.
  for (auto [injection, expected] :
       {std::pair("", "RE RE "),
        {"error:SINGLE_STEP_DEVICE@2", "RE X "},
        {"timeout:SINGLE_STEP_DEVICE@1", "E RE "},
        {"duplicate:SINGLE_STEP_DEVICE", "RRE RRE "},
        {"late:SINGLE_STEP_DEVICE@1", "E RRE "},
        {"event-first", "ER ER "},
        {"full:SINGLE_STEP_DEVICE@2", "RE RRRRRRRRR "}}) {
    Bench bench(k910B, injection);
    EXPECT_OK(bench.Debugger().InsertTrap(bench.FindFunction("triple")));
    bench.Launch("count", 1);
    bench.Await();
    std::string seen;
    for (int step = 0; step < 2; ++step, seen += ' ')
      for (bench.Send(Command::SingleStep,
                      wire::Bytes<sizeof(wire::CoreMask)>{});
           auto completion = bench.Receive();)
        seen += completion->cmd_type == Command::Event ? 'E'
                : completion->return_val               ? 'X'
                                                       : 'R';
    EXPECT_EQ(seen, expected) << injection;
  }
  for (const char *bad : {"explode", "error:NO_SUCH", "error@0", "error@x"})
    EXPECT_THAT(toString(Injection::Parse(bad).takeError()),
                testing::HasSubstr(bad));
}

TEST_P(EachChip, DamagedCodeStaysOnTheDevice) {
  DeviceMemory::Range range = bench.program->GetRange();
  uint8_t *code = bench.machine.GetMemory().Locate(range.address, range.size);
  std::vector<uint8_t> original(code, code + range.size);
  std::mt19937 random;
  unsigned faults = 0;
  for (int round = 0; round < 300; ++round) {
    llvm::copy(original, code);
    for (uint64_t flip = 0; flip < range.size / 256; ++flip)
      code[random() % range.size] ^= 1 << random() % 8;
    bench.program->Invalidate(range);
    bench.GetWords()[0] = 40;
    llvm::ArrayRef<Kernel> kernels = bench.program->GetImage().GetKernels();
    task = bench.Launch(kernels[random() % kernels.size()].name, 1);
    for (int turn = 0; turn < 6; ++turn)
      bench.machine.Advance();
    faults += !task->cores.empty() && task->cores.front()->fault;
    bench.machine.Kill(Bench::kStream);
    while (bench.Receive())
      ;
  }
  EXPECT_GT(faults, 10u);
}

} // namespace
