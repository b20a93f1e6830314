// Turns a relocatable device ELF into the linked file that it stands for.
//
// The runtime does not link: it copies the file from its first loaded section
// to its last, so a section's address is its distance from the first. We keep
// that layout, so that addresses agree with the device's, and apply the
// relocations, without which the debug information is unreadable.
#pragma once

#include "libascend/binary/ElfFile.h"

namespace ascend {

struct SectionLayout {
  static SectionLayout Of(const ElfFile &elf);

  /// The part of the file that the runtime copies to the device.
  uint64_t load_offset = 0, load_size = 0;
  /// Of each section. Per-core globals have a range of their own, also from 0.
  std::vector<uint64_t> addresses;
};

struct LinkedFile {
  /// Every section is still at the same offset.
  std::vector<uint8_t> bytes;
  /// The addresses of all instructions with a relocation, ascending.
  std::vector<uint64_t> relocated;
  /// Those left as they were: the symbol is undefined or the type unknown.
  std::vector<uint64_t> unresolved;
};

Expected<LinkedFile> Link(const ElfFile &elf, const SectionLayout &layout);

} // namespace ascend
