#include "lldb/plugin/target/ThreadAscend.h"

#include "libascend/binary/Symbolizer.h"
#include "libascend/chip/Simt.h"
#include "lldb/plugin/target/RegisterContextAscend.h"

#include "lldb/Target/StackFrameList.h"
#include "lldb/Target/Unwind.h"

namespace ascend::plugin {

class UnwindAscend : public Unwind {
public:
  explicit UnwindAscend(ThreadAscend &thread)
      : Unwind(thread), m_core(thread) {}

private:
  void DoClear() override {
    std::scoped_lock lock(m_core.m_mutex);
    m_core.m_stack.reset();
  }

  uint32_t DoGetFrameCount() override { return GetFramesUpTo(UINT32_MAX); }

  bool DoGetFrameInfoAtIndex(uint32_t index, addr_t &cfa, addr_t &pc,
                             bool &is_innermost) override {
    std::optional<Frame> frame = m_core.GetFrame(index);
    if (!frame)
      return false;
    // LLDB finds a frame again by its CFA, so even an unknown one must differ.
    cfa = frame->cfa ? frame->cfa : index + 1;
    pc = m_core.ToLldb(frame->pc);
    is_innermost = !frame->is_caller;
    return true;
  }

  lldb::RegisterContextSP
  DoCreateRegisterContextForFrame(StackFrame *frame) override {
    return m_core.CreateRegisterContextForFrame(frame);
  }

  ThreadAscend &m_core;
};

namespace {
class StopInfoCore : public StopInfo {
public:
  StopInfoCore(ThreadAscend &thread, lldb::StopReason kind)
      : StopInfo(thread, kind == lldb::eStopReasonSignal ? SIGSTOP : 0),
        m_kind(kind), m_hidden_frames(thread.GetHiddenFrames()) {
    m_description = thread.GetReason();
  }

  bool ShouldSelect() const override { return m_kind != lldb::eStopReasonNone; }
  lldb::StopReason GetStopReason() const override { return m_kind; }
  uint32_t GetStopReasonDataCount() const override { return m_value != 0; }
  uint64_t GetStopReasonDataAtIndex(uint32_t) override { return m_value; }
  bool ShouldShow() const override { return ShouldSelect(); }
  bool ShouldStop(Event *) override { return ShouldSelect(); }
  std::optional<uint32_t> GetSuggestedStackFrameIndex(bool inlined) override {
    if (inlined)
      return m_hidden_frames;
    return m_kind == lldb::eStopReasonSignal ? FindUsersFrame() : std::nullopt;
  }

private:
  /// A pause mostly finds a core deep in the Ascend C library.
  std::optional<uint32_t> FindUsersFrame() const {
    for (uint32_t index = 0;
         lldb::StackFrameSP frame = GetThread()->GetStackFrameAtIndex(index);
         ++index) {
      const LineEntry &line =
          frame->GetSymbolContext(lldb::eSymbolContextLineEntry).line_entry;
      if (!IsLibrarySource(line.GetFile().GetPath()))
        return index;
    }
    return std::nullopt;
  }

  lldb::StopReason m_kind;
  unsigned m_hidden_frames;
};
} // namespace

lldb::tid_t ThreadAscend::GetThreadId(unsigned ordinal, CoreId core) {
  // Above any Linux thread id, and within the 31 bits that IDEs take.
  return 0x40000000 | ordinal << 12 | unsigned(core.type) << 8 | core.index;
}

ThreadAscend::ThreadAscend(Process &process, lldb::tid_t id,
                           std::shared_ptr<Device> device, std::string name)
    : Thread(process, id), m_device(std::move(device)),
      m_name(std::move(name)) {}

void ThreadAscend::Update(Fault state) {
  std::scoped_lock lock(m_mutex);
  m_state = std::move(state);
  m_stack.reset();
  m_pc.reset();
  if (m_state.core.position != Position::Simt)
    m_view.reset();
}

void ThreadAscend::FocusOn(std::optional<uint16_t> simt_thread) {
  {
    std::scoped_lock lock(m_mutex);
    m_view.reset();
    if (simt_thread)
      m_view = {m_state.core.id, simt_thread};
    m_pc.reset();
  }
  ClearStackFrames();
  // Otherwise LLDB would reuse the other thread's frames, and their values.
  m_prev_frames_sp.reset();
}

Viewpoint ThreadAscend::GetViewpoint() {
  std::scoped_lock lock(m_mutex);
  if (!m_view)
    m_view = ChooseViewpoint(*m_device, m_state);
  return *m_view;
}

uint64_t ThreadAscend::GetDevicePc() {
  std::scoped_lock lock(m_mutex);
  // Until one of its SIMT threads is looked at, a core is not worth the cost.
  if (!m_view || !m_view->thread)
    return m_state.GetPc();
  if (!m_pc) {
    size_t warp = *m_view->thread / kWarpSize;
    bool is_guilty = !m_state.corrections.empty() && m_state.thread &&
                     *m_state.thread / kWarpSize == warp;
    auto pc = is_guilty ? std::nullopt
                        : llvm::expectedToOptional(
                              m_device->ReadRegister(*m_view, "SIMT_PC"));
    m_pc = pc.value_or(m_state.GetPc());
  }
  return *m_pc;
}

std::optional<Load> ThreadAscend::GetLoad() {
  DeviceProcess *process = DeviceProcess::Of(GetProcess().get());
  if (!process)
    return std::nullopt;
  std::optional<Load> load = process->FindLoad(*m_device, GetDevicePc());
  return load ? load : process->FindLoad(*m_device, m_state.core.pc);
}

addr_t ThreadAscend::ToLldb(uint64_t address) {
  std::optional<Load> load = GetLoad();
  return load && load->Contains(address) ? load->ToLldb(address) : address;
}

CallStack &ThreadAscend::GetCallStack() {
  if (!m_stack) {
    Viewpoint view = GetViewpoint();
    const CoreState &core = m_state.core;
    m_stack.emplace(*m_device, view, GetLoad().value_or(Load()), GetDevicePc(),
                    core.pc, core.position);
  }
  return *m_stack;
}

std::optional<Frame> ThreadAscend::GetFrame(size_t concrete_index) {
  std::scoped_lock lock(m_mutex);
  const Frame *frame = GetCallStack().GetFrame(concrete_index);
  return frame ? std::optional(*frame) : std::nullopt;
}

std::string ThreadAscend::GetKernelName() {
  std::scoped_lock lock(m_mutex);
  if (const Kernel *kernel = GetCallStack().FindKernel())
    return kernel->name;
  return DeviceProcess::Of(GetProcess().get())->GetRecordedKernelName(*this);
}

void ThreadAscend::SetReason(std::string reason, unsigned hidden_frames) {
  m_reason = std::move(reason);
  m_hidden_frames = hidden_frames;
}

void ThreadAscend::ReportStop(lldb::StopReason kind) {
  bool has_news =
      kind != lldb::eStopReasonNone || !m_reason.empty() || m_hidden_frames;
  SetStopInfo(has_news ? std::make_shared<StopInfoCore>(*this, kind) : nullptr);
  if (has_news)
    GetStackFrameList()->CalculateCurrentInlinedDepth();
}

lldb::RegisterContextSP ThreadAscend::GetRegisterContext() {
  if (!m_reg_context_sp)
    m_reg_context_sp = std::make_shared<RegisterContextAscend>(*this, 0);
  return m_reg_context_sp;
}

lldb::RegisterContextSP
ThreadAscend::CreateRegisterContextForFrame(StackFrame *frame) {
  uint32_t index = frame ? frame->GetConcreteFrameIndex() : 0;
  return index ? std::make_shared<RegisterContextAscend>(*this, index)
               : GetRegisterContext();
}

StructuredData::ObjectSP ThreadAscend::FetchThreadExtendedInfo() {
  // The PC of SIMT code is not known until a thread has been chosen.
  if (m_state.core.position == Position::Simt)
    return nullptr;
  auto info = std::make_shared<StructuredData::Dictionary>();
  info->AddStringItem("place", std::to_string(ToLldb(GetDevicePc())) + "/" +
                                   std::to_string(GetCurrentInlinedDepth()));
  return info;
}

Unwind &ThreadAscend::GetUnwinder() {
  if (!m_unwinder_up)
    m_unwinder_up = std::make_unique<UnwindAscend>(*this);
  return *m_unwinder_up;
}

} // namespace ascend::plugin
