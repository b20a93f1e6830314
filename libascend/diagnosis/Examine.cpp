#include "libascend/diagnosis/Examine.h"

#include "libascend/core/KernelSearch.h"
#include "libascend/diagnosis/Hang.h"
#include "libascend/diagnosis/Operands.h"
#include "libascend/unwind/CallStack.h"

namespace ascend {
namespace {

CoreFault Convert(const Device &device, const Fault &fault) {
  CoreFault core{.chip = &device.GetChip(),
                 .type = fault.core.id.type,
                 .id = fault.core.id.index,
                 .block = fault.core.block,
                 .has_all_codes = true,
                 .corrections = fault.corrections,
                 .fields = fault.fields,
                 .position = fault.core.position};
  if (fault.core.pc)
    core.raw_pc = fault.core.pc;
  for (const ErrorBit *bit : fault.bits)
    core.error_codes.push_back(bit->code);
  llvm::sort(core.error_codes);
  return core;
}

bool WasAskedToStop(const Fault &fault) {
  return fault.core.status == CoreStatus::Breakpoint ||
         fault.core.status == CoreStatus::Stepped;
}

/// A live device does not say why it stopped a core that has no error bit.
void DoubtLoops(Failure &failure) {
  for (CoreFault &core : failure.cores)
    if (core.wait && core.wait->kind == Wait::Kind::Loop)
      core.wait->never_came = "a loop that ran out of time, unless a memory "
                              "check of the simulator stopped it";
}

/// Gives the cores their entry points, and the failure its kernel's name.
void FindEntries(Failure &failure, const PlacedKernel &loaded) {
  const DeviceImage &image = loaded.image;
  const Kernel *kernel = image.FindKernel(failure.kernel);
  for (const CoreFault &core : failure.cores)
    if (!kernel && core.raw_pc)
      kernel = image.FindKernelAt(*core.raw_pc - loaded.address);
  if (!kernel && image.GetKernels().size() == 1)
    kernel = &image.GetKernels().front();
  if (!kernel)
    return;
  FillIn(failure.kernel, kernel->name);
  for (CoreFault &core : failure.cores)
    if (const KernelEntry *entry = kernel->GetEntry(*core.type))
      core.entry_pc = loaded.address + entry->address;
}

/// The inline chain ends at a real function, which may still be the library's.
void AddCallers(Device &device, const PlacedKernel &loaded, CodeReader &code,
                Failure &failure) {
  constexpr size_t kMostCallers = 16;
  std::shared_ptr<KernelCode> rules;
  for (CoreFault &core : failure.cores) {
    if (!core.place || core.place->frames.empty() ||
        core.place->FindUsersFrame())
      continue;
    if (!rules && errorToBool(KernelCode::Create(loaded.image).moveInto(rules)))
      return;
    CallStack stack(device, {core.GetCoreId()}, {rules, loaded.address},
                    *core.GetPc(), *core.raw_pc, core.position);
    for (size_t index = 1; index <= kMostCallers; ++index) {
      const Frame *frame = stack.GetFrame(index);
      if (!frame)
        break;
      if (auto caller = code.Describe(frame->GetLookupPc() - loaded.address))
        llvm::append_range(core.place->frames, caller->frames);
    }
  }
}

void ExamineTask(const StoppedDevice &stop, llvm::ArrayRef<Fault> faults,
                 Failure &failure) {
  const Fault &first = *FindFirstFault(faults);
  failure.device_id = stop.device.GetId();
  FillIn<uint64_t>(failure.stream, first.core.stream);
  FillIn<uint64_t>(failure.task, first.core.task);
  for (const Fault &fault : faults) {
    failure.cores.push_back(Convert(stop.device, fault));
    failure.cores.back().sequence = failure.cores.size();
  }

  std::optional<PlacedKernel> loaded = stop.find_kernel(first.core.pc);
  std::optional<CodeReader> code;
  if (loaded)
    if (Error error = CodeReader::Create(loaded->image).moveInto(code))
      failure.caveats.push_back(toString(std::move(error)));
  if (code) {
    failure.binary = code->GetUse(loaded->verified);
    FindEntries(failure, *loaded);
    for (CoreFault &core : failure.cores)
      code->Place(core, loaded->address);
    AddCallers(stop.device, *loaded, *code, failure);
  }

  // Without the code, an exception with no error bit may as well be a trap.
  bool has_failed =
      first.IsFaulting() ||
      llvm::any_of(failure.cores, std::mem_fn(&CoreFault::is_at_trap));
  failure.is_stuck =
      !has_failed && (code || first.core.status != CoreStatus::Exception);
  if (code && failure.is_stuck)
    ExplainHang(failure, *code, &stop.device);
  else if (code)
    DescribeOperands(failure, *code, stop.device, stop.regions);
  if (first.core.status == CoreStatus::Exception && !first.reported)
    DoubtLoops(failure);
  if (failure.is_stuck && llvm::any_of(faults, WasAskedToStop))
    failure.caveats.push_back(
        "The kernel was only paused, and may yet finish.");
}

Expected<std::vector<Failure>> ExamineTasks(const StoppedDevice &stop,
                                            const Failure &known) {
  Expected<std::vector<Fault>> faults = AnalyzeFaults(stop.device);
  if (!faults)
    return faults.takeError();
  using Id = std::optional<uint32_t>;
  std::map<std::pair<Id, Id>, std::vector<Fault>> tasks;
  for (const Fault &fault : *faults)
    tasks[{fault.core.stream, fault.core.task}].push_back(fault);

  bool was_paused = llvm::any_of(*faults, [&](const Fault &fault) {
    return stop.get_stop_reason(fault.core.id) == "signal SIGSTOP";
  });
  std::vector<Failure> failures;
  for (const auto &[id, task] : tasks)
    if (was_paused || llvm::none_of(task, WasAskedToStop) ||
        llvm::any_of(task, std::mem_fn(&Fault::IsFaulting)))
      ExamineTask(stop, task, failures.emplace_back(known));
  SortBy(failures, &Failure::is_stuck);
  return failures;
}

void ReadArguments(CoreFile &core, Failure &failure) {
  constexpr uint64_t kMostWords = 64;
  const Region *block = core.GetDescription().FindRegion(RegionKind::Arguments);
  if (!block)
    return;
  llvm::ArrayRef<uint8_t> bytes =
      core.ViewGlobal(block->address, std::min(block->size, kMostWords * 8));
  for (uint64_t index = 0; index < bytes.size() / 8; ++index)
    failure.arguments[index] =
        llvm::support::endian::read64le(&bytes[index * 8]);
  for (CoreFault &faulted : failure.cores)
    faulted.argument_block = block->address;
}

} // namespace

Expected<std::vector<Failure>> Examine(const StoppedDevice &stop) {
  return ExamineTasks(stop, {.source = Failure::Source::Debugger});
}

Expected<std::vector<Failure>> Examine(CoreFile &core, FindKernel find_kernel) {
  const CoreDescription &description = core.GetDescription();
  const LaunchInfo &launch = description.launch;
  auto get_stop_reason = [&](CoreId id) { return core.GetStopReason(id); };
  Expected<std::vector<Failure>> failures =
      ExamineTasks({core, find_kernel, description.regions, get_stop_reason},
                   {.source = Failure::Source::Core,
                    .origin = {.file = core.GetPath().str()},
                    .kernel = description.kernel.name,
                    .stream = launch.stream,
                    .task = launch.task,
                    .tiling_key = launch.tiling_key,
                    .block_count = launch.block_count,
                    .caveats = core.GetWarnings()});
  if (!failures)
    return failures;
  for (Failure &failure : *failures) {
    ReadArguments(core, failure);
    if (failure.binary && failure.binary->path == kEmbeddedKernelName)
      failure.binary->path = failure.origin.file + "(its kernel)";
  }
  return failures;
}

} // namespace ascend
