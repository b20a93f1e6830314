#include "libascend/unwind/ValueFlow.h"

#include "libascend/isa/AiCore.h"

#include "llvm/ADT/BitVector.h"

namespace ascend {

using aicore::Opcode;
using aicore::Word;

/// Works out each instruction's effect from what straight code has left in the
/// registers before it.
class ValueFlow::Decoder {
public:
  void Forget() { m_contents = {}; }

  void Follow(Word word, Step &step) {
    m_contents[kStackPointer] = {.frame_offset = 0};
    const Content source = m_contents[word.XN()];
    unsigned width = 1 << word.Type();
    switch (Opcode opcode = aicore::Identify(word)) {
    case Opcode::MoveImmediate:
      return Set(step, word.XD(), Origin::Constant,
                 {.constant = word.Get(15, 0)});
    case Opcode::MoveImmediateTimes8:
    case Opcode::MoveKeep:
      return Set(step, word.XD(), Origin::Constant);
    case Opcode::Move:
      return Set(step, word.XD(), Origin::Fetched, source);
    case Opcode::AddImmediate:
    case Opcode::SubtractImmediate:
      step.is_increment = word.XD() == word.XN();
      return Add(step, word, {.constant = word.Get(11, 0)},
                 opcode == Opcode::AddImmediate ? 1 : -1);
    case Opcode::Add:
    case Opcode::Subtract:
      return Add(step, word, m_contents[word.XM()],
                 opcode == Opcode::Add ? 1 : -1);
    case Opcode::SignExtend:
    case Opcode::ZeroExtend:
      return Set(step, word.XD(), Origin::Fetched, {.slot = source.slot});
    case Opcode::Load:
      return Load(step, word.XD(), source, word.Offset());
    case Opcode::LoadIndexed:
      return Load(step, word.XD(), Index(word), 0);
    case Opcode::LoadPair:
      Load(step, word.XD(), source, word.PairOffset());
      return Load(step, word.XM(), source, word.PairOffset() + width);
    case Opcode::LoadAndAdvance:
      Set(step, word.XD(), Origin::Computed);
      [[fallthrough]];
    case Opcode::StoreAndAdvance:
      return Set(step, word.XN(), Origin::Computed);
    case Opcode::Store:
      return Store(step, word.XD(), source, word.Offset(), width);
    case Opcode::StoreIndexed:
      return Store(step, word.XD(), Index(word), 0, width);
    case Opcode::StorePair:
      Store(step, word.XD(), source, word.PairOffset(), width);
      return Store(step, word.XM(), source, word.PairOffset() + width, width);
    case Opcode::StoreConstant:
      return Store(step, std::nullopt, source, word.ConstantOffset(), width);
    case Opcode::AddressPage:
      return Set(step, word.PageRegister(), Origin::Computed);
    case Opcode::Call:
    case Opcode::CallByRegister:
    case Opcode::CallAbsolute:
      // The result is the one new value that a variable can be given.
      return Set(step, 0, Origin::Computed);
    default:
      if (WritesXD(opcode))
        Set(step, word.XD(), Origin::Computed);
    }
  }

private:
  struct Content {
    std::optional<int32_t> constant;
    /// It is the stack pointer plus this.
    std::optional<int32_t> frame_offset;
    /// It was derived from what this slot held.
    std::optional<int32_t> slot;
  };

  static bool WritesXD(Opcode opcode) {
    if (opcode == Opcode::Compare || opcode == Opcode::CompareImmediate)
      return false;
    return (opcode >= Opcode::Add && opcode <= Opcode::ReadSpecial) ||
           opcode == Opcode::OtherScalar;
  }

  /// Modulo 2^32, as wild code may add for ever.
  static std::optional<int32_t> GetOffset(const Content &base, int64_t offset) {
    return base.frame_offset
               ? std::optional(int32_t(*base.frame_offset + offset))
               : std::nullopt;
  }

  /// That is how the far part of a large frame is reached.
  Content Index(Word word) const {
    std::optional<int32_t> index = m_contents[word.XM()].constant;
    return {.frame_offset = index ? GetOffset(m_contents[word.XN()],
                                              int64_t{*index} << word.Type())
                                  : std::nullopt};
  }

  void Set(Step &step, unsigned number, Origin origin,
           Content content = Content()) {
    step.written |= 1u << number;
    step.origin = origin;
    m_contents[number] = content;
  }

  void Add(Step &step, Word word, Content right, int64_t sign) {
    const Content &left = m_contents[word.XN()];
    Content sum{.slot = left.slot ? left.slot : right.slot};
    if (right.constant)
      sum.frame_offset = GetOffset(left, sign * *right.constant);
    Set(step, word.XD(),
        sum.frame_offset ? Origin::FrameAddress : Origin::Computed, sum);
  }

  void Load(Step &step, unsigned number, const Content &base, int64_t offset) {
    std::optional<int32_t> slot = GetOffset(base, offset);
    Set(step, number, slot ? Origin::Fetched : Origin::Computed,
        {.slot = slot});
  }

  void Store(Step &step, std::optional<unsigned> number, const Content &base,
             int64_t offset, unsigned width) const {
    std::optional<int32_t> slot = GetOffset(base, offset);
    if (!slot || (number && m_contents[*number].slot == slot))
      return;
    if (!step.stored_size)
      step.stored_at = *slot;
    step.stored_size += width;
  }

  std::array<Content, kGeneralRegisters> m_contents;
};

ValueFlow::ValueFlow(const KernelCode &code, const DeviceFunction &function)
    : m_start(function.address) {
  std::vector<uint32_t> words;
  for (auto here = code.Decode(m_start);
       here && function.Contains(here->address);
       here = code.Decode(here->address + 4)) {
    if (here->target && function.Contains(*here->target))
      m_jumps.emplace_back((*here->target - m_start) / 4, words.size());
    Opcode opcode = aicore::Identify({uint32_t(here->bits)});
    m_steps.push_back({.falls_through = !llvm::is_contained(
                           {Opcode::Jump, Opcode::JumpByRegister,
                            Opcode::JumpAbsolute, Opcode::Return, Opcode::End},
                           opcode)});
    m_returns |= opcode == Opcode::Return;
    words.push_back(here->bits);
  }
  std::ranges::sort(m_jumps);
  for (auto [target, source] : m_jumps)
    for (size_t index : {target, source + 1})
      if (index < m_steps.size())
        m_steps[index].starts_block = true;

  Decoder decoder;
  for (auto [step, word] : llvm::zip(m_steps, words)) {
    if (step.starts_block)
      decoder.Forget();
    decoder.Follow({word}, step);
  }
}

bool ValueFlow::HasFrame(uint64_t pc) const {
  size_t index = (pc - m_start) / 4;
  auto moves_stack = [](const Step &step) {
    return step.written >> kStackPointer & 1;
  };
  llvm::ArrayRef<Step> steps = m_steps;
  size_t setup = llvm::find_if(steps, moves_stack) - steps.begin();
  if (index >= steps.size() || setup == steps.size())
    return true;
  if (index <= setup)
    return false;
  for (size_t at = index; at > setup + 1 && !steps[at].starts_block;)
    if (moves_stack(steps[--at]))
      return !m_returns;
  return true;
}

void ValueFlow::WalkBack(uint64_t pc,
                         llvm::function_ref<bool(size_t, size_t)> visit) const {
  llvm::BitVector seen(m_steps.size());
  llvm::SmallVector<size_t> pending;
  if (size_t index = (pc - m_start) / 4; index < m_steps.size())
    pending.push_back(index);
  while (!pending.empty()) {
    size_t to = pending.pop_back_val();
    auto follow = [&](size_t from) {
      if (visit(from, to) && !seen[from]) {
        seen.set(from);
        pending.push_back(from);
      }
    };
    if (to && m_steps[to - 1].falls_through)
      follow(to - 1);
    if (m_steps[to].starts_block)
      for (auto [_, source] : std::ranges::equal_range(
               m_jumps, to, {}, &std::pair<size_t, size_t>::first))
        follow(source);
  }
}

bool ValueFlow::IsSlotReused(int64_t slot, uint64_t pc, Claim claim) const {
  bool is_reused = false;
  WalkBack(pc, [&](size_t from, size_t) {
    if (is_reused || !claim(GetAddress(from)))
      return false;
    const Step &step = m_steps[from];
    is_reused = uint64_t(slot) - step.stored_at < step.stored_size;
    return true;
  });
  return is_reused;
}

ValueFlow::Neighbours ValueFlow::FindNeighbours(unsigned number,
                                                size_t start) const {
  Neighbours found{GetAddress(start)};
  found.follows_fetch = m_steps[start - 1].origin == Origin::Fetched;
  for (size_t at = start; at && !m_steps[at].starts_block && !found.before;)
    if (Writes(--at, number))
      found.before = {GetAddress(at), m_steps[at].origin};
  for (size_t at = start;
       at < m_steps.size() && !m_steps[at].starts_block && !found.after; ++at)
    if (Writes(at, number))
      found.after = {GetAddress(at), m_steps[at].origin};
  return found;
}

llvm::SmallVector<ValueFlow::Neighbours, 1>
ValueFlow::FindLooseStarts(unsigned number, uint64_t pc, Claim claim) const {
  llvm::SmallVector<Neighbours, 1> starts;
  WalkBack(pc, [&](size_t from, size_t to) {
    if (Writes(from, number))
      return false;
    if (claim(GetAddress(from)))
      return true;
    if (!m_steps[to].starts_block)
      starts.push_back(FindNeighbours(number, to));
    return false;
  });
  return starts;
}

bool ValueFlow::IsCounter(unsigned number, uint64_t pc) const {
  bool is_counter = pc != m_start;
  WalkBack(pc, [&](size_t from, size_t) {
    if (Writes(from, number) && !m_steps[from].is_increment) {
      is_counter &= m_steps[from].origin == Origin::Constant;
      return false;
    }
    is_counter &= from != 0; // Else it is an argument.
    return is_counter;
  });
  return is_counter;
}

} // namespace ascend
