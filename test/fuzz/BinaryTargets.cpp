#include "libascend/binary/Container.h"
#include "libascend/binary/KernelJson.h"
#include "libascend/binary/LineHeader.h"
#include "libascend/isa/Listing.h"
#include "libascend/isa/Targets.h"
#include "libascend/unwind/ValueFlow.h"
#include "test/fuzz/Target.h"

#include "llvm/DebugInfo/DWARF/DWARFContext.h"

namespace ascend::fuzz {
namespace {

Target container("container", [](Bytes input) {
  HoldsDeviceCode(input);
  if (std::optional<Container> found =
          Try(Container::Scan({nullptr, input}, "input")))
    found->GetPreferredImages();
});

Target relocations("relocations", [](Bytes input) {
  std::optional<DeviceImage> image =
      Try(DeviceImage::Create({nullptr, input}, "input"));
  if (!image)
    return;
  Try(image->GetUnresolvedAddresses());
  Try(image->MatchesCode(Try(image->GetLoadImage()).value_or(Bytes())));
  if (std::optional<CodeListing> listing = Try(CodeListing::Create(*image)))
    for (const DeviceFunction &function : image->GetFunctions().take_front(8))
      listing->DescribeAddress(function.address);
});

/// What the check lets pass must not bring LLVM's parser down.
Target line_header("line-header", [](Bytes input) {
  if (llvm::errorToBool(CheckLineHeader(input, 0)))
    return;
  static const auto context = llvm::DWARFContext::create({}, /*AddrSize=*/8);
  uint64_t offset = 0;
  llvm::consumeError(llvm::DWARFDebugLine::Prologue().parse(
      {input, /*IsLittleEndian=*/true, 8}, &offset, llvm::consumeError,
      *context));
});

/// Unwinding without frame tables, and the tests of what DWARF claims.
Target code("code", [](Bytes input) {
  auto image = Try(DeviceImage::Create({nullptr, input}, "input"));
  auto code = image ? Try(KernelCode::Create(*image)) : std::nullopt;
  if (!code)
    return;
  auto claim = [](uint64_t address) { return address % 44 != 0; };
  for (const DeviceFunction &function : image->GetFunctions().take_front(4)) {
    (*code)->WaitsForOtherCores(function.address);
    ValueFlow flow(**code, function);
    for (uint64_t pc = function.address, number = 0;
         function.Contains(pc) && number < kGeneralRegisters;
         pc += 4, ++number) {
      (*code)->GetFrameRule(pc);
      flow.HasFrame(pc);
      flow.IsSlotReused(int64_t(number) * -8, pc, claim);
      flow.FindLooseStarts(number, pc, claim);
      flow.IsCounter(number, pc);
    }
  }
});

Target meta("meta", [](Bytes input) {
  for (const MetaRecord &record :
       Try(ParseMeta(input)).value_or(std::vector<MetaRecord>()))
    record.Get<uint64_t>(4);
});

Target json("json", [](Bytes input) { Try(ParseKernelJson(input)); });

Target instructions("instructions", [](Bytes input) {
  const InstructionSet &set =
      GetInstructionSet(ImageTarget::FromFlags(Take<uint32_t>(input)));
  Position position{uint8_t(Take<uint8_t>(input) % 3)};
  uint64_t start = Take<uint64_t>(input);
  for (size_t offset = 0; auto word = set.Decode(input.drop_front(offset),
                                                 start + offset, position);
       offset += word->size) {
    set.GetText(*word);
    set.GetFrameWork(*word);
    set.ResolveFarTarget(*word, input.take_front(offset));
  }
});

} // namespace
} // namespace ascend::fuzz
