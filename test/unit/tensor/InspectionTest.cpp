#include "libascend/tensor/Inspection.h"

#include "libascend/chip/Chip.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"

#include <gmock/gmock.h>
#include <png.h>

#include <csignal>
#include <fstream>
#include <random>
#include <set>
#include <sys/resource.h>

namespace ascend {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

/// Six vector cores, and global memory from address 0.
struct FakeDevice : Device {
  FakeDevice() {
    for (uint16_t index = 0; index < 6; ++index)
      cores.push_back({{CoreType::AIV, index}});
  }
  const Chip &GetChip() const override { return Chip::Ascend910B(); }
  uint32_t GetId() const override { return 0; }
  Expected<llvm::ArrayRef<CoreState>> GetCores() override { return cores; }
  Expected<std::vector<Warp>> GetWarps(CoreId) override { return Fail("none"); }
  Expected<std::vector<uint16_t>> GetErrorBits(CoreId) override {
    return Fail("none");
  }
  Error ReadRegisterCell(CoreId, uint64_t,
                         llvm::MutableArrayRef<uint8_t>) override {
    return Fail("none");
  }
  /// Each core's UB is 256 bytes further into the same memory.
  Error ReadMemory(Viewpoint view, MemorySpace, uint64_t address,
                   llvm::MutableArrayRef<uint8_t> bytes) override {
    return ReadGlobal(view.core.index * 256 + address, bytes);
  }
  Error ReadGlobal(uint64_t address,
                   llvm::MutableArrayRef<uint8_t> bytes) override {
    ++reads;
    if (address + bytes.size() > memory.size())
      return Fail("unreadable");
    if (auto gap = not_computed.lower_bound(address);
        gap != not_computed.end() && *gap < address + bytes.size())
      return llvm::make_error<NotComputedError>(*gap, 1);
    std::copy_n(&memory[address], bytes.size(), bytes.begin());
    return Error::success();
  }

  std::vector<CoreState> cores;
  std::vector<uint8_t> memory;
  std::set<uint64_t> not_computed;
  unsigned reads = 0;
};

class TensorCommand : public testing::Test {
protected:
  void SetUp() override {
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("tensor", m_folder));
    ASSERT_FALSE(llvm::sys::fs::set_current_path(m_folder));
  }
  void TearDown() override { llvm::sys::fs::remove_directories(m_folder); }

  template <typename T> void Store(const std::vector<T> &values) {
    const auto *bytes = reinterpret_cast<const uint8_t *>(values.data());
    m_device.memory.assign(bytes, bytes + values.size() * sizeof(T));
    m_regions = {{.size = m_device.memory.size()}};
  }
  template <typename T> std::vector<T> StoreRamp(size_t count) {
    std::vector<T> values(count);
    std::iota(values.begin(), values.end(), 0);
    Store(values);
    return values;
  }

  Expected<Inspection> Ask(llvm::StringRef line) {
    Expected<Request> request =
        Request::Parse(llvm::to_vector(llvm::split(line, ' ')));
    if (!request)
      return request.takeError();
    auto subject = Subject::Parse(request->what, m_device,
                                  Viewpoint{{CoreType::AIV, 0}}, m_regions);
    if (!subject)
      return subject.takeError();
    return Inspect(*request, *subject, m_hooks);
  }
  std::string Say(llvm::StringRef line) {
    Expected<Inspection> inspection = Ask(line);
    if (!inspection)
      return "error: " + toString(inspection.takeError());
    std::string text;
    llvm::raw_string_ostream out(text);
    if (inspection->request.json)
      out << ToJson(*inspection);
    else
      Print(*inspection, out, /*colour=*/false);
    return text;
  }

  static void WriteNpyText(const std::string &header, const std::string &data) {
    std::ofstream("f.npy") << "\x93NUMPY\x01" << '\0' << char(header.size())
                           << '\0' << header << data;
  }

  llvm::SmallString<64> m_folder;
  FakeDevice m_device;
  std::vector<Region> m_regions;
  InspectionHooks m_hooks;
};

TEST_F(TensorCommand, PrintsAsNumPy) {
  Store<float>({1.5, -2, 0.25, NAN, 1e-5, 3});
  EXPECT_EQ(Say("#0 --dtype float --shape 2,2"),
            "#0: float32 [2, 2] at GM:0x0\n[[ 1.5  -2.  ]\n [ 0.25   nan]]\n");
  EXPECT_THAT(Say("#0 --dtype float --slice 3:"),
              EndsWith("[   nan 1.e-05 3.e+00]\n"));
  StoreRamp<int16_t>(2000);
  EXPECT_THAT(Say("#0 --dtype int16 --shape 2,-1"),
              EndsWith("[[   0    1    2 ...  997  998  999]\n"
                       " [1000 1001 1002 ... 1997 1998 1999]]\n"));
}

TEST_F(TensorCommand, LeavesOutWhatIsNotComputed) {
  StoreRamp<float>(128);
  const std::string x = "#0 --dtype float ";
  Say(x + "--save before.npy");
  m_device.memory[4 * 127 + 3] = 0;
  m_device.not_computed = {4 * 1 + 2, 4 * 100};
  EXPECT_THAT(Say(x + "--slice :3"),
              HasSubstr("\n[0. -- 2.]\n-- is not computed: "));
  EXPECT_THAT(Say(x + "--slice 1"), HasSubstr("\n--\n"));
  EXPECT_THAT(Say(x + "--slice :3 --json"), HasSubstr("[0,null,2]"));
  EXPECT_THAT(Say(x + "--slice :64 --stats"),
              EndsWith("count: 63\nmin: 0\nmax: 63\nmean: 31.984127\nnan: 0\n"
                       "inf: 0\nzeros: 1\n"
                       "not computed, and so not counted: 1 more\n"));
  for (const char *test : {"nan", "nonfinite", "==1"})
    EXPECT_THAT(Say(x + "--find " + test),
                EndsWith(": 0 of 126 elements\n"
                         "not computed, and so not tested: 2 more\n"));
  EXPECT_THAT(Say(x + "--compare before.npy"),
              AllOf(HasSubstr("mismatches: 1 of 126 "),
                    HasSubstr("not compared: 2 more\nworst: [127] ")));
  EXPECT_THAT(Say("#0 --dtype int4 --slice 11:15"), HasSubstr("[ 0 -- -- -1]"));

  for (const char *action : {"--save after.npy", "--plot"})
    EXPECT_THAT(Say(x + action), HasSubstr("error: element [1] is not comp"));
  EXPECT_FALSE(llvm::sys::fs::exists("after.npy"));
  EXPECT_THAT(Say("UB:0 --dtype float --shape 4 --all-cores"),
              HasSubstr("aiv 0: element [1] is not computed"));
  // What lies between the elements of a slice is read with them.
  EXPECT_THAT(Say(x + "--slice 0:4:2 --save after.npy"), HasSubstr("saved"));
}

TEST_F(TensorCommand, Slices) {
  StoreRamp<int8_t>(24);
  const std::string x = "#0 --dtype int8 --shape 2,3,4 --slice ";
  EXPECT_THAT(Say(x + "1, -1, ::-2"),
              EndsWith("[2] of [2, 3, 4] at GM:0x0\n[23 21]\n"));
  EXPECT_THAT(Say(x + "[0,...,1]"), EndsWith("[1 5 9]\n"));
  EXPECT_THAT(Say(x + "[0 , 1 : 2 , 3]"), EndsWith("\n[7]\n"));
  EXPECT_THAT(Say(x + "1,2,3"), EndsWith("\n23\n"));
  EXPECT_THAT(Say(x + "1:1 --stats"), HasSubstr("count: 0\nmin: NA"));
  EXPECT_EQ(Say(x + "0,3"),
            "error: index 3 is out of range for axis 1, of size 3");
  EXPECT_THAT(Say(x + ":3"),
              HasSubstr(":3 is out of range for axis 0, of size 2"));
  EXPECT_THAT(Say(x + "0,0,0,0"),
              HasSubstr("has 4 axes, but the shape [2, 3, 4] has 3"));
  EXPECT_THAT(Say(x + "::0"), HasSubstr("cannot be zero"));
}

TEST_F(TensorCommand, ReadsFractals) {
  StoreRamp<int16_t>(32 * 48);
  const std::string x =
      "#0 --dtype int16 --shape 20,40 --slice 15:17,15:17 --layout ";
  EXPECT_THAT(Say(x + "nz"), EndsWith("[[255 752]\n [271 768]]\n"));
  EXPECT_THAT(Say(x + "zz"), EndsWith("[[ 255  496]\n [ 783 1024]]\n"));
  EXPECT_THAT(Say(x + "zn"), EndsWith("[[ 255  271]\n [1008 1024]]\n"));
  EXPECT_THAT(Say("#0 --dtype int16 --shape 33,40 --layout nz"),
              HasSubstr("needs 4608 bytes, but #0 has 3072"));
}

TEST_F(TensorCommand, UsesARecordedShapeOnlyIfItFits) {
  StoreRamp<int32_t>(64);
  m_regions[0].shape = {4, 16};
  EXPECT_THAT(Say("#0 --dtype int32"), HasSubstr("int32 [4, 16]"));
  EXPECT_THAT(Say("#0 --dtype int8"), HasSubstr("int8 [256]"));
  EXPECT_THAT(Say("#0"), HasSubstr("give it with --dtype"));
  EXPECT_THAT(Say("GM:0 --dtype int8"), HasSubstr("give it with --shape"));
}

TEST_F(TensorCommand, StatisticsAreOfFiniteValues) {
  Store<uint16_t>({0x3c00, 0x7c00, 0xfc00, 0x7e00, 0x8000, 0xc400, 0});
  EXPECT_THAT(Say("#0 --dtype half --stats"),
              EndsWith("count: 7\nmin: -4\nmax: 1\nmean: -0.75\nnan: 1\ninf: "
                       "2\nzeros: 2\n"));
}

TEST_F(TensorCommand, FindsWhatItPrints) {
  Store<float>({0.1, -INFINITY, NAN, 5, INFINITY});
  const std::pair<std::string, int> counts[] = {
      {"==0.1", 1}, {">0.1", 2},      {">= 0.1", 3}, {"<0.1", 1},
      {"!=5", 4},   {"nan", 1},       {"inf", 2},    {">inf", 0},
      {"abs>5", 2}, {"nonfinite", 3}, {">1e99", 1},  {"<=1e99", 3}};
  for (const auto &[test, count] : counts)
    EXPECT_EQ(cantFail(Ask("#0 --dtype float --find " + test)).matches->count,
              count)
        << test;
  Store<int64_t>({INT64_MAX - 1, INT64_MAX});
  EXPECT_THAT(Say("#0 --dtype int64 --find >9223372036854775806"),
              EndsWith("1 of 2 elements\n  [1] = 9223372036854775807\n"));
}

TEST_F(TensorCommand, NamesABadTileAndABadTail) {
  std::vector<float> values = StoreRamp<float>(300 * 256);
  const std::string x = "#0 --dtype float --shape 300,256 ";
  Say(x + "--save f.npy");
  EXPECT_THAT(Say(x + "--compare f.npy"), HasSubstr("mismatches: 0 of 76800"));
  for (size_t i = 0; i < values.size(); ++i)
    if (i / 256 >= 290 || (i / 256 / 32 == 7 && i % 256 / 32 == 1) ||
        i / 32 == 256 * 8 + 1)
      values[i] += i == 75000 ? 9 : 2;
  Store(values);
  EXPECT_THAT(
      Say(x + "--compare f.npy"),
      EndsWith(
          "worst: [292, 248] is 75009, expected 75000\nranges that differ:\n"
          "  [224:257, 32:64]\n  [290:300, 0:256]\n"));
  EXPECT_THAT(Say(x + "--compare f.npy --atol 2"),
              HasSubstr("mismatches: 1 of"));
  EXPECT_THAT(Say(x + "--compare f.npy --slice 250:260,::2"),
              EndsWith("differ:\n  [250:257, 32:63:2]\n"));
}

TEST_F(TensorCommand, RangesHoldExactlyTheMismatches) {
  const std::string x = "#0 --dtype int8 --shape 3,4,5 ";
  std::vector<int8_t> values(60);
  Store(values);
  Say(x + "--save f.npy");
  std::mt19937 random;
  for (int round = 0; round < 100; ++round) {
    for (int8_t &value : values)
      value = int(random() % 100) < round;
    Store(values);
    const Comparison result = *cantFail(Ask(x + "--compare f.npy")).comparison;
    uint64_t covered = 0;
    for (const std::string &range : result.ranges) {
      const Stats stats = *cantFail(Ask(x + "--stats --slice " + range)).stats;
      ASSERT_EQ(stats.zeros, 0U) << range;
      covered += stats.count;
    }
    ASSERT_EQ(covered, result.mismatches);
  }
}

TEST_F(TensorCommand, ReadsFortranOrderAndBigEndian) {
  StoreRamp<int16_t>(6);
  WriteNpyText("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }",
               std::string("\0\0\0\3\0\1\0\4\0\2\0\5", 12));
  EXPECT_THAT(Say("#0 --dtype int16 --shape 2,3 --compare f.npy"),
              HasSubstr("mismatches: 0"));
  EXPECT_EQ(cantFail(NpyFile::Open("f.npy")).GetPlainBytes().bytes.vec(),
            m_device.memory);
  EXPECT_THAT(Say("#0 --dtype int16 --compare f.npy"),
              HasSubstr("has the shape [2, 3], but the tensor has [6]"));
  EXPECT_THAT(Say("#0 --dtype half --compare f.npy"),
              HasSubstr("holds int16, but the tensor holds float16"));
}

TEST_F(TensorCommand, RefusesDamagedFiles) {
  StoreRamp<int8_t>(4);
  const std::pair<std::string, std::string> cases[] = {
      {"'|i1', 'fortran_order': False, 'shape': (5,)",
       "needs 5 bytes, and it has 4"},
      {"'|i1', 'fortran_order': False, 'shape': (4294967296, 4294967296)",
       "past the limit"},
      {"'<c8', 'fortran_order': False, 'shape': ()", "not real numbers"},
      {"[('a', '<f4')], 'fortran_order': False, 'shape': ()", "records"},
      {"'|i1', 'shape': (4,)", "damaged"}};
  for (const auto &[fields, message] : cases) {
    WriteNpyText("{'descr': " + fields + "}", "abcd");
    EXPECT_THAT(Say("#0 --dtype int8 --compare f.npy"), HasSubstr(message));
  }
}

TEST_F(TensorCommand, SavesAndComparesEveryType) {
  StoreRamp<uint8_t>(256);
  for (ElementType type : ElementType::All()) {
    const std::string x = "#0 --slice 1: --dtype " + type.GetName().str();
    Say(x + " --save f.npy");
    EXPECT_EQ(cantFail(NpyFile::Open("f.npy")).GetType(), type.GetNumPyType());
    EXPECT_THAT(Say(x + " --compare f.npy"), HasSubstr("mismatches: 0"));
  }
}

TEST_F(TensorCommand, AFailedSaveLeavesTheOldFile) {
  StoreRamp<int8_t>(200000);
  Say("#0 --dtype int8 --shape 3 --save f.npy");
  EXPECT_EQ(Say("GM:0 --dtype int8 --shape 200001 --save f.npy"),
            "error: unreadable");

  rlimit old{};
  getrlimit(RLIMIT_FSIZE, &old);
  const rlimit small{4096, old.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const std::string too_large = Say("#0 --dtype int8 --save f.npy");
  setrlimit(RLIMIT_FSIZE, &old);
  EXPECT_THAT(too_large, HasSubstr("cannot write 'f.npy'"));

  m_hooks.progress = [](uint64_t done, uint64_t) { return done == 0; };
  EXPECT_EQ(Say("#0 --dtype int8 --save f.npy"),
            "error: interrupted after 65536 of 200000 elements");
  EXPECT_EQ(cantFail(NpyFile::Open("f.npy")).GetShape(), Shape{3});
}

TEST_F(TensorCommand, NearElementsShareARead) {
  StoreRamp<int32_t>(4096);
  Say("#0 --dtype int32 --shape 64,64 --slice ::-1,::2 --stats");
  EXPECT_EQ(m_device.reads, 1U);
}

TEST_F(TensorCommand, Plots) {
  std::vector<float> values = StoreRamp<float>(9);
  const std::string x = "#0 --dtype float --shape 3,3 ";
  Say(x + "--save f.npy");
  values[1] = NAN;
  values[5] = 4;
  Store(values);
  EXPECT_THAT(Say(x + "--compare f.npy --plot"),
              EndsWith("[0, 0] .N-\n[1, 0] =+X\n[2, 0] #%@\n"
                       "a cell is 1 x 1; 0 .:-=+*#%@ 8; N NaN; X mismatch\n"));

  Say(x + "--plot f.png");
  for (const char *file : {"f.npy", "f.png"})
    EXPECT_EQ(*llvm::sys::fs::getPermissions(file) & 077, 0);
  png_image image{.version = PNG_IMAGE_VERSION};
  ASSERT_TRUE(png_image_begin_read_from_file(&image, "f.png"));
  std::vector<uint8_t> pixels(PNG_IMAGE_SIZE(image));
  ASSERT_TRUE(
      png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr));
  EXPECT_THAT(llvm::ArrayRef(pixels).slice(image.width / 2 * 3, 3).vec(),
              testing::ElementsAre(255, 0, 255));
}

TEST_F(TensorCommand, MarksTheCoresThatStandOut) {
  std::mt19937 random;
  std::vector<float> values(5 * 64);
  for (float &value : values)
    value = random() % 1000 + 1;
  values[64 + 3] = NAN;
  values[3 * 64] = 1e4;
  Store(values);
  EXPECT_THAT(Say("UB:0 --dtype float --shape 64 --all-cores"),
              AllOf(ContainsRegex("\\* +aiv 1 [^\n]* nan\n"),
                    ContainsRegex("\\* +aiv 3 [^\n]* max"),
                    Not(ContainsRegex("\\* +aiv [0245]")),
                    EndsWith("aiv 5: unreadable\n")));
  EXPECT_THAT(Say("#0 --dtype float --all-cores"), HasSubstr("own buffers"));
}

TEST_F(TensorCommand, WritesJson) {
  Store<float>({1.5, NAN});
  EXPECT_THAT(Say("#0 --dtype float --json --full --stats --find nan"),
              AllOf(HasSubstr(R"("values":[1.5,"nan"])"),
                    HasSubstr(R"("mean":1.5,)"),
                    HasSubstr(R"("first":[{"index":[1],"value":"nan"}])")));
}

TEST_F(TensorCommand, ExplainsBadArguments) {
  StoreRamp<int8_t>(8);
  const std::pair<std::string, std::string> cases[] = {
      {"--stats", "name a tensor"},
      {"#1", "lists #0 to #0"},
      {"#0 --dtype", "needs a value"},
      {"#0 --dtype real", "choose from bool, int4"},
      {"#0 --sum", "unknown option '--sum'"},
      {"#0 --find big", "cannot find 'big'"},
      {"#0 --find > 1 5", "cannot find '> 1 5'"},
      {"#0 --find nan --find inf", "--find is given twice"},
      {"#0 --dtype int8 --shape 2 4", "'2 4' is not a shape"},
      {"#0 --compare my f.npy", "'f.npy' is not expected after --compare"},
      {"#0 --rtol 1", "need --compare"},
      {"#0 --plot f.jpg", "must end in .png"},
      {"#0 --dtype int8 --shape 3,-1", "the 8 elements do not divide"},
      {"UB:0x30000 --dtype int8", "ends at 0x30000"},
      {"L0A:0 --dtype int8", "aiv 0 has no L0A"}};
  for (const auto &[line, message] : cases)
    EXPECT_THAT(Say(line), HasSubstr(message));
}

} // namespace
} // namespace ascend
