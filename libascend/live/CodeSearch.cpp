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

static bool LeadsTo(const Instruction &word, uint64_t goal) {
  auto is = [&](std::initializer_list<Flow> flows) {
    return llvm::is_contained(flows, word.flow);
  };
  return (word.GetNext() == goal &&
          is({Flow::Sequential, Flow::Wait, Flow::ConditionalJump})) ||
         (word.target == goal &&
          is({Flow::Jump, Flow::ConditionalJump, Flow::Call}));
}

std::vector<uint64_t> FindWaysTo(const LoadedCode &loaded, uint64_t address) {
  const DeviceImage &image = loaded.code->GetImage();
  uint64_t goal = address - loaded.base;
  const DeviceFunction *function = image.FindFunctionAt(goal),
                       *callee = nullptr;
  if (!function)
    return {};

  std::vector<uint64_t> ways;
  bool is_called = goal == function->address && !image.FindKernelAt(goal);
  Scan(*loaded.code, is_called ? image.GetFunctions() : *function,
       [&](const Instruction &word) {
         if (word.flow == Flow::Call && word.GetNext() == goal)
           callee = image.FindFunctionAt(*word.target);
         if (word.address != goal && LeadsTo(word, goal))
           ways.push_back(loaded.base + word.address);
       });
  if (callee)
    Scan(*loaded.code, *callee, [&](const Instruction &word) {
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
