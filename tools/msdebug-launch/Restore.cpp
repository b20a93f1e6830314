#include "tools/msdebug-launch/Restore.h"

#include "libascend/core/Format.h"
#include "libascend/driver/Protocol.h"
#include "libascend/support/Text.h"
#include "tools/msdebug-launch/Note.h"

#include "runtime/rt.h"

#include "llvm/Support/MathExtras.h"

#include <set>

namespace ascend::launch {
namespace {

constexpr uint64_t kPageSize = wire::kDevicePageSize;
/// The runtime rounds a size up to this, and adds as much again.
constexpr uint64_t kPadding = 32;

/// The driver gives out addresses between these.
constexpr uint64_t kFirst = 0x020000000000, kLast = 0x330000000000;
constexpr uint64_t kMaxTotal = uint64_t{32} << 30;

bool CanBeBuffer(uint64_t address, uint64_t size) {
  return kFirst <= address && address < kLast && size <= kMaxTotal;
}

std::vector<Region> ListData(const CoreDescription &description) {
  std::vector<Region> regions;
  for (const Region &region : description.regions) {
    if (!region.address || !region.size || IsStack(region.kind) ||
        region.kind == RegionKind::KernelImage)
      continue;
    if (region.state == Region::State::Unreadable && IsTensor(region.kind) &&
        !CanBeBuffer(region.address, region.size))
      Note("{0} has {1} bytes at {2:x}, which no buffer can; it stays unmapped",
           GetName(region.kind), region.size, region.address);
    else
      regions.push_back(region);
  }
  return regions;
}

/// The runtime lists only the buffers that a kernel's metadata describes, often
/// none. Left unmapped, the others would fault where the launch did not.
std::vector<Region> GuessUnlistedBuffers(const CoreDescription &description) {
  constexpr uint64_t kMaxSize = 1 << 30, kMaxGuesses = 1024;
  if (!description.launch.soc.empty())
    return {};
  std::set<uint64_t> pointers, starts;
  for (const Region &region : description.regions)
    starts.insert(region.address);
  uint64_t place = description.FindRegion(RegionKind::Arguments)->address;
  const Region *tiling = description.FindRegion(RegionKind::TilingData);
  for (uint64_t word :
       core_format::AsRecords<core_format::u64>(description.arguments)) {
    if (CanBeBuffer(word, 1) && !(tiling && tiling->Contains(place)) &&
        pointers.size() < kMaxGuesses && !starts.contains(word) &&
        !description.FindRegion(word))
      pointers.insert(word);
    place += sizeof word;
  }
  starts.insert(pointers.begin(), pointers.end());

  std::vector<Region> buffers;
  for (uint64_t address : pointers) {
    auto next = starts.upper_bound(address);
    buffers.push_back(
        {.address = address,
         .size = std::min({kMaxSize, kMaxTotal / pointers.size(),
                           (next == starts.end() ? kLast : *next) - address})});
  }
  return buffers;
}

Error Forget(const Acl &acl, uint64_t start, uint64_t end, const char *why) {
  return ACL_CALL(acl, msdebugSimulatorMarkNotComputed, ToPointer(start),
                  end - start, why);
}

/// Regions that share a page become one allocation. Gives their addresses.
Expected<std::vector<uint64_t>> Allocate(const Acl &acl,
                                         std::vector<Region> all) {
  std::ranges::sort(all, {}, &Region::address);
  llvm::ArrayRef<Region> regions = all;
  std::vector<uint64_t> addresses;
  while (!regions.empty()) {
    uint64_t start = regions.front().address, end = start + 1;
    while (!regions.empty() &&
           regions.front().address / kPageSize <= (end - 1) / kPageSize) {
      const Region &region = regions.consume_front();
      end = std::max(end, llvm::SaturatingAdd(region.address, region.size));
    }
    if (Error error =
            ACL_CALL(acl, rtSimulatorAllocateAt, ToPointer(start), end - start))
      return error;
    uint64_t padded = start + llvm::alignTo(end - start, kPadding) + kPadding;
    if (Error error = Forget(acl, llvm::alignDown(start, kPageSize),
                             std::max(llvm::alignTo(end, kPageSize), padded),
                             "the replayed file has nothing at that address"))
      return error;
    addresses.push_back(start);
  }
  return addresses;
}

/// Arguments and tiling data may have survived only in a core's cache.
std::vector<uint8_t> ReadFromCache(CoreFile &core, const Region &region) {
  if (!IsCached(region.kind) || region.size > core.GetFile().bytes.size())
    return {};
  std::vector<uint8_t> bytes(region.size);
  for (const Fault &fault : core.GetFaults())
    if (!errorToBool(core.ReadMemory({fault.core.id}, MemorySpace::GM,
                                     region.address, bytes)))
      return bytes;
  return {};
}

Error Fill(const Acl &acl, CoreFile &core, const Region &region) {
  std::vector<std::pair<uint64_t, llvm::ArrayRef<uint8_t>>> runs;
  uint64_t lacking = region.size;
  core.GetGlobal().ForEachIn(region.address, region.size,
                             [&](uint64_t address, auto bytes) {
                               runs.emplace_back(address, bytes);
                               lacking -= bytes.size();
                             });
  if (lacking)
    if (std::vector<uint8_t> bytes = ReadFromCache(core, region);
        !bytes.empty())
      return acl.Write(region.address, bytes);
  if (lacking && region.kind == RegionKind::Arguments)
    return Fail(
        "the core file lacks the kernel's arguments, so it cannot be replayed");
  if (lacking)
    Note("the file lacks {0} of the {1} bytes of {2} at {3:x}; they count as "
         "not computed until the kernel writes them",
         lacking, region.size, GetName(region.kind), region.address);
  if (region.state == Region::State::Unreadable)
    Note("the runtime could not read that buffer, so its address or its size "
         "may be the bug; here all of it is mapped");
  for (auto [address, bytes] : runs)
    if (Error error = acl.Write(address, bytes))
      return error;
  return Error::success();
}

} // namespace

Expected<std::vector<uint64_t>> RestoreMemory(const Acl &acl, CoreFile &core) {
  std::vector<Region> regions = ListData(core.GetDescription());
  std::vector<Region> all = GuessUnlistedBuffers(core.GetDescription());
  std::vector<std::string> guessed;
  for (const Region &buffer : all)
    guessed.push_back(llvm::formatv("{0:x}", buffer.address));
  if (!guessed.empty())
    Note("the file has neither contents nor sizes for what the arguments point "
         "to at {0}; that memory counts as not computed, and an access past "
         "its end may not fault again",
         Enumerate(guessed));
  llvm::append_range(all, regions);
  Expected<std::vector<uint64_t>> allocations = Allocate(acl, std::move(all));
  if (!allocations)
    return allocations;
  // Regions may overlap, so none is filled before all are marked.
  for (const Region &region : regions) {
    std::string why = llvm::formatv("the replayed file lacks the contents of "
                                    "{0} at {1:x}",
                                    GetName(region.kind), region.address);
    if (Error error = Forget(acl, region.address, region.address + region.size,
                             why.c_str()))
      return error;
  }
  for (const Region &region : regions)
    if (Error error = Fill(acl, core, region))
      return error;
  return allocations;
}

} // namespace ascend::launch
