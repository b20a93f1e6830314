// The driver's traps, and every way in which a request can fail.
#include "test/unit/driver/FakeDriver.h"

#include <fcntl.h>
#include <thread>

using namespace ascend;
using namespace std::chrono_literals;
using testing::HasSubstr;

namespace {

using Opening = FakeDriver;
using Queueing = FakeDriver;
using Closing = FakeDriver;
constexpr CoreId kAiv0{CoreType::AIV, 0};

TEST_F(Opening, NamesEachCauseAndRemedy) {
  auto open = [&] { return Outcome(TryOpen("Ascend910B1")); };
  open_error = ENOENT;
  EXPECT_THAT(open(), HasSubstr("install the NPU driver with --debug"));
  open_error = EACCES;
  EXPECT_THAT(open(), HasSubstr("setfacl"));
  open_error = 0;
  EXPECT_THAT(Outcome(TryOpen("Ascend910A")), HasSubstr("Ascend910A"));
  register_result = 0x10000;
  EXPECT_THAT(open(), HasSubstr("device 1 is busy"));
  register_result = -6;
  EXPECT_THAT(open(), HasSubstr("echo 1 > /proc/debug_switch"));
  EXPECT_TRUE(requests.empty());
}

TEST_F(Opening, DoesNotRetryTheFalseInterruption) {
  register_result = -EINTR;
  EXPECT_THAT(Outcome(TryOpen("Ascend910B1")), HasSubstr("newer NPU driver"));
  EXPECT_EQ(ioctls, 1u);
}

TEST_F(Opening, DropsWhatTheLastOwnerLeftInTheQueue) {
  Queue(stop);
  queue.push_back({.return_val = 1});
  EXPECT_FALSE(cantFail(cantFail(TryOpen("Ascend910B1"))->WaitForEvent(0ms)));
}

TEST_F(Opening, RefusesADeviceThatIsOpenAlready) {
  auto first = OpenHalted();
  EXPECT_THAT(Outcome(TryOpen("Ascend910B1")),
              HasSubstr("a device of its own"));
  EXPECT_TRUE(is_enabled);
}

TEST_F(Opening, LeavesTheCloseToTheMainThread) {
  std::thread([&] { OpenHalted(); }).join();
  std::thread(ReleaseDeviceNodes).join();
  EXPECT_NE(fcntl(node, F_GETFD), -1);
  ReleaseDeviceNodes();
  EXPECT_EQ(fcntl(node, F_GETFD), -1);
}

TEST_F(Opening, NoticesADriverThatCopiesNothing) {
  has_dma = false;
  EXPECT_THAT(Outcome(OpenHalted()->InsertTrap(kCode)),
              HasSubstr("without debug DMA"));
}

TEST_F(Queueing, SetsAsideAnEventBeforeAReply) {
  auto device = OpenHalted();
  before_reply = [&](auto &) { Queue({.core_id = 3, .pc = 44}); };
  EXPECT_EQ(cantFail(device->ReadRegister({kAiv0}, "GPR7")), 1007u);
  before_reply = nullptr;
  EXPECT_EQ(cantFail(device->WaitForEvent(0ms)).value().core.pc, 44u);
}

TEST_F(Queueing, AsksAgainWhenEventsCrowdOutTheReply) {
  auto device = OpenHalted();
  for (int slot = 0; slot < 9; ++slot)
    Queue(stop);
  EXPECT_EQ(cantFail(device->ReadRegister({kAiv0}, "GPR7")), 1007u);
  int events = 0;
  while (cantFail(device->WaitForEvent(0ms)))
    ++events;
  EXPECT_EQ(events, 9);
}

TEST_F(Queueing, FindsAReplyBehindAnOldOneWhenTimeIsUp) {
  reply_timeout = 0ms;
  auto device = OpenHalted();
  queue.push_back({.cmd_type = wire::Command::ReadRegister});
  EXPECT_EQ(Outcome(device->Step(kAiv0)), "");
}

TEST_F(Queueing, NeverRepeatsAStep) {
  auto device = OpenHalted();
  fault = Fault::LostReply;
  fault_at = ioctls + 1;
  EXPECT_THAT(Outcome(device->Step(kAiv0)), HasSubstr("did not answer"));
  EXPECT_EQ(stop.pc, kCode + 12);
}

TEST_F(Queueing, RefusesAnImpossibleCore) {
  auto device = OpenHalted();
  Queue({.core_type = 2});
  EXPECT_THAT(Outcome(device->WaitForEvent(0ms)), HasSubstr("cannot exist"));
  Queue({.core_id = 128});
  EXPECT_THAT(Outcome(device->WaitForEvent(0ms)), HasSubstr("cannot exist"));
}

TEST_F(Closing, NamesATrapThatStaysAndDoesAllElse) {
  auto device = OpenHalted();
  std::vector<uint8_t> original = memory;
  for (uint64_t offset : {0, 8, 16})
    cantFail(device->InsertTrap(kCode + offset));
  unwritable[kCode + 8] = 0;
  EXPECT_THAT(Outcome(device->Close()),
              AllOf(HasSubstr("cannot remove the breakpoint at 0x12c0c0000008"),
                    HasSubstr("run the program again")));
  std::copy_n(&memory[8], sizeof wire::kTrap, &original[8]);
  EXPECT_TRUE(memory == original);
  EXPECT_NE(GetLast(wire::Command::Resume), "never sent");
  EXPECT_FALSE(is_enabled);
}

TEST_F(Closing, GivesUpOnCodeThatIsOutOfReach) {
  auto device = OpenHalted();
  for (uint64_t address = kCode; address < kCode + 20; address += 4) {
    cantFail(device->InsertTrap(address));
    unwritable[address] = 0;
  }
  EXPECT_THAT(Outcome(device->Close()), HasSubstr("at 0x12c0c0000000"));
  EXPECT_THAT(llvm::to_vector(llvm::make_second_range(unwritable)),
              testing::ElementsAre(2, 2, 2, 0, 0));
}

/// A short debugging run, which goes on whatever fails.
class ShortRun : public FakeDriver {
public:
  void TestBody() override {
    auto note = [&](std::string outcome) { messages += outcome; };
    Expected<std::unique_ptr<LiveDevice>> opened = TryOpen("Ascend910B1");
    if (!opened)
      return note(Outcome(opened.takeError()));
    LiveDevice &device = **opened;
    device.AddCode(kCode, 0x1000);
    note(Outcome(device.InsertTrap(kCode + 8)));
    note(Outcome(device.InsertTrap(kCode + 64)));
    Queue(stop);
    note(Outcome(device.WaitForEvent(0ms)));
    note(Outcome(device.WaitForEvent(0ms)));
    note(Outcome(device.GetCores()));
    for (uint64_t number : {1, 2, 3}) {
      Expected<uint64_t> value =
          device.ReadRegister({kAiv0}, "GPR" + std::to_string(number));
      EXPECT_TRUE(!value || *value == 1000 + number) << "a wrong value";
      note(Outcome(value.takeError()));
    }
    note(Outcome(device.RemoveTrap(kCode + 8)));
    note(Outcome(device.Step(kAiv0)));
    note(Outcome(device.WaitForEvent(0ms)));
    note(Outcome(device.InsertTrap(kCode + 8)));
    note(Outcome(device.Resume()));
    note(Outcome(device.Close()));
  }

  std::string messages;
};

TEST(Faults, AtEveryRequestLeaveNoTrapAndNoWrongValue) {
  using Fault = FakeDriver::Fault;
  size_t count;
  {
    ShortRun plain;
    plain.TestBody();
    ASSERT_EQ(plain.messages, "");
    count = plain.ioctls;
  }
  for (bool echoes : {true, false})
    for (Fault fault :
         {Fault::Error, Fault::Refusal, Fault::LostReply, Fault::LateReply,
          Fault::DoubleReply, Fault::Signal, Fault::Vanish})
      for (size_t at = 1; at <= count; ++at) {
        // Without an echo, a doubled reply looks just like the next one.
        if (fault == Fault::DoubleReply && !echoes)
          continue;
        SCOPED_TRACE(testing::Message() << "fault " << int(fault) << " at "
                                        << at << ", echoes " << echoes);
        ShortRun run;
        run.echoes = echoes;
        run.fault = fault;
        run.fault_at = at;
        run.TestBody();
        if (fault == Fault::Vanish)
          EXPECT_THAT(run.messages, HasSubstr("device 1 is gone"));
        else
          EXPECT_FALSE(run.HasTraps());
        EXPECT_TRUE(!run.is_enabled || !run.messages.empty());
      }
}

} // namespace
