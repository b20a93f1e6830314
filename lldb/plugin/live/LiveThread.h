#pragma once

#include "lldb/plugin/live/SourceStep.h"

#include "lldb/Target/ThreadPlan.h"

namespace ascend::plugin {

/// A SourceStep, as LLDB keeps track of one.
class StepPlan : public ThreadPlan {
public:
  StepPlan(Thread &thread, SourceStep step, CompilerType return_type);

  SourceStep &GetStep() { return m_step; }
  const char *GetReason() const;
  bool HasRun() const { return m_has_run; }
  /// Takes the halt that running the step ended in.
  void DidRun(const Halt &halt);

  void GetDescription(Stream *stream, lldb::DescriptionLevel) override {
    stream->PutCString(GetReason());
  }
  bool ValidatePlan(Stream *) override { return true; }
  bool StopOthers() override { return true; }
  lldb::StateType GetPlanRunState() override { return lldb::eStateStepping; }
  bool WillStop() override { return true; }
  /// At the end of its block the core has nowhere to stop, and all runs on.
  bool ShouldStop(Event *) override { return !m_has_ended; }
  bool MischiefManaged() override { return IsPlanComplete(); }
  lldb::ValueObjectSP GetReturnValueObject() override;

private:
  bool DoPlanExplainsStop(Event *) override { return IsPlanComplete(); }
  lldb::ValueObjectSP ReadReturnValue();

  SourceStep m_step;
  CompilerType m_return_type;
  lldb::ValueObjectSP m_return_value;
  bool m_has_run = false, m_has_ended = false;
};

/// A core that can be stepped.
class LiveThread : public ThreadAscend {
public:
  using ThreadAscend::ThreadAscend;

  /// Null if it is not being stepped.
  StepPlan *GetStepPlan() { return dynamic_cast<StepPlan *>(GetCurrentPlan()); }
  /// Has the next resume step this core for as long as it has watchpoints.
  void QueueWatching() {
    Status status;
    Queue({SourceStep::Kind::Watch}, status);
  }
  /// Leaves it as a new thread is, for a core that has run freely.
  void ForgetStop() {
    if (GetStepPlan())
      DiscardThreadPlans(/*force=*/true);
    SetResumeState(lldb::eStateRunning, /*override_suspend=*/true);
    SetReason("");
    FocusOn(std::nullopt);
  }
  /// LLDB asks only the threads that it has resumed about a stop.
  void MarkResumed() { SetTemporaryResumeState(lldb::eStateRunning); }

  lldb::ThreadPlanSP
  QueueThreadPlanForStepSingleInstruction(bool step_over, bool, bool,
                                          Status &status) override;
  using Thread::QueueThreadPlanForStepInRange;
  using Thread::QueueThreadPlanForStepOverRange;
  lldb::ThreadPlanSP QueueThreadPlanForStepOverRange(bool, const AddressRange &,
                                                     const SymbolContext &,
                                                     lldb::RunMode,
                                                     Status &status,
                                                     LazyBool) override;
  lldb::ThreadPlanSP QueueThreadPlanForStepInRange(
      bool, const AddressRange &, const SymbolContext &, const char *target,
      lldb::RunMode, Status &status, LazyBool avoids, LazyBool) override;
  lldb::ThreadPlanSP QueueThreadPlanForStepOut(bool, SymbolContext *, bool,
                                               bool, Vote, Vote, uint32_t frame,
                                               Status &status,
                                               LazyBool) override;
  lldb::ThreadPlanSP QueueThreadPlanForStepUntil(bool, addr_t *addresses,
                                                 size_t count, bool,
                                                 uint32_t frame,
                                                 Status &status) override;
  lldb::ThreadPlanSP QueueThreadPlanForStepScripted(bool, const char *,
                                                    StructuredData::ObjectSP,
                                                    bool,
                                                    Status &status) override;

private:
  lldb::ThreadPlanSP Queue(SourceStep::Request request, Status &status,
                           CompilerType return_type = {});
};

} // namespace ascend::plugin
