#include "lldb/plugin/live/LiveThread.h"

#include "libascend/binary/Symbolizer.h"
#include "lldb/plugin/symbols/DebugEntries.h"

#include "lldb/Expression/ExpressionVariable.h"
#include "lldb/Utility/DataBufferHeap.h"
#include "lldb/ValueObject/ValueObjectConstResult.h"

namespace ascend::plugin {

using Kind = SourceStep::Kind;

StepPlan::StepPlan(Thread &thread, SourceStep step, CompilerType return_type)
    : ThreadPlan(eKindGeneric, "Step a core", thread, eVoteNoOpinion,
                 eVoteNoOpinion),
      m_step(std::move(step)), m_return_type(return_type) {}

const char *StepPlan::GetReason() const {
  switch (m_step.GetKind()) {
  case Kind::Watch:
    return "watching";
  case Kind::Instruction:
    return "instruction step into";
  case Kind::OverInstruction:
    return "instruction step over";
  case Kind::Over:
    return "step over";
  case Kind::In:
    return "step in";
  case Kind::Out:
    return "step out";
  case Kind::Until:
    return "step until";
  }
}

void StepPlan::DidRun(const Halt &halt) {
  m_has_run = true;
  m_has_ended = halt.reason == Halt::Reason::Ended;
  if (m_has_ended || halt.reason == Halt::Reason::Stepped)
    SetPlanComplete();
}

lldb::ValueObjectSP StepPlan::GetReturnValueObject() {
  if (!m_return_value)
    m_return_value = ReadReturnValue();
  return m_return_value;
}

lldb::ValueObjectSP StepPlan::ReadReturnValue() {
  auto &core = static_cast<ThreadAscend &>(GetThread());
  std::optional<Load> load = core.GetLoad();
  if (!m_return_type || !load || m_has_ended)
    return nullptr;
  auto bits = llvm::expectedToOptional(
      core.GetFrame(0)->ReadGeneralRegister(load->code->GetResultRegister()));
  auto size = llvm::expectedToOptional(m_return_type.GetByteSize(&core));
  if (!bits || !size || *size > sizeof(*bits))
    return nullptr;
  DataExtractor data(std::make_shared<DataBufferHeap>(&*bits, *size),
                     lldb::eByteOrderLittle, sizeof(addr_t));
  PersistentExpressionState &results =
      *GetTarget().GetPersistentExpressionStateForLanguage(
          lldb::eLanguageTypeC);
  return results
      .CreatePersistentVariable(ValueObjectConstResult::Create(
          &core, m_return_type, results.GetNextPersistentVariableName(), data))
      ->GetValueObject();
}

lldb::ThreadPlanSP LiveThread::Queue(SourceStep::Request request,
                                     Status &status, CompilerType return_type) {
  Expected<SourceStep> step = SourceStep::Create(*this, std::move(request));
  if (step && GetState().core.status == CoreStatus::Killed)
    step = Fail("the task was killed, so its cores cannot be stepped");
  if (!step) {
    status = Status::FromError(step.takeError());
    return nullptr;
  }
  DiscardThreadPlans(/*force=*/true);
  lldb::ThreadPlanSP plan =
      std::make_shared<StepPlan>(*this, std::move(*step), return_type);
  status = QueueThreadPlan(plan, /*abort_other_plans=*/false);
  return plan;
}

lldb::ThreadPlanSP
LiveThread::QueueThreadPlanForStepSingleInstruction(bool step_over, bool, bool,
                                                    Status &status) {
  return Queue({step_over ? Kind::OverInstruction : Kind::Instruction}, status);
}

lldb::ThreadPlanSP LiveThread::QueueThreadPlanForStepOverRange(
    bool, const AddressRange &, const SymbolContext &, lldb::RunMode,
    Status &status, LazyBool) {
  return Queue({Kind::Over}, status);
}

lldb::ThreadPlanSP LiveThread::QueueThreadPlanForStepInRange(
    bool, const AddressRange &, const SymbolContext &, const char *target,
    lldb::RunMode, Status &status, LazyBool avoids, LazyBool) {
  const LineEntry &here = GetStackFrameAtIndex(0)
                              ->GetSymbolContext(lldb::eSymbolContextLineEntry)
                              .line_entry;
  bool enters_library =
      avoids == eLazyBoolNo || IsLibrarySource(here.GetFile().GetPath());
  const RegularExpression *avoided = GetSymbolsToAvoidRegexp();
  auto enters = [enters_library, target = std::string(target ? target : ""),
                 avoided = avoided ? *avoided : RegularExpression()](
                    const SourcePlace::Level &level) {
    if (!target.empty())
      return level.function.GetStringRef().contains(target);
    return (enters_library || !level.IsLibrary()) &&
           !avoided.Execute(level.function);
  };
  return Queue({Kind::In, 0, enters}, status);
}

/// Only scalars come back in a register.
static CompilerType GetReturnType(StackFrame *frame) {
  Function *function =
      frame && !frame->IsInlined()
          ? frame->GetSymbolContext(lldb::eSymbolContextFunction).function
          : nullptr;
  if (!function || !FollowsCallingConvention(*function))
    return {};
  CompilerType type = function->GetCompilerType().GetFunctionReturnType();
  return type.IsAggregateType() || type.IsVoidType() ? CompilerType() : type;
}

lldb::ThreadPlanSP LiveThread::QueueThreadPlanForStepOut(bool, SymbolContext *,
                                                         bool, bool, Vote, Vote,
                                                         uint32_t frame,
                                                         Status &status,
                                                         LazyBool) {
  return Queue({Kind::Out, frame}, status,
               GetReturnType(GetStackFrameAtIndex(frame).get()));
}

lldb::ThreadPlanSP
LiveThread::QueueThreadPlanForStepUntil(bool, addr_t *addresses, size_t count,
                                        bool, uint32_t frame, Status &status) {
  SourceStep::Request request{Kind::Until, frame};
  for (addr_t address : llvm::ArrayRef(addresses, count))
    request.addresses.push_back(Accelerator::GetPlainAddress(address));
  return Queue(std::move(request), status);
}

lldb::ThreadPlanSP LiveThread::QueueThreadPlanForStepScripted(
    bool, const char *, StructuredData::ObjectSP, bool, Status &status) {
  status =
      Status::FromErrorString("a core cannot be stepped by a scripted plan");
  return nullptr;
}

} // namespace ascend::plugin
