#include "libascend/live/Snapshot.h"

#include "libascend/capture/CaptureFile.h"
#include "libascend/chip/Simt.h"
#include "libascend/core/Format.h"

#include <functional>
#include <set>

namespace ascend {
namespace {

/// Adds the memory around each word that proves to be an address.
class PointerFollower {
public:
  PointerFollower(LiveDevice &device, CoreDescription &description)
      : m_device(device), m_description(description) {}

  void Follow(uint64_t word) {
    if (word >> 32 == 0 || word >> 48 != 0 || m_description.FindRegion(word))
      return;
    if (std::optional<Allocation> allocation = m_device.FindAllocation(word))
      return m_description.regions.push_back(
          {.address = allocation->address, .size = allocation->size});

    // Tiling data and arguments lie in memory that the runtime keeps to itself.
    constexpr uint64_t kPageSize = 4096;
    constexpr size_t kMaxProbes = 1024;
    uint64_t page = llvm::alignDown(word, kPageSize);
    if (m_probed.size() == kMaxProbes || !m_probed.insert(page).second)
      return;
    for (uint64_t size : {2 * kPageSize, kPageSize})
      if (IsMapped(page + size - 1) && IsMapped(page))
        return m_description.regions.push_back(
            {.address = page, .size = size, .is_excerpt = true});
  }

  void Follow(llvm::ArrayRef<uint8_t> bytes) {
    for (uint64_t word : core_format::AsRecords<core_format::u64>(bytes))
      Follow(word);
  }

private:
  bool IsMapped(uint64_t address) {
    uint8_t byte;
    return !errorToBool(llvm::handleErrors(m_device.ReadGlobal(address, byte),
                                           [](const NotComputedError &) {}));
  }

  LiveDevice &m_device;
  CoreDescription &m_description;
  std::set<uint64_t> m_probed;
};

/// The whole slot, as the core's own globals lie at its bottom.
Region GetStack(CoreId core, uint64_t pointer, uint64_t size) {
  uint64_t pool =
      pointer > kStackWindow && pointer <= kStackWindowEnd ? kStackWindow : 0;
  // Only the core can read it, so it is saved as what its cache holds.
  return {.kind = RegionKind::Stack,
          .address = core_format::ResolveStackAddress(
              pool + llvm::alignDown(pointer - 1 - pool, size)),
          .size = size,
          .core = core,
          .state = Region::State::Unreadable};
}

/// From the thread's stack pointer up to its outermost frame.
std::optional<ThreadStack> FindThreadStack(Device &device, Viewpoint view,
                                           const LoadedCode &loaded,
                                           uint64_t pc) {
  CallStack stack(device, view, loaded, pc, pc, Position::Simt);
  std::optional<uint64_t> bottom =
      expectedToOptional(stack.GetFrame(0)->ReadGeneralRegister(kStackPointer));
  uint64_t top = 0;
  for (size_t index = 0; const Frame *frame = stack.GetFrame(index); ++index)
    if (frame->position == Position::Simt)
      top = std::max(top, frame->cfa);
  if (!bottom || top <= *bottom || top - *bottom > kDefaultStackSize)
    return std::nullopt;
  return ThreadStack{view, *bottom, uint32_t(top - *bottom)};
}

Error AddThreadStacks(Device &device, CoreId core, const LoadedCode &loaded,
                      CoreDescription &description) {
  Expected<std::vector<Warp>> warps = device.GetWarps(core);
  if (!warps)
    return warps.takeError();
  for (auto [index, warp] : llvm::enumerate(*warps))
    for (unsigned lane = 0; lane < kWarpSize; ++lane)
      if (warp.active_lanes >> lane & 1)
        if (auto stack = FindThreadStack(
                device, {core, index * kWarpSize + lane}, loaded, warp.pc))
          description.thread_stacks.push_back(*stack);
  return Error::success();
}

} // namespace

Expected<CoreDescription> DescribeLaunch(LiveDevice &device,
                                         const KernelLaunch &launch) {
  const LoadedKernel &kernel = *launch.kernel;
  CoreDescription description{
      .kernel = {kernel.name, kernel.image->elf},
      .launch = {.soc = device.GetIdentity().soc,
                 .stream = launch.stream,
                 .block_count = launch.blocks,
                 .tiling_key = kernel.tiling_key},
      .regions = {
          {RegionKind::KernelImage, kernel.image->base, kernel.image->size}}};
  uint64_t address = launch.arguments_address ? launch.arguments_address
                                              : kUnknownArgumentsAddress;
  Expected<ArgumentBlock> block = PlaceArguments(launch, address);
  if (!block)
    return block.takeError();
  if (launch.arguments_address) {
    block->bytes.resize(launch.arguments_size);
    if (Error error = device.ReadGlobal(address, block->bytes))
      return error;
  }
  description.arguments = std::move(block->bytes);
  description.regions.push_back(
      {RegionKind::Arguments, address, launch.arguments_size});
  if (block->tiling)
    description.regions.push_back(*block->tiling);
  PointerFollower(device, description).Follow(description.arguments);
  return description;
}

Error AddStacks(LiveDevice &device, const LoadedCode &loaded,
                CoreDescription &description) {
  Expected<llvm::ArrayRef<CoreState>> listed = device.GetCores();
  if (!listed)
    return listed.takeError();
  uint64_t size = loaded.code ? loaded.code->GetImage().GetStackSlotSize()
                              : kDefaultStackSize;

  PointerFollower follower(device, description);
  for (const CoreState &core : listed->vec()) {
    Frame frame = Frame::Innermost(device, {core.id}, core.pc);
    // Only the PC of a killed core can be read.
    uint64_t pointer =
        expectedToOptional(frame.ReadGeneralRegister(kStackPointer))
            .value_or(0);
    if (pointer == 0)
      continue;
    if (pointer >= kStackWindow + kStackPointerBias && loaded.code &&
        !loaded.code->GetImage().GetTarget().stand_in)
      pointer -= kStackPointerBias;
    Region stack = GetStack(core.id, pointer, size);
    description.regions.push_back(stack);
    for (unsigned number = 0; number < kGeneralRegisters; ++number)
      follower.Follow(
          expectedToOptional(frame.ReadGeneralRegister(number)).value_or(0));
    std::vector<uint8_t> used(core_format::GetWindowAddress(stack.address) +
                              size - pointer);
    if (expectedToOptional(ReadAroundGaps(
            std::bind_front(&Device::ReadMemory, &device, Viewpoint{core.id},
                            MemorySpace::Stack),
            pointer, used)))
      follower.Follow(used);
    if (core.position == Position::Simt)
      if (Error error = AddThreadStacks(device, core.id, loaded, description))
        return error;
  }
  return Error::success();
}

} // namespace ascend
