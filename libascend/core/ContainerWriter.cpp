#include "libascend/core/ContainerWriter.h"

#include "libascend/support/WriteFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"

namespace ascend {
namespace {

using namespace core_format;

bool IsAllZeros(llvm::ArrayRef<uint8_t> bytes) {
  return bytes.front() == 0 && bytes.drop_front() == bytes.drop_back();
}

} // namespace

ContainerWriter::ContainerWriter(llvm::raw_fd_ostream &out) : m_out(out) {
  Add({});
}

uint32_t ContainerWriter::Add(const Section &section) {
  auto [name, is_new] =
      m_name_offsets.try_emplace(section.name, m_names.size());
  if (is_new)
    m_names += section.name.str() + '\0';
  SectionHeader &header = m_sections.emplace_back();
  header.name = name->second;
  header.type = llvm::to_underlying(section.type);
  header.address = section.address;
  header.offset = m_end;
  header.link = section.link;
  header.info = section.info;
  header.entry_size = section.entry_size;
  Append(section.bytes);
  return m_sections.size() - 1;
}

void ContainerWriter::AppendZeros(uint64_t count) {
  m_sections.back().size += count;
  m_end += count;
}

void ContainerWriter::Append(llvm::ArrayRef<uint8_t> bytes) {
  constexpr size_t kHoleSize = 64 << 10;
  while (!bytes.empty() && !m_out.has_error()) {
    llvm::ArrayRef<uint8_t> piece = bytes.take_front(kHoleSize);
    if (piece.size() < kHoleSize || !IsAllZeros(piece)) {
      if (m_out.tell() != m_end)
        m_out.seek(m_end);
      m_out << llvm::toStringRef(piece);
    }
    AppendZeros(piece.size());
    bytes = bytes.drop_front(piece.size());
  }
}

Error ContainerWriter::Finish() {
  if (m_sections.size() + 1 >= llvm::ELF::SHN_LORESERVE)
    return Fail(
        "the core file would have {0} sections, and its format allows {1}",
        m_sections.size() + 1, llvm::ELF::SHN_LORESERVE - 1);
  constexpr uint64_t kTableAlignment = 16;
  uint32_t names =
      Add({.name = ".shstrtab", .type = SectionType{llvm::ELF::SHT_STRTAB}});
  Append(llvm::arrayRefFromStringRef(m_names));

  FileHeader header{};
  SetText(header.identity, FileHeader::kIdentity);
  header.type = llvm::ELF::ET_CORE;
  header.machine = kDeviceMachine;
  header.version = llvm::ELF::EV_CURRENT;
  header.sections_offset = llvm::alignTo(m_end, kTableAlignment);
  header.header_size = sizeof header;
  header.section_header_size = sizeof(SectionHeader);
  header.section_count = m_sections.size();
  header.names_section = names;
  m_out.seek(header.sections_offset);
  m_out << llvm::toStringRef(AsBytes(m_sections));
  m_out.seek(0);
  m_out << llvm::toStringRef(AsBytes(header));
  return Error::success();
}

Error ContainerWriter::Write(llvm::StringRef path,
                             llvm::function_ref<void(ContainerWriter &)> fill) {
  auto write = [&](llvm::raw_fd_ostream &out) {
    ContainerWriter writer(out);
    fill(writer);
    return writer.Finish();
  };
  return WriteFile(path, write, Readers::OwnerOnly);
}

} // namespace ascend
