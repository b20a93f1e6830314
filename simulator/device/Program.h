// A device image in global memory, and the instruction cache that all cores run
// it from. A write to the code has no effect until it is invalidated.
#pragma once

#include "libascend/binary/Symbolizer.h"
#include "libascend/chip/Chip.h"
#include "simulator/device/DeviceMemory.h"
#include "simulator/device/Op.h"

namespace ascend::simulator {

constexpr uint64_t kWordSize = 4;
/// The window holds this much for each core.
constexpr uint64_t kLargestStack = 0x20000;

inline bool IsUsersLine(const SourceFrame &frame) {
  return frame.line && !IsLibrarySource(frame.file);
}

class Program {
public:
  static Expected<std::shared_ptr<Program>>
  Load(const Chip &chip, DeviceMemory &memory, DeviceImage image);
  Program(DeviceMemory &memory, DeviceImage image, Translator translate,
          DeviceMemory::Range range);
  ~Program();

  const DeviceImage &GetImage() const { return m_image; }
  DeviceMemory::Range GetRange() const { return m_range; }
  /// "VADD.F16 (0x85483104) at offset 0x1c, add.cpp:12": the user's line.
  std::string Describe(uint64_t address);
  /// The innermost first; none without debug information.
  std::vector<SourceFrame> Symbolize(uint64_t address);

  /// Of the per-core variables, which lie at the bottom of a stack slot.
  uint64_t GetGlobalsSize() const { return m_globals_size; }

  /// Anything but a word of this program gives an Op::Kind::BadFetch.
  const Op *Find(uint64_t address) const {
    uint64_t index = std::rotr(address - m_range.address, 2);
    return &m_ops[std::min<uint64_t>(index, m_words.size())];
  }
  uint64_t GetAddress(const Op *op) const {
    return m_range.address + (op - m_ops.data()) * kWordSize;
  }
  /// The same as Find, but never untranslated.
  const Op &Translate(uint64_t address);
  uint32_t GetWord(uint64_t address) const {
    return m_words[(address - m_range.address) / kWordSize];
  }

  /// Fetches the words that overlap the range from memory again.
  void Invalidate(DeviceMemory::Range range);

private:
  DeviceMemory &m_memory;
  DeviceImage m_image;
  Translator m_translate;
  DeviceMemory::Range m_range;
  std::vector<uint32_t> m_words;
  std::vector<Op> m_ops;
  uint64_t m_globals_size = 0;
  std::optional<Symbolizer> m_symbolizer;
};

} // namespace ascend::simulator
