#include "libascend/unwind/Prologue.h"

#include "libascend/binary/Container.h"
#include "libascend/isa/AiCore.h"
#include "libascend/unwind/KernelCode.h"

#include <gtest/gtest.h>

namespace ascend {
namespace {

void ExpectTheCompilersRuleAtEveryCall(const std::string &path) {
  DeviceImage image = cantFail(ReadDeviceImages(path)).front();
  ASSERT_TRUE(image.GetSection(".debug_frame"));
  std::shared_ptr<KernelCode> code = cantFail(KernelCode::Create(image));
  unsigned calls = 0;
  for (const DeviceFunction &function : image.GetFunctions())
    for (uint64_t pc = function.address; function.Contains(pc); pc += 4) {
      if (image.FindKernelAt(pc) || !code->FollowsCall(pc + 4))
        continue;
      FrameRule told = *code->GetFrameRule(pc);
      std::optional<FrameRule> deduced = DeduceFrameRule(
          image, pc, [&](uint64_t at) { return code->Decode(at); });
      ASSERT_TRUE(deduced) << pc;
      EXPECT_EQ(deduced->saved_at[kLinkRegister], told.saved_at[kLinkRegister]);
      EXPECT_EQ(deduced->saved_at[kFramePointer], told.saved_at[kFramePointer]);
      if (told.cfa_register == kStackPointer)
        EXPECT_EQ(deduced->cfa_offset, told.cfa_offset);
      ++calls;
    }
  EXPECT_GT(calls, 0u);
}

TEST(Prologue, AgreesWithOurCompiler) {
  ExpectTheCompilersRuleAtEveryCall(KERNEL);
}

TEST(Prologue, AgreesWithTheVendorsCompiler) {
  const char *folder = std::getenv("MSDEBUG_SAMPLES");
  if (!folder)
    GTEST_SKIP() << "MSDEBUG_SAMPLES is not set";
  ExpectTheCompilersRuleAtEveryCall(
      folder + std::string("/5002323ca8_matmul_custom_npu"));
}

TEST(Prologue, KnowsTheRealWordsThatBuildAFrame) {
  auto describe = [](uint32_t word) {
    FrameWork work = aicore::GetInstructionSet(aicore::k910B)
                         .GetFrameWork({.address = 0, .bits = word})
                         .value();
    return std::tuple(work.kind, +work.subject, work.left.value_or(99),
                      work.right.value_or(99), work.constant);
  };
  using enum FrameWork::Kind;
  EXPECT_EQ(describe(0x04ffeff8), std::tuple(Store, 31, 30, 99, -8));
  EXPECT_EQ(describe(0x07220040), std::tuple(Add, 17, 99, 99, 64));
  EXPECT_EQ(describe(0x003de882), std::tuple(Subtract, 30, 30, 17, 0));
  EXPECT_EQ(describe(0x08bde040), std::tuple(Add, 30, 30, 99, -64));
}

} // namespace
} // namespace ascend
