#include "libascend/binary/Container.h"
#include "libascend/binary/KernelJson.h"
#include "libascend/isa/Listing.h"
#include "libascend/unwind/KernelCode.h"
#include "test/fuzz/Target.h"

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

Target meta("meta", [](Bytes input) {
  for (const MetaRecord &record :
       Try(ParseMeta(input)).value_or(std::vector<MetaRecord>()))
    record.Get<uint64_t>(4);
});

Target json("json", [](Bytes input) { Try(ParseKernelJson(input)); });

Target instructions("instructions", [](Bytes input) {
  const InstructionSet &set =
      InstructionSet::For(ImageTarget::FromFlags(Take<uint32_t>(input)));
  Position position{uint8_t(Take<uint8_t>(input) % 3)};
  uint64_t start = Take<uint64_t>(input);
  for (size_t offset = 0; auto word = set.Decode(input.drop_front(offset),
                                                 start + offset, position);
       offset += word->size) {
    set.GetText(*word);
    set.GetFrameWork(*word);
    set.FindFarTarget(*word, input.take_front(offset));
  }
});

} // namespace
} // namespace ascend::fuzz
