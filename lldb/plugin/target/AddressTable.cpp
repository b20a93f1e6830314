#include "lldb/plugin/target/AddressTable.h"

#include "libascend/chip/Chip.h"

namespace ascend::plugin {

// No tag starts 0x80, as many a number mistaken for a pointer does.
constexpr uint64_t kWildTag = 0x8400, kFragmentTag = 0x8401,
                   kNowhereTag = 0x8402, kFirstPlaceTag = 0x8403,
                   kPlaceTags = 0xc000 - kFirstPlaceTag;
constexpr uint64_t kForever = UINT64_MAX;

Error Place::Read(uint64_t address,
                  llvm::MutableArrayRef<uint8_t> bytes) const {
  if (view)
    return device->ReadMemory(*view, space, address, bytes);
  if (device && space == MemorySpace::GM)
    return device->ReadGlobal(address, bytes);
  return Fail("{0} belongs to a core, and none is in focus; stop in a kernel, "
              "and see `ascend info cores`",
              GetName(space));
}

Error Place::CheckWritable(uint64_t address) const {
  if (!device)
    return Fail("the program has not selected a device yet");
  // A pointer of no address space may lead to GM too.
  if (space == MemorySpace::GM ||
      (space == MemorySpace::Stack && address >= kStackWindowEnd))
    return Error::success();
  return Fail("a core's {0} cannot be changed: the debug driver can write only "
              "global memory",
              space == MemorySpace::Stack ? "stack" : GetName(space));
}

/// Each table starts where the last one ended, so that an address of an earlier
/// run, such as a watchpoint's, does not come to mean another core's memory.
static std::atomic<uint64_t> g_tags_used;

AddressTable::AddressTable() : m_first_tag(g_tags_used % kPlaceTags) {}

std::optional<size_t> AddressTable::FindIndex(addr_t address) const {
  uint64_t tag = (address >> kAddressBits) - kFirstPlaceTag;
  size_t index = (tag + kPlaceTags - m_first_tag) % kPlaceTags;
  return tag < kPlaceTags && index < m_entries.size() ? std::optional(index)
                                                      : std::nullopt;
}

std::optional<size_t> AddressTable::Enter(const Place &place) {
  if (auto known = m_indexes.find(place); known != m_indexes.end())
    return known->second;
  size_t index = m_entries.size();
  if (index < kPlaceTags) {
    m_entries.emplace_back();
    ++g_tags_used;
  } else {
    auto oldest = std::ranges::min_element(m_entries, {}, &Entry::last_use);
    if (oldest->last_use == kForever)
      return std::nullopt;
    m_indexes.erase(oldest->place);
    index = oldest - m_entries.begin();
  }
  m_entries[index] = {place, place.view && place.view->thread ? 0 : kForever};
  return m_indexes[place] = index;
}

addr_t AddressTable::Qualify(const Place &place, uint64_t address) {
  std::scoped_lock lock(m_mutex);
  std::optional<size_t> index = Enter(place);
  if (address >> kAddressBits || !index)
    return kWildTag << kAddressBits;
  m_entries[*index].last_use = std::max(m_entries[*index].last_use, ++m_uses);
  return (kFirstPlaceTag + (m_first_tag + *index) % kPlaceTags)
             << kAddressBits |
         address;
}

void AddressTable::Keep(addr_t address) {
  std::scoped_lock lock(m_mutex);
  if (std::optional<size_t> index = FindIndex(address))
    m_entries[*index].last_use = kForever;
}

addr_t
AddressTable::AddFragments(llvm::ArrayRef<std::optional<uint8_t>> bytes) {
  std::scoped_lock lock(m_mutex);
  uint64_t address = m_first_fragment + m_fragments.size();
  llvm::append_range(m_fragments, bytes);
  return kFragmentTag << kAddressBits | address;
}

void AddressTable::ForgetFragments() {
  std::scoped_lock lock(m_mutex);
  m_first_fragment += m_fragments.size();
  m_fragments.clear();
}

bool AddressTable::IsInFragments(addr_t address) {
  return address >> kAddressBits == kFragmentTag;
}

addr_t AddressTable::GetNowhere() { return kNowhereTag << kAddressBits; }

Expected<Place> AddressTable::Resolve(addr_t address) const {
  std::scoped_lock lock(m_mutex);
  uint64_t tag = address >> kAddressBits;
  if (tag == kFragmentTag)
    return Fail("the variable is partly optimised out, and is not in memory");
  if (tag == kNowhereTag)
    return Fail("the value is not in the device's memory, so it has no "
                "address; at -O0 each variable has one");
  if (std::optional<size_t> index = FindIndex(address))
    return m_entries[*index].place;
  return Fail("the address is in none of the device's memories");
}

Error AddressTable::Read(addr_t address,
                         llvm::MutableArrayRef<uint8_t> bytes) const {
  uint64_t plain = Accelerator::GetPlainAddress(address);
  if (!IsInFragments(address)) {
    Expected<Place> place = Resolve(address);
    return place ? place->Read(plain, bytes) : place.takeError();
  }
  std::scoped_lock lock(m_mutex);
  uint64_t index = plain - m_first_fragment;
  for (uint8_t &byte : bytes) {
    if (index >= m_fragments.size() || !m_fragments[index])
      return Fail("unavailable");
    byte = *m_fragments[index++];
  }
  return Error::success();
}

} // namespace ascend::plugin
