#include "simulator/device/Core.h"

#include <cstring>

namespace ascend::simulator {
namespace {

using native::Special;

constexpr size_t kBiasTableSize = 4 << 10;
/// In the order of Memory.
constexpr MemorySpace kSpaces[] = {
    MemorySpace::GM,  MemorySpace::L1, MemorySpace::L0A, MemorySpace::L0B,
    MemorySpace::L0C, MemorySpace::UB, MemorySpace::FB};

Dim3 UnpackDim(uint64_t bits) {
  return {uint16_t(bits), uint16_t(bits >> 16), uint16_t(bits >> 32)};
}
uint64_t PackDim(Dim3 dim) {
  return dim.x | uint64_t{dim.y} << 16 | uint64_t{dim.z} << 32;
}

} // namespace

std::optional<Memory> ToMemory(MemorySpace space) {
  const MemorySpace *found = llvm::find(kSpaces, space);
  if (found == std::end(kSpaces))
    return std::nullopt;
  return Memory(found - kSpaces + unsigned(Memory::GM));
}

Core::Core(const Chip &chip, CoreId id, DeviceMemory &memory)
    : tracker(*this, memory.not_computed), m_chip(chip), m_id(id),
      m_memory(memory) {}

unsigned Core::GetSlot() const {
  return m_id.index +
         (m_id.type == CoreType::AIV ? m_chip.core_file.first_aiv : 0);
}

void Core::Start(Task &task, Seat seat, Checker *checks) {
  if (!m_stack.GetBytes()) {
    m_stack = Pages(kLargestStack);
    for (MemorySpace space : kSpaces)
      if (uint32_t size = m_chip.GetMemorySize(m_id.type, space))
        m_local[unsigned(*ToMemory(space))] = Pages(size);
    if (m_id.type == CoreType::AIC)
      m_local[unsigned(Memory::BT)] = Pages(kBiasTableSize);
    if (!m_stack.GetBytes())
      llvm::report_bad_alloc_error("no memory for a simulated core");
  }
  uint64_t stack_size = task.program->GetImage().GetStackSlotSize();
  std::memset(m_stack.GetBytes(), 0, stack_size);
  m_memory.not_computed.Set(m_stack.GetBytes(), stack_size, nullptr);
  tracker.Reset();
  m_task = &task;
  m_seat = seat;
  m_position = Position::Scalar;
  m_stop = Stop::Paused;
  fault.reset();
  checker = checks ? std::make_unique<CoreChecker>(*checks, *this) : nullptr;
  atomic_mode = 0;
  std::memset(flags, 0, sizeof flags);

  Window stack{kStackWindow + GetSlot() * stack_size, stack_size,
               m_stack.GetBytes()};
  m_scalar = {.pc = GetEntry(), .stack = stack};
  // The vendor's kernels find their stack and their arguments themselves.
  if (!RunsStandIn()) {
    for (int value = kLeastConstant; value <= kGreatestConstant; ++value)
      m_scalar.x[GetConstantRegister(value)] = value;
    m_scalar.x[kMaskRegisters] = m_scalar.x[kMaskRegisters + 1] = UINT64_MAX;
    Cause unwritten = m_memory.not_computed.MakeCause(
        "it comes from local memory that the block has not written");
    for (const Pages &local : m_local)
      tracker.Spoil(local.GetBytes(), local.GetSize(), unwritten);
    return;
  }
  m_scalar.x[kFirstArgument] = task.arguments.address;
  m_scalar.x[kGlobalsRegister] = stack.address;
  m_scalar.x[kFramePointer] = m_scalar.x[kStackPointer] =
      stack.address + stack.size;
}

uint64_t Core::GetEntry() const {
  return GetProgram().GetRange().address +
         m_task->kernel->GetEntry(m_id.type)->address;
}

uint64_t Core::GetPc() const {
  bool ran_ahead = fault && fault->access.pipe != GetOwnPipe();
  return GetContext().pc +
         (ran_ahead && m_position == Position::Scalar ? kWordSize : 0);
}

CoreState Core::GetState() const {
  CoreState state{m_id,           status,     m_position,  GetPc(),
                  m_task->stream, m_task->id, m_seat.block};
  if (m_position == Position::Simt)
    state.thread_dim = m_simt.GetDim();
  return state;
}

const Context &Core::GetContext() const {
  return m_position == Position::Scalar ? m_scalar
         : m_position == Position::Simd
             ? m_simd
             : m_simt.GetThread(m_simt.GetCurrentThread());
}

void Core::Launch() {
  const Op &op = *GetProgram().Find(m_scalar.pc);
  bool simt = native::Work(op.code) == native::Work::LaunchSimt;
  Dim3 dim = UnpackDim(m_scalar.x[op.rs2]);
  if (m_position != Position::Scalar || !m_chip.has_vector_functions ||
      m_id.type != CoreType::AIV)
    return Raise(CoreFault::IllegalInstruction, {GetOwnPipe()},
                 "a vector function cannot start here");
  if (simt && CountThreads(dim) == 0)
    return Raise(CoreFault::BadParameter, {Pipe::Vector},
                 "a SIMT function takes 1 to 2048 threads");

  Context first{.pc = m_scalar.x[op.rd], .stack = m_scalar.stack};
  first.x[kFirstArgument] = m_scalar.x[op.rs1];
  first.x[kGlobalsRegister] = m_scalar.x[kGlobalsRegister];
  first.x[kFramePointer] = first.x[kStackPointer] = m_scalar.x[kStackPointer];
  if (checker)
    first.call_chain = checker->GetSite();
  if (simt)
    m_simt.Start(*this, first, dim);
  else
    m_simd = first;
  m_position = simt ? Position::Simt : Position::Simd;
  m_scalar.pc += kWordSize;
}

Stop Core::RunPosition(int64_t &budget, std::optional<unsigned> warp,
                       const std::set<uint64_t> &hardware_breakpoints) {
  // Other cores' findings are no reason to stop this one.
  TakeStop();
  Stop stop;
  if (m_position == Position::Simt) {
    stop = m_simt.StepWarps(*this, budget, warp, hardware_breakpoints);
  } else if (m_position == Position::Scalar || hardware_breakpoints.empty()) {
    stop = Execute(*this, m_position == Position::Scalar ? m_scalar : m_simd,
                   budget);
  } else {
    int64_t one = 1;
    stop = hardware_breakpoints.contains(m_simd.pc)
               ? Stop::Breakpoint
               : Execute(*this, m_simd, one);
    budget -= 1 - one;
  }

  if (stop == Stop::Launch) {
    --budget;
    Launch();
    return TakeStop();
  }
  if (stop == Stop::End && m_position == Position::Scalar && checker) {
    checker->NoteEnd();
    return checker->TakeNews() ? Stop::Finding : stop;
  }
  if (stop != Stop::End || m_position == Position::Scalar)
    return stop;
  --budget;
  m_position = Position::Scalar;
  return Stop::Paused;
}

Stop Core::Run(int64_t &budget,
               const std::set<uint64_t> &hardware_breakpoints) {
  int64_t given = budget;
  Stop stop = Stop::Paused;
  while (stop == Stop::Paused && budget > 0)
    stop = RunPosition(budget, std::nullopt, hardware_breakpoints);
  m_cycles += given - budget;
  return stop;
}

Stop Core::Step(std::optional<unsigned> warp,
                const std::set<uint64_t> &hardware_breakpoints) {
  if (fault)
    return Stop::Fault;
  ++m_cycles;
  int64_t budget = 1;
  return RunPosition(budget, warp, hardware_breakpoints);
}

uint64_t Core::ReadSpecial(Special which) const {
  bool simt = m_position == Position::Simt;
  switch (which) {
  case Special::BlockId:
    return m_seat.block;
  case Special::BlockCount:
    return m_task->blocks;
  case Special::ParaBase:
    return m_task->arguments.address;
  case Special::CoreId:
    return GetSlot();
  case Special::SubBlockId:
    return m_seat.sub_block;
  case Special::SubBlockCount:
    return m_id.type == CoreType::AIC ? m_task->ratio.cube
                                      : m_task->ratio.vector;
  case Special::Cycles:
    return m_cycles;
  case Special::ThreadIndex:
    return simt ? PackDim(GetThreadIndex(m_simt.GetDim(),
                                         m_simt.GetCurrentThread()))
                : 0;
  case Special::ThreadDim:
    return simt ? PackDim(m_simt.GetDim()) : 0;
  default:
    return 0;
  }
}

Window Core::GetLocal(Memory memory) const {
  if (unsigned(memory) >= std::size(m_local))
    return {};
  return {0, m_local[unsigned(memory)].GetSize(),
          m_local[unsigned(memory)].GetBytes()};
}

uint8_t *Core::LocateLocal(Memory memory, uint64_t address,
                           uint64_t size) const {
  return GetLocal(memory).Locate(address, size);
}

uint8_t *Core::LocateWindow(const Context &context, uint64_t address,
                            uint64_t size) const {
  Window ub = GetLocal(Memory::UB);
  ub.address = kUbWindow;
  // The vendor's code notes overflows at the top of the first slot, whatever
  // its core. Every core leaves that much of its own slot unused.
  constexpr uint64_t kRecordSize = 32;
  uint64_t top = m_scalar.stack.size - kRecordSize;
  Window record;
  if (!RunsStandIn())
    record = {kStackWindow + top, kRecordSize, m_scalar.stack.bytes + top};
  for (const Window &window : {context.stack, m_scalar.stack, ub, record})
    if (uint8_t *bytes = window.Locate(address, size))
      return bytes;
  return nullptr;
}

void Core::Raise(CoreFault::Kind kind, const Access &access, std::string text) {
  m_stop = Stop::Fault;
  if (fault)
    return;
  fault = {kind, access, std::move(text), GetContext().pc};
  if (checker)
    checker->NoteFault(*fault);
}

void Core::RefuseWord(const char *part) {
  Raise(CoreFault::NotModelled, {}, *tracker.MakeCause(part));
}

Window Core::GetRest(Memory memory, uint64_t address) const {
  Window whole = GetLocal(memory);
  if (memory == Memory::GM)
    if (const auto *allocation = m_memory.Find(address))
      whole = {allocation->pages.address, allocation->pages.size,
               allocation->host.GetBytes()};
  uint64_t offset = std::min(address - whole.address, whole.size);
  return {address, whole.size - offset, whole.bytes + offset};
}

bool Core::CheckAlignment(const Access &access, uint64_t alignment) {
  if (access.memory == Memory::GM || access.address % alignment == 0)
    return true;
  Raise(CoreFault::Misaligned, access,
        llvm::formatv("{0}, which is not a multiple of {1}", Describe(access),
                      alignment));
  return false;
}

void Core::RefuseAccess(const Access &access) {
  if (access.memory == Memory::GM)
    return Raise(CoreFault::Unmapped, access,
                 Describe(access) + ", where there is no such memory");
  Raise(CoreFault::OutOfBounds, access,
        llvm::formatv("{0}, but this core has {1:x} bytes of it",
                      Describe(access), GetLocal(access.memory).size));
}

uint8_t *Core::Reach(const Access &access) {
  uint8_t *bytes =
      access.memory == Memory::GM
          ? m_memory.Locate(access.address, access.size,
                            access.mode != Access::Read)
          : LocateLocal(access.memory, access.address, access.size);
  if (!bytes) {
    RefuseAccess(access);
    return nullptr;
  }
  if (checker && access.size)
    checker->NoteAccess(access);
  tracker.Note(bytes, access.size, access.mode);
  m_bytes_moved +=
      access.pipe == Pipe::Scalar ? 0 : access.size + kBytesPerInstruction;
  return bytes;
}

uint8_t *Core::ReachScalar(uint64_t address, uint64_t size, Access::Mode mode) {
  Access access{GetOwnPipe(), mode, Memory::GM, address, size};
  if (address >= kStackWindowEnd)
    return Reach(access);
  const Context &context = GetContext();
  uint64_t top = context.x[kStackPointer];
  if (top && top < context.stack.address && address >= top &&
      address < context.stack.address) {
    Raise(CoreFault::StackOverflow, access,
          llvm::formatv("the stack of {0} bytes has overflowed",
                        context.stack.size));
    return nullptr;
  }
  if (address >= kUbWindow && address < kStackWindow)
    return Reach({access.pipe, mode, Memory::UB, address - kUbWindow, size});
  uint8_t *bytes = LocateWindow(context, address, size);
  if (bytes)
    tracker.Note(bytes, size, mode);
  else if (address >= kStackWindow)
    Raise(CoreFault::OutOfBounds, access,
          llvm::formatv("{0:x} lies outside this core's stack", address));
  return bytes || fault ? bytes : Reach(access);
}

} // namespace ascend::simulator
