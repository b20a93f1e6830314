#include "libascend/capture/CaptureFile.h"

#include "libascend/binary/DeviceImage.h"
#include "libascend/chip/Chip.h"
#include "libascend/core/MemorySnapshot.h"
#include "libascend/core/Writer.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

namespace ascend {

Expected<ArgumentBlock> PlaceArguments(const KernelLaunch &launch,
                                       uint64_t address) {
  ArgumentBlock block{launch.arguments};
  uint64_t tiling_end = launch.arguments_size;
  for (auto [pointer, data] : launch.placeholders) {
    if (pointer + sizeof address > launch.arguments_size ||
        data > launch.arguments_size)
      return Fail("a placeholder lies outside the launch's {0} bytes of "
                  "arguments; check its offsets",
                  launch.arguments_size);
    if (pointer + sizeof address <= block.bytes.size())
      llvm::support::endian::write64le(&block.bytes[pointer], address + data);
    if (data > launch.tiling_offset)
      tiling_end = std::min<uint64_t>(tiling_end, data);
  }
  if (launch.tiling_offset)
    block.tiling = {RegionKind::TilingData, address + *launch.tiling_offset,
                    tiling_end - *launch.tiling_offset};
  return block;
}

Gaps FindGaps(const CopiedBuffer &buffer) {
  return FindGaps(llvm::ArrayRef(buffer.mask).take_front(buffer.bytes.size()));
}

/// The runtime does not say where it puts arguments that it takes from the
/// host. They get a place of their own, above all else that is saved.
static uint64_t ChooseArgumentsAddress(const LaunchCopy &copy) {
  if (copy.launch.arguments_address)
    return copy.launch.arguments_address;
  constexpr uint64_t kDistance = 2 << 20;
  const LoadedImage &image = *copy.launch.kernel->image;
  uint64_t end = image.base + image.size;
  for (const CopiedBuffer &buffer : copy.buffers)
    end = std::max(end, buffer.address + buffer.full_size);
  return llvm::alignTo(end + kDistance, kDistance);
}

Error WriteCapture(const DeviceIdentity &device, const LaunchCopy &copy,
                   llvm::ArrayRef<CopiedBuffer> after, llvm::StringRef path) {
  const LoadedKernel &kernel = *copy.launch.kernel;
  Expected<const Chip &> chip = Chip::ForSoc(device.soc);
  if (!chip)
    return chip.takeError();
  Expected<DeviceImage> image =
      DeviceImage::Create({nullptr, kernel.image->elf}, kernel.name);
  if (!image)
    return image.takeError();
  Expected<llvm::ArrayRef<uint8_t>> code = image->GetLoadImage();
  if (!code)
    return code.takeError();
  uint64_t address = ChooseArgumentsAddress(copy);
  Expected<ArgumentBlock> arguments = PlaceArguments(copy.launch, address);
  if (!arguments)
    return arguments.takeError();

  MemorySnapshot memory(*chip, device.id);
  CoreDescription description{.kernel = {kernel.name, kernel.image->elf},
                              .launch = {.soc = device.soc,
                                         .stream = copy.launch.stream,
                                         .block_count = copy.launch.blocks,
                                         .tiling_key = kernel.tiling_key}};
  auto add = [&](RegionKind kind, uint64_t start, llvm::ArrayRef<uint8_t> bytes,
                 const Gaps &gaps = {}) {
    memory.Add(start, bytes, gaps);
    description.regions.push_back({kind, start, bytes.size()});
  };
  add(RegionKind::KernelImage, kernel.image->base, *code);
  add(RegionKind::Arguments, address, arguments->bytes);
  // Readers take the first region of this kind for the arguments themselves.
  if (llvm::ArrayRef preamble = copy.launch.preamble; !preamble.empty())
    add(RegionKind::Arguments, address - preamble.size(), preamble);
  if (arguments->tiling)
    description.regions.push_back(*arguments->tiling);
  for (const CopiedBuffer &buffer : copy.buffers) {
    uint64_t saved = buffer.bytes.size();
    if (saved)
      add(RegionKind::GeneralTensor, buffer.address, buffer.bytes,
          FindGaps(buffer));
    if (saved < buffer.full_size)
      description.regions.push_back({.address = buffer.address + saved,
                                     .size = buffer.full_size - saved,
                                     .state = Region::State::Omitted});
  }
  for (const CopiedBuffer &buffer : after)
    description.attachments.push_back({Attachment::kAfterLaunch.str(),
                                       buffer.address, buffer.bytes,
                                       FindGaps(buffer)});
  return WriteCore(memory, description, path);
}

} // namespace ascend
