// The 910B's copies, put as the simulated copy engines take them. Of the other
// moves and of the cube, all that could have been written becomes not computed.
#include "simulator/device/AiCore.h"
#include "simulator/device/Core.h"
#include "simulator/device/Units.h"

#include <cstring>

namespace ascend::simulator {
namespace {

using aicore::Opcode;
using aicore::Word;
using native::CopyDescriptor;

class Move {
public:
  Move(Core &core, const uint64_t *registers, Word word)
      : m_core(core), m_tracker(core.tracker), x(registers), m_word(word),
        d(word.XD()), n(word.XN()), m(word.XM()), t(word.XT()) {}

  bool Run(Opcode opcode) {
    switch (opcode) {
      // clang-format off
    case Opcode::CopyGmToUb: CopyBlocks(Memory::UB, Memory::GM, Pipe::Mte2); break;
    case Opcode::CopyGmToL1: CopyBlocks(Memory::L1, Memory::GM, Pipe::Mte2); break;
    case Opcode::CopyUbToGm: CopyBlocks(Memory::GM, Memory::UB, Pipe::Mte3); break;
    case Opcode::CopyL1ToGm: CopyBlocks(Memory::GM, Memory::L1, Pipe::Mte3); break;
    case Opcode::CopyUbToUb: CopyBlocks(Memory::UB, Memory::UB, Pipe::Vector); break;
    case Opcode::CopyGmToUbAligned: CopyBytesIn(); break;
    case Opcode::CopyUbToGmAligned: CopyBytesOut(); break;
    case Opcode::FillL1: FillL1(); break;
    case Opcode::MoveToUb:       Skip(Memory::UB, Pipe::Mte1); break;
    case Opcode::MoveToL1:       Skip(Memory::L1, Pipe::Mte2); break;
    case Opcode::FixpipeToGm:    Skip(Memory::GM, Pipe::Fixpipe); break;
    case Opcode::MatrixMultiply: Skip(Memory::L0C, Pipe::Cube); break;
    case Opcode::MoveToL0A:      Skip(Memory::L0A, Pipe::Mte1); break;
    case Opcode::MoveToL0B:      Skip(Memory::L0B, Pipe::Mte1); break;
    // clang-format on
    case Opcode::MoveToTable:
      SkipUnit(m_core, x, kZeroRegister, Memory::FB, Pipe::Mte1);
      break;
    default:
      if (m_word.Unit() != kCubeUnit)
        return false;
      SkipUnit(m_core, x, kZeroRegister, Memory::L0C, Pipe::Cube);
    }
    return true;
  }

private:
  static constexpr uint8_t kCubeUnit = 7;

  void Skip(Memory memory, Pipe pipe) { SkipUnit(m_core, x, d, memory, pipe); }

  /// What the hardware adds to GM in an atomic mode is not modelled.
  void Copy(uint64_t to, uint64_t from, CopyDescriptor copy) {
    bool is_atomic = Field(x[kControlRegister], 6, 3) != 0;
    if (copy.to != Memory::GM || !is_atomic)
      return RunCopy(m_core, to, from, copy);
    m_tracker.taint = m_tracker.Skip("the atomic mode of ");
    copy.left_pad = std::exchange(copy.burst, 0);
    RunCopy(m_core, to, from, copy);
  }

  bool RequireCopyOperands(uint8_t gaps) {
    return m_tracker.Require({d, n}, "an address") &&
           m_tracker.Require({m, gaps, kControlRegister}, "a copy's size");
  }

  void CopyBlocks(Memory to, Memory from, Pipe pipe) {
    if (!RequireCopyOperands(m))
      return;
    auto bytes = [&](unsigned low) {
      return uint32_t(Field(x[m], low, 16) * kBlockBytes);
    };
    uint32_t burst = bytes(16);
    Copy(x[d], x[n],
         {.to = to,
          .from = from,
          .pipe = pipe,
          .burst = burst,
          .loops = {{uint32_t(Field(x[m], 4, 12)), burst + bytes(48),
                     burst + bytes(32)}}});
  }

  void FillL1() {
    if (!m_tracker.Require({d}, "an address") ||
        !m_tracker.Require({m}, "a copy's size"))
      return;
    uint32_t size = Field(x[m], 16, 15) * kBlockBytes,
             gap = Field(x[m], 32, 15) * kBlockBytes;
    m_tracker.taint = m_tracker.Get(kFillRegister);
    RunCopy(m_core, x[d], 0,
            {.to = Memory::L1,
             .from = Memory::L1,
             .pipe = Pipe::Mte2,
             .burst = 0,
             .left_pad = size,
             .padding = Field(x[kFillRegister], 0, 32) * 0x1'0000'0001,
             .loops = {{uint32_t(Field(x[m], 0, 15)), size + gap}}});
  }

  // In these two, a gap counts blocks in UB and bytes in GM.

  void CopyBytesOut() {
    if (!RequireCopyOperands(t))
      return;
    uint32_t burst = Field(x[m], 16, 21);
    uint64_t from_stride =
        llvm::alignTo(burst, kBlockBytes) + Field(x[t], 0, 32) * kBlockBytes;
    for (uint64_t i = 0; i < Field(x[m], 4, 12) && !m_core.fault; ++i)
      Copy(x[d] + i * (burst + Field(x[t], 32, 32)), x[n] + i * from_stride,
           {.to = Memory::GM,
            .from = Memory::UB,
            .pipe = Pipe::Mte3,
            .burst = burst});
  }

  void CopyBytesIn() {
    uint32_t size = 1 << m_word.Get(1, 0), burst = Field(x[m], 16, 21),
             left = Field(x[m], 48, 6) * size,
             right = Field(x[m], 54, 6) * size;
    if (!RequireCopyOperands(t) || burst == 0 ||
        (left + right &&
         !m_tracker.Require({kPadRegister}, "a copy's padding")))
      return;
    uint32_t whole = llvm::alignTo(left + burst + right, kBlockBytes);
    for (uint64_t i = 0; i < Field(x[m], 4, 12) && !m_core.fault; ++i) {
      uint64_t from = x[n] + i * (burst + Field(x[t], 0, 32)),
               filler = x[kPadRegister];
      // With no padding, the first element fills the last block.
      if (left + right == 0 && whole != burst)
        if (const uint8_t *first = m_core.Reach(
                {Pipe::Mte2, Access::Read, Memory::GM, from, size}))
          std::memcpy(&filler, first, size);
      uint64_t element = llvm::maskTrailingOnes<uint64_t>(8 * size);
      Copy(x[d] + i * (whole + Field(x[t], 32, 32) * kBlockBytes), from,
           {.to = Memory::UB,
            .from = Memory::GM,
            .pipe = Pipe::Mte2,
            .burst = burst,
            .left_pad = left,
            .right_pad = whole - left - burst,
            .padding = (filler & element) * (UINT64_MAX / element)});
    }
  }

  Core &m_core;
  Tracker &m_tracker;
  const uint64_t *const x;
  const Word m_word;
  const uint8_t d, n, m, t;
};

} // namespace

bool RunAiCoreMove(Core &core, const uint64_t *x, Opcode opcode, Word word) {
  return Move(core, x, word).Run(opcode);
}

void SkipUnit(Core &core, const uint64_t *x, uint8_t destination, Memory memory,
              Pipe pipe) {
  uint64_t address = x[destination];
  if (!core.tracker.Require({destination}, "an address") ||
      !core.Reach({pipe, Access::Write, memory, address, 1}))
    return;
  Window rest = core.GetRest(memory, address);
  core.tracker.Spoil(rest.bytes, rest.size, core.tracker.Skip());
}

} // namespace ascend::simulator
