#include "simulator/compiler/Inlining.h"

#include "libascend/isa/Native.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace ascend::cc {
namespace {

/// Estimates frames, and stops inlining into one once it has `budget` bytes.
class FramePlanner {
public:
  explicit FramePlanner(uint64_t budget) : m_budget(budget) {}

  uint64_t Plan(Function &function) {
    if (auto [known, is_new] = m_frames.try_emplace(&function); !is_new)
      return known->second;
    // A value that lives across a branch or a call is spilled.
    uint64_t own = 16 * function.size(), inlined = 0;
    for (Instruction &instruction : instructions(function)) {
      // The scalar variables of the headers' helpers are optimised away.
      if (auto *slot = dyn_cast<AllocaInst>(&instruction))
        if (!function.hasMinSize() ||
            slot->getAllocatedType()->isAggregateType())
          own += function.getDataLayout().getTypeAllocSize(
              slot->getAllocatedType());
      auto *call = dyn_cast<CallInst>(&instruction);
      Function *callee = call ? call->getCalledFunction() : nullptr;
      if (!callee || !callee->hasFnAttribute(Attribute::AlwaysInline))
        continue;
      uint64_t frame = Plan(*callee);
      if (inlined + frame > m_budget && !callee->hasMinSize())
        call->setIsNoInline();
      else
        inlined += frame + 8;
    }
    return m_frames[&function] = own + inlined;
  }

private:
  uint64_t m_budget;
  DenseMap<Function *, uint64_t> m_frames;
};

} // namespace

void LimitInlining(Module &module) {
  FramePlanner unlimited(UINT64_MAX), limited(native::kStackSize / 16);
  if (any_of(module, [&](Function &function) {
        return unlimited.Plan(function) > native::kStackSize * 3 / 4;
      }))
    for (Function &function : module)
      limited.Plan(function);
}

} // namespace ascend::cc
