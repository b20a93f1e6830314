// The records of a core file. It is an ELF64 file with sections alone, which
// are packed with no alignment. The types from 0x80000100 are our additions:
// the vendor's reader goes by section names, and passes over theirs.
#pragma once

#include "libascend/chip/Chip.h"

#include "llvm/Support/Endian.h"

namespace ascend::core_format {

using u16 = llvm::support::ulittle16_t;
using u32 = llvm::support::ulittle32_t;
using u64 = llvm::support::ulittle64_t;

struct FileHeader {
  /// ELF, 64 bits, little-endian, version 1.
  static constexpr llvm::StringLiteral kIdentity = "\177ELF\2\1\1";

  char identity[16];
  u16 type, machine;
  u32 version;
  u64 entry, segments_offset, sections_offset;
  u32 flags;
  u16 header_size, segment_header_size, segment_count;
  u16 section_header_size, section_count, names_section;
};
static_assert(sizeof(FileHeader) == 64);

struct SectionHeader {
  u32 name, type;
  u64 flags, address, offset, size;
  u32 link, info;
  u64 alignment, entry_size;
};
static_assert(sizeof(SectionHeader) == 64);

enum class SectionType : uint32_t {
  Global = 0x80000001,
  Local,
  Registers,
  DeviceTable,
  GlobalTable,
  LocalTable,
  HostKernelObject,
  FileKernelObject,
  FileKernelJson,
  KernelInfo,

  Stop = 0x80000100,
  ThreadStacks,
  Attachment,
  Launch,
  /// The bytes of the section in its `link` that were not computed. The
  /// vendor's reader must not take the zeros there for values. So such a region
  /// is flagged as unreadable, and such a buffer has a name and a table of
  /// ours. An attachment's `info` says whether it has any.
  Gaps,
  GappedLocalTable,
};

constexpr llvm::StringLiteral kAttachmentPrefix = ".msdebug.attachment.";

/// Files number the cores of both types in one range.
inline unsigned GetFileId(const Chip &chip, CoreId core) {
  return core.index +
         (core.type == CoreType::AIV ? chip.core_file.first_aiv : 0);
}

constexpr unsigned kMaxCoresOfType = 128;

inline std::optional<CoreId> GetCoreOfFileId(const Chip &chip, uint64_t id) {
  unsigned first_aiv = chip.core_file.first_aiv;
  if (id >= first_aiv + kMaxCoresOfType)
    return std::nullopt;
  return id < first_aiv
             ? CoreId{CoreType::AIC, static_cast<uint16_t>(id)}
             : CoreId{CoreType::AIV, static_cast<uint16_t>(id - first_aiv)};
}

constexpr uint64_t kStackPool = 0xff000000000;

/// Stacks are filed under the global address behind their window.
constexpr uint64_t ResolveStackAddress(uint64_t address) {
  return address >= kStackWindow && address < kStackWindowEnd
             ? address - kStackWindow + kStackPool
             : address;
}

/// The reverse: the address as the stack pointer holds it.
constexpr uint64_t GetWindowAddress(uint64_t address) {
  return address - kStackPool < kStackWindowEnd - kStackWindow
             ? address - kStackPool + kStackWindow
             : address;
}

struct DeviceRecord {
  /// The cores that were dumped, by CoreType.
  u64 bitmaps[2][kMaxCoresOfType / 64];
  u32 device_id, device_type;
};
static_assert(sizeof(DeviceRecord) == 40);

struct GlobalRecord {
  /// In `size`: the section holds no data.
  static constexpr uint64_t kUnreadable = uint64_t{1} << 63;
  /// In `reserved`, by our writer: it is unreadable because it was left out.
  static constexpr uint16_t kOmitted = 1;
  /// The same; see Region::is_excerpt.
  static constexpr uint16_t kExcerpt = 2;
  static constexpr unsigned kMaxRank = 25;

  u64 address, size;
  u32 section;
  u16 kind, reserved;
  /// For a stack, the low half is its core's file id, and the rest is junk.
  u32 rank;
  u32 padding;
  u64 extents[kMaxRank];
};
static_assert(sizeof(GlobalRecord) == 232);

struct LocalRecord {
  u64 size;
  u32 section;
  /// For a cache, the region that it mirrors.
  u32 global_section;
  u32 memory_type, reserved;
};
static_assert(sizeof(LocalRecord) == 24);

struct GapRecord {
  u64 offset, size;
};

/// The value follows, padded to the chip's record size.
struct RegisterRecord {
  u64 address;
  uint8_t unreadable;
  /// By our writer: that is why it is unreadable.
  uint8_t not_computed;
  uint8_t reserved[5], size;
};
static_assert(sizeof(RegisterRecord) == 16);

/// Stands for a number that is not known.
constexpr uint32_t kUnknown = ~uint32_t{0};

inline std::optional<uint32_t> IfKnown(uint32_t value) {
  return value == kUnknown ? std::nullopt : std::optional(value);
}

struct LaunchRecord {
  u32 stream, task, block_count, has_tiling_key;
  u64 tiling_key;
  /// Padded with zeros.
  char soc[64];
};

/// A core at a live stop, which has no error registers to tell its state.
struct StopRecord {
  static constexpr unsigned kMaxErrorCodes = 384;

  u16 file_id;
  uint8_t status, position;
  u16 thread_dim[3];
  u16 has_focus;
  u32 focus_thread, stream, task, block;
  u64 pc;
  uint8_t error_bits[kMaxErrorCodes / 8];
  u16 hidden_frames;
  /// Padded with zeros.
  char reason[74];
};
static_assert(sizeof(StopRecord) == 160);

/// `size` bytes of one SIMT thread's stack follow.
struct ThreadStackRecord {
  u16 file_id, thread;
  u32 size;
  u64 address;
};

template <size_t size> llvm::StringRef GetText(const char (&field)[size]) {
  return llvm::StringRef(field, size).split('\0').first;
}

template <size_t size> void SetText(char (&field)[size], llvm::StringRef text) {
  llvm::copy(text.take_front(size), field);
}

template <typename Record>
llvm::ArrayRef<Record> AsRecords(llvm::ArrayRef<uint8_t> bytes) {
  static_assert(alignof(Record) == 1);
  return {reinterpret_cast<const Record *>(bytes.data()),
          bytes.size() / sizeof(Record)};
}

template <typename Record>
llvm::ArrayRef<uint8_t> AsBytes(const Record &record) {
  static_assert(alignof(Record) == 1);
  return {reinterpret_cast<const uint8_t *>(&record), sizeof record};
}

template <typename Record>
llvm::ArrayRef<uint8_t> AsBytes(const std::vector<Record> &records) {
  return {reinterpret_cast<const uint8_t *>(records.data()),
          records.size() * sizeof(Record)};
}

} // namespace ascend::core_format
