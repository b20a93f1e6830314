#include "simulator/device/DeviceMemory.h"

#include "libascend/driver/Protocol.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/MathExtras.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ascend::simulator {
namespace {

using Range = DeviceMemory::Range;

/// By Use, where the real runtime has them.
constexpr Range kAreas[] = {{0x12c0c0000000, 0x100000000000},
                            {0x124000000000, 0x4000000000},
                            {0x120000000000, 0x4000000000}};
constexpr Range kAllAddresses{0x1000000, (uint64_t{1} << 48) - 0x1000000};
/// Unmapped bytes between allocations, so that an overrun does not land in one.
constexpr uint64_t kGap = 1 << 20;
/// The real runtime rounds a size up to this, and adds as much again.
constexpr uint64_t kPadding = 32;
constexpr uint64_t kLargePage = 2 << 20;
constexpr uint64_t kMaxReservation = uint64_t{1} << 40;

Range GetPages(uint64_t address, uint64_t size) {
  uint64_t first = llvm::alignDown(address, wire::kDevicePageSize);
  return {first, llvm::alignTo(address + size, wire::kDevicePageSize) - first};
}

bool IsMapped(const std::map<uint64_t, uint64_t> &parts, uint64_t address,
              uint64_t size) {
  auto part = parts.upper_bound(address);
  if (part == parts.begin())
    return false;
  uint64_t end = (--part)->first;
  for (; part != parts.end() && part->first == end && end < address + size;
       ++part)
    end += part->second;
  return end >= address + size;
}

Error RefuseSize(uint64_t size) {
  return Fail("cannot allocate {0} bytes: a size must be from 1 to what is "
              "left of the device's 64 GiB",
              size);
}

} // namespace

const DeviceMemory::Allocation *DeviceMemory::FindOverlap(Range pages) const {
  auto below = m_allocations.upper_bound(pages.address + pages.size);
  if (below == m_allocations.end() ||
      below->second.address + below->second.size <= pages.address)
    return nullptr;
  return &below->second;
}

Expected<DeviceMemory::Allocation &> DeviceMemory::Add(Use use, uint64_t size,
                                                       uint64_t address) {
  if (address && (!kAllAddresses.Holds(address, size) ||
                  FindOverlap(GetPages(address, size))))
    return Fail("the {0} bytes at {1:x} are taken, or are no device addresses",
                size, address);
  const Range &area = kAreas[unsigned(use)];
  uint64_t &next = m_next[unsigned(use)];
  for (int laps = 0; !address;) {
    Range pages = GetPages(area.address + next, size);
    if (!area.Holds(pages.address, pages.size)) {
      if (++laps == 2)
        return Fail("the device has no {0} free addresses in one piece", size);
      next = 0;
      continue;
    }
    if (const Allocation *taken = FindOverlap(pages))
      pages = taken->pages;
    else
      address = pages.address;
    next = pages.address + pages.size + kGap - area.address;
  }

  Range pages = GetPages(address, size);
  // A replay may put one allocation right after another.
  if (Allocation *below = Find(pages.address))
    below->pages.size = pages.address - below->pages.address;
  if (Range padded{pages.address, address + llvm::alignTo(size, kPadding) +
                                      kPadding - pages.address};
      use == Use::Data && padded.size > pages.size &&
      !Find(pages.address + pages.size))
    pages = padded;
  Pages host(pages.size);
  if (!host.GetBytes())
    return Fail("the host has no {0} bytes for the device: {1}", size,
                llvm::sys::StrError());
  return m_allocations
      .emplace(pages.address,
               Allocation{{address, size}, use, pages, std::move(host)})
      .first->second;
}

Expected<uint64_t> DeviceMemory::Allocate(Use use, uint64_t size,
                                          uint64_t address) {
  if (size == 0 || size > kCapacity - m_used)
    return RefuseSize(size);
  Expected<Allocation &> allocation = Add(use, size, address);
  if (!allocation)
    return allocation.takeError();
  if (size >= kLargePage)
    madvise(allocation->host.GetBytes(), size, MADV_HUGEPAGE);
  m_used += size;
  return allocation->address;
}

Error DeviceMemory::Free(uint64_t address) {
  Allocation *allocation = Find(address);
  if (!allocation || allocation->address != address)
    return Fail("{0:x} is not the start of a device allocation; it may have "
                "been freed already",
                address);
  if (!allocation->parts)
    m_used -= allocation->size;
  while (allocation->parts && !allocation->parts->empty())
    llvm::cantFail(Unmap(allocation->parts->begin()->first));
  if (allocation->export_offset)
    Discard(*allocation->export_offset, allocation->pages.size);
  not_computed.Forget(allocation->host.GetBytes(), allocation->host.GetSize());
  m_recent[0] = m_recent[1] = nullptr;
  m_allocations.erase(uint64_t{allocation->pages.address});
  return Error::success();
}

void DeviceMemory::FreeData() {
  for (auto &[page, allocation] : llvm::make_early_inc_range(m_allocations))
    if (allocation.use == Use::Data)
      llvm::cantFail(Free(allocation.address));
}

DeviceMemory::Allocation *DeviceMemory::Find(uint64_t address) {
  for (Allocation *recent : m_recent)
    if (recent && recent->pages.Holds(address))
      return recent;
  auto found = m_allocations.lower_bound(address);
  if (found == m_allocations.end() || !found->second.pages.Holds(address))
    return nullptr;
  m_recent[1] = m_recent[0];
  return m_recent[0] = &found->second;
}

uint8_t *DeviceMemory::Locate(uint64_t address, uint64_t size, bool write) {
  Allocation *allocation = Find(address);
  if (!allocation || !allocation->pages.Holds(address, size) ||
      (write && allocation->read_only) ||
      (allocation->parts && !IsMapped(*allocation->parts, address, size)))
    return nullptr;
  return allocation->host.GetBytes() + (address - allocation->pages.address);
}

std::optional<Range> DeviceMemory::FindRange(uint64_t address) {
  Allocation *allocation = Find(address);
  if (!allocation || !allocation->Holds(address) || !Locate(address, 1))
    return std::nullopt;
  if (!allocation->parts)
    return *allocation;
  auto [start, size] = *std::prev(allocation->parts->upper_bound(address));
  return Range{start, size};
}

Expected<uint64_t> DeviceMemory::Reserve(uint64_t size, uint64_t address) {
  if (size == 0 || size > kMaxReservation || address % wire::kDevicePageSize)
    return Fail("a reservation is 1 byte to 1 TiB, and starts at a page");
  Expected<Allocation &> allocation = Add(Use::Data, size, address);
  if (!allocation)
    return allocation.takeError();
  allocation->parts.emplace();
  return allocation->address;
}

Expected<uint64_t> DeviceMemory::ExtendSharedFile(uint64_t size) {
  if (!m_shared_file)
    m_shared_file =
        Descriptor(memfd_create("msdebug-simulator-shared", MFD_CLOEXEC));
  // Offsets serve as handles, so none is 0.
  uint64_t offset = std::max(m_shared_size, SharedExtent::kAlignment);
  m_shared_size = SharedExtent{m_shared_file.Get(), offset, size}.GetEnd();
  if (ftruncate(m_shared_file.Get(), off_t(m_shared_size)) != 0)
    return Fail("the host has no memory to share: {0}", llvm::sys::StrError());
  return offset;
}

bool DeviceMemory::Share(Allocation &allocation, Range range,
                         const SharedExtent &extent, uint64_t start) {
  uint64_t place = range.address - allocation.pages.address;
  std::optional<SharedMarks> marks = SharedMarks::Map(extent, start);
  if (!marks || !allocation.host.Share(place, range.size, extent.file,
                                       extent.offset + start))
    return false;
  not_computed.Share(allocation.host.GetBytes() + place, range.size,
                     std::move(*marks));
  return true;
}

void DeviceMemory::Discard(uint64_t offset, uint64_t size) {
  SharedExtent extent{m_shared_file.Get(), offset, size};
  fallocate(extent.file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
            off_t(offset), off_t(extent.GetEnd() - offset));
}

Expected<uint64_t> DeviceMemory::CreatePages(uint64_t size) {
  if (size == 0 || size > kCapacity - m_used)
    return RefuseSize(size);
  Expected<uint64_t> handle = ExtendSharedFile(size);
  if (handle) {
    m_handles[*handle] = {size};
    m_used += size;
  }
  return handle;
}

void DeviceMemory::ReleaseIfUnused(uint64_t handle) {
  SharedPages &pages = m_handles.at(handle);
  if (--pages.users > 0)
    return;
  Discard(handle, pages.size);
  m_used -= pages.size;
  m_handles.erase(handle);
}

Error DeviceMemory::DestroyPages(uint64_t handle) {
  auto pages = m_handles.find(handle);
  if (pages == m_handles.end() || std::exchange(pages->second.destroyed, true))
    return Fail("no such physical memory; it may have been freed already");
  ReleaseIfUnused(handle);
  return Error::success();
}

Error DeviceMemory::Map(Range range, uint64_t handle, uint64_t offset) {
  auto pages = m_handles.find(handle);
  if (range.size == 0 || pages == m_handles.end() || pages->second.destroyed ||
      !Range{0, pages->second.size}.Holds(offset, range.size))
    return Fail(
        "the physical memory was freed, or is smaller than the mapping");
  Allocation *reserved = Find(range.address);
  if (!reserved || !reserved->parts ||
      !reserved->Holds(range.address, range.size))
    return Fail("the {0} bytes at {1:x} are not reserved; call "
                "aclrtReserveMemAddress first",
                range.size, range.address);
  auto next = reserved->parts->lower_bound(range.address);
  if (IsMapped(*reserved->parts, range.address, 1) ||
      (next != reserved->parts->end() && range.Holds(next->first)))
    return Fail("some of the {0} bytes at {1:x} are mapped already", range.size,
                range.address);
  // An operation that is not modelled spoils all that follows in a reservation,
  // but cannot have written pages that were not there.
  not_computed.Forget(reserved->host.GetBytes() +
                          (range.address - reserved->address),
                      range.size);
  if (!Share(*reserved, range,
             {m_shared_file.Get(), handle, pages->second.size}, offset))
    return Fail("cannot map memory at {0:x}: offsets must be whole pages",
                range.address);
  (*reserved->parts)[range.address] = range.size;
  m_handle_at[range.address] = handle;
  ++pages->second.users;
  return Error::success();
}

Error DeviceMemory::Unmap(uint64_t address) {
  auto mapping = m_handle_at.extract(address);
  if (!mapping)
    return Fail("no mapping starts at {0:x}", address);
  Allocation &reserved = *Find(address);
  uint64_t place = address - reserved.address,
           size = reserved.parts->extract(address).mapped();
  not_computed.Forget(reserved.host.GetBytes() + place, size);
  reserved.host.Unshare(place, size);
  ReleaseIfUnused(mapping.mapped());
  return Error::success();
}

Expected<std::string> DeviceMemory::Export(uint64_t address) {
  Allocation *allocation = Find(address);
  if (!allocation || allocation->parts)
    return Fail(
        "{0:x} is not in memory from aclrtMalloc, so it cannot be exported",
        address);
  uint64_t size = allocation->pages.size;
  if (!allocation->export_offset) {
    Expected<uint64_t> offset = ExtendSharedFile(size);
    if (!offset)
      return offset.takeError();
    // Untouched pages stay that way.
    static constexpr uint8_t kZeros[wire::kDevicePageSize] = {};
    bool copied = true;
    for (uint64_t done = 0; done < size && copied; done += sizeof kZeros)
      if (const uint8_t *page = allocation->host.GetBytes() + done;
          std::memcmp(page, kZeros, sizeof kZeros))
        copied = pwrite(m_shared_file.Get(), page, sizeof kZeros,
                        off_t(*offset + done)) > 0;
    if (!copied || !Share(*allocation, allocation->pages,
                          {m_shared_file.Get(), *offset, size}))
      return Fail("cannot share device memory: {0}", llvm::sys::StrError());
    allocation->export_offset = *offset;
  }
  return llvm::formatv("{0}:{1}:{2}:{3}:{4}", getpid(), m_shared_file.Get(),
                       *allocation->export_offset, size,
                       address - allocation->pages.address);
}

Expected<uint64_t> DeviceMemory::Import(llvm::StringRef key) {
  llvm::SmallVector<uint64_t> fields;
  for (llvm::StringRef field : llvm::split(key, ':'))
    if (field.getAsInteger(10, fields.emplace_back()))
      fields.clear();
  auto refuse = [] {
    return Fail("the key names no exported memory, or its owner has ended");
  };
  if (fields.size() != 5)
    return refuse();
  uint64_t offset = fields[2], size = fields[3], start = fields[4];
  Descriptor file(open(
      llvm::formatv("/proc/{0}/fd/{1}", fields[0], fields[1]).str().c_str(),
      O_RDWR | O_CLOEXEC));
  // Only a memory file has seals to ask about.
  struct stat status;
  SharedExtent extent{file.Get(), offset, size};
  if (!file || fcntl(file.Get(), F_GET_SEALS) < 0 ||
      fstat(file.Get(), &status) != 0 ||
      !Range{0, uint64_t(status.st_size)}.Holds(offset, size) ||
      extent.GetEnd() > uint64_t(status.st_size) || start >= size)
    return refuse();
  Expected<uint64_t> address = Allocate(Use::Data, size);
  if (!address)
    return address;
  Allocation &allocation = *Find(*address);
  if (!Share(allocation, {*address, size}, extent)) {
    llvm::cantFail(Free(*address));
    return refuse();
  }
  allocation.size -= start;
  m_used -= start;
  return allocation.address += start;
}

} // namespace ascend::simulator
