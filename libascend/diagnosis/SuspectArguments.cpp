#include "libascend/diagnosis/SuspectArguments.h"

#include "libascend/support/Text.h"

namespace ascend {
namespace {

using llvm::formatv;

/// Where Linux puts heaps and mappings, on x86-64 and on AArch64.
bool IsHostAddress(uint64_t word) {
  return llvm::is_contained({0x55u, 0x56u, 0x7fu, 0xaau, 0xffu}, word >> 40);
}

bool IsDeviceAddress(uint64_t word) {
  return word >> 44 && !(word >> 48) && !IsHostAddress(word);
}

/// Pointers come first. Data that one of them points to may follow in the
/// block.
uint64_t CountPointerWords(const Failure &failure) {
  constexpr uint64_t kLargestBlock = 32 << 10;
  std::optional<uint64_t> block;
  for (const CoreFault &core : failure.cores)
    FillIn(block, core.argument_block);
  std::optional<uint64_t> data;
  uint64_t count = 0;
  for (auto [index, word] : failure.arguments) {
    if (data && index >= *data)
      break;
    if (block && word - *block < kLargestBlock)
      data = std::min(data.value_or(UINT64_MAX), (word - *block) / 8);
    if (IsDeviceAddress(word))
      count = index + 1;
  }
  // Unless tiling data comes last, the last pointer may be the bad one.
  return data ? count : count + 1;
}

} // namespace

std::vector<std::string> FindSuspectArguments(const Failure &failure) {
  uint64_t count = CountPointerWords(failure);
  std::vector<std::string> nulls, wild;
  for (auto [index, word] : failure.arguments) {
    if (index >= count)
      break;
    bool may_be_scalar = word >> 28 == 0 || index + 1 == count;
    if (word == 0)
      nulls.push_back(std::to_string(index));
    else if (IsHostAddress(word))
      wild.push_back(formatv("{0} ({1:x}, like a host address)", index, word));
    else if (!IsDeviceAddress(word) && !may_be_scalar)
      wild.push_back(formatv("{0} ({1:x})", index, word));
  }
  std::vector<std::string> sentences, changed;
  for (auto [index, word] : failure.arguments_before)
    if (auto after = failure.arguments.find(index);
        after != failure.arguments.end() && after->second != word)
      changed.push_back(std::to_string(index));
  if (!changed.empty())
    return {formatv("The argument block changed during the run, so some kernel "
                    "wrote over it: word {0}.",
                    Enumerate(changed))};
  if (!wild.empty())
    sentences.push_back(
        formatv("Implausible pointer in the argument block: word {0}.",
                Enumerate(wild)));
  if (!nulls.empty())
    sentences.push_back(
        formatv("Null in the argument block: word {0}. That is fine only for a "
                "scalar, an optional input or an unused workspace.",
                Enumerate(nulls)));
  return sentences;
}

} // namespace ascend
