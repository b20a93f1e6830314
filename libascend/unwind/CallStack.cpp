#include "libascend/unwind/CallStack.h"

#include "libascend/isa/StandIn.h"

namespace ascend {

/// More than a 32 KiB stack can hold.
constexpr size_t kMaxFrames = 4096;

CallStack::CallStack(Device &device, Viewpoint view, LoadedCode loaded,
                     uint64_t pc, uint64_t raw_pc, Position position)
    : m_loaded(std::move(loaded)) {
  // The general registers do not belong to this frame.
  Frame detached{&device, view, pc, position};
  // The runtime's raw PC is the scalar unit's, also in a vector function.
  bool is_scalar_pc = pc == raw_pc && device.HasErrorRecord(view.core);
  if (position != Position::Scalar && !is_scalar_pc) {
    StartInVectorFunction(detached);
    return;
  }
  Push(Frame::Innermost(device, {view.core}, raw_pc));
  if (pc != raw_pc)
    StartAtCorrectedPc(detached);
}

bool CallStack::IsFromOurCompiler() const {
  return m_loaded.code &&
         uint16_t(m_loaded.code->GetImage().GetTarget().flags) == kStandInMark;
}

/// How the vendor's vector functions keep their frames is not known.
void CallStack::StartInVectorFunction(Frame frame) {
  if (IsFromOurCompiler())
    for (auto [number, place] : llvm::enumerate(frame.registers)) {
      auto [low, high] = standin::GetRegisterHalves(frame.position, number);
      place = {RegisterPlace::Kind::InHalves, uint64_t{high} << 16 | low};
    }
  Push(frame);
}

/// The scalar unit keeps its own PC and registers while a vector function runs.
bool CallStack::LeaveVectorFunction() {
  const Frame &callee = m_frames.back();
  if (callee.position == Position::Scalar)
    return false;
  Viewpoint view{callee.view.core};
  auto pc = llvm::expectedToOptional(callee.device->ReadRegister(view, "PC"));
  if (!pc)
    return false;
  Frame launcher = Frame::Innermost(*callee.device, view, *pc);
  // Ours waits just past the launch, while the real one runs on.
  launcher.is_caller = IsFromOurCompiler();
  Push(launcher);
  return true;
}

void CallStack::Push(Frame frame) {
  if (m_loaded.Contains(frame.pc))
    if (auto rule =
            m_loaded.code->GetFrameRule(frame.GetLookupPc() - m_loaded.base))
      if (auto base = llvm::expectedToOptional(
              frame.ReadGeneralRegister(rule->cfa_register))) {
        frame.cfa = *base + rule->cfa_offset;
        if (rule->former_frame_pointer)
          frame.former_frame_pointer = frame.cfa + *rule->former_frame_pointer;
      }
  m_frames.push_back(frame);
}

/// The scalar unit ran on after the fault: within the guilty function, into
/// another that it calls, or out of it.
void CallStack::StartAtCorrectedPc(Frame detached) {
  if (m_loaded.Contains(detached.pc)) {
    KernelCode &code = *m_loaded.code;
    uint64_t guilty = detached.pc - m_loaded.base;
    const DeviceFunction *function = code.GetImage().FindFunctionAt(guilty);
    for (size_t index = 0; function && GetFrame(index); ++index) {
      uint64_t later = m_frames[index].GetLookupPc() - m_loaded.base;
      if (!function->Contains(later))
        continue;
      GetFrame(kMaxFrames); // The callers follow from the later PC.
      m_frames.erase(m_frames.begin(), m_frames.begin() + index);
      Frame &frame = m_frames.front();
      // In its epilogue, the function has given up its frame.
      if (code.GetFrameRule(guilty) != code.GetFrameRule(later)) {
        frame.registers = {};
        frame.former_frame_pointer.reset();
      }
      frame.state_pc = frame.GetLookupPc();
      frame.pc = detached.pc;
      frame.is_caller = false;
      return;
    }
  }
  // With no code to go by, the later PC may well be in the same function.
  if (!m_loaded.code)
    m_frames.clear();
  m_frames.push_front(detached);
}

bool CallStack::UnwindOne() {
  const Frame &callee = m_frames.back();
  if (!callee.cfa || m_frames.size() >= kMaxFrames)
    return false;
  KernelCode &code = *m_loaded.code;
  uint64_t address = callee.GetLookupPc() - m_loaded.base;
  if (code.GetImage().FindKernelAt(address))
    return false;

  FrameRule rule = *code.GetFrameRule(address);
  Frame caller{callee.device, callee.view, 0, callee.position};
  for (unsigned number = 0; number < kGeneralRegisters; ++number) {
    if (std::optional<int64_t> offset = rule.saved_at[number])
      caller.registers[number] = {RegisterPlace::Kind::OnStack,
                                  callee.cfa + *offset};
    else if (code.IsKeptAcrossCalls(number) || number == kLinkRegister)
      caller.registers[number] = callee.registers[number];
  }
  caller.registers[kStackPointer] = {RegisterPlace::Kind::Known, callee.cfa};

  auto pc = llvm::expectedToOptional(caller.ReadGeneralRegister(kLinkRegister));
  if (!pc || !m_loaded.Contains(*pc) || !code.FollowsCall(*pc - m_loaded.base))
    return false;
  caller.pc = *pc;
  caller.is_caller = true;
  caller.registers[kLinkRegister] = {};
  Push(caller);
  return true;
}

const Frame *CallStack::GetFrame(size_t index) {
  while (index >= m_frames.size() && !m_complete)
    m_complete = !UnwindOne() && !LeaveVectorFunction();
  return index < m_frames.size() ? &m_frames[index] : nullptr;
}

const Kernel *CallStack::FindKernel() {
  if (!m_loaded.code)
    return nullptr;
  const DeviceImage &image = m_loaded.code->GetImage();
  if (image.GetKernels().size() == 1)
    return &image.GetKernels().front();
  for (size_t index = 0; const Frame *frame = GetFrame(index); ++index)
    if (auto *kernel = image.FindKernelAt(frame->GetLookupPc() - m_loaded.base))
      return kernel;
  return nullptr;
}

} // namespace ascend
