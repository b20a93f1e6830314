// The checks on one core's local memories, for the length of one block.
#pragma once

#include "simulator/device/RangeMap.h"
#include "simulator/device/check/Findings.h"
#include "simulator/device/check/PipeOrder.h"

namespace ascend::simulator {

/// Copies move whole blocks, so a pipe may read less than a block of unwritten
/// bytes without fault.
inline bool IsPadding(const Access &access, uint64_t unwritten) {
  return unwritten == 0 || (unwritten < kBlockBytes && unwritten < access.size);
}

class LocalChecks {
public:
  LocalChecks(Findings &findings, const Core &core)
      : m_findings(findings), m_core(core) {}

  void Check(const Access &access, Site site);
  void MarkTensor(Memory memory, DeviceMemory::Range range,
                  native::TensorMark mark, Site site);
  void ReportLeaks();

  PipeOrder order;

private:
  struct Touch {
    bool operator==(const Touch &) const = default;
    /// 0 if there was none.
    uint32_t stamp = 0;
    Site site = 0;
  };
  struct History {
    bool operator==(const History &) const = default;
    uint8_t writer = 0;
    Touch write;
    /// Each pipe's last, since the write.
    std::array<Touch, PipeOrder::kPipes> reads;
  };
  struct Tensor {
    bool operator==(const Tensor &) const = default;
    uint64_t start = 0, end = 0;
    native::TensorMark mark = {};
    /// Of the last mark; 0 where there is no tensor.
    Site site = 0;
  };

  Tensor FindTensor(Memory memory, uint64_t address) const;
  bool IsInUsedFractal(const Access &access) const;
  void CheckTensor(const Access &access, Site site);
  void CheckOrder(const Access &access, Site site, unsigned other_pipe,
                  Touch other, bool other_wrote);

  static constexpr unsigned kMemories = unsigned(Memory::BT) + 1;
  Findings &m_findings;
  const Core &m_core;
  RangeMap<History> m_history[kMemories];
  RangeMap<Tensor> m_tensors[kMemories];
};

} // namespace ascend::simulator
