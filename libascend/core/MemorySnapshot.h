#pragma once

#include "libascend/core/SparseMemory.h"
#include "libascend/device/Device.h"

namespace ascend {

/// A device with no core at work and copies for its memory: what there is to
/// save of a launch that ran with no debug driver.
class MemorySnapshot : public Device {
public:
  MemorySnapshot(const Chip &chip, uint32_t id) : m_chip(chip), m_id(id) {}

  /// The bytes must outlive this.
  void Add(uint64_t address, llvm::ArrayRef<uint8_t> bytes,
           llvm::ArrayRef<Gap> gaps = {}) {
    m_global.Add(address, bytes, gaps);
  }

  const Chip &GetChip() const override { return m_chip; }
  uint32_t GetId() const override { return m_id; }
  Expected<llvm::ArrayRef<CoreState>> GetCores() override {
    return llvm::ArrayRef<CoreState>();
  }
  Expected<std::vector<Warp>> GetWarps(CoreId core) override {
    return FailForNoCore();
  }
  Expected<std::vector<uint16_t>> GetErrorBits(CoreId core) override {
    return FailForNoCore();
  }
  Error ReadRegisterCell(CoreId core, uint64_t address,
                         llvm::MutableArrayRef<uint8_t> bytes) override {
    return FailForNoCore();
  }
  Error ReadMemory(Viewpoint view, MemorySpace space, uint64_t address,
                   llvm::MutableArrayRef<uint8_t> bytes) override {
    return space == MemorySpace::GM ? ReadGlobal(address, bytes)
                                    : FailForNoCore();
  }
  Error ReadGlobal(uint64_t address,
                   llvm::MutableArrayRef<uint8_t> bytes) override {
    return ReadLayers(&m_global, address, bytes, [](uint64_t missing) {
      return Fail("the memory at {0:x} was not copied", missing);
    });
  }

private:
  static Error FailForNoCore() { return Fail("no core is at work"); }

  const Chip &m_chip;
  uint32_t m_id;
  SparseMemory m_global;
};

} // namespace ascend
