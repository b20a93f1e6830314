#include "libascend/diagnosis/Advice.h"

#include "libascend/diagnosis/SuspectArguments.h"
#include "libascend/support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace ascend {
namespace {

using llvm::formatv;
using llvm::StringRef;

struct Rule {
  Blame blame;
  StringRef reason, step;
};

constexpr Rule kBadInput = {
    Blame::Input, "a bad pointer, index or shape leads a sound kernel astray",
    "Check the operator's inputs: indices in range, shapes and dtypes right, "
    "tensors alive and on this device."};
constexpr Rule kBadBinary = {
    Blame::Binary, "the core could not run what it fetched",
    "Check that the kernel was built for this chip and CANN release, is still "
    "loaded, and is not overwritten."};
constexpr Rule kBadHardware = {
    Blame::Hardware, "the device reports damage",
    "Run `npu-smi info -t health -i DEVICE -c 0`, and try another device."};

Rule AdviseOn(ErrorClass error_class) {
  using enum ErrorClass;
  switch (error_class) {
  case Alignment:
  case Instruction:
    return {Blame::Kernel, "an operand is most often misaligned",
            "Check that local addresses are multiples of 32 bytes, and that "
            "the kernel was built for this chip."};
  case Arith:
  case Data:
    return {Blame::Input, "the values are outside the operation's domain",
            "Look for zeros, NaN or Inf in the inputs and the tiling data."};
  case Bounds:
    return {Blame::Kernel, "a length or offset does not fit an on-chip buffer",
            "Compare the instruction's counts, strides and offsets with the "
            "InitBuffer sizes and the tiling."};
  case GmAddress:
    return {Blame::Kernel,
            "its offset runs past a tensor, unless it was given a bad pointer",
            "Check the offset and length on the last block and tile, then the "
            "pointers that the host passes."};
  case Hardware:
    return {Blame::Hardware,
            "an ECC error, though reading a buffer that was never written can "
            "raise one too",
            "Try another device. If the same PC fails there, look for a local "
            "buffer read before it is written."};
  case Parameter:
    return {Blame::Kernel, "an instruction was given a value out of its range",
            "Look for a zero or oversized count, mask or stride, as an empty "
            "tensor or a tail tile gives."};
  case Stack:
    return {Blame::Kernel, "it needs more stack than it has",
            "Shrink local arrays and nesting, or build with optimisation."};
  case Sync:
    return {Blame::Kernel, "two pipes use one buffer with nothing between them",
            "Order the two accesses with a queue, SetFlag and WaitFlag, or "
            "PipeBarrier."};
  case Timeout:
    return {Blame::Kernel, "it waits for something that never comes",
            "Pair each wait with its set on every path, and launch no more "
            "blocks than cores if blocks wait for each other."};
  case Trap:
    return {Blame::Input, "the kernel checked its data and refused it",
            "Find the assertion's text in the program's output, and check the "
            "values that it tests, such as indices."};
  case Reserved:
    break;
  }
  return {};
}

Rule AdviseOnHang(const CoreFault *core) {
  Rule rule = AdviseOn(ErrorClass::Timeout);
  const Wait *wait = core && core->wait ? &*core->wait : nullptr;
  if (wait && wait->kind == Wait::Kind::Queue)
    rule.step = "On every path, pair each AllocTensor with a FreeTensor, and "
                "each DeQue with an earlier EnQue.";
  if (wait && wait->kind == Wait::Kind::Loop)
    return {Blame::Kernel,
            "it was still running, unless its input is just large",
            "Check the loop's bounds against the tiling data."};
  return rule;
}

/// CANN's own operators are tested well, so their callers are suspected first.
bool IsLibraryKernel(const Failure &failure) {
  StringRef kernel = failure.kernel;
  return kernel.starts_with("te_") || kernel.contains("_high_performance") ||
         kernel.contains("_high_precision") ||
         StringRef(failure.function).starts_with("te_");
}

/// Code for another chip fails within its first few instructions.
bool FailedAtOnce(const CoreFault &core) {
  constexpr uint64_t kPrologueSize = 0x20;
  return core.entry_pc && core.GetPc() &&
         *core.GetPc() - *core.entry_pc < kPrologueSize;
}

Rule Choose(const Failure &failure, FailureKind kind, const CoreFault *core) {
  const AclCode *code = failure.FindCode();
  if (kind == FailureKind::Hardware || (code && code->kind == "hardware"))
    return kBadHardware;
  if (kind == FailureKind::Timeout)
    return AdviseOnHang(core);
  if (kind == FailureKind::Trap) {
    Rule rule = AdviseOn(ErrorClass::Trap);
    if (!failure.assertion.empty())
      rule.step = "Check the values that the assertion tests.";
    return rule;
  }
  const ErrorBit *bit = core ? core->GetMainBit() : nullptr;
  if (!bit)
    return {};
  if (bit->error_class == ErrorClass::Instruction &&
      (bit->mnemonic.contains("ifu_bus") || FailedAtOnce(*core)))
    return kBadBinary;
  if (bit->error_class == ErrorClass::GmAddress &&
      (IsLibraryKernel(failure) || !FindSuspectArguments(failure).empty()))
    return kBadInput;
  if (bit->error_class == ErrorClass::GmAddress && failure.kernel.empty())
    return {Blame::Input,
            "a bad pointer, index or shape, if the kernel is CANN's; suspect a "
            "custom one's offsets first",
            kBadInput.step};
  return AdviseOn(bit->error_class);
}

/// How to learn more than this report could.
void AskForMore(const Failure &failure, FailureKind kind, const CoreFault *core,
                std::vector<std::string> &steps) {
  const Origin &origin = failure.origin;
  bool is_from_log = failure.source == Failure::Source::Log;
  if (is_from_log && (kind == FailureKind::Unknown || failure.cores.empty() ||
                      failure.kernel.empty()))
    steps.push_back(formatv(
        "For the {0}, explain the whole of ~/ascend/log/debug/plog/plog-{1}_*"
        ".log (ASCEND_PROCESS_LOG_PATH moves it).",
        failure.cores.empty() || !failure.kernel.empty() ? "cores' records"
                                                         : "kernel's name",
        origin.pid && !origin.relayed ? std::to_string(*origin.pid) : "PID"));
  if (kind == FailureKind::Hardware)
    return;
  if (!failure.binary && !failure.cores.empty())
    steps.push_back(formatv("For the source line, add --binary {0}.",
                            failure.dumped_binary.empty()
                                ? "with the kernel's file or folder"
                                : QuoteForShell(failure.dumped_binary)));
  if (failure.binary && !failure.binary->has_debug_info)
    steps.push_back("For the source line, build the kernel with -g.");
  if (failure.source == Failure::Source::Core)
    steps.push_back("For variables and memory, run: msdebug --core " +
                    QuoteForShell(origin.file));
  if (!is_from_log)
    return;
  if (kind == FailureKind::Timeout && !(core && core->wait))
    steps.push_back("To see what each core waits for, run it under `msdebug "
                    "--kernel-timeout 10`, then `ascend explain`.");
  steps.push_back(
      "To keep the binary and a core file next time, set "
      "ASCEND_DUMP_SCENE=aic_err_detail_dump ASCEND_DUMP_PATH=DIR.");
}

} // namespace

Advice Advise(const Failure &failure, FailureKind kind, const CoreFault *core) {
  Rule rule = Choose(failure, kind, core);
  Advice advice{rule.blame, rule.reason};
  if (!rule.step.empty())
    advice.next_steps.push_back(rule.step.str());
  AskForMore(failure, kind, core, advice.next_steps);
  return advice;
}

} // namespace ascend
