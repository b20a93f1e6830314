// Global memory: a sparse address space that is mapped by the 4 KiB page,
// and always as far as the real runtime's padding. So, as on hardware, a small
// overrun goes unnoticed and a larger one faults. Addresses are not used twice
// while there are fresh ones.
#pragma once

#include "libascend/support/Error.h"
#include "libascend/support/LocalSocket.h"
#include "simulator/device/NotComputed.h"
#include "simulator/device/Pages.h"

#include <map>
#include <optional>
#include <string>

namespace ascend::simulator {

class DeviceMemory {
public:
  static constexpr uint64_t kCapacity = uint64_t{64} << 30;

  /// Each has addresses of its own.
  enum class Use : uint8_t { Data, Code, Runtime };

  struct Range {
    bool Holds(uint64_t start, uint64_t length = 1) const {
      return start - address < size && length <= size - (start - address);
    }
    uint64_t address = 0, size = 0;
  };

  /// With the size that was asked for.
  struct Allocation : Range {
    Use use;
    /// What is mapped, with the padding.
    Range pages;
    Pages host;
    bool read_only = false;
    /// Set for reserved addresses: the size of each mapped part, by address.
    std::optional<std::map<uint64_t, uint64_t>> parts;
    /// Where it lies in the shared file, once it is exported.
    std::optional<uint64_t> export_offset;
  };

  /// At `address`, unless that is 0.
  Expected<uint64_t> Allocate(Use use, uint64_t size, uint64_t address = 0);
  Error Free(uint64_t address);
  void FreeData();

  /// The host's copy of a range, or null unless all of it is mapped.
  uint8_t *Locate(uint64_t address, uint64_t size, bool write = false);
  /// The one whose pages hold the address.
  Allocation *Find(uint64_t address);
  /// The allocation or the mapped part that holds the address.
  std::optional<Range> FindRange(uint64_t address);

  // Addresses and pages that are had apart, as frameworks' pools do.
  Expected<uint64_t> Reserve(uint64_t size, uint64_t address);
  Expected<uint64_t> CreatePages(uint64_t size);
  Error DestroyPages(uint64_t handle);
  Error Map(Range range, uint64_t handle, uint64_t offset);
  Error Unmap(uint64_t address);

  /// The key is good in any simulated device of the same user.
  Expected<std::string> Export(uint64_t address);
  Expected<uint64_t> Import(llvm::StringRef key);

  NotComputed not_computed;

private:
  Expected<Allocation &> Add(Use use, uint64_t size, uint64_t address);
  const Allocation *FindOverlap(Range pages) const;
  Expected<uint64_t> ExtendSharedFile(uint64_t size);
  /// Puts the extent's bytes from `start` on in the place of a range.
  bool Share(Allocation &allocation, Range range, const SharedExtent &extent,
             uint64_t start = 0);
  void Discard(uint64_t offset, uint64_t size);
  void ReleaseIfUnused(uint64_t handle);

  /// By their first page.
  std::map<uint64_t, Allocation, std::greater<>> m_allocations;
  Allocation *m_recent[2] = {};
  uint64_t m_next[3] = {}, m_used = 0;

  struct SharedPages {
    uint64_t size;
    /// The handle is one, and each mapping another.
    unsigned users = 1;
    bool destroyed = false;
  };
  Descriptor m_shared_file;
  uint64_t m_shared_size = 0;
  /// A handle is the pages' offset in the shared file.
  std::map<uint64_t, SharedPages> m_handles;
  std::map<uint64_t, uint64_t> m_handle_at;
};

} // namespace ascend::simulator
