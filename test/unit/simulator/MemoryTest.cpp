#include "Bench.h"

#include <random>

using namespace ascend;
using namespace ascend::simulator;
using Use = DeviceMemory::Use;

namespace {

constexpr uint64_t kLarge = 2 << 20;

TEST(DeviceMemory, IsMappedByThePageAndNotUsedTwice) {
  DeviceMemory memory;
  uint64_t first = Take(memory.Allocate(Use::Data, 100));
  EXPECT_TRUE(memory.Locate(first + 4092, 4));
  EXPECT_FALSE(memory.Locate(first + 4093, 4));
  EXPECT_FALSE(memory.Locate(first, UINT64_MAX));
  EXPECT_FALSE(memory.FindRange(first + 100));
  EXPECT_OK(memory.Free(first));
  EXPECT_FALSE(memory.Locate(first, 1));
  EXPECT_NE(toString(memory.Free(first)), "");
  EXPECT_GT(Take(memory.Allocate(Use::Data, 100)), first);
  EXPECT_NE(
      toString(memory.Allocate(Use::Data, DeviceMemory::kCapacity).takeError()),
      "");
}

TEST(DeviceMemory, HasTheRuntimesPaddingUnlessANeighbourNeedsIt) {
  DeviceMemory memory;
  uint64_t end = Take(memory.Allocate(Use::Data, 4096)) + 4096;
  EXPECT_TRUE(memory.Locate(end - 32, 64));
  EXPECT_FALSE(memory.Locate(end + 32, 1));
  EXPECT_EQ(Take(memory.Allocate(Use::Data, 8, end)), end);
  EXPECT_EQ(memory.Find(end)->address, end);
  EXPECT_FALSE(memory.Locate(end - 32, 64));
}

TEST(DeviceMemory, AllocatesAroundAddressesThatWereAskedFor) {
  uint64_t natural = Take(DeviceMemory().Allocate(Use::Data, 1));
  DeviceMemory memory;
  EXPECT_EQ(Take(memory.Allocate(Use::Data, 3 * kLarge, natural + 512)),
            natural + 512);
  EXPECT_GT(Take(memory.Allocate(Use::Data, 1)), natural + 3 * kLarge);
  EXPECT_NE(toString(memory.Allocate(Use::Data, 1, natural).takeError()), "");
  EXPECT_NE(
      toString(memory.Allocate(Use::Data, 64, UINT64_MAX - 8).takeError()), "");
}

TEST(DeviceMemory, MappedPagesJoinAndKeepTheirContents) {
  DeviceMemory memory;
  uint64_t base = Take(memory.Reserve(3 * kLarge, 0)),
           pages = Take(memory.CreatePages(kLarge));
  EXPECT_FALSE(memory.Locate(base, 1));
  EXPECT_OK(memory.Map({base, kLarge}, pages, 0));
  EXPECT_NE(toString(memory.Map({base, kLarge}, pages, 0)), "");
  EXPECT_FALSE(memory.Locate(base + kLarge - 1, 2));
  EXPECT_OK(memory.Map({base + kLarge, kLarge}, pages, 0));
  memory.Locate(base + kLarge - 1, 2)[1] = 9;
  EXPECT_OK(memory.Unmap(base + kLarge));
  EXPECT_OK(memory.DestroyPages(pages));
  EXPECT_EQ(*memory.Locate(base, 1), 9);
}

TEST(DeviceMemory, AnotherDeviceSharesWhatIsExported) {
  DeviceMemory owner, other;
  uint64_t address = Take(owner.Allocate(Use::Data, 10000));
  *owner.Locate(address + 9000, 1) = 5;
  uint8_t *imported =
      other.Locate(Take(other.Import(Take(owner.Export(address)))), 10000);
  EXPECT_EQ(imported[9000], 5);
  imported[1] = 6;
  EXPECT_EQ(*owner.Locate(address + 1, 1), 6);
  EXPECT_NE(toString(other.Import("nonsense").takeError()), "");
}

/// An x for each byte that is not computed.
std::string ShowMarks(DeviceMemory &memory, uint64_t address) {
  std::string marks(8, '.');
  const uint8_t *bytes = memory.Locate(address, marks.size());
  for (size_t done = 0; done < marks.size();) {
    auto run = memory.not_computed.FindRun(bytes + done, marks.size() - done);
    if (!run.cause)
      break;
    marks.replace(done + run.offset, run.size, run.size, 'x');
    done += run.offset + run.size;
  }
  return marks;
}

void Mark(DeviceMemory &memory, uint64_t address, uint64_t size, Cause cause) {
  memory.not_computed.Set(memory.Locate(address, size), size, cause);
}

TEST(DeviceMemory, WhatIsNotComputedBelongsToThePagesAndNotToAMapping) {
  DeviceMemory memory;
  Cause cause = memory.not_computed.MakeCause("why");
  uint64_t first = Take(memory.Reserve(4 * kLarge, 0)),
           second = first + 2 * kLarge,
           pages = Take(memory.CreatePages(2 * kLarge));
  EXPECT_OK(memory.Map({first, 2 * kLarge}, pages, 0));
  Mark(memory, first + kLarge + 1, 4, cause);
  EXPECT_OK(memory.Map({second, kLarge}, pages, kLarge));
  EXPECT_EQ(ShowMarks(memory, second), ".xxxx...");
  Mark(memory, second + 2, 1, nullptr);
  EXPECT_EQ(ShowMarks(memory, first + kLarge), ".x.xx...");
  Mark(memory, second - 2, 3, cause);
  EXPECT_EQ(ShowMarks(memory, second - 4), "..xxxx.x");

  EXPECT_OK(memory.Unmap(second));
  EXPECT_EQ(ShowMarks(memory, first + kLarge), "xx.xx...");
  // This runs on into addresses that have no pages yet.
  memory.not_computed.Set(memory.Locate(second - 1, 1), 4, cause);
  EXPECT_OK(memory.Map({second, kLarge}, Take(memory.CreatePages(kLarge)), 0));
  EXPECT_EQ(ShowMarks(memory, second), "........");
}

TEST(DeviceMemory, AnotherDeviceSeesAndChangesWhatIsNotComputed) {
  DeviceMemory owner, other;
  Cause cause = owner.not_computed.MakeCause("why");
  uint64_t address = Take(owner.Allocate(Use::Data, 8));
  Mark(owner, address + 1, 2, cause);
  uint64_t imported = Take(other.Import(Take(owner.Export(address))));
  EXPECT_EQ(ShowMarks(other, imported), ".xx.....");
  Mark(other, imported + 2, 1, nullptr);
  Mark(other, imported + 6, 1, other.not_computed.MakeCause("why else"));
  EXPECT_EQ(ShowMarks(owner, address), ".x....x.");
  EXPECT_EQ(owner.not_computed.Find(owner.Locate(address, 8), 8), cause);

  uint64_t copy = Take(other.Allocate(Use::Data, 8));
  other.not_computed.Carry(other.Locate(copy, 8), other.Locate(imported, 8), 8);
  EXPECT_OK(other.Free(imported));
  EXPECT_EQ(ShowMarks(other, copy), ".x....x.");
  EXPECT_EQ(ShowMarks(owner, address), ".x....x.");
}

TEST(RangeMap, AgreesWithAnArrayAndKeepsRunsWhole) {
  RangeMap<int> map;
  std::array<int, 64> plain{};
  std::mt19937 random;
  for (int round = 0; round < 5000; ++round) {
    auto [start, end] = std::minmax<uint64_t>({random() % 65, random() % 65});
    auto change = [step = random() % 3, keep = random() % 2](int value) {
      return int((value * keep + step) % 3);
    };
    map.Update(start, end,
               [&](uint64_t, uint64_t, int &value) { value = change(value); });
    std::transform(plain.begin() + start, plain.begin() + end,
                   plain.begin() + start, change);
    std::vector<int> bytes;
    map.ForEach(0, plain.size(), [&](uint64_t from, uint64_t to, int value) {
      EXPECT_TRUE(bytes.empty() || bytes.back() != value);
      bytes.insert(bytes.end(), to - from, value);
    });
    ASSERT_TRUE(llvm::equal(bytes, plain));
  }
}

TEST(CrossFlags, ArriveOnlyWhenAllSettersHaveSet) {
  using native::CrossMode;
  CrossFlags flags({1, 2}, 2);
  Seat cube{CoreType::AIC, 0, 1}, first{CoreType::AIV, 0, 1},
      second{CoreType::AIV, 1, 1};
  flags.Set(first, CrossMode::Partners, 3);
  EXPECT_FALSE(flags.Take(cube, 3));
  flags.Set(second, CrossMode::Partners, 3);
  EXPECT_FALSE(flags.Take({CoreType::AIC, 0, 0}, 3));
  EXPECT_TRUE(flags.Take(cube, 3));
  EXPECT_FALSE(flags.Take(cube, 3));
  for (int count = 0; count < 15; ++count)
    EXPECT_TRUE(flags.Set(cube, CrossMode::Partners, 0));
  EXPECT_EQ(flags.GetCounts(second), 15u);
  EXPECT_FALSE(flags.Set(cube, CrossMode::Partners, 0));
}

} // namespace
