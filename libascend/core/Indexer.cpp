#include "libascend/core/Indexer.h"

#include "libascend/core/OwnSections.h"
#include "libascend/support/Text.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

namespace ascend {
namespace {

using namespace core_format;

/// Both are ten times what the runtime writes for a core, or more.
constexpr size_t kMaxRegisterRecords = 1 << 16, kMaxLocalRecords = 1 << 10;
/// An ELF file can have no more sections than this.
constexpr size_t kMaxRecords = 1 << 16;
constexpr size_t kMaxKernelName = 1 << 16;
constexpr uint64_t kMaxArgumentsSize = 1 << 20;

/// The runtime logs a step that fails and carries on, so any section may be
/// missing. Each method takes what is usable, and warns of the rest.
class Indexer {
public:
  explicit Indexer(std::vector<Section> sections)
      : m_sections(std::move(sections)) {}

  Expected<CoreIndex> Run() && {
    if (Error error = ReadDevice())
      return error;
    ReadRegions();
    ReadKernel();
    for (const Section &section : m_sections)
      ReadOther(section);
    ReadArguments();
    WarnOfMissingParts();
    return std::move(m_index);
  }

private:
  const Section *Find(SectionType type) const {
    auto found = llvm::find_if(m_sections, [&](const Section &section) {
      return section.type == type && !section.lost;
    });
    return found == m_sections.end() ? nullptr : &*found;
  }

  llvm::ArrayRef<uint8_t> GetBytes(SectionType type) const {
    const Section *section = Find(type);
    return section ? section->bytes : llvm::ArrayRef<uint8_t>();
  }

  const Section *At(uint32_t index, SectionType type) const {
    bool usable = index < m_sections.size() && m_sections[index].type == type &&
                  !m_sections[index].lost;
    return usable ? &m_sections[index] : nullptr;
  }

  /// By the size of its register records. Type 16 reads all that a 950 has.
  const Chip *InferChip() const {
    if (const Section *section = Find(SectionType::Registers))
      for (const Chip *chip : {&Chip::Ascend910B(), &Chip::Type16()})
        if (section->entry_size == chip->core_file.register_record_size)
          return chip;
    return nullptr;
  }

  Error ReadDevice() {
    auto records = AsRecords<DeviceRecord>(GetBytes(SectionType::DeviceTable));
    std::string trouble = "has no device table";
    if (!records.empty()) {
      m_index.device_id = records[0].device_id;
      m_index.chip = Chip::ForDeviceType(records[0].device_type);
      trouble = "is of the unknown device type " +
                std::to_string(records[0].device_type);
      for (CoreType type : {CoreType::AIC, CoreType::AIV})
        for (uint16_t index = 0; index < kMaxCoresOfType; ++index)
          if (records[0].bitmaps[llvm::to_underlying(type)][index / 64] >>
                  index % 64 &
              1)
            m_index.cores[{type, index}];
    }
    if (m_index.chip)
      return Error::success();
    m_index.chip = InferChip();
    if (m_index.chip) {
      m_index.Warn(
          "the file {0}; its registers look like those of the {1}, and are "
          "read as such",
          trouble, m_index.chip->name);
      return Error::success();
    }
    // This is what the runtime writes when it cannot list the stalled cores.
    if (Find(SectionType::Registers) || !Find(SectionType::Global))
      return Fail("{0}, and no registers that tell its chip", trouble);
    m_index.chip = &Chip::Ascend910B();
    m_index.Warn(
        "the file {0} and no registers, so its chip is unknown; only global "
        "memory can be read",
        trouble);
    return Error::success();
  }

  void AddRegion(Region region, uint32_t section_index) {
    const Section *section = At(section_index, SectionType::Global);
    if (section && !section->gaps.empty()) {
      region.has_gaps = section->bytes.size() == region.size;
      region.state =
          region.has_gaps ? Region::State::Readable : Region::State::Unreadable;
    }
    if (region.state == Region::State::Readable && region.size != 0) {
      llvm::ArrayRef<uint8_t> bytes =
          section ? section->bytes.take_front(region.size)
                  : llvm::ArrayRef<uint8_t>();
      if (section && section->address != region.address)
        bytes = {};
      if (bytes.size() < region.size)
        m_index.Warn(
            "only {0} of the {1} bytes of {2} at {3:x} are in the file",
            bytes.size(), region.size, GetName(region.kind), region.address);
      if (bytes.empty())
        region.state = Region::State::Unreadable;
      else
        m_index.global.Add(region.address, bytes, section->gaps);
    }
    m_region_of_section.emplace(section_index,
                                m_index.description.regions.size());
    m_index.description.regions.push_back(std::move(region));
  }

  Region Decode(const GlobalRecord &record) const {
    Region region{RegionKind{record.kind.value()}, record.address,
                  record.size & ~GlobalRecord::kUnreadable};
    if (record.size & GlobalRecord::kUnreadable)
      region.state = record.reserved & GlobalRecord::kOmitted
                         ? Region::State::Omitted
                         : Region::State::Unreadable;
    region.is_excerpt = record.reserved & GlobalRecord::kExcerpt;
    if (IsStack(region.kind))
      region.core = GetCoreOfFileId(*m_index.chip, record.rank & 0xffff);
    else if (IsTensor(region.kind) && record.rank <= GlobalRecord::kMaxRank)
      region.shape.assign(record.extents, record.extents + record.rank);
    return region;
  }

  void ReadRegions() {
    if (const Section *table = Find(SectionType::GlobalTable))
      for (const GlobalRecord &record :
           m_index.GetRecords<GlobalRecord>(*table, kMaxRecords))
        AddRegion(Decode(record), record.section);

    unsigned unlisted = 0;
    for (auto [index, section] : llvm::enumerate(m_sections)) {
      if (!At(index, SectionType::Global) ||
          m_region_of_section.contains(index))
        continue;
      // What the runtime could not read it wrote as zeros, and flagged in the
      // table.
      constexpr size_t kSample = 4096;
      bool has_data =
          llvm::any_of(section.bytes.take_front(kSample), std::identity());
      AddRegion({.address = section.address,
                 .size = section.bytes.size(),
                 .state = has_data ? Region::State::Readable
                                   : Region::State::Unreadable},
                index);
      ++unlisted;
    }
    if (unlisted)
      m_index.Warn(
          "{0} regions are missing from the table of global memory, so their "
          "kinds are unknown, and those that start with zeros count as "
          "unreadable",
          unlisted);
  }

  void ReadKernel() {
    KernelFiles &kernel = m_index.description.kernel;
    kernel.object = GetBytes(SectionType::HostKernelObject);
    kernel.file_object = GetBytes(SectionType::FileKernelObject);
    kernel.file_json = GetBytes(SectionType::FileKernelJson);
    llvm::ArrayRef<uint8_t> info = GetBytes(SectionType::KernelInfo);
    if (auto length = AsRecords<u32>(info); !length.empty())
      kernel.name = llvm::toStringRef(info).substr(
          sizeof(u32), std::min<size_t>(length[0], kMaxKernelName));
  }

  /// The core whose file id ends the section's name, if this is its first
  /// section of that type.
  std::optional<CoreId> ClaimCore(const Section &section) {
    uint64_t id;
    std::optional<CoreId> core;
    if (llvm::to_integer(section.name.rsplit('.').second, id, 10))
      core = GetCoreOfFileId(*m_index.chip, id);
    if (core && m_claimed.emplace(*core, section.type).second)
      return core;
    m_index.Warn("section '{0}' {1}, and is ignored", Printable(section.name),
                 core ? "occurs twice" : "names no core");
    return std::nullopt;
  }

  void ReadLocal(CoreId core, const LocalRecord &record, bool has_gaps) {
    std::optional<MemorySpace> space = GetSpaceOfMemoryType(record.memory_type);
    const Section *section = At(record.section, SectionType::Local);
    auto mirrored = m_region_of_section.find(record.global_section);
    bool is_cache =
        space == MemorySpace::DCache || space == MemorySpace::ICache;
    if (!space || !section || section->bytes.size() != record.size ||
        has_gaps == section->gaps.empty() ||
        (is_cache && mirrored == m_region_of_section.end()))
      return m_index.Warn(
          "the record of {0} of {1} does not fit the file, and is ignored",
          space ? GetName(*space) : "an unknown memory", GetName(core));

    // The runtime dumps empty buffers when it cannot look up their sizes.
    if (section->bytes.empty())
      return;
    DumpedCore &dumped = m_index.cores[core];
    Region *region =
        is_cache ? &m_index.description.regions[mirrored->second] : nullptr;
    dumped.memories[*space].Add(region ? region->address : 0, section->bytes,
                                section->gaps);
    if (space == MemorySpace::UB)
      dumped.ub_window.Add(kUbWindow, section->bytes, section->gaps);
    // This finds the load address even when the table of regions is lost.
    if (space == MemorySpace::ICache &&
        region->kind == RegionKind::GeneralTensor)
      region->kind = RegionKind::KernelImage;
  }

  void ReadOther(const Section &section) {
    if (section.lost)
      return m_index.Warn("section '{0}' lies outside the file, or is damaged",
                          Printable(section.name));
    switch (section.type) {
    case SectionType::Registers:
      if (std::optional<CoreId> core = ClaimCore(section))
        m_index.cores[*core].registers = RegisterRecords(
            *m_index.chip,
            m_index.TakeWholeRecords(
                section, m_index.chip->core_file.register_record_size,
                kMaxRegisterRecords));
      return;
    case SectionType::LocalTable:
    case SectionType::GappedLocalTable:
      if (std::optional<CoreId> core = ClaimCore(section))
        for (const LocalRecord &record :
             m_index.GetRecords<LocalRecord>(section, kMaxLocalRecords))
          ReadLocal(*core, record, section.type != SectionType::LocalTable);
      return;
    default:
      if (section.type > SectionType::KernelInfo &&
          !ReadOwnSection(section, m_index))
        m_index.Warn(
            "section '{0}' is of the unknown type {1:x}, and is ignored",
            Printable(section.name), llvm::to_underlying(section.type));
    }
  }

  /// From GM, or else from some core's data cache.
  void ReadArguments() {
    CoreDescription &description = m_index.description;
    const Region *block = description.FindRegion(RegionKind::Arguments);
    if (!block)
      return;
    llvm::ArrayRef<uint8_t> bytes = m_index.global.From(block->address);
    for (const DumpedCore &dumped : llvm::make_second_range(m_index.cores))
      if (bytes.empty() && dumped.memories.contains(MemorySpace::DCache))
        bytes = dumped.memories.at(MemorySpace::DCache).From(block->address);
    description.arguments =
        bytes.take_front(std::min(block->size, kMaxArgumentsSize));
  }

  void WarnOfMissingParts() {
    const CoreDescription &description = m_index.description;
    if (!description.FindRegion(RegionKind::KernelImage))
      m_index.Warn(
          "the kernel's load address is missing, so PCs cannot be matched to "
          "its code");
    for (const Region &region : description.regions)
      if (region.state == Region::State::Unreadable && !IsStack(region.kind))
        m_index.Warn("{0} at {1:x} ({2} bytes) is unreadable",
                     GetName(region.kind), region.address, region.size);
    for (auto &[core, dumped] : m_index.cores) {
      std::vector<llvm::StringRef> missing;
      using enum MemorySpace;
      for (MemorySpace space : {UB, L1, L0A, L0B, L0C})
        if (m_index.chip->GetMemorySize(core.type, space) &&
            !dumped.memories.contains(space))
          missing.push_back(GetName(space));
      if (!missing.empty())
        m_index.Warn("{0} has no {1} in the file", GetName(core),
                     llvm::join(missing, ", "));
      if (!dumped.memories.contains(DCache))
        m_index.Warn(
            "{0} has no data cache in the file, so its stack may be out of "
            "date",
            GetName(core));
    }
  }

  std::vector<Section> m_sections;
  std::map<uint32_t, size_t> m_region_of_section;
  std::set<std::pair<CoreId, SectionType>> m_claimed;
  CoreIndex m_index;
};

} // namespace

Expected<CoreIndex> BuildIndex(llvm::ArrayRef<uint8_t> file) {
  Expected<std::vector<Section>> sections = ReadSections(file);
  if (!sections)
    return sections.takeError();
  return Indexer(std::move(*sections)).Run();
}

} // namespace ascend
