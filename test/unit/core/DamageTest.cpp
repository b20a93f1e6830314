// What the runtime writes when a step fails, and what else befalls a file.
#include "test/unit/core/Fixtures.h"

#include "libascend/core/SparseMemory.h"

namespace ascend {
namespace {

using namespace core_format;

constexpr char kGlobalTable[] = ".ascend.auxinfo.global";
// In a2_aiv_single.
constexpr CoreId kCore = Aiv(8);
constexpr uint64_t kFaultPc = 0x12c04120006c, kTensor = 0x12c0c0010000;

std::string Refusal(EditedCore &core) {
  return toString(core.TryToOpen().takeError());
}

TEST(Damage, NamesWhatAFileIs) {
  EditedCore core("a2_aiv_single");
  Bytes kernel = core.Open()->GetDescription().kernel.object;
  core.bytes.pop_back();
  EXPECT_THAT(Refusal(core), HasSubstr("is truncated"));
  core.bytes.resize(20);
  EXPECT_THAT(Refusal(core), HasSubstr("is truncated"));
  core.bytes.clear();
  EXPECT_THAT(Refusal(core), HasSubstr("is empty"));
  core.bytes = {'h', 'i'};
  EXPECT_THAT(Refusal(core), HasSubstr("is not a core file"));
  core.bytes = kernel;
  EXPECT_THAT(Refusal(core), HasSubstr("is a kernel, not a core file"));
  EXPECT_THAT(toString(CoreFile::Open(ANSWERS "/a5_simt.core.xz").takeError()),
              HasSubstr("is compressed with xz"));
}

TEST(Damage, AnyOneSectionMayBeMissingOrOutsideTheFile) {
  EditedCore core("a2_aiv_single");
  const Bytes whole = core.bytes;
  FileHeader file = core.At<FileHeader>(0);
  for (unsigned index = 1; index < file.section_count; ++index)
    for (bool outside : {false, true}) {
      core.bytes = whole;
      auto &header = core.At<SectionHeader>(file.sections_offset +
                                            index * sizeof(SectionHeader));
      if (outside)
        header.size = UINT64_MAX;
      else
        header = {};
      std::unique_ptr<CoreFile> opened = core.Open();
      EXPECT_EQ(opened->GetFocus()->core, kCore) << index;
      if (outside)
        EXPECT_THAT(opened->GetWarnings(),
                    Contains(HasSubstr("lies outside the file")));
    }
}

TEST(Damage, WithNoDeviceTableTheRegistersTellTheChip) {
  EditedCore core("a5_simt");
  core.Remove(".ascend.devtbl");
  std::unique_ptr<CoreFile> opened = core.Open();
  EXPECT_EQ(opened->GetFocus(), (Viewpoint{Aiv(1), 36}));
  EXPECT_THAT(opened->GetWarnings(), Contains(HasSubstr("no device table")));
}

TEST(Damage, WithNoListOfStalledCoresGlobalMemoryIsLeft) {
  EditedCore core("a2_aiv_single");
  for (const char *name :
       {".ascend.devtbl", ".ascend.regs.33", ".ascend.auxinfo.local.33"})
    core.Remove(name);
  std::unique_ptr<CoreFile> opened = core.Open();
  EXPECT_FALSE(opened->GetFocus());
  EXPECT_EQ(ReadGlobal(*opened, kTensor, 2), "003c");
}

TEST(Damage, WithNoGlobalTableTheSectionsStillTellTheirAddresses) {
  EditedCore core("a3_unreadable");
  core.Remove(kGlobalTable);
  std::unique_ptr<CoreFile> opened = core.Open();
  EXPECT_EQ(opened->GetCodeRange()->start(), 0x12c041200000u);
  EXPECT_EQ(ReadGlobal(*opened, 0x12c280010000, 2), "003c");
  EXPECT_THAT(ReadGlobal(*opened, 0x12c280011800, 2), HasSubstr("invalid"));
}

TEST(Damage, NoSizeOrIndexIsTrusted) {
  EditedCore core("a2_aiv_single");
  core.Row<GlobalRecord>(kGlobalTable, 1).size = uint64_t{60} << 30;
  core.Row<GlobalRecord>(kGlobalTable, 1).rank = 1000;
  core.Row<GlobalRecord>(kGlobalTable, 2).section = 60000;
  core.Row<GlobalRecord>(kGlobalTable, 3).kind = 999;
  core.Row<LocalRecord>(".ascend.auxinfo.local.33", 0).section = 60000;
  core.Row<u32>(".ascend.kernel_info", 0) = UINT32_MAX;
  std::unique_ptr<CoreFile> opened = core.Open();
  EXPECT_EQ(opened->GetFaults()[0].GetPc(), kFaultPc);
  EXPECT_EQ(opened->GetDescription().kernel.name, "add_custom");
  EXPECT_EQ(GetName(opened->GetDescription().regions[3].kind), "TYPE_999");
  EXPECT_EQ(ReadGlobal(*opened, kTensor, 2), "003c");
  EXPECT_THAT(ReadGlobal(*opened, kTensor + 4096, 2), HasSubstr("error"));
  EXPECT_THAT(Read(*opened, {{kCore}}, MemorySpace::UB, 0, 1),
              HasSubstr("has no UB for aiv 8"));
  EXPECT_THAT(opened->GetWarnings(),
              Contains(HasSubstr("only 4096 of the 64424509440 bytes")));
}

TEST(Damage, AnEmptyBufferCountsAsMissing) {
  EditedCore core("a2_aiv_single");
  core.Header(".ascend.local.33").size = 0;
  core.Row<LocalRecord>(".ascend.auxinfo.local.33", 0).size = 0;
  EXPECT_THAT(core.Open()->GetWarnings().vec(),
              Contains("aiv 8 has no UB in the file"));
}

TEST(Damage, AReadableRegionServesForAnUnreadableOneThatOverlapsIt) {
  EditedCore core("a5_mix_simd");
  std::string tiling = ReadGlobal(*core.Open(), 0x12c100002428, 32);
  core.Row<GlobalRecord>(kGlobalTable, 0).size |= GlobalRecord::kUnreadable;
  std::unique_ptr<CoreFile> opened = core.Open();
  EXPECT_EQ(ReadGlobal(*opened, 0x12c100002428, 32), tiling);
  EXPECT_THAT(ReadGlobal(*opened, 0x12c100002420, 32),
              HasSubstr("this memory data is invalid: ARGS"));
}

TEST(Damage, ThreadDimensionsOfZeroLeaveNoThreads) {
  EditedCore core("a5_simt");
  core.SetRegister(".ascend.regs.37", Chip::Ascend950(), "VTHREADDIM_Y", 0);
  std::unique_ptr<CoreFile> opened = core.Open();
  EXPECT_EQ(opened->GetFocus(), Viewpoint{Aiv(1)});
  EXPECT_THAT(opened->GetWarnings(), Contains(HasSubstr("40 x 0 x 1")));
}

TEST(Damage, AReportWithNoErrorBitIsATimeoutOrATrap) {
  EditedCore core("a2_aiv_single");
  core.SetRegister(".ascend.regs.33", Chip::Ascend910B(), "AIC_ERROR_1", 0);
  std::unique_ptr<CoreFile> opened = core.Open();
  EXPECT_EQ(opened->GetStopReason(kCore), "timeout or trap");
  EXPECT_TRUE(opened->GetFaults()[0].corrections.empty());
}

TEST(Damage, DirectRecordsAreNotTakenForErrorRegisters) {
  // Its first core has no error block, but a direct record labelled 0x7734.
  EXPECT_THAT(toString(OpenFixture("a5_simt")
                           ->ReadRegister({Aiv(0)}, "VEC_ERR_INFO_T0_1")
                           .takeError()),
              HasSubstr("is unavailable"));
}

TEST(SparseMemory, ReadsAcrossPiecesAndLayersUpToAGap) {
  const Bytes ones(4, 1), twos(8, 2);
  SparseMemory upper, lower;
  upper.Add(12, ones);
  lower.Add(10, twos);
  lower.Add(18, ones);
  lower.Add(UINT64_MAX - 1, twos);
  Bytes bytes(14);
  auto explain = [](uint64_t missing) { return Fail("{0:x}", missing); };
  EXPECT_EQ(toString(ReadLayers({&upper, &lower}, 10, bytes, explain)), "0x16");
  EXPECT_EQ(llvm::toHex(bytes), "0202010101010202010101010000");
  EXPECT_EQ(toString(ReadLayers(&lower, UINT64_MAX - 1, bytes, explain)),
            "0xffffffffffffffff");

  // What a cache has not computed is not to be had from behind it.
  upper.Add(16, ones, Gap{0, 2});
  EXPECT_THAT(toString(ReadLayers({&upper, &lower}, 16, bytes, explain)),
              HasSubstr("not computed"));
}

} // namespace
} // namespace ascend
