// The 910B's vector operations, put as the simulated vector unit takes them.
#include "simulator/device/AiCore.h"
#include "simulator/device/Core.h"
#include "simulator/device/Numbers.h"
#include "simulator/device/Units.h"
#include "simulator/device/VectorForms.h"

#include <cstring>

namespace ascend::simulator {
namespace {

using aicore::Opcode;
using aicore::Word;
using native::VectorDescriptor;
using native::VectorOp;
using Strides = VectorDescriptor::Strides;

constexpr uint64_t kBlocksPerRepeat = kRepeatBytes / kBlockBytes;
// Bits of CTRL.
constexpr unsigned kKeepsInfinity = 48, kMaskIsCount = 56;
/// They change how integers and conversions overflow.
constexpr uint64_t kOtherModes = 1ULL << 53 | 1ULL << 59 | 1ULL << 60;

/// Repeats that have one mask.
struct Stretch {
  uint64_t first, count, mask[2];
};

class Operation {
public:
  Operation(Core &core, uint64_t *registers, Word word, const VectorForm &form)
      : m_core(core), m_tracker(core.tracker), x(registers), m_word(word),
        m_form(form), d(word.XD()), n(word.XN()), m(word.XM()),
        m_settings(Is(VectorForm::Conversion) || Is(VectorForm::Broadcast)
                       ? m
                       : word.XT()),
        m_size(SizeOf(form.from)),
        m_lanes(kRepeatBytes / std::max(m_size, SizeOf(form.to))) {}

  /// False if it is not known which elements it works on, or if nothing
  /// confirms its mode.
  bool IsModelled() const {
    return !m_tracker.FindCause({m_settings, kControlRegister, kMaskRegisters,
                                 kMaskRegisters + 1}) &&
           !(x[kControlRegister] & kOtherModes) && (!IsCopy() || IsCounted()) &&
           (!Accumulates() ||
            (Is(VectorForm::Repeats) && m_form.from == Type::F32));
  }

  void Run() {
    if (!m_tracker.Require({d, Is(VectorForm::OneScalar) ? d : n,
                            Is(VectorForm::TwoVectors) ? m : d},
                           "an address"))
      return;
    if (Is(VectorForm::Broadcast))
      return Broadcast();
    unsigned rows = IsCopy() ? GetSetting(56) : 1;
    if (rows * GetStretches()[0].count > kMaxRepeats)
      return m_core.Raise(
          CoreFault::BadParameter, {Pipe::Vector},
          "a vector operation is larger than the hardware can count");
    if (m_form.shape >= VectorForm::Repeats)
      return Reduce();
    for (unsigned row = 0; row < rows; ++row)
      for (const Stretch &stretch : GetStretches())
        if (stretch.count && !m_core.fault)
          Compute(stretch, row);
  }

private:
  bool Is(VectorForm::Shape shape) const { return m_form.shape == shape; }
  bool Accumulates() const {
    return m_form.shape >= VectorForm::Repeats && m_word.Get(1, 1);
  }
  bool IsCounted() const { return Field(x[kControlRegister], kMaskIsCount, 1); }
  /// Of a copy alone, a count is that of each repeat, however long.
  bool IsCopy() const {
    return Is(VectorForm::OneVector) && m_form.op == VectorOp::Convert;
  }
  uint16_t GetSetting(unsigned low, unsigned width = 8) const {
    return Field(x[m_settings], low, width);
  }

  std::array<Stretch, 2> GetStretches() const {
    const uint64_t *mask = &x[kMaskRegisters];
    if (!IsCounted())
      return {{{0, GetSetting(56), {mask[0], mask[1]}}}};
    uint64_t whole = uint32_t(mask[0]) / m_lanes;
    unsigned rest = uint32_t(mask[0]) % m_lanes;
    return {{{0, whole, {UINT64_MAX, UINT64_MAX}},
             {whole,
              rest != 0,
              {llvm::maskTrailingOnes<uint64_t>(std::min(rest, 64U)),
               llvm::maskTrailingOnes<uint64_t>(std::max(rest, 64U) - 64)}}}};
  }

  /// Of the destination and each source.
  std::array<Strides, 3> GetStrides() const {
    if (Is(VectorForm::TwoVectors))
      return {{{GetSetting(0), GetSetting(24)},
               {GetSetting(8), GetSetting(32)},
               {GetSetting(16), GetSetting(40)}}};
    return {
        {{GetSetting(0, 16), uint16_t(GetSetting(32) | GetSetting(52, 4) << 8)},
         {GetSetting(16, 16), GetSetting(40, 12)}}};
  }

  /// Whether a 16-bit float saturates depends on how the host set the device
  /// up, unless CTRL says that it does not.
  void DoubtOverflows(const uint8_t *results, uint64_t count) {
    if (!IsFloat(m_form.to) || m_form.to == Type::F32 ||
        Field(x[kControlRegister], kKeepsInfinity, 1))
      return;
    uint16_t infinity = m_form.to == Type::F16 ? 0x7c00 : 0x7f80;
    for (const uint8_t *at = results; at < results + 2 * count; at += 2)
      if ((llvm::support::endian::read16le(at) & infinity) == infinity &&
          !m_tracker.taint) {
        m_overflow =
            m_overflow ? m_overflow : m_tracker.Skip("an overflow in ");
        m_tracker.Spoil(at, 2, m_overflow);
      }
  }

  void Compute(const Stretch &stretch, uint64_t row) {
    bool has_scalar =
        Is(VectorForm::VectorAndScalar) || Is(VectorForm::OneScalar);
    uint8_t scalar = Is(VectorForm::OneScalar) ? n : m;
    auto [a, b, c] = GetStrides();
    auto locate = [&](uint8_t number, Strides &strides) {
      uint64_t blocks = row * strides.repeat;
      if (IsCopy())
        strides.repeat = strides.block * kBlocksPerRepeat;
      return x[number] +
             (blocks + stretch.first * strides.repeat) * kBlockBytes;
    };
    uint64_t to = locate(d, a), from = locate(n, b);
    m_tracker.taint = has_scalar ? m_tracker.Get(scalar) : nullptr;
    RunVector(m_core, to, from, has_scalar ? x[scalar] : locate(m, c),
              {.op = m_form.op,
               .to_type = m_form.to,
               .from_type = m_form.from,
               .rounding = m_form.rounding,
               .c_is_scalar = has_scalar,
               .masked = true,
               .count = uint32_t(stretch.count),
               .mask = {stretch.mask[0], stretch.mask[1]},
               .a = a,
               .b = b,
               .c = c},
              [&](const uint8_t *results, uint64_t count) {
                DoubtOverflows(results, count);
              });
  }

  /// It takes no mask.
  void Broadcast() {
    Strides strides = GetStrides()[0];
    for (uint64_t index = 0; index < GetSetting(56) * kBlocksPerRepeat;
         ++index) {
      m_tracker.taint = nullptr;
      const uint8_t *from =
          m_core.Reach({Pipe::Vector, Access::Read, Memory::UB,
                        x[n] + index * m_size, m_size, x[n]});
      if (!from || m_core.fault)
        return;
      uint64_t block = index / kBlocksPerRepeat * strides.repeat +
                       index % kBlocksPerRepeat * strides.block;
      RunVector(m_core, x[d] + block * kBlockBytes, 0,
                llvm::support::endian::read32le(from),
                {.op = m_form.op,
                 .to_type = m_form.to,
                 .from_type = m_form.from,
                 .c_is_scalar = true,
                 .count = uint32_t(kBlockBytes / m_size)});
    }
  }

  /// One element of a reduction, on its way up the tree.
  struct Sum {
    uint8_t bytes[4] = {};
    Cause cause = nullptr;
    bool is_empty = true;
  };

  void Add(Sum &sum, const Sum &other) const {
    if (other.is_empty)
      return;
    Elementwise{VectorOp::Add, m_form.from, m_form.from}.Run(
        sum.bytes, sum.bytes, other.bytes, 1);
    sum.cause = sum.cause ? sum.cause : other.cause;
    sum.is_empty = false;
  }

  /// Neighbours are added pair by pair, as the vendor's manual has it. Each
  /// group's sum is left in its first lane.
  std::vector<Sum> SumRepeat(const Stretch &stretch, uint64_t repeat,
                             unsigned group) {
    Strides strides{GetSetting(16, 16), GetSetting(32, 16)};
    std::vector<Sum> sums(m_lanes);
    for (auto [lane, sum] : llvm::enumerate(sums)) {
      uint64_t offset = lane * m_size,
               block = repeat * strides.repeat +
                       offset / kBlockBytes * strides.block;
      if (m_core.fault || !Field(stretch.mask[lane / 64], lane % 64, 1))
        continue;
      if (const uint8_t *bytes =
              m_core.Reach({Pipe::Vector, Access::Read, Memory::UB,
                            x[n] + block * kBlockBytes + offset % kBlockBytes,
                            m_size, x[n]}))
        std::memcpy(sum.bytes, bytes, m_size);
      sum.cause = std::exchange(m_tracker.taint, nullptr);
      sum.is_empty = false;
    }
    for (unsigned distance = 1; distance < group; distance *= 2)
      for (unsigned lane = 0; lane < m_lanes; lane += 2 * distance)
        Add(sums[lane], sums[lane + distance]);
    return sums;
  }

  void Store(uint64_t element, const Sum &sum) {
    // It may be left alone, or cleared.
    if (sum.is_empty && !m_empty)
      m_empty = m_tracker.MakeCause("an empty sum in ");
    m_tracker.taint = sum.is_empty ? m_empty : sum.cause;
    if (uint8_t *to = m_core.Reach({Pipe::Vector, Access::Write, Memory::UB,
                                    x[d] + element * m_size, m_size, x[d]})) {
      std::memcpy(to, sum.bytes, m_size);
      DoubtOverflows(to, 1);
    }
    m_tracker.taint = nullptr;
  }

  void Reduce() {
    unsigned group = Is(VectorForm::Repeats)  ? m_lanes
                     : Is(VectorForm::Blocks) ? kBlockBytes / m_size
                                              : 2,
             results = m_lanes / group;
    if (!m_core.CheckAlignment(
            {Pipe::Vector, Access::Read, Memory::UB, x[n], kRepeatBytes}))
      return;
    Sum total;
    for (const Stretch &stretch : GetStretches())
      for (uint64_t repeat = stretch.first;
           repeat < stretch.first + stretch.count && !m_core.fault; ++repeat) {
        std::vector<Sum> sums = SumRepeat(stretch, repeat, group);
        Add(total, sums[0]);
        for (unsigned result = 0; result < results; ++result)
          Store(repeat * GetSetting(0, 16) * results + result,
                Accumulates() ? Sum() : sums[result * group]);
      }
    x[kHasSumRegister] = Accumulates() && !total.is_empty;
    x[kAccumulatorRegister] = llvm::support::endian::read32le(total.bytes);
    m_tracker.Set(kAccumulatorRegister, Accumulates() ? total.cause : nullptr);
  }

  Core &m_core;
  Tracker &m_tracker;
  uint64_t *const x;
  const Word m_word;
  const VectorForm &m_form;
  const uint8_t d, n, m, m_settings;
  const size_t m_size, m_lanes;
  Cause m_overflow = nullptr, m_empty = nullptr;
};

} // namespace

bool RunAiCoreVector(Core &core, uint64_t *x, const Op &op) {
  constexpr uint8_t kVectorUnit = 4;
  Word word{uint32_t(op.immediate)};
  if (word.Unit() != kVectorUnit)
    return false;
  if (op.form < GetVectorForms().size())
    if (Operation operation(core, x, word, GetVectorForms()[op.form]);
        operation.IsModelled()) {
      operation.Run();
      return true;
    }

  Tracker &tracker = core.tracker;
  auto opcode = Opcode(op.code);
  SkipUnit(core, x, opcode == Opcode::Vector ? word.XD() : kZeroRegister,
           Memory::UB, Pipe::Vector);
  // It could have changed the accumulator, and a word with no name the mask
  // too.
  x[kHasSumRegister] = false;
  if (opcode != Opcode::Vector && opcode != Opcode::VectorScatter)
    for (uint8_t half : {0, 1})
      tracker.Set(kMaskRegisters + half, tracker.MakeCause());
  return true;
}

} // namespace ascend::simulator
