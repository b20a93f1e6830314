// The real kernels of test/Inputs/samples.tsv, from $MSDEBUG_SAMPLES.
#include "libascend/binary/Container.h"
#include "libascend/binary/ElfFile.h"
#include "libascend/binary/Symbolizer.h"
#include "libascend/isa/Listing.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <gtest/gtest.h>

using namespace ascend;
using llvm::cantFail;
using llvm::StringRef;

namespace {

struct Sample {
  std::string hash, soc, probe;
  bool has_dwarf;
  std::vector<DeviceImage> images;
};

class Samples : public testing::Test {
protected:
  void SetUp() override {
    const char *folder = std::getenv("MSDEBUG_SAMPLES");
    if (!folder)
      GTEST_SKIP() << "MSDEBUG_SAMPLES is not set";
    SharedBytes index =
        cantFail(SharedBytes::Open(std::getenv("MSDEBUG_SOURCE") +
                                   std::string("/test/Inputs/samples.tsv")));
    for (StringRef row :
         llvm::split(llvm::toStringRef(index.bytes).trim(), '\n')) {
      llvm::SmallVector<StringRef> cells(llvm::split(row, '\t'));
      if (cells[7] != "yes" && cells[7] != "no")
        continue;
      std::string hash = cells[3].take_front(10).str();
      m_samples.push_back(
          {hash, cells[6].str(), cells[9].str(), cells[7] == "yes",
           cantFail(
               ReadDeviceImages(folder + ('/' + hash) + '_' +
                                llvm::sys::path::filename(cells[2]).str()))});
    }
    ASSERT_FALSE(m_samples.empty());
  }

  DeviceImage Get(StringRef hash) const {
    return llvm::find_if(
               m_samples,
               [&](const Sample &sample) { return sample.hash == hash; })
        ->images[0];
  }

  std::vector<Sample> m_samples;
};

} // namespace

TEST_F(Samples, ChipAndProbeAreAsListed) {
  for (const Sample &sample : m_samples) {
    SCOPED_TRACE(sample.hash);
    DeviceImage image = *llvm::max_element(sample.images, [](auto &a, auto &b) {
      return a.GetBytes().size() < b.GetBytes().size();
    });
    EXPECT_TRUE(
        StringRef(sample.soc).starts_with(image.GetTarget().chip.lower()));
    EXPECT_EQ(image.HasDebugInfo(), sample.has_dwarf);
    if (!sample.has_dwarf)
      continue;
    uint64_t address = std::stoull(sample.probe, nullptr, 16);
    SourceFrame frame =
        cantFail(Symbolizer::Create(image)).Symbolize(address)[0];
    EXPECT_EQ(llvm::formatv("{0:x}={1}@{2}:{3}", address, frame.function,
                            llvm::sys::path::filename(frame.file), frame.line)
                  .str(),
              sample.probe);
  }
}

TEST_F(Samples, RelocatedFilesEqualTheirLinkedTwins) {
  for (auto [object, twin] : {std::pair("ef98bcc368", "1168d18314"),
                              std::pair("1bced21fab", "015da2f08d")}) {
    ElfFile ours = cantFail(Get(object).ParseLinkedElf());
    for (StringRef name :
         {".text", ".debug_info", ".debug_line", ".debug_frame", ".debug_addr",
          ".debug_loclists", ".debug_rnglists"})
      EXPECT_TRUE(ours.FindSection(name)->bytes == Get(twin).GetSection(name))
          << object << name.str();
  }
}

TEST_F(Samples, Every910BWordIsNamedAndJumpsStayInside) {
  size_t words = 0;
  for (const Sample &sample : m_samples)
    for (const DeviceImage &image : sample.images) {
      if (image.GetTarget().chip != "Ascend910B")
        continue;
      CodeListing listing = cantFail(CodeListing::Create(image));
      for (const DeviceFunction &function : image.GetFunctions())
        for (uint64_t at = function.address; function.Contains(at); at += 4) {
          auto [instruction, text, target] = *listing.GetAt(at);
          ++words;
          ASSERT_TRUE(text.is_known) << sample.hash << text.operands.c_str();
          if (instruction.flow == Flow::Call)
            ASSERT_EQ(image.FindFunctionAt(*target)->address, target);
          else if (instruction.target)
            ASSERT_TRUE(function.Contains(*target)) << sample.hash << ' ' << at;
        }
    }
  EXPECT_GT(words, 100000U);
}
