#include "libascend/core/Writer.h"

#include "libascend/core/RegisterRecords.h"
#include "libascend/core/Saving.h"

#include "llvm/ADT/StringExtras.h"

#include <functional>

namespace ascend {
namespace {

using namespace core_format;
using llvm::ArrayRef;

/// Writes the sections in the runtime's order, and ours after them.
class Dumper {
public:
  Dumper(Device &device, const CoreDescription &description,
         uint64_t max_tensor_size, ContainerWriter &out)
      : m_device(device), m_chip(device.GetChip()), m_description(description),
        m_max_tensor_size(max_tensor_size), m_out(out) {}

  void Run(ArrayRef<CoreState> cores) {
    AddDevice(cores);
    for (const Region &region : m_description.regions)
      AddRegion(region);
    AddTable(".ascend.auxinfo.global", SectionType::GlobalTable, m_globals);
    AddKernel(m_description.kernel);
    for (const CoreState &core : cores)
      AddCore(core);
    AddLaunch(m_out, m_description.launch);
    if (m_description.live_stop)
      AddStop(cores, *m_description.live_stop);
    AddThreadStacks();
    AddAttachments();
  }

private:
  template <typename Record>
  void AddTable(llvm::StringRef name, SectionType type,
                const std::vector<Record> &records) {
    uint32_t table = m_out.Add({.name = name,
                                .type = type,
                                .entry_size = sizeof(Record),
                                .bytes = AsBytes(records)});
    for (const Record &record : records)
      m_out.SetLink(record.section, table);
  }

  void AddDevice(ArrayRef<CoreState> cores) {
    DeviceRecord record{};
    record.device_id = m_device.GetId();
    record.device_type = m_chip.core_file.device_type;
    for (const CoreState &core : cores)
      record.bitmaps[llvm::to_underlying(core.id.type)][core.id.index / 64] |=
          uint64_t{1} << core.id.index % 64;
    m_out.Add({.name = ".ascend.devtbl",
               .type = SectionType::DeviceTable,
               .bytes = AsBytes(record)});
  }

  void AddGaps(uint32_t section, const Gaps &gaps) {
    if (gaps.empty())
      return;
    m_out.Add({.name = ".msdebug.gaps",
               .type = SectionType::Gaps,
               .entry_size = sizeof(GapRecord),
               .link = section});
    for (auto [offset, size] : gaps)
      m_out.Append(AsBytes(GapRecord{u64(offset), u64(size)}));
  }

  /// Nothing unless all could be read. Zeros stand for what could not.
  std::optional<Gaps> AppendGlobal(const Region &region) {
    constexpr uint64_t kPieceSize = 4 << 20;
    uint64_t done = 0;
    Gaps gaps;
    if (region.state == Region::State::Readable) {
      ArrayRef<uint8_t> known =
          m_description.ViewArguments(region.address, region.size);
      m_out.Append(known);
      done = known.size();
    }
    while (region.state == Region::State::Readable && done < region.size &&
           Read(std::bind_front(&Device::ReadGlobal, &m_device),
                region.address + done,
                std::min(kPieceSize, region.size - done))) {
      for (auto [offset, size] : m_gaps)
        AddGap(gaps, {done + offset, size});
      m_out.Append(m_buffer);
      done += m_buffer.size();
    }
    m_out.AppendZeros(region.size - done);
    return done == region.size ? std::optional(std::move(gaps)) : std::nullopt;
  }

  void AddRegion(const Region &region) {
    GlobalRecord record{};
    record.address = region.address;
    record.size = region.size;
    record.kind = llvm::to_underlying(region.kind);
    record.reserved = region.is_excerpt ? GlobalRecord::kExcerpt : 0;
    if (region.core) {
      record.rank = GetFileId(m_chip, *region.core);
    } else if (region.shape.size() <= GlobalRecord::kMaxRank) {
      record.rank = region.shape.size();
      llvm::copy(region.shape, record.extents);
    }
    record.section = m_out.Add({.name = ".ascend.global",
                                .type = SectionType::Global,
                                .address = region.address,
                                .info = uint32_t(m_globals.size())});
    if (region.state == Region::State::Omitted ||
        IsTooLarge(region.kind, region.size, m_max_tensor_size)) {
      MarkOmitted(record);
    } else if (std::optional<Gaps> gaps = AppendGlobal(region); !gaps) {
      record.size |= GlobalRecord::kUnreadable;
    } else if (!gaps->empty()) {
      record.size |= GlobalRecord::kUnreadable;
      AddGaps(record.section, *gaps);
    }
    m_globals.push_back(record);
  }

  void AddKernel(const KernelFiles &kernel) {
    auto add = [&](llvm::StringRef name, SectionType type,
                   ArrayRef<uint8_t> bytes) {
      if (!bytes.empty())
        m_out.Add({.name = name, .type = type, .bytes = bytes});
    };
    add(".ascend.host_kernel_object", SectionType::HostKernelObject,
        kernel.object);
    if (!kernel.name.empty()) {
      add(".ascend.kernel_info", SectionType::KernelInfo,
          AsBytes(u32(kernel.name.size())));
      m_out.Append(llvm::arrayRefFromStringRef(kernel.name));
    }
    add(".ascend.file_kernel_json", SectionType::FileKernelJson,
        kernel.file_json);
    add(".ascend.file_kernel_object", SectionType::FileKernelObject,
        kernel.file_object);
  }

  /// Into m_buffer and m_gaps. Says whether there was anything to read.
  bool Read(ByteReader read, uint64_t address, uint64_t size) {
    m_buffer.resize(size);
    return size != 0 &&
           !errorToBool(
               ReadAroundGaps(read, address, m_buffer).moveInto(m_gaps));
  }

  bool Read(Viewpoint view, MemorySpace space, uint64_t address,
            uint64_t size) {
    return Read(std::bind_front(&Device::ReadMemory, &m_device, view, space),
                address, size);
  }

  /// A live device shows its caches only by what a core reads through them.
  bool ReadCache(CoreId core, MemorySpace cache, const Region &region) {
    if (Read({core}, cache, region.address, region.size))
      return true;
    if (region.kind == RegionKind::Stack)
      return Read({core}, MemorySpace::Stack, GetWindowAddress(region.address),
                  region.size);
    if (cache == MemorySpace::ICache)
      return false;
    m_buffer = m_description.ViewArguments(region.address, region.size);
    m_gaps.clear();
    return !m_buffer.empty() ||
           Read({core}, MemorySpace::GM, region.address, region.size);
  }

  void AddCore(const CoreState &core) {
    using enum MemorySpace;
    std::string id = std::to_string(GetFileId(m_chip, core.id));
    std::vector<LocalRecord> whole, gapped;
    auto add_local = [&](MemorySpace space, uint32_t global_section) {
      std::vector<LocalRecord> &locals = m_gaps.empty() ? whole : gapped;
      const char *name = m_gaps.empty() ? ".ascend.local." : ".msdebug.local.";
      LocalRecord record{};
      record.size = m_buffer.size();
      record.global_section = global_section;
      record.memory_type = GetMemoryTypeCode(space);
      record.section = m_out.Add({.name = name + id,
                                  .type = SectionType::Local,
                                  .info = uint32_t(locals.size()),
                                  .bytes = m_buffer});
      AddGaps(record.section, m_gaps);
      locals.push_back(record);
    };

    for (MemorySpace space : {L0A, L0B, L0C, L1, UB, FB})
      // The runtime never saves FB, but a live stop shows it.
      if ((space != FB || m_description.live_stop) &&
          Read({core.id}, space, 0, m_device.GetMemorySize(core.id, space)))
        add_local(space, 0);
    for (MemorySpace cache : {ICache, DCache})
      for (auto [region, record] : llvm::zip(m_description.regions, m_globals))
        if (GetCache(region, core.id) == cache &&
            ReadCache(core.id, cache, region))
          add_local(cache, record.section);
    if (!whole.empty())
      AddTable(".ascend.auxinfo.local." + id, SectionType::LocalTable, whole);
    if (!gapped.empty())
      AddTable(".msdebug.auxinfo.local." + id, SectionType::GappedLocalTable,
               gapped);

    m_out.Add({.name = ".ascend.regs." + id,
               .type = SectionType::Registers,
               .entry_size = m_chip.core_file.register_record_size,
               .bytes = DumpRegisters(m_device, core)});
  }

  /// The cache in which that core may hold the region.
  static std::optional<MemorySpace> GetCache(const Region &region,
                                             CoreId core) {
    if (region.kind == RegionKind::KernelImage)
      return MemorySpace::ICache;
    if (IsStack(region.kind) ? region.core == core : IsCached(region.kind))
      return MemorySpace::DCache;
    return std::nullopt;
  }

  StopRecord Encode(const CoreState &core, const LiveStop &stop) {
    StopRecord record{};
    record.file_id = GetFileId(m_chip, core.id);
    record.status = llvm::to_underlying(core.status);
    record.position = llvm::to_underlying(core.position);
    record.thread_dim[0] = core.thread_dim.x;
    record.thread_dim[1] = core.thread_dim.y;
    record.thread_dim[2] = core.thread_dim.z;
    record.has_focus = core.id == stop.focus.core;
    record.focus_thread = stop.focus.thread ? *stop.focus.thread : kUnknown;
    record.stream = core.stream.value_or(kUnknown);
    record.task = core.task.value_or(kUnknown);
    record.block = core.block.value_or(kUnknown);
    record.pc = core.pc;
    if (core.status == CoreStatus::Exception)
      for (uint16_t code : expectedToOptional(m_device.GetErrorBits(core.id))
                               .value_or(std::vector<uint16_t>()))
        if (code < StopRecord::kMaxErrorCodes)
          record.error_bits[code / 8] |= 1 << code % 8;
    if (stop.hidden_frames.contains(core.id))
      record.hidden_frames = stop.hidden_frames.at(core.id);
    if (stop.reasons.contains(core.id))
      SetText(record.reason, stop.reasons.at(core.id));
    return record;
  }

  void AddStop(ArrayRef<CoreState> cores, const LiveStop &stop) {
    m_out.Add({.name = ".msdebug.stop",
               .type = SectionType::Stop,
               .entry_size = sizeof(StopRecord)});
    for (const CoreState &core : cores)
      m_out.Append(AsBytes(Encode(core, stop)));
  }

  void AddThreadStacks() {
    if (m_description.thread_stacks.empty())
      return;
    m_out.Add(
        {.name = ".msdebug.thread_stacks", .type = SectionType::ThreadStacks});
    for (const ThreadStack &stack : m_description.thread_stacks)
      if (Read(stack.view, MemorySpace::Stack, stack.address, stack.size))
        ForEachComputed(m_buffer, m_gaps, [&](uint64_t offset, auto bytes) {
          m_out.Append(AsBytes(ThreadStackRecord{
              u16(GetFileId(m_chip, stack.view.core)),
              u16(stack.view.thread.value_or(0)), u32(bytes.size()),
              u64(stack.address + offset)}));
          m_out.Append(bytes);
        });
  }

  void AddAttachments() {
    for (const auto &[name, address, bytes, gaps] : m_description.attachments)
      if (!IsTooLarge(address, bytes, m_max_tensor_size))
        AddGaps(m_out.Add({.name = kAttachmentPrefix.str() + name,
                           .type = SectionType::Attachment,
                           .address = address,
                           .info = !gaps.empty(),
                           .bytes = bytes}),
                gaps);
  }

  Device &m_device;
  const Chip &m_chip;
  const CoreDescription &m_description;
  uint64_t m_max_tensor_size;
  ContainerWriter &m_out;
  std::vector<GlobalRecord> m_globals;
  std::vector<uint8_t> m_buffer;
  Gaps m_gaps;
};

} // namespace

Error WriteCore(Device &device, const CoreDescription &description,
                llvm::StringRef path, uint64_t max_tensor_size) {
  Expected<ArrayRef<CoreState>> listed = device.GetCores();
  if (!listed)
    return listed.takeError();
  // A live device may list its cores anew while they are being read.
  std::vector<CoreState> cores = *listed;
  for (const CoreState &core : cores)
    if (core.id.index >= kMaxCoresOfType ||
        GetCoreOfFileId(device.GetChip(),
                        GetFileId(device.GetChip(), core.id)) != core.id)
      return Fail("a core file has no number for {0}", GetName(core.id));
  return ContainerWriter::Write(path, [&](ContainerWriter &out) {
    Dumper(device, description, max_tensor_size, out).Run(cores);
  });
}

} // namespace ascend
