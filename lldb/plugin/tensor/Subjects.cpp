#include "lldb/plugin/tensor/Subjects.h"

#include "libascend/chip/Chip.h"
#include "libascend/core/CoreFile.h"
#include "libascend/driver/LiveDevice.h"
#include "libascend/support/Text.h"
#include "lldb/plugin/target/Values.h"

#include "lldb/Target/StackFrame.h"
#include "llvm/Support/Regex.h"

namespace ascend::plugin {
namespace {

/// Bounds on the search of a stack for a typed pointer.
constexpr unsigned kDeepestMember = 4, kMostFrames = 64;

/// For an address as LLDB has it.
Error SetPlace(const ExecutionContext &context, addr_t address,
               Subject &subject) {
  DeviceProcess *process = DeviceProcess::Of(context.GetProcessPtr());
  subject.address = Accelerator::GetPlainAddress(address);
  if (process && Accelerator::IsQualified(address)) {
    Expected<Place> place = process->GetAddresses().Resolve(address);
    if (!place)
      return place.takeError();
    if (!place->device || (!place->view && place->space != MemorySpace::GM))
      return place->Read(0, {});
    subject.device = place->device.get();
    subject.view = place->view.value_or(Viewpoint());
    // A pointer of no class may lead to the stack or to global memory.
    const bool is_global = place->space == MemorySpace::Stack &&
                           subject.address >= kStackWindowEnd;
    subject.space = is_global ? MemorySpace::GM : place->space;
    return Error::success();
  }
  if (std::optional<Load> load =
          process ? process->FindLoad(address) : std::nullopt) {
    subject.device = load->device.get(); // A kernel's constants.
    return Error::success();
  }
  // Host code keeps the device's addresses in ordinary pointers.
  for (const std::shared_ptr<Device> &device :
       process ? process->GetDevices() : std::vector<std::shared_ptr<Device>>())
    if (auto *live = dynamic_cast<LiveDevice *>(device.get());
        live && live->FindAllocation(address))
      subject.device = live;
  subject.read_host = [host = context.GetProcessSP()](
                          uint64_t at, llvm::MutableArrayRef<uint8_t> bytes) {
    Status status;
    const size_t done =
        host->ReadMemoryFromInferior(at, bytes.data(), bytes.size(), status);
    return done == bytes.size()
               ? Error::success()
               : Fail("cannot read the host's memory at {0:x}", at + done);
  };
  return Error::success();
}

Expected<Subject> DescribeValue(const ExecutionContext &context,
                                lldb::ValueObjectSP value,
                                llvm::StringRef name) {
  Status status;
  CompilerType type = value->GetCompilerType().GetCanonicalType();
  if (type.IsReferenceType() ||
      (type.IsPointerType() && IsTensor(type.GetPointeeType())))
    if (lldb::ValueObjectSP target = value->Dereference(status))
      value = target;
  type = value->GetCompilerType();

  if (const std::shared_ptr<ThreadAscend> core = GetCoreOf(*value);
      core && IsTensor(type)) {
    Expected<TensorObject> tensor = TensorObject::Read(*value, *core);
    if (!tensor)
      return Fail("{0} is {1}", Printable(name), toString(tensor.takeError()));
    tensor->subject.name = name;
    return tensor->subject;
  }

  Subject subject{name.str()};
  CompilerType element;
  addr_t address = LLDB_INVALID_ADDRESS;
  if (type.IsPointerType(&element)) {
    address = value->GetPointerValue().address;
  } else if (type.IsArrayType()) {
    if (auto place = value->GetAddressOf(); place.type != eAddressTypeHost)
      address = value->GetLoadAddress();
    element = type;
    if (uint64_t size =
            llvm::expectedToOptional(value->GetByteSize()).value_or(0))
      subject.size = size;
  } else if (name.ends_with(']')) {
    return Fail("{0} is one element; for those from there on, write &{0}",
                Printable(name));
  } else {
    return Fail("{0} has the type {1}; name a tensor, a pointer, an array, or "
                "a place such as GM:0x12c0c0010000",
                Printable(name), type.GetDisplayTypeName().GetStringRef());
  }
  CompilerType inner;
  for (uint64_t extent = 0; element.IsArrayType(&inner, &extent);
       element = inner)
    if (subject.size)
      subject.shape.push_back(extent);
  if (address == LLDB_INVALID_ADDRESS)
    return Fail("{0} is not in memory; show it with `p`", Printable(name));
  if (address == 0)
    return Fail("{0} is null", Printable(name));
  subject.type = GetElementType(element);
  subject.may_be_untyped =
      type.IsPointerType() && subject.type == ElementType::UInt8;
  if (Error error = SetPlace(context, address, subject))
    return error;
  return subject;
}

/// The types under which the variables of a stack see a region.
class TypeSearch {
public:
  TypeSearch(ThreadAscend &core, const Region &region)
      : m_core(core), m_region(region) {
    for (uint32_t index = 0; index < kMostFrames; ++index)
      if (const lldb::StackFrameSP frame = core.GetStackFrameAtIndex(index))
        if (const lldb::VariableListSP variables =
                frame->GetInScopeVariableList(false))
          for (const lldb::VariableSP &variable : *variables)
            Visit(frame->GetValueObjectForFrameVariable(variable,
                                                        lldb::eNoDynamicValues),
                  0);
  }

  /// With a variable that has each.
  std::map<ElementType::Id, std::string> found;

private:
  void Visit(const lldb::ValueObjectSP &value, unsigned depth) {
    if (!value || value->GetError().Fail() || depth > kDeepestMember)
      return;
    const CompilerType type = value->GetCompilerType();
    if (IsTensor(type)) {
      if (auto tensor =
              llvm::expectedToOptional(TensorObject::Read(*value, m_core));
          tensor && !tensor->subject.IsLocal())
        Note(*value, tensor->subject.address, tensor->subject.type);
    } else if (type.IsPointerType() && value->GetName() != "this") {
      if (const auto element = GetElementType(type.GetPointeeType());
          element != ElementType::UInt8)
        Note(*value, value->GetValueAsUnsigned(0), element);
    } else if (!type.IsArrayType() && !type.IsReferenceType()) {
      for (uint32_t i = 0; i < value->GetNumChildrenIgnoringErrors(); ++i)
        Visit(value->GetChildAtIndex(i), depth + 1);
    }
  }

  void Note(ValueObject &value, uint64_t address,
            std::optional<ElementType> type) {
    if (type && m_region.Contains(address) &&
        (m_region.shape.empty() || Fills(m_region.shape, *type, m_region.size)))
      found.try_emplace(type->GetId(), value.GetName().GetString());
  }

  ThreadAscend &m_core;
  const Region &m_region;
};

void FindType(const ExecutionContext &context, const CoreFile *file,
              const Region &region, Subject &subject) {
  if (const auto type = file ? FindTypeInJson(file->GetDescription(), region)
                             : std::nullopt) {
    subject.type = type;
    subject.type_source = "the kernel's JSON";
  } else if (ThreadAscend *core = ThreadAscend::Of(context.GetThreadPtr())) {
    if (const TypeSearch search(*core, region); search.found.size() == 1)
      std::tie(subject.type, subject.type_source) = *search.found.begin();
  }
}

/// Adds what is known of the buffer around a subject in global memory.
void Complete(const ExecutionContext &context, Subject &subject) {
  const Region *region = subject.numbered_region;
  const auto *file = dynamic_cast<CoreFile *>(subject.device);
  Region allocation;
  if (file && !region)
    region = file->GetDescription().FindRegion(subject.address);
  if (auto *live = dynamic_cast<LiveDevice *>(subject.device))
    if (const std::optional<Allocation> found =
            live->FindAllocation(subject.address))
      region = &(allocation = {.address = found->address, .size = found->size});
  if (!region)
    return;
  subject.Adopt(*region);
  if ((!subject.type || subject.may_be_untyped) &&
      ascend::IsTensor(region->kind))
    FindType(context, file, *region, subject);
}

Expected<Subject> FindUnfinished(const ExecutionContext &context,
                                 llvm::StringRef what) {
  DeviceProcess *process = DeviceProcess::Of(context.GetProcessPtr());
  const Place place =
      process ? process->GetPlace(context.GetThreadPtr(), MemorySpace::GM)
              : Place();
  if (Subject::IsPlace(what)) {
    if (!place.device)
      return Fail("{0} needs a device; stop in a kernel, or open a core file",
                  Printable(what));
    llvm::ArrayRef<Region> regions;
    if (const auto *file = dynamic_cast<CoreFile *>(place.device.get()))
      regions = file->GetDescription().regions;
    return Subject::Parse(what, *place.device, place.view, regions);
  }
  Expected<lldb::ValueObjectSP> value = Evaluate(context, what);
  if (!value)
    return value.takeError();
  return DescribeValue(context, *value, what);
}

} // namespace

Expected<lldb::ValueObjectSP> Evaluate(const ExecutionContext &context,
                                       llvm::StringRef text) {
  // A path also reaches what is partly optimised out, but its `x[i]` is a copy.
  lldb::ValueObjectSP value =
      text.contains('[') ? nullptr : FindVariable(context, text);
  if (!value) {
    EvaluateExpressionOptions options;
    options.SetSuppressPersistentResult(true);
    // With them `x y` would stand for `x; y`.
    options.SetAutoApplyFixIts(false);
    context.GetTargetRef().EvaluateExpression(
        text, context.GetBestExecutionContextScope(), value, options);
  }
  if (!value || value->GetError().Fail()) {
    llvm::StringRef cause =
        value ? value->GetError().AsCString() : "it has no value";
    // Of a compiler's diagnostic, only the words.
    llvm::SmallVector<llvm::StringRef> groups;
    if (llvm::Regex("> ?:[0-9]+:[0-9]+: ([^\n]*)").match(cause, &groups))
      cause = groups[1];
    while (cause.consume_front("error: ")) {
    }
    return Fail("cannot evaluate '{0}': {1}", Printable(text), cause.trim());
  }
  return value->GetNonSyntheticValue();
}

Expected<Subject> FindSubject(const ExecutionContext &context,
                              llvm::StringRef what) {
  Expected<Subject> subject = FindUnfinished(context, what);
  if (subject && subject->device && !subject->IsLocal())
    Complete(context, *subject);
  return subject;
}

std::optional<uint64_t> FindOnCore(const ExecutionContext &context,
                                   const Subject &subject, CoreId core) {
  const auto thread = DeviceProcess::Of(context.GetProcessPtr())
                          ->FindThread(*subject.device, core);
  if (!thread || !context.HasFrameScope() || Subject::IsPlace(subject.name))
    return std::nullopt;
  for (uint32_t index = 0; index < kMostFrames; ++index) {
    const lldb::StackFrameSP frame = thread->GetStackFrameAtIndex(index);
    if (!frame ||
        frame->GetFrameBlock() != context.GetFrameRef().GetFrameBlock())
      continue;
    const auto other = llvm::expectedToOptional(
        FindSubject(ExecutionContext(frame), subject.name));
    if (other && other->device && other->space == subject.space)
      return other->address;
  }
  return std::nullopt;
}

} // namespace ascend::plugin
