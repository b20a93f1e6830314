#include "libascend/core/Container.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"

namespace ascend {

using namespace core_format;

const char *FindCompressor(llvm::StringRef file) {
  static constexpr std::pair<llvm::StringRef, const char *> kMagics[] = {
      {"\x1f\x8b", "gzip"}, {"\xfd\x37zXZ", "xz"}, {"\x28\xb5\x2f\xfd", "zstd"},
      {"BZh", "bzip2"},     {"PK\x03\x04", "zip"}, {"\x04\x22\x4d\x18", "lz4"},
      {"7z\xbc\xaf", "7z"},
  };
  for (auto [magic, name] : kMagics)
    if (file.starts_with(magic))
      return name;
  return nullptr;
}

namespace {

Error ExplainOtherFile(llvm::ArrayRef<uint8_t> bytes) {
  llvm::StringRef file = llvm::toStringRef(bytes);
  if (file.empty())
    return Fail("is empty; the disk may have been full when it was written");
  if (const char *compressor = FindCompressor(file))
    return Fail("is compressed with {0}; unpack it first", compressor);
  if (!file.starts_with(llvm::ELF::ElfMagic))
    return Fail("is not a core file; to get one, run the program with "
                "ASCEND_DUMP_SCENE=aic_err_detail_dump");
  if (bytes.size() < sizeof(FileHeader))
    return Fail("is truncated: it ends inside its header; copy it again");
  const FileHeader &header = AsRecords<FileHeader>(bytes).front();
  if (header.type == llvm::ELF::ET_CORE)
    return Fail("is the core file of a host process, not of an Ascend device");
  return Fail("is {0}, not a core file; name it after the core file",
              header.machine == kDeviceMachine ? "a kernel" : "a host binary");
}

/// False unless they rise, and lie within the section.
bool AddGaps(Section &section, llvm::ArrayRef<GapRecord> records) {
  uint64_t end = 0;
  for (auto [offset, size] : records) {
    if (offset < end || offset >= section.bytes.size() ||
        size > section.bytes.size() - offset)
      return false;
    end = offset + size;
    section.gaps.push_back({offset, size});
  }
  return !records.empty();
}

void ReadGaps(std::vector<Section> &sections) {
  size_t room = 1 << 22;
  for (const Section &table : sections) {
    if (table.type != SectionType::Gaps || table.link >= sections.size())
      continue;
    Section &section = sections[table.link];
    llvm::ArrayRef<GapRecord> records = AsRecords<GapRecord>(table.bytes);
    if (records.size() > room || !section.gaps.empty() ||
        !AddGaps(section, records))
      section = {.name = section.name, .type = section.type, .lost = true};
    room -= std::min(room, records.size());
  }
}

} // namespace

bool IsDeviceCore(llvm::ArrayRef<uint8_t> header) {
  llvm::ArrayRef<FileHeader> headers = AsRecords<FileHeader>(header);
  return !headers.empty() &&
         llvm::toStringRef(header).starts_with(FileHeader::kIdentity) &&
         headers[0].type == llvm::ELF::ET_CORE &&
         headers[0].machine == kDeviceMachine;
}

Expected<std::vector<Section>> ReadSections(llvm::ArrayRef<uint8_t> file) {
  if (!IsDeviceCore(file))
    return ExplainOtherFile(file);
  auto holds = [&](uint64_t offset, uint64_t size) {
    return offset <= file.size() && size <= file.size() - offset;
  };
  const FileHeader &header = AsRecords<FileHeader>(file).front();
  uint64_t table_size = header.section_count * sizeof(SectionHeader);
  if (table_size == 0 || header.section_header_size != sizeof(SectionHeader))
    return Fail("is damaged: its header describes no section table");
  if (!holds(header.sections_offset, table_size))
    return Fail(
        "is truncated: it has {0} of {1} bytes, and has lost the section "
        "table at its end; copy it again, or free the disk that it was written "
        "to",
        file.size(),
        llvm::SaturatingAdd<uint64_t>(header.sections_offset, table_size));

  auto table =
      AsRecords<SectionHeader>(file.slice(header.sections_offset, table_size));
  std::vector<Section> sections;
  for (const SectionHeader &entry : table) {
    Section &section = sections.emplace_back(
        Section{.type = SectionType{entry.type.value()},
                .address = entry.address,
                .entry_size = entry.entry_size,
                .link = entry.link,
                .info = entry.info,
                .lost = !holds(entry.offset, entry.size)});
    if (!section.lost)
      section.bytes = file.slice(entry.offset, entry.size);
  }
  if (header.names_section < sections.size()) {
    constexpr size_t kMaxNameLength = 256;
    llvm::StringRef names =
        llvm::toStringRef(sections[header.names_section].bytes);
    for (auto [section, entry] : llvm::zip(sections, table))
      section.name = names.substr(entry.name, kMaxNameLength).split('\0').first;
  }
  ReadGaps(sections);
  return sections;
}

} // namespace ascend
