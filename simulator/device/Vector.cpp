// The vector unit. Masks and strides cut an operation into runs of elements
// that are consecutive in every operand, and Numbers.h computes each run.
#include "simulator/device/Core.h"
#include "simulator/device/Numbers.h"
#include "simulator/device/Units.h"

#include <cmath>
#include <cstring>

namespace ascend::simulator {
namespace {

using native::VectorDescriptor;
using native::VectorOp;

struct Operand {
  uint64_t Locate(uint64_t repeat, uint64_t element) const {
    uint64_t offset = element * size;
    return address +
           (repeat * strides.repeat + offset / kBlockBytes * strides.block) *
               kBlockBytes +
           offset % kBlockBytes;
  }
  /// How many elements from that one on lie side by side.
  uint64_t CountAdjacent(uint64_t element) const {
    return !used || strides.block == 1
               ? UINT32_MAX
               : (kBlockBytes - element * size % kBlockBytes) / size;
  }

  bool used;
  uint64_t address, size;
  VectorDescriptor::Strides strides;
};

/// Elements of one repeat.
struct Span {
  uint64_t repeat, first, count;
};

class VectorUnit {
public:
  VectorUnit(Core &core, uint64_t a, uint64_t b, uint64_t c,
             const VectorDescriptor &work, Inspector inspect)
      : m_core(core), m_work(work), m_inspect(inspect), m_scalar(c),
        m_scalar_cause(core.tracker.taint),
        m_reduces(work.op >= VectorOp::ReduceSum &&
                  work.op <= VectorOp::ReduceMin) {
    auto strides = [&](VectorDescriptor::Strides given) {
      return work.masked ? given : VectorDescriptor::Strides{};
    };
    bool binary = work.op >= VectorOp::Duplicate && !m_reduces;
    m_a = {!m_reduces && !IsComparison(work.op), a, SizeOf(work.to_type),
           strides(work.a)};
    m_b = {work.op != VectorOp::Duplicate, b, SizeOf(work.from_type),
           strides(work.b)};
    m_c = {binary && !work.c_is_scalar, c, SizeOf(work.from_type),
           strides(work.c)};
    m_has_scalar = binary && work.c_is_scalar;
    m_per_repeat =
        kRepeatBytes / std::max(IsComparison(work.op) ? 1 : m_a.size, m_b.size);
  }

  void Run() {
    if (!IsWellFormed()) {
      m_core.Raise(CoreFault::BadParameter, {Pipe::Vector},
                   "the vector unit has no such operation for these types");
      return;
    }
    if (!CheckAlignments() || m_work.count == 0)
      return;
    if (!m_work.masked) {
      if (RunSpan({0, 0, m_work.count}) && m_reduces)
        StoreReduction(0);
      return;
    }
    llvm::SmallVector<Span, 8> spans = CutRepeat();
    for (uint64_t repeat = 0; repeat < m_work.count; ++repeat) {
      for (Span span : spans)
        if (!RunSpan({repeat, span.first, span.count}))
          return;
      if (m_reduces && !StoreReduction(repeat))
        return;
    }
  }

private:
  Elementwise GetElementwise() const {
    return {m_work.op, m_work.to_type, m_work.from_type, m_has_scalar};
  }

  bool IsWellFormed() const {
    if (!IsValid(m_work.to_type) || !IsValid(m_work.from_type) ||
        m_work.op > VectorOp::ReduceMin ||
        m_work.rounding > native::Rounding::Odd ||
        (m_work.masked && m_work.count > kMaxRepeats))
      return false;
    if (m_work.op == VectorOp::Duplicate || m_work.op == VectorOp::Select)
      return m_a.size == m_b.size;
    return m_work.op == VectorOp::Convert || GetElementwise().IsDefined();
  }

  bool CheckAlignments() {
    uint64_t count = m_work.masked ? m_per_repeat : m_work.count;
    auto check = [&](const Operand &operand, Access::Mode mode,
                     uint64_t alignment) {
      return m_core.CheckAlignment({Pipe::Vector, mode, Memory::UB,
                                    operand.address, count * operand.size},
                                   alignment);
    };
    return check(m_a, Access::Write, m_reduces ? m_a.size : kBlockBytes) &&
           (!m_b.used || check(m_b, Access::Read, kBlockBytes)) &&
           (!m_c.used || check(m_c, Access::Read, kBlockBytes));
  }

  llvm::SmallVector<Span, 8> CutRepeat() const {
    llvm::SmallVector<Span, 8> spans;
    // With 256 bytes in a repeat, each bit of the mask stands for two.
    unsigned shift = m_per_repeat > 128;
    uint64_t room = 0;
    for (uint64_t element = 0; element < m_per_repeat; ++element) {
      uint64_t bit = element >> shift;
      if (!(m_work.mask[bit / 64] >> bit % 64 & 1)) {
        room = 0;
        continue;
      }
      if (room == 0) {
        spans.push_back({0, element, 0});
        room = std::min({m_a.CountAdjacent(element), m_b.CountAdjacent(element),
                         m_c.CountAdjacent(element)});
      }
      --room;
      ++spans.back().count;
    }
    return spans;
  }

  uint8_t *Reach(const Operand &operand, Span span, Access::Mode mode) {
    return m_core.Reach({Pipe::Vector, mode, Memory::UB,
                         operand.Locate(span.repeat, span.first),
                         span.count * operand.size, operand.address});
  }

  /// The bytes that hold a span's bits, and its first bit in them.
  std::pair<uint8_t *, uint64_t> ReachBits(uint64_t address, Span span,
                                           Access::Mode mode) {
    uint64_t first = span.repeat * m_per_repeat + span.first;
    return {
        m_core.Reach({Pipe::Vector, mode, Memory::UB, address + first / 8,
                      llvm::divideCeil(first % 8 + span.count, 8), address}),
        first % 8};
  }

  /// How many of a span's first elements are all computed or all not, in each
  /// source.
  uint64_t CountAlike(Span span) const {
    for (const Operand &source : {m_b, m_c})
      if (const uint8_t *bytes =
              source.used
                  ? m_core.LocateLocal(Memory::UB,
                                       source.Locate(span.repeat, span.first),
                                       span.count * source.size)
                  : nullptr)
        span.count = std::max<uint64_t>(
            m_core.tracker.CountAlike(bytes, span.count * source.size) /
                source.size,
            1);
    return span.count;
  }

  bool RunSpan(Span span) {
    // One unknown source spoils the rest of a reduction.
    if (m_reduces || m_core.tracker.IsAllKnown())
      return RunPiece(span);
    for (uint64_t end = span.first + span.count; span.first < end;
         span = {span.repeat, span.first + span.count,
                 end - span.first - span.count}) {
      span.count = CountAlike(span);
      m_core.tracker.taint = m_scalar_cause;
      if (!RunPiece(span))
        return false;
    }
    return true;
  }

  bool RunPiece(Span span) {
    const uint8_t *b = nullptr,
                  *c = m_has_scalar
                           ? reinterpret_cast<const uint8_t *>(&m_scalar)
                           : nullptr;
    if ((m_b.used && !(b = Reach(m_b, span, Access::Read))) ||
        (m_c.used && !(c = Reach(m_c, span, Access::Read))))
      return false;
    if (m_reduces) {
      IsFloat(m_work.from_type)
          ? Reduce<float>(b, span.count, m_float_total)
          : Reduce<int64_t>(b, span.count, m_integer_total);
      return true;
    }
    if (IsComparison(m_work.op))
      return Compare(span, b, c);
    if (m_work.op == VectorOp::Select)
      return Select(span, b, c);

    uint8_t *a =
        Reach(m_a, span,
              m_work.op == VectorOp::MulAdd ? Access::Update : Access::Write);
    if (!a)
      return false;
    if (m_work.op == VectorOp::Convert)
      Convert(m_work.to_type, m_work.from_type, m_work.rounding, a, b,
              span.count);
    else if (m_work.op == VectorOp::Duplicate)
      Duplicate(a, c, span.count * m_a.size);
    else
      GetElementwise().Run(a, b, c, span.count);
    if (m_inspect)
      m_inspect(a, span.count);
    return true;
  }

  void Duplicate(uint8_t *a, const uint8_t *c, uint64_t bytes) const {
    uint64_t done = m_has_scalar ? m_a.size : bytes;
    std::memmove(a, c, done);
    for (; done < bytes; done *= 2)
      std::memcpy(a + done, a, std::min(done, bytes - done));
  }

  bool Compare(Span span, const uint8_t *b, const uint8_t *c) {
    llvm::SmallVector<uint8_t, 256> results(span.count);
    GetElementwise().Run(results.data(), b, c, span.count);
    // A byte is no more computed than the bits that are left in it.
    uint64_t first = span.repeat * m_per_repeat + span.first;
    std::pair<const uint8_t *, Cause> remainders[] = {
        FindRemainder(first), FindRemainder(first + span.count)};
    auto [bits, bit] = ReachBits(m_a.address, span, Access::Write);
    for (uint64_t i = 0; bits && i < span.count; ++i, ++bit)
      bits[bit / 8] = (bits[bit / 8] & ~(1 << bit % 8)) | results[i] << bit % 8;
    for (auto [byte, cause] : remainders)
      if (cause)
        m_core.tracker.Spoil(byte, 1, cause);
    return bits;
  }

  /// The byte that holds the results on both sides of a bit's start, if one
  /// does, and why it is not computed.
  std::pair<const uint8_t *, Cause> FindRemainder(uint64_t bit) const {
    const uint8_t *byte =
        m_core.LocateLocal(Memory::UB, m_a.address + bit / 8, 1);
    return {byte, byte && bit % 8 ? m_core.tracker.Find(byte, 1) : nullptr};
  }

  bool Select(Span span, const uint8_t *b, const uint8_t *c) {
    auto [bits, bit] = ReachBits(m_work.selector, span, Access::Read);
    uint8_t *a = bits ? Reach(m_a, span, Access::Write) : nullptr;
    for (uint64_t offset = 0; a && offset < span.count * m_a.size;
         offset += m_a.size, ++bit)
      std::memmove(a + offset,
                   bits[bit / 8] >> bit % 8 & 1 ? b + offset
                   : m_has_scalar               ? c
                                                : c + offset,
                   m_a.size);
    return a;
  }

  template <typename Lane, typename Total>
  void Reduce(const uint8_t *b, uint64_t count, std::optional<Total> &total) {
    llvm::SmallVector<Lane, 256> values(count);
    Widen(m_work.from_type, b, values.data(), count);
    for (Total value : values)
      if (!total)
        total = value;
      else if (m_work.op == VectorOp::ReduceSum)
        *total += value;
      else if (std::isnan(double(value)) ||
               (m_work.op == VectorOp::ReduceMax ? value > *total
                                                 : value < *total))
        total = value;
  }

  bool StoreReduction(uint64_t repeat) {
    if (!m_float_total && !m_integer_total)
      return true;
    uint8_t *a =
        m_core.Reach({Pipe::Vector, Access::Write, Memory::UB,
                      m_a.address + repeat * m_work.a.repeat * m_a.size,
                      m_a.size, m_a.address});
    if (float total = m_float_total.value_or(0); a && m_float_total)
      Narrow(m_work.to_type, &total, a, 1);
    if (auto total = int64_t(m_integer_total.value_or(0)); a && m_integer_total)
      Narrow(m_work.to_type, &total, a, 1);
    m_float_total.reset();
    m_integer_total.reset();
    m_core.tracker.taint = nullptr;
    return a;
  }

  Core &m_core;
  const VectorDescriptor &m_work;
  Inspector m_inspect;
  uint64_t m_scalar;
  Cause m_scalar_cause;
  bool m_reduces, m_has_scalar;
  Operand m_a, m_b, m_c;
  uint64_t m_per_repeat;
  std::optional<double> m_float_total;
  std::optional<__int128> m_integer_total;
};

} // namespace

void RunVector(Core &core, uint64_t a, uint64_t b, uint64_t c,
               const VectorDescriptor &work, Inspector inspect) {
  VectorUnit(core, a, b, c, work, inspect).Run();
}

} // namespace ascend::simulator
