#include "libascend/chip/Chip.h"
#include "libascend/chip/PcCorrection.h"
#include "libascend/chip/Simt.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <set>

namespace ascend {
namespace {

using Info = std::map<llvm::StringRef, uint64_t>;

std::vector<PcCorrection> Correct(const Chip &chip, uint64_t raw_pc,
                                  std::vector<uint16_t> codes, const Info &info,
                                  FaultEvidence evidence = {}) {
  auto read_info = [&](llvm::StringRef name) {
    return info.contains(name) ? std::optional(info.at(name)) : std::nullopt;
  };
  evidence.raw_pc = raw_pc;
  evidence.error_codes = codes;
  evidence.read_info = read_info;
  return CorrectPc(chip, evidence);
}

TEST(Chip, IsFoundBySocAndByDeviceType) {
  EXPECT_EQ(&cantFail(Chip::ForSoc("Ascend910_9391")), &Chip::Ascend910B());
  EXPECT_EQ(&cantFail(Chip::ForSoc("ascend950pr_9599")), &Chip::Ascend950());
  EXPECT_THAT(toString(Chip::ForSoc("Ascend910A").takeError()),
              testing::HasSubstr("unknown chip 'Ascend910A'"));
  EXPECT_EQ(Chip::ForDeviceType(16), &Chip::Type16());
  EXPECT_EQ(Chip::ForDeviceType(17), nullptr);
}

TEST(Chip, NoTwoRegistersShareANameOrADwarfNumber) {
  for (const Chip *chip : Chip::All()) {
    std::set<std::string> names;
    std::set<unsigned> numbers;
    for (const Register &reg : chip->registers) {
      EXPECT_TRUE(names.insert(reg.name.upper()).second) << reg.name.str();
      EXPECT_TRUE(!reg.dwarf || numbers.insert(*reg.dwarf).second)
          << reg.name.str();
      EXPECT_LE(
          std::max<unsigned>(reg.cell_offset + reg.cell_size, reg.dump_size),
          chip->core_file.register_record_size - 16u)
          << reg.name.str();
    }
    EXPECT_EQ(chip->GetRegister(Register::Role::SP).dwarf, 64 + 30);
  }
}

TEST(Chip, EveryErrorRegisterHasItsOwnBits) {
  for (const Chip *chip : Chip::All())
    for (const ErrorRegister &reg : chip->error_registers)
      for (unsigned bit = 0; bit < 32; ++bit) {
        const ErrorBit *found = chip->FindErrorBit(reg.first_code + bit);
        ASSERT_TRUE(found);
        EXPECT_EQ(found->register_name, reg.name);
        EXPECT_EQ(found->bit, bit);
      }
  // msDebug takes AIC_ERROR_3 for a second AIC_ERROR_1.
  EXPECT_EQ(Chip::Ascend910B().FindErrorBit(96 + 4)->unit, "FIXP");
}

TEST(PcCorrection, SplicesTheFailingUnitsBits) {
  const Chip &a2 = Chip::Ascend910B(), &a5 = Chip::Ascend950();
  EXPECT_EQ(Correct(a2, 0x12c04120395c, {62},
                    {{"VEC_ERR_INFO_0", 0xfca8}, {"VEC_ERR_INFO_1", 0xf}})[0]
                .pc,
            0x12c041203ea0u);
  EXPECT_EQ(
      Correct(a2, 0x124000000500, {9}, {{"cube error info", 0x100003b}})[0].pc,
      0x1240000004ecu);
  EXPECT_EQ(Correct(a5, 0x12004100016c, {256},
                    {{"su error info", 0xeadbe7fe29c20051}})[0]
                .pc,
            0x120041000144u);
  EXPECT_EQ(Correct(a5, 0x1000408000f0, {320},
                    {{"vec error info", 0x408001e000390037}})[0]
                .pc,
            0x1000408001e0u);
}

TEST(PcCorrection, LeavesBitsWithNoRuleAlone) {
  const Chip &chip = Chip::Ascend910B();
  EXPECT_TRUE(Correct(chip, 0x1000, {chip.FindErrorBit("ccu_bus_err")->code},
                      {{"CCU_ERR_INFO_0", 0}})
                  .empty());
}

TEST(PcCorrection, GivesBothSidesOfAConflictInTheRuntimesOrder) {
  auto corrections = Correct(Chip::Ascend910B(), 0x1000, {62, 32},
                             {{"vec error info", 1}, {"mte error info", 2}});
  ASSERT_EQ(corrections.size(), 2u);
  EXPECT_EQ(corrections[0].unit, "MTE");
  EXPECT_EQ(corrections[0].pc, 8u);
  EXPECT_EQ(corrections[1].pc, 4u);
}

TEST(PcCorrection, CarriesAcrossTheLatchedBitsOnlyToStayInTheCode) {
  Info info{{"SU_ERR_INFO_T0_0", 0xffff}};
  auto correct = [&](uint64_t start, uint64_t end) {
    return Correct(Chip::Ascend950(), 0x140010, {256}, info,
                   {.code = llvm::AddressRange(start, end)})[0];
  };
  EXPECT_EQ(correct(0x13f000, 0x141000).pc, 0x13fffcu);
  EXPECT_EQ(correct(0x100000, 0x200000).pc, 0x17fffcu);
  EXPECT_EQ(correct(0x100000, 0x200000).alternative, 0x13fffcu);
}

TEST(Simt, NumbersThreadsWithXFastest) {
  Dim3 dim{40, 2, 3};
  EXPECT_EQ(GetThreadNumber(dim, {1, 1, 2}), 201);
  EXPECT_EQ(GetThreadIndex(dim, 201), (Dim3{1, 1, 2}));
  EXPECT_FALSE(GetThreadNumber(dim, {40, 0, 0}));
  EXPECT_EQ(GetExistingLanes(dim, 7), 0xffffu);
  EXPECT_EQ(CountThreads({4095, 4095, 4095}), 0u);
  EXPECT_EQ(GetThreadIndex({0, 1, 1}, 5), Dim3());
}

TEST(Simt, ThreadsFillTheRegisterFileExactlyOnce) {
  EXPECT_EQ(LocateThreadRegister(172, 18).cell, 0x649);
  EXPECT_EQ(LocateThreadRegister(172, 18).offset, 16);
  for (uint16_t threads : {256, 512, 1024, 2048}) {
    std::vector<uint8_t> uses(4096 * 8);
    for (unsigned thread = 0; thread < threads; ++thread)
      for (unsigned reg = 0; reg < CountThreadRegisters({threads, 1, 1});
           ++reg) {
        auto [cell, offset] = LocateThreadRegister(thread, reg);
        ++uses.at(cell * 8 + offset / 4);
      }
    EXPECT_THAT(uses, testing::Each(1)) << threads;
  }
}

} // namespace
} // namespace ascend
