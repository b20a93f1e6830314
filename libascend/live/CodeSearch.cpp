#include "libascend/live/CodeSearch.h"

namespace ascend {

static void Scan(const KernelCode &code,
                 llvm::ArrayRef<DeviceFunction> functions,
                 llvm::function_ref<void(const Instruction &)> visit) {
  for (const DeviceFunction &function : functions)
    for (std::optional<Instruction> word = code.Decode(function.address);
         word && function.Contains(word->address) &&
         word->position == Position::Scalar;
         word = code.Decode(word->GetNext()))
      visit(*word);
}

/// `is_called` says whether the goal is the start of a function.
static bool MayLeadTo(const Instruction &word, uint64_t goal, bool is_called) {
  switch (word.flow) {
  case Flow::Sequential:
  case Flow::Wait:
  case Flow::Unknown:
    return word.GetNext() == goal;
  case Flow::ConditionalJump:
    return word.GetNext() == goal || word.target == goal;
  case Flow::Jump:
  case Flow::Call:
    return word.target == goal;
  case Flow::IndirectJump:
    return true;
  case Flow::IndirectCall:
    return is_called;
  default:
    return false;
  }
}

/// Those whose returns may end the call: all, unless the callee is known and
/// hands over to no other.
static llvm::ArrayRef<DeviceFunction> FindReturners(const KernelCode &code,
                                                    const Instruction &call) {
  const DeviceImage &image = code.GetImage();
  const DeviceFunction *callee =
      call.target ? image.FindFunctionAt(*call.target) : nullptr;
  if (!callee)
    return image.GetFunctions();
  bool hands_over = false;
  Scan(code, *callee, [&](const Instruction &word) {
    hands_over |= word.flow == Flow::IndirectJump ||
                  (word.flow == Flow::Jump && !callee->Contains(*word.target));
  });
  return hands_over ? image.GetFunctions() : *callee;
}

std::vector<uint64_t> FindWaysTo(const LoadedCode &loaded, uint64_t address) {
  const KernelCode &code = *loaded.code;
  const DeviceImage &image = code.GetImage();
  uint64_t goal = address - loaded.base;
  const DeviceFunction *function = image.FindFunctionAt(goal);
  if (!function)
    return {};

  std::vector<uint64_t> ways;
  llvm::ArrayRef<DeviceFunction> returners;
  bool is_called = goal == function->address && !image.FindKernelAt(goal);
  Scan(code, is_called ? image.GetFunctions() : *function,
       [&](const Instruction &word) {
         if (word.IsCall() && word.GetNext() == goal)
           returners = FindReturners(code, word);
         if (word.address != goal && MayLeadTo(word, goal, is_called))
           ways.push_back(loaded.base + word.address);
       });
  Scan(code, returners, [&](const Instruction &word) {
    if (word.flow == Flow::Return && word.address != goal)
      ways.push_back(loaded.base + word.address);
  });
  return ways;
}

std::vector<uint64_t> FindVectorReturns(const LoadedCode &loaded) {
  std::vector<uint64_t> places;
  Scan(*loaded.code, loaded.code->GetImage().GetFunctions(),
       [&](const Instruction &word) {
         if (word.flow == Flow::VectorLaunch)
           places.push_back(loaded.base + word.GetNext());
       });
  return places;
}

} // namespace ascend
