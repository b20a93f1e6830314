#include "lldb/plugin/live/LaunchBreakpoint.h"

#include "libascend/stub/KernelPattern.h"
#include "libascend/stub/Messages.h"
#include "libascend/support/Text.h"
#include "lldb/plugin/target/Arguments.h"

#include "lldb/Breakpoint/BreakpointPrecondition.h"
#include "lldb/Breakpoint/StoppointCallbackContext.h"

namespace ascend::plugin {

std::optional<PendingLaunch> PendingLaunch::Of(Thread &thread) {
  lldb::StackFrameSP frame = thread.GetStackFrameAtIndex(0);
  const Symbol *symbol =
      frame ? frame->GetSymbolContext(lldb::eSymbolContextSymbol).symbol
            : nullptr;
  if (!symbol || symbol->GetName() != kLaunchHookName ||
      symbol->GetAddress() != frame->GetFrameCodeAddress())
    return std::nullopt;

  RegisterContext &registers = *thread.GetRegisterContext();
  auto argument = [&](uint32_t number) {
    return registers.ReadRegisterAsUnsigned(
        registers.GetRegisterInfo(lldb::eRegisterKindGeneric,
                                  LLDB_REGNUM_GENERIC_ARG1 + number),
        0);
  };
  Process &process = *thread.GetProcess();
  Status status;
  PendingLaunch launch;
  process.ReadCStringFromMemory(argument(0), launch.kernel, status);
  launch.blocks = argument(1);
  launch.arguments.resize(
      std::min<size_t>(argument(3), stub::kMaxShownArguments));
  launch.arguments.resize(process.ReadMemory(
      argument(2), launch.arguments.data(), launch.arguments.size(), status));
  return launch;
}

bool PendingLaunch::Is(const KernelLaunch &launch) const {
  return launch.kernel->name == kernel && launch.blocks == blocks &&
         launch.arguments == arguments;
}

namespace {
class KernelFilter : public BreakpointPrecondition {
public:
  explicit KernelFilter(llvm::StringRef pattern) : m_pattern(pattern) {}

  bool EvaluatePrecondition(StoppointCallbackContext &context) override {
    std::optional<PendingLaunch> launch =
        PendingLaunch::Of(*context.exe_ctx_ref.GetThreadSP());
    return !launch || m_pattern.Matches(launch->kernel);
  }
  void GetDescription(Stream &stream, lldb::DescriptionLevel) override {
    stream << " for kernels " << m_pattern.GetText();
  }

private:
  KernelPattern m_pattern;
};
} // namespace

lldb::BreakpointSP SetLaunchBreakpoint(Target &target,
                                       llvm::StringRef pattern) {
  lldb::BreakpointSP breakpoint = target.CreateBreakpoint(
      nullptr, nullptr, kLaunchHookName, lldb::eFunctionNameTypeFull,
      lldb::eLanguageTypeUnknown, /*offset=*/0, /*offset_is_insn_count=*/false,
      /*skip_prologue=*/eLazyBoolNo, /*internal=*/false,
      /*request_hardware=*/false);
  if (!pattern.empty())
    breakpoint->SetPrecondition(std::make_shared<KernelFilter>(pattern));
  return breakpoint;
}

void Describe(const PendingLaunch &launch, Thread &thread, Stream &stream) {
  stream.Format("[About to launch Kernel {0} on {1} blocks]\n",
                Printable(launch.kernel), launch.blocks);
  if (Error error =
          PrintArguments(thread, Rendering::Text, stream.AsRawOstream()))
    stream << "No arguments: " << toString(std::move(error)) << "\n";
}

} // namespace ascend::plugin
