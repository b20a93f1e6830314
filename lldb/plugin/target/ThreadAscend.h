#pragma once

#include "libascend/device/Fault.h"
#include "lldb/plugin/target/DeviceProcess.h"

namespace ascend::plugin {

/// One AI Core. In SIMT code it shows the one of its threads that has the
/// focus.
class ThreadAscend : public Thread {
public:
  /// `ordinal` tells devices apart, as their ids do only within one process.
  static lldb::tid_t GetThreadId(unsigned ordinal, CoreId core);
  /// Null for a host thread.
  static ThreadAscend *Of(Thread *thread) {
    return dynamic_cast<ThreadAscend *>(thread);
  }

  ThreadAscend(Process &process, lldb::tid_t id, std::shared_ptr<Device> device,
               std::string name);
  ~ThreadAscend() override { DestroyThread(); }

  /// Takes the core's state at a new stop.
  void Update(Fault state);
  /// Moves the focus among the core's SIMT threads.
  void FocusOn(std::optional<uint16_t> simt_thread);

  const std::shared_ptr<Device> &GetDevice() const { return m_device; }
  /// The core's state, with its fault if it has one.
  const Fault &GetState() const { return m_state; }
  Viewpoint GetViewpoint();
  /// On the device: corrected after a fault, and the focus's in SIMT code.
  uint64_t GetDevicePc();
  std::optional<Load> GetLoad();
  std::optional<Frame> GetFrame(size_t concrete_index);
  /// Empty if unknown.
  std::string GetKernelName();
  /// The address in LLDB of one on this core's device.
  addr_t ToLldb(uint64_t address);

  /// The core's own reason, also where another thread reports the stop.
  const std::string &GetReason() const { return m_reason; }
  /// `hidden_frames` is how many inlined calls at the PC have yet to begin.
  void SetReason(std::string reason, unsigned hidden_frames = 0);
  unsigned GetHiddenFrames() const { return m_hidden_frames; }
  /// Gives LLDB that reason. With eStopReasonNone, it shows only in listings.
  void ReportStop(lldb::StopReason kind);

  const char *GetName() override { return m_name.c_str(); }
  void RefreshStateAfterStop() override {}
  bool CalculateStopInfo() override { return false; }
  bool SafeToCallFunctions() override { return false; }
  lldb::RegisterContextSP GetRegisterContext() override;
  lldb::RegisterContextSP
  CreateRegisterContextForFrame(StackFrame *frame) override;

protected:
  Unwind &GetUnwinder() override;
  /// "place" is the same for cores whose innermost frames read the same, so an
  /// IDE can list them all without unwinding each.
  StructuredData::ObjectSP FetchThreadExtendedInfo() override;

private:
  friend class UnwindAscend;
  CallStack &GetCallStack();

  std::shared_ptr<Device> m_device;
  std::string m_name;
  Fault m_state;
  std::string m_reason;
  unsigned m_hidden_frames = 0;

  /// These cost round trips, so they wait until they are asked for.
  std::recursive_mutex m_mutex;
  std::optional<Viewpoint> m_view;
  std::optional<uint64_t> m_pc;
  std::optional<CallStack> m_stack;
};

} // namespace ascend::plugin
