#include "tools/msdebug-launch/Restore.h"

#include "libascend/driver/Protocol.h"
#include "tools/msdebug-launch/Note.h"

#include "runtime/rt.h"

namespace ascend::launch {
namespace {

constexpr uint64_t kPageSize = wire::kDevicePageSize;

/// By address.
std::vector<Region> ListData(const CoreDescription &description) {
  std::vector<Region> regions;
  for (const Region &region : description.regions)
    if (region.address && region.size && !IsStack(region.kind) &&
        region.kind != RegionKind::KernelImage)
      regions.push_back(region);
  std::ranges::sort(regions, {}, &Region::address);
  return regions;
}

Error Forget(const Acl &acl, uint64_t start, uint64_t end, const char *why) {
  return ACL_CALL(acl, msdebugSimulatorMarkNotComputed, ToPointer(start),
                  end - start, why);
}

/// Regions that share a page become one allocation. Gives their addresses.
Expected<std::vector<uint64_t>> Allocate(const Acl &acl,
                                         llvm::ArrayRef<Region> regions) {
  std::vector<uint64_t> addresses;
  while (!regions.empty()) {
    uint64_t start = regions.front().address, end = start + 1;
    while (!regions.empty() &&
           regions.front().address / kPageSize <= (end - 1) / kPageSize) {
      const Region &region = regions.consume_front();
      end = std::max(end, llvm::SaturatingAdd(region.address, region.size));
    }
    if (Error error = ACL_CALL(acl, msdebugSimulatorAllocateAt,
                               ToPointer(start), end - start))
      return error;
    if (Error error = Forget(acl, llvm::alignDown(start, kPageSize),
                             llvm::alignTo(end, kPageSize),
                             "the replayed file has no buffer at its address"))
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
  for (auto [address, bytes] : runs)
    if (Error error = acl.Write(address, bytes))
      return error;
  return Error::success();
}

} // namespace

Expected<std::vector<uint64_t>> RestoreMemory(const Acl &acl, CoreFile &core) {
  std::vector<Region> regions = ListData(core.GetDescription());
  Expected<std::vector<uint64_t>> allocations = Allocate(acl, regions);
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
