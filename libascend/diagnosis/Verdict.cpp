#include "libascend/diagnosis/Verdict.h"

#include "libascend/diagnosis/SuspectArguments.h"

#include "llvm/ADT/StringExtras.h"

namespace ascend {
namespace {

using llvm::formatv;
using llvm::StringRef;

bool HasBits(const CoreFault &core) { return !core.error_codes.empty(); }

/// `subErrType` 4 means none. Lower ones are set by a trap.
bool ShowsTrap(const CoreFault &core) {
  return core.is_at_trap || core.sub_error.value_or(4) < 4;
}

std::vector<CoreGroup> GroupCores(const Failure &failure, FailureKind kind) {
  auto get_key = [](const CoreFault &core) {
    // A core that spins may be anywhere in its loop.
    return std::tuple(core.device, core.type, core.error_codes,
                      core.wait ? std::nullopt : core.GetPc(),
                      core.wait ? core.wait->waits_for + core.place->GetName()
                                : "");
  };
  auto is_guilty = llvm::any_of(failure.cores, HasBits) ? HasBits : ShowsTrap;
  bool has_guilty =
      kind != FailureKind::Timeout && llvm::any_of(failure.cores, is_guilty);
  std::vector<CoreGroup> groups;
  for (const CoreFault &core : failure.cores) {
    // A record that was cut short may have lost its bits.
    bool is_bystander = has_guilty && !is_guilty(core) && core.has_all_codes;
    auto group = llvm::find_if(groups, [&](const CoreGroup &other) {
      return other.are_bystanders == is_bystander &&
             get_key(other.GetFirst()) == get_key(core);
    });
    if (group == groups.end())
      groups.push_back({{&core}, is_bystander});
    else
      group->cores.push_back(&core);
  }
  // In a hang, a core that waits for other cores is the likelier victim.
  SortBy(groups, [&](const CoreGroup &group) {
    const CoreFault &core = group.GetFirst();
    return std::tuple(group.are_bystanders, !is_guilty(core),
                      core.wait && core.wait->is_for_cores);
  });
  return groups;
}

std::string NameCause(const Failure &failure, FailureKind kind,
                      const CoreFault *core) {
  const AclCode *code = failure.FindCode();
  if (!failure.ras_event.empty())
    return "the device reported a hardware event";
  if (kind == FailureKind::Trap && !failure.assertion.empty())
    return "an assertion failed: " + failure.assertion;
  if (const ErrorBit *bit = core ? core->GetMainBit() : nullptr)
    return bit->meaning.str();
  if (core && HasBits(*core))
    return formatv("error code {0}, which is not known", core->error_codes[0]);
  if (core && core->wait)
    return core->wait->never_came;
  if (kind == FailureKind::Trap && !(code && code->kind == "trap"))
    return "the kernel stopped itself, normally at a failed assert";
  if (code && !(core && code->kind == "fault"))
    return code->meaning.str();
  if (kind == FailureKind::Timeout)
    return "the kernel did not finish";
  if (core && core->has_all_codes)
    return "no core shown has an error bit: a timeout, a trap, or the fault of "
           "a core that is not shown";
  return core ? "the part of the record with the error bits is missing"
              : "the text does not say why";
}

/// Whether the framework's name, such as aclnnInplaceAdd, is the kernel's.
bool IsOperatorOf(StringRef name, StringRef kernel) {
  name.consume_front("aclnn");
  name.consume_front("Inplace");
  return llvm::any_of(llvm::split(kernel, '_'), [&](StringRef part) {
    return part.equals_insensitive(name);
  });
}

std::vector<std::string> Warn(const Failure &failure) {
  std::vector<std::string> warnings = failure.mismatches;
  llvm::append_range(warnings, failure.caveats);
  if (!failure.blamed_operator.empty() &&
      !IsOperatorOf(failure.blamed_operator, failure.kernel))
    warnings.push_back(formatv(
        "The framework blames {0}, but launches are asynchronous: that and the "
        "Python stack {1} a later operator.",
        failure.blamed_operator, failure.kernel.empty() ? "may show" : "show"));
  llvm::append_range(warnings, FindSuspectArguments(failure));
  return warnings;
}

} // namespace

StringRef GetName(FailureKind kind) {
  constexpr StringRef kNames[] = {"fault", "trap", "timeout", "hardware",
                                  "unknown"};
  return kNames[int(kind)];
}

StringRef GetName(Blame blame) {
  constexpr StringRef kNames[] = {"unknown", "input", "kernel",
                                  "mismatched binary", "hardware"};
  return kNames[int(blame)];
}

FailureKind Classify(const Failure &failure) {
  if (!failure.ras_event.empty())
    return FailureKind::Hardware;
  if (llvm::any_of(failure.cores, HasBits)) {
    bool only_traps = llvm::all_of(failure.cores, [](const CoreFault &core) {
      const ErrorBit *bit = core.GetMainBit();
      return bit ? bit->error_class == ErrorClass::Trap : !HasBits(core);
    });
    return only_traps ? FailureKind::Trap : FailureKind::Fault;
  }
  const AclCode *code = failure.FindCode();
  StringRef kind = code ? code->kind : "";
  if (kind == "timeout" || failure.is_stuck)
    return FailureKind::Timeout;
  if (kind == "trap" || !failure.assertion.empty() ||
      llvm::any_of(failure.cores, ShowsTrap))
    return FailureKind::Trap;
  return kind == "hardware" ? FailureKind::Hardware : FailureKind::Unknown;
}

Verdict Judge(const Failure &failure) {
  Verdict verdict{.kind = Classify(failure), .warnings = Warn(failure)};
  verdict.groups = GroupCores(failure, verdict.kind);
  const CoreFault *first =
      verdict.groups.empty() ? nullptr : &verdict.groups.front().GetFirst();
  verdict.cause = NameCause(failure, verdict.kind, first);
  verdict.advice = Advise(failure, verdict.kind, first);
  return verdict;
}

} // namespace ascend
