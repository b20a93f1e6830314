// How values move through the registers and the stack of one function of real
// 910B code, as far as it takes to test what the debug information claims.
//
// Two things make the vendor's optimised DWARF name a place that holds another
// value. The compiler does not end a location when it uses a spill slot again.
// And its scheduler moves the start of a location along with whichever
// instruction stood before it, even past a write to the location's register.
#pragma once

#include "libascend/unwind/KernelCode.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace ascend {

class ValueFlow {
public:
  /// Whether the debug information names the place at that address.
  using Claim = llvm::function_ref<bool(uint64_t address)>;

  enum class Origin : uint8_t {
    Computed,
    Constant,
    /// From another register or a stack slot.
    Fetched,
    FrameAddress,
  };
  struct Write {
    uint64_t address;
    Origin origin;
  };
  /// The writes to a register, within straight code, around a point where a
  /// claim on it begins for no reason that the code shows.
  struct Neighbours {
    uint64_t start;
    std::optional<Write> before, after;
    /// Whether the instruction before it fetches into another register.
    bool follows_fetch = false;
  };

  ValueFlow(const KernelCode &code, const DeviceFunction &function);

  /// False until the stack pointer has been moved, and once it is moved back.
  bool HasFrame(uint64_t pc) const;

  /// Whether, on some way to `pc` along which the claim holds, the slot at that
  /// offset from the stack pointer gets a value not derived from its own.
  bool IsSlotReused(int64_t slot, uint64_t pc, Claim claim) const;

  /// One for each such point from which the claim holds up to `pc`.
  llvm::SmallVector<Neighbours, 1> FindLooseStarts(unsigned number, uint64_t pc,
                                                   Claim claim) const;

  /// Whether on every way to `pc` the register is a sum of constants.
  bool IsCounter(unsigned number, uint64_t pc) const;

private:
  class Decoder;

  struct Step {
    /// A bit for each general register.
    uint32_t written = 0;
    Origin origin = Origin::Computed;
    /// It adds a constant to the register that it writes.
    bool is_increment = false;
    bool falls_through = true, starts_block = false;
    /// The bytes of the frame that get a new value, from the stack pointer.
    uint8_t stored_size = 0;
    int32_t stored_at = 0;
  };

  /// Shows each instruction that can run just before `to`, and goes on
  /// backwards from those for which the answer is true.
  void WalkBack(uint64_t pc,
                llvm::function_ref<bool(size_t from, size_t to)> visit) const;
  Neighbours FindNeighbours(unsigned number, size_t start) const;

  uint64_t GetAddress(size_t index) const { return m_start + 4 * index; }
  bool Writes(size_t index, unsigned number) const {
    return m_steps[index].written >> number & 1;
  }

  uint64_t m_start;
  /// A kernel does not.
  bool m_returns = false;
  std::vector<Step> m_steps;
  /// The target and the source of each jump, as sorted indices.
  std::vector<std::pair<size_t, size_t>> m_jumps;
};

} // namespace ascend
