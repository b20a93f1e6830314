#include "libascend/binary/Linker.h"

#include "libascend/support/Text.h"

#include "llvm/Object/ELFTypes.h"

namespace ascend {

using namespace llvm::ELF;
using namespace llvm::support::endian;
using llvm::ArrayRef;
using llvm::MutableArrayRef;
using llvm::object::ELF64LE;

namespace {

/// The vendor publishes no names. The meanings come from comparing objects
/// with their linked twins.
enum class RelocationType : uint32_t {
  Absolute64 = 257,
  Absolute32 = 258,
  Call = 283,
  Page = 285,
  PageOffset = 286,
  PerCoreOffset = 291,
  /// Four moves of 16 bits each, which the next instruction adds to its PC.
  PcRelative64 = 348,
};

constexpr uint64_t kDevicePageSize = 0x1000;

bool IsPerCore(const ElfSection &section) {
  return section.name.starts_with(".bl.uninit");
}

/// How many bytes a relocation changes; 0 if the type is unknown.
size_t GetWidth(RelocationType type) {
  switch (type) {
  case RelocationType::Absolute64:
    return 8;
  case RelocationType::PcRelative64:
    return 16;
  case RelocationType::Absolute32:
  case RelocationType::Call:
  case RelocationType::Page:
  case RelocationType::PageOffset:
  case RelocationType::PerCoreOffset:
    return 4;
  }
  return 0;
}

void SetLow12(uint8_t *word, uint64_t value) {
  write16le(word, (read16le(word) & 0xf000) | (value & 0xfff));
}

/// Writes `value` into the bytes that will be at `place`, if it fits.
bool Apply(RelocationType type, uint8_t *bytes, uint64_t value,
           uint64_t place) {
  auto set_signed16 = [&](int64_t field) {
    if (llvm::isInt<16>(field))
      write16le(bytes, field);
    return llvm::isInt<16>(field);
  };
  switch (type) {
  case RelocationType::Absolute64:
    write64le(bytes, value);
    return true;
  case RelocationType::Absolute32:
    write32le(bytes, value);
    return true;
  case RelocationType::Call:
    return set_signed16(int64_t(value - place) / 4);
  case RelocationType::Page:
    return set_signed16(value / kDevicePageSize - place / kDevicePageSize);
  case RelocationType::PerCoreOffset:
    if (!llvm::isUInt<12>(value))
      return false;
    [[fallthrough]];
  case RelocationType::PageOffset:
    SetLow12(bytes, value);
    return true;
  case RelocationType::PcRelative64:
    for (size_t part = 0; part < 4; ++part)
      write16le(bytes + 4 * part, (value - (place + 16)) >> (16 * part));
    return true;
  }
  return false;
}

class Linker {
public:
  Linker(const ElfFile &elf, const SectionLayout &layout,
         std::vector<ElfSymbol> symbols)
      : m_elf(elf), m_layout(layout), m_symbols(std::move(symbols)) {
    m_file.bytes = elf.GetBytes().vec();
  }

  Expected<LinkedFile> Run() {
    for (const ElfSection &section : m_elf.GetSections())
      if (section.type == SHT_RELA)
        if (Error error = Relocate(section))
          return Fail("section '{0}' cannot be applied: {1}",
                      Printable(section.name),
                      llvm::toString(std::move(error)));
    llvm::sort(m_file.relocated);
    llvm::sort(m_file.unresolved);
    PlaceSymbols();
    PlaceSections();
    AddSegment();
    return std::move(m_file);
  }

private:
  template <typename Record>
  MutableArrayRef<Record> Edit(uint64_t offset, size_t count) {
    return {reinterpret_cast<Record *>(m_file.bytes.data() + offset), count};
  }

  /// Relocations may have overwritten the copy, so the original is read.
  const ELF64LE::Ehdr &GetOriginalHeader() const {
    return *reinterpret_cast<const ELF64LE::Ehdr *>(m_elf.GetBytes().data());
  }

  uint64_t GetAddress(const ElfSymbol &symbol) const {
    return m_layout.addresses[symbol.section] + symbol.value;
  }

  uint64_t GetValue(const ELF64LE::Rela &relocation) const {
    return GetAddress(m_symbols[relocation.getSymbol(false)]) +
           relocation.r_addend;
  }

  Error Relocate(const ElfSection &table) {
    if (table.info >= m_elf.GetSections().size())
      return Fail("its target does not exist");
    ArrayRef rest(reinterpret_cast<const ELF64LE::Rela *>(table.bytes.data()),
                  table.bytes.size() / sizeof(ELF64LE::Rela));
    for (const ELF64LE::Rela &relocation : rest)
      if (relocation.getSymbol(false) >= m_symbols.size())
        return Fail("symbol {0} does not exist", relocation.getSymbol(false));

    const ElfSection &target = m_elf.GetSections()[table.info];
    while (!rest.empty()) {
      const ELF64LE::Rela &first = rest.consume_front();
      // A line table's address steps are differences of two labels. The types
      // of such a pair change from one compiler release to the next.
      bool is_pair = target.name == ".debug_line" && !rest.empty() &&
                     rest.front().r_offset == first.r_offset;
      auto type = RelocationType(first.getType(false));
      size_t width = is_pair ? 2 : GetWidth(type);
      if (first.r_offset > target.bytes.size() ||
          width > target.bytes.size() - first.r_offset)
        return Fail("offset {0:x} is outside its target",
                    first.r_offset.value());
      uint8_t *bytes = m_file.bytes.data() + target.offset + first.r_offset;
      uint64_t place = m_layout.addresses[table.info] + first.r_offset;

      if (is_pair) {
        write16le(bytes, GetValue(first) - GetValue(rest.consume_front()));
      } else if (target.IsLoaded()) {
        bool done = m_symbols[first.getSymbol(false)].section &&
                    Apply(type, bytes, GetValue(first), place);
        if (target.IsCode())
          NoteInstructions(place, width, done);
      } else if (!Apply(type, bytes, GetValue(first), place)) {
        return Fail("relocation type {0} is not known; use the linked file",
                    uint32_t(type));
      }
    }
    return Error::success();
  }

  void NoteInstructions(uint64_t place, size_t width, bool done) {
    for (size_t offset = 0; offset < std::max<size_t>(width, 4); offset += 4) {
      m_file.relocated.push_back(place + offset);
      if (!done)
        m_file.unresolved.push_back(place + offset);
    }
  }

  void PlaceSymbols() {
    if (m_symbols.empty())
      return;
    auto records =
        Edit<ELF64LE::Sym>(m_elf.GetSymbolTable()->offset, m_symbols.size());
    for (auto [record, symbol] : llvm::zip(records, m_symbols))
      record.st_value = GetAddress(symbol);
  }

  void PlaceSections() {
    auto headers = Edit<ELF64LE::Shdr>(GetOriginalHeader().e_shoff,
                                       m_elf.GetSections().size());
    for (auto [header, section, address] :
         llvm::zip(headers, m_elf.GetSections(), m_layout.addresses)) {
      header.sh_addr = address;
      header.sh_flags &= ~uint64_t(SHF_GROUP);
      if (section.type == SHT_RELA || section.type == SHT_GROUP) {
        header = {};
      } else if (IsPerCore(section)) {
        header.sh_type = SHT_NOBITS;
        header.sh_flags = 0;
      }
    }
  }

  void AddSegment() {
    uint64_t offset = llvm::alignTo(m_file.bytes.size(), sizeof(uint64_t));
    m_file.bytes.resize(offset + sizeof(ELF64LE::Phdr));
    ELF64LE::Phdr &segment = Edit<ELF64LE::Phdr>(offset, 1).front();
    segment.p_type = PT_LOAD;
    segment.p_flags = PF_R | PF_X;
    segment.p_offset = m_layout.load_offset;
    segment.p_filesz = m_layout.load_size;
    segment.p_memsz = m_layout.load_size;
    segment.p_align = 1;

    ELF64LE::Ehdr &header = Edit<ELF64LE::Ehdr>(0, 1).front();
    header.e_type = ET_EXEC;
    header.e_phoff = offset;
    header.e_phentsize = sizeof(ELF64LE::Phdr);
    header.e_phnum = 1;
  }

  const ElfFile &m_elf;
  const SectionLayout &m_layout;
  const std::vector<ElfSymbol> m_symbols;
  LinkedFile m_file;
};

} // namespace

SectionLayout SectionLayout::Of(const ElfFile &elf) {
  SectionLayout layout;
  uint64_t begin = UINT64_MAX, end = 0;
  for (const ElfSection &section : elf.GetSections())
    if (section.IsLoaded()) {
      begin = std::min(begin, section.offset);
      end = std::max(end, section.offset + section.size);
    }
  if (end) {
    layout.load_offset = begin;
    layout.load_size = end - begin;
  }

  uint64_t per_core_end = 0;
  for (const ElfSection &section : elf.GetSections()) {
    uint64_t address = 0;
    if (elf.GetKind().type != ET_REL) {
      address = section.address;
    } else if (IsPerCore(section)) {
      address =
          llvm::alignTo(per_core_end, std::max<uint64_t>(section.alignment, 1));
      per_core_end = address + section.size;
    } else if (section.IsLoaded()) {
      address = section.offset - begin;
    }
    layout.addresses.push_back(address);
  }
  return layout;
}

Expected<LinkedFile> Link(const ElfFile &elf, const SectionLayout &layout) {
  Expected<std::vector<ElfSymbol>> symbols = elf.ReadSymbols();
  if (!symbols)
    return symbols.takeError();
  return Linker(elf, layout, std::move(*symbols)).Run();
}

} // namespace ascend
