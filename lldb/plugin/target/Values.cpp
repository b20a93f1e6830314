#include "lldb/plugin/target/Values.h"

#include "libascend/core/CoreFile.h"
#include "lldb/plugin/symbols/ObjectFileAscend.h"
#include "lldb/plugin/symbols/Types.h"
#include "lldb/plugin/symbols/VariableLocation.h"
#include "lldb/plugin/target/Arguments.h"
#include "lldb/plugin/target/ThreadAscend.h"

namespace ascend::plugin {
namespace {

/// Larger than any object that a compiler would split into registers.
constexpr uint64_t kMaxSplitVariable = 1 << 20;

class Locator {
public:
  Locator(Variable &variable, lldb::ModuleSP module, ExecutionContext &context)
      : m_variable(variable), m_module(std::move(module)),
        m_process(DeviceProcess::Of(context.GetProcessPtr())),
        m_thread(ThreadAscend::Of(context.GetThreadPtr())) {
    if (m_process)
      m_load = m_process->FindLoad(m_module);
    if (StackFrame *frame = context.GetFramePtr(); frame && m_thread && m_load)
      m_frame = m_thread->GetFrame(frame->GetConcreteFrameIndex());
  }

  Expected<Value> Locate() {
    if (auto *file =
            m_frame ? dynamic_cast<CoreFile *>(m_frame->device) : nullptr;
        file && file->GetFaults().empty() &&
        m_variable.GetScope() != lldb::eValueTypeVariableGlobal &&
        m_variable.GetScope() != lldb::eValueTypeVariableStatic)
      return LocateInLaunch(file->GetDescription());
    std::optional<Location> location = ChooseLocation();
    if (!location)
      return Fail("unavailable");
    auto pieces = location->Evaluate(m_frame ? &*m_frame : nullptr);
    if (!pieces)
      return pieces.takeError();
    return pieces->size() == 1 ? FromWhole(pieces->front())
                               : FromParts(*pieces, location->size);
  }

private:
  /// A file with no cores has the kernel's parameters, and no other locals.
  Expected<Value> LocateInLaunch(const CoreDescription &launch) {
    Function *function =
        m_variable.GetSymbolContextScope()->CalculateSymbolContextFunction();
    const Region *block = launch.FindRegion(RegionKind::Arguments);
    std::optional<uint64_t> offset =
        function ? FindArgumentOffset(*function, m_variable) : std::nullopt;
    if (!block || !offset)
      return Fail("unavailable: the file has only the kernel's arguments");
    return FromWhole({.kind = Piece::Kind::Memory,
                      .value = block->address + *offset,
                      .space = MemorySpace::GM});
  }

  std::optional<Location> ChooseLocation() {
    if (!m_frame)
      return GetLocation(m_variable, LLDB_INVALID_ADDRESS);
    uint64_t pc = m_frame->GetLookupPc() - m_load->base;
    auto location = GetLocation(m_variable, pc);
    // Where the core has run on, a register or a spill slot may have been used
    // for another variable.
    if (location && m_frame->state_pc && IsPassing(m_variable, *location))
      return GetLocation(m_variable, *m_frame->state_pc - m_load->base);
    return location;
  }

  static Value At(addr_t address, Value::ValueType type) {
    Value value{Scalar(address)};
    value.SetValueType(type);
    return value;
  }

  Expected<Value> FromWhole(Piece piece) {
    switch (piece.kind) {
    case Piece::Kind::Missing:
      return Fail("unavailable");
    case Piece::Kind::Value:
      return Value(&piece.value, piece.size);
    case Piece::Kind::Global:
      if (!ObjectFileAscend::GetCode(m_module)->IsPerCore(
              piece.value, m_variable.GetUnqualifiedName()))
        return At(piece.value, Value::ValueType::FileAddress);
      if (!m_frame)
        return Fail("unavailable: each core has its own; stop in a kernel");
      if (auto base = m_load->code->GetPerCoreBase(*m_frame); !base)
        return base.takeError();
      else
        piece.value += *base;
      [[fallthrough]];
    case Piece::Kind::Memory:
      if (!m_frame)
        return Fail("unavailable: the variable needs a stopped core");
      return At(m_process->GetAddresses().Qualify(GetPlace(piece), piece.value),
                Value::ValueType::LoadAddress);
    }
  }

  Place GetPlace(const Piece &piece) {
    return {m_thread->GetDevice(), m_frame->view, piece.space};
  }

  Expected<Value> FromParts(llvm::ArrayRef<Piece> pieces, uint64_t size) {
    if (!m_frame || size > kMaxSplitVariable)
      return Fail("unavailable");
    std::vector<std::optional<uint8_t>> fragments;
    std::vector<uint8_t> whole;
    for (const Piece &piece : pieces) {
      std::vector<uint8_t> bytes(piece.size);
      bool known = piece.kind == Piece::Kind::Value;
      if (known)
        std::memcpy(bytes.data(), &piece.value, piece.size);
      else if (piece.kind == Piece::Kind::Memory)
        known = !llvm::errorToBool(GetPlace(piece).Read(piece.value, bytes));
      for (uint8_t byte : bytes)
        fragments.push_back(known ? std::optional(byte) : std::nullopt);
      if (known)
        llvm::append_range(whole, bytes);
    }
    if (whole.empty())
      return Fail("unavailable");
    if (whole.size() == size)
      return Value(whole.data(), size);
    // LLDB would show the missing members as zeros.
    return At(m_process->GetAddresses().AddFragments(fragments),
              Value::ValueType::LoadAddress);
  }

  Variable &m_variable;
  lldb::ModuleSP m_module;
  DeviceProcess *m_process;
  ThreadAscend *m_thread;
  std::optional<Load> m_load;
  std::optional<Frame> m_frame;
};

} // namespace

std::optional<Expected<Value>> LocateVariable(Variable &variable,
                                              ExecutionContext &context) {
  SymbolContextScope *scope = variable.GetSymbolContextScope();
  lldb::ModuleSP module =
      scope ? scope->CalculateSymbolContextModule() : nullptr;
  if (!ObjectFileAscend::GetCode(module))
    return std::nullopt;
  return Locator(variable, std::move(module), context).Locate();
}

lldb::ValueObjectSP FindVariable(const ExecutionContext &context,
                                 llvm::StringRef path) {
  if (!context.HasFrameScope())
    return nullptr;
  lldb::VariableSP variable;
  Status status;
  const lldb::ValueObjectSP value =
      context.GetFrameRef().GetValueForVariableExpressionPath(
          path, lldb::eNoDynamicValues,
          StackFrame::eExpressionPathOptionsAllowDirectIVarAccess, variable,
          status);
  return value && value->GetCompilerType() ? value->GetNonSyntheticValue()
                                           : nullptr;
}

addr_t QualifyPointer(ValueObject &pointer, addr_t address) {
  lldb::ProcessSP owner = pointer.GetProcessSP();
  DeviceProcess *process = DeviceProcess::Of(owner.get());
  CompilerType type = pointer.GetCompilerType();
  if (!process || !type.IsPointerOrReferenceType() ||
      type.IsFunctionPointerType())
    return address;

  lldb::ThreadSP thread = pointer.GetThreadSP();
  std::optional<MemorySpace> space = GetSpaceOfPointee(type);
  if (!space && !ThreadAscend::Of(thread.get()))
    return address;
  // Only in a core's own buffers is 0 an address like any other.
  if (!address && (!space || space == MemorySpace::GM))
    return address;
  return process->GetAddresses().Qualify(
      process->GetPlace(thread.get(), space.value_or(MemorySpace::Stack)),
      address);
}

Error Unqualify(Process *process, addr_t &address, CompilerType &pointee) {
  DeviceProcess *device_process = DeviceProcess::Of(process);
  if (!device_process || !Accelerator::IsQualified(address))
    return Error::success();
  Expected<Place> place = device_process->GetAddresses().Resolve(address);
  if (!place)
    return place.takeError();
  address = Accelerator::GetPlainAddress(address);
  pointee = WithSpace(pointee, place->space);
  return Error::success();
}

} // namespace ascend::plugin
