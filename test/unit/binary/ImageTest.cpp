#include "libascend/binary/Container.h"
#include "libascend/binary/ElfFile.h"
#include "libascend/binary/Symbolizer.h"
#include "libascend/isa/Listing.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ObjectYAML/yaml2obj.h"
#include "llvm/Support/YAMLTraits.h"

#include <gmock/gmock.h>

using namespace ascend;
using llvm::cantFail;
using llvm::support::endian::read32le;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {

std::vector<uint8_t> MakeElf(const std::string &body,
                             const std::string &flags = "0x930000") {
  std::string yaml = "--- !ELF\nFileHeader: {Class: ELFCLASS64, Data: "
                     "ELFDATA2LSB, Type: ET_REL, Machine: 0x1029}\n" +
                     body,
              bytes;
  llvm::yaml::Input input(yaml);
  llvm::raw_string_ostream out(bytes);
  EXPECT_TRUE(llvm::yaml::convertYAML(input, out, [](const llvm::Twine &text) {
    ADD_FAILURE() << text.str();
  }));
  llvm::support::endian::write32le(&bytes[48], std::stoul(flags, nullptr, 16));
  return {bytes.begin(), bytes.end()};
}

DeviceImage MakeImage(const std::string &body,
                      const std::string &flags = "0x930000") {
  return cantFail(
      DeviceImage::Create(SharedBytes::Own(MakeElf(body, flags)), "k.o"));
}

const char *const kRelocated = R"(
Sections:
  - {Name: .text, Type: SHT_PROGBITS, Flags: [SHF_ALLOC, SHF_EXECINSTR],
     Content: "000040400000a04100000008000000080000000700004107000081070000c1070000404000006041"}
  - {Name: .text.helper, Type: SHT_PROGBITS, Flags: [SHF_ALLOC, SHF_EXECINSTR],
     Content: "00f06140"}
  - {Name: .rodata, Type: SHT_PROGBITS, Flags: [SHF_ALLOC], Size: 0x2000}
  - {Name: .bl.uninit.a, Type: SHT_NOBITS, Size: 4}
  - {Name: .bl.uninit.b, Type: SHT_NOBITS, Size: 8, AddressAlign: 8}
  - {Name: .debug_line, Type: SHT_PROGBITS, Size: 16}
  - Name: .rela.text
    Type: SHT_RELA
    Info: .text
    Relocations:
      - {Offset: 0, Type: 283, Symbol: helper}
      - {Offset: 4, Type: 285, Symbol: table}
      - {Offset: 8, Type: 286, Symbol: table}
      - {Offset: 12, Type: 291, Symbol: b}
      - {Offset: 16, Type: 348, Symbol: add_7, Addend: 4}
      - {Offset: 32, Type: 283, Symbol: missing}
  - Name: .rela.debug_line
    Type: SHT_RELA
    Info: .debug_line
    Relocations:
      - {Offset: 0, Type: 257, Symbol: helper, Addend: 1}
      - {Offset: 8, Type: 258, Symbol: table}
      - {Offset: 12, Type: 400, Symbol: helper}
      - {Offset: 12, Type: 404, Symbol: add_7, Addend: 8}
Symbols:
  - {Name: helper, Type: STT_FUNC, Section: .text.helper, Size: 4}
  - {Name: "add_7$local", Type: STT_FUNC, Section: .text, Size: 40}
  - {Name: table, Section: .rodata, Value: 0x1234}
  - {Name: b, Section: .bl.uninit.b}
  - {Name: add_7, Type: STT_FUNC, Section: .text, Size: 40, Binding: STB_GLOBAL}
  - {Name: missing, Binding: STB_GLOBAL}
)";

std::vector<uint32_t> GetWords(llvm::ArrayRef<uint8_t> bytes) {
  std::vector<uint32_t> words;
  for (; bytes.size() >= 4; bytes = bytes.drop_front(4))
    words.push_back(read32le(bytes.data()));
  return words;
}

} // namespace

TEST(Linker, AppliesEachRelocationOfCode) {
  DeviceImage image = MakeImage(kRelocated);
  EXPECT_THAT(GetWords(cantFail(image.GetCode())[0].bytes),
              ElementsAre(0x4040000a, 0x41a00001, 0x08000260, 0x08000008,
                          0x0700ffe4, 0x0741ffff, 0x0781ffff, 0x07c1ffff,
                          0x40400000, kEndWord));
  EXPECT_THAT(cantFail(image.GetUnresolvedAddresses()), ElementsAre(32));
}

TEST(Linker, LineTablePairsAreDifferencesWhateverTheirTypes) {
  DeviceImage image = MakeImage(kRelocated);
  ElfFile linked = cantFail(image.ParseLinkedElf());
  EXPECT_THAT(GetWords(linked.FindSection(".debug_line")->bytes),
              ElementsAre(41, 0, 0x1260, 32));
}

TEST(Linker, UnknownTypeInDebugInformationIsRefused) {
  std::string yaml = kRelocated;
  yaml.replace(yaml.find("258"), 3, "999");
  EXPECT_THAT(llvm::toString(MakeImage(yaml).GetLinkedElf().takeError()),
              HasSubstr("relocation type 999 is not known"));
}

TEST(DeviceImage, HidesLabelsAndFindsCodeAtZero) {
  DeviceImage image = MakeImage(kRelocated);
  ASSERT_EQ(image.GetFunctions().size(), 2U);
  EXPECT_EQ(image.FindFunctionAt(0)->symbol, "add_7");
  EXPECT_EQ(image.FindFunctionAt(40)->symbol, "helper");
  EXPECT_EQ(image.FindFunctionAt(44), nullptr);
  ASSERT_EQ(image.GetKernels().size(), 1U);
  EXPECT_EQ(image.FindKernel("add"), image.FindKernelByTilingKey(7));
  EXPECT_EQ(image.FindKernel("ad"), nullptr);
  EXPECT_EQ(cantFail(Symbolizer::Create(image)).Symbolize(0)[0].function,
            "add_7");
}

TEST(DeviceImage, MatchesCodeWhoeverLinkedIt) {
  DeviceImage image = MakeImage(kRelocated);
  std::vector<uint8_t> loaded = cantFail(image.GetLoadImage()).vec();
  loaded[0] = loaded[0x100] = 0x55;
  EXPECT_TRUE(cantFail(image.MatchesCode(loaded)));
  loaded[36] ^= 1;
  EXPECT_FALSE(cantFail(image.MatchesCode(loaded)));
}

TEST(DeviceImage, PositionFollowsFromSymbols) {
  const char *yaml = R"(
Sections:
  - {Name: .text, Type: SHT_PROGBITS, Flags: [SHF_ALLOC, SHF_EXECINSTR], Size: 24}
Symbols:
  - {Name: _Z1kv_simt_entry, Type: STT_FUNC, Section: .text, Value: 8, Size: 8}
  - {Name: _Z1kv, Type: STT_FUNC, Section: .text, Size: 8, Binding: STB_GLOBAL}
)";
  DeviceImage image = MakeImage(yaml, "0x990000");
  EXPECT_EQ(image.GetPosition(4), Position::Scalar);
  EXPECT_EQ(image.GetPosition(8), Position::Simt);
  EXPECT_EQ(MakeImage(yaml, "0x950000").GetPosition(16), Position::Simd);
  EXPECT_EQ(MakeImage(yaml).GetPosition(16), Position::Scalar);
}

TEST(CodeListing, WindowStaysInItsFunction) {
  CodeListing listing = cantFail(CodeListing::Create(MakeImage(kRelocated)));
  std::vector<uint64_t> addresses;
  for (const ListedInstruction &listed : cantFail(listing.GetAround(34, 2, 5)))
    addresses.push_back(listed.instruction.address);
  EXPECT_THAT(addresses, ElementsAre(24, 28, 32, 36));
  EXPECT_THAT(llvm::toString(listing.GetAround(44, 1, 1).takeError()),
              HasSubstr("offset 0x2c is outside the code of 'k.o'"));
}

TEST(Container, EveryTruncationIsRefusedAndNoDamageCrashes) {
  std::string yaml = kRelocated;
  yaml.replace(yaml.find("0x2000"), 6, "0x0010");
  const std::vector<uint8_t> whole = MakeElf(yaml);
  auto use = [](std::vector<uint8_t> bytes) {
    auto images = llvm::expectedToOptional(
        ReadDeviceImages(SharedBytes::Own(std::move(bytes)), "k.o"));
    if (!images)
      return false;
    if (auto listing =
            llvm::expectedToOptional(CodeListing::Create((*images)[0])))
      llvm::consumeError(listing->GetAround(0, 0, 20).takeError());
    if (auto lines = llvm::expectedToOptional(Symbolizer::Create((*images)[0])))
      lines->Symbolize(0);
    return true;
  };
  EXPECT_TRUE(use(whole));
  for (size_t at = 0; at < whole.size(); ++at) {
    EXPECT_FALSE(use({whole.begin(), whole.begin() + at})) << at;
    for (uint8_t flip : {0x01, 0x80, 0xff}) {
      std::vector<uint8_t> damaged = whole;
      damaged[at] ^= flip;
      use(damaged);
    }
  }
}
