// LLDB has one flat address space, and a device has many: every core has its
// own buffers, all from address 0, and its own view of global memory. So the
// top 16 bits of an address index this table, which says whose memory is meant.
#pragma once

#include "libascend/device/Device.h"
#include "lldb/plugin/Lldb.h"

#include "lldb/Target/Accelerator.h"

namespace ascend::plugin {

/// One memory, as someone sees it.
struct Place {
  Error Read(uint64_t address, llvm::MutableArrayRef<uint8_t> bytes) const;
  /// Why the driver cannot change the memory there.
  Error CheckWritable(uint64_t address) const;
  auto operator<=>(const Place &) const = default;

  std::shared_ptr<Device> device;
  /// With none, global memory is read as the host sees it.
  std::optional<Viewpoint> view;
  MemorySpace space = MemorySpace::GM;
};

class AddressTable {
public:
  static constexpr unsigned kAddressBits = 48;
  static constexpr uint64_t kSpan = uint64_t(1) << kAddressBits;

  AddressTable();

  /// There are more SIMT threads than tags. Once all are taken, the thread that
  /// has gone unused the longest gives up its own.
  addr_t Qualify(const Place &place, uint64_t address);
  /// Exempts an address from that.
  void Keep(addr_t address);
  /// An address for a variable that exists only in parts. It is good until the
  /// device runs again.
  addr_t AddFragments(llvm::ArrayRef<std::optional<uint8_t>> bytes);
  void ForgetFragments();
  static bool IsInFragments(addr_t address);
  /// Reading there fails, and says that a value has no address.
  static addr_t GetNowhere();

  /// The place that a qualified address is in.
  Expected<Place> Resolve(addr_t address) const;
  Error Read(addr_t address, llvm::MutableArrayRef<uint8_t> bytes) const;

private:
  struct Entry {
    Place place;
    uint64_t last_use;
  };

  std::optional<size_t> Enter(const Place &place);
  std::optional<size_t> FindIndex(addr_t address) const;

  mutable std::mutex m_mutex;
  const uint64_t m_first_tag;
  uint64_t m_uses = 0;
  std::vector<Entry> m_entries;
  std::map<Place, size_t> m_indexes;
  std::vector<std::optional<uint8_t>> m_fragments;
  /// Addresses of fragments are never used twice.
  uint64_t m_first_fragment = 0;
};

} // namespace ascend::plugin
