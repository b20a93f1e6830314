#include "libascend/unwind/Prologue.h"

#include "libascend/isa/Targets.h"

namespace ascend {
namespace {

/// `cfas` times the CFA, plus `constant`.
struct Sum {
  int64_t cfas = 0, constant = 0;
};

/// Follows a function's instructions in the order of their addresses.
class Tracer {
public:
  Tracer() { m_values[kStackPointer] = Sum{1, 0}; }

  void Follow(const Instruction &instruction, std::optional<FrameWork> work) {
    if (work && work->kind == FrameWork::Kind::Store)
      return Store(*work);
    if (work)
      return Calculate(*work);
    // Any other instruction may write any register but the frame's own.
    std::fill_n(m_values.begin(), kFramePointer, std::nullopt);
    m_unchanged &= 1u << kFramePointer | 1u << kLinkRegister;
    switch (instruction.flow) {
    case Flow::Call:
    case Flow::IndirectCall:
      m_unchanged = 0;
      [[fallthrough]];
    case Flow::ConditionalJump:
      m_body = m_values[kStackPointer];
      break;
    case Flow::Jump:
    case Flow::IndirectJump:
    case Flow::Return:
      // What follows an epilogue is reached from the function's body.
      if (m_values[kStackPointer].value_or(Sum()).constant == 0 && m_body)
        m_values[kStackPointer] = m_body;
      break;
    default:
      break;
    }
  }

  std::optional<FrameRule> GetRule() const {
    std::optional<Sum> pointer = m_values[kStackPointer];
    if (!pointer || pointer->cfas != 1)
      return std::nullopt;
    return FrameRule{kStackPointer, -pointer->constant, m_saved_at};
  }

private:
  /// Wild code must not make the sums overflow.
  static constexpr int64_t kLimit = int64_t{1} << 40;

  std::optional<Sum> Evaluate(const FrameWork &work) const {
    std::optional<Sum> left = work.left ? m_values[*work.left] : Sum();
    std::optional<Sum> right = work.right ? m_values[*work.right] : Sum();
    if (!left || !right)
      return std::nullopt;
    int64_t sign = work.kind == FrameWork::Kind::Subtract ? -1 : 1;
    Sum sum{left->cfas + sign * right->cfas,
            left->constant + sign * right->constant + work.constant};
    if (std::abs(sum.cfas) > 1 || std::abs(sum.constant) > kLimit)
      return std::nullopt;
    return sum;
  }

  void Calculate(const FrameWork &work) {
    m_values[work.subject] = Evaluate(work);
    m_unchanged &= ~(1u << work.subject);
  }

  void Store(const FrameWork &work) {
    std::optional<Sum> place = Evaluate(work);
    if (place && place->cfas == 1 && m_unchanged >> work.subject & 1 &&
        !m_saved_at[work.subject])
      m_saved_at[work.subject] = place->constant;
  }

  std::array<std::optional<Sum>, kGeneralRegisters> m_values;
  /// The stack pointer at the latest call or branch.
  std::optional<Sum> m_body;
  /// The registers that still hold the caller's values.
  uint32_t m_unchanged = ~0u;
  std::array<std::optional<int64_t>, kGeneralRegisters> m_saved_at;
};

} // namespace

std::optional<FrameRule> DeduceFrameRule(
    const DeviceImage &image, uint64_t address,
    llvm::function_ref<std::optional<Instruction>(uint64_t)> decode) {
  const DeviceFunction *function = image.FindFunctionAt(address);
  // A kernel has no caller, and may be a million instructions long.
  if (!function || image.FindKernelAt(address))
    return std::nullopt;
  const InstructionSet &instructions = GetInstructionSet(image.GetTarget());
  Tracer tracer;
  for (auto word = decode(function->address);
       word && word->GetNext() <= address; word = decode(word->GetNext()))
    tracer.Follow(*word, instructions.GetFrameWork(*word));
  return tracer.GetRule();
}

} // namespace ascend
