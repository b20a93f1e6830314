#include "lldb/plugin/core/ProcessAscendCore.h"

#include "libascend/binary/ElfFile.h"
#include "libascend/chip/Names.h"
#include "libascend/core/KernelSearch.h"
#include "libascend/support/Text.h"
#include "lldb/plugin/symbols/ObjectFileAscend.h"
#include "lldb/plugin/target/KernelModules.h"
#include "lldb/plugin/target/Stops.h"

#include "llvm/BinaryFormat/Magic.h"

namespace ascend::plugin {

/// Everything but a host's core, so that a file that is no core at all is named
/// for what it is.
static lldb::ProcessSP CreateInstance(lldb::TargetSP target,
                                      lldb::ListenerSP listener,
                                      const FileSpec *path, bool can_connect) {
  if (!path || can_connect)
    return nullptr;
  SharedBytes file = expectedToOptional(SharedBytes::Open(path->GetPath()))
                         .value_or(SharedBytes());
  llvm::file_magic magic = llvm::identify_magic(llvm::toStringRef(file.bytes));
  std::optional<ElfKind> kind = ElfKind::Of(file.bytes);
  if (magic == llvm::file_magic::minidump ||
      magic == llvm::file_magic::macho_core ||
      (magic == llvm::file_magic::elf_core && kind &&
       kind->machine != kDeviceMachine))
    return nullptr;
  return std::make_shared<ProcessAscendCore>(target, listener, *path);
}

void ProcessAscendCore::Initialize() {
  PluginManager::RegisterPlugin("ascend-core", "Ascend device core files.",
                                CreateInstance);
}

Status ProcessAscendCore::DoLoadCore() {
  auto file = CoreFile::Open(GetCoreFile().GetPath());
  if (!file)
    return Status::FromError(file.takeError());
  m_file = std::move(*file);
  llvm::append_range(m_warnings, m_file->GetWarnings());
  SetID(1);
  SetCanJIT(false);

  // The user's file may be a host program, of which only the kernels matter.
  Target &target = GetTarget();
  KernelQuery query = MakeKernelQuery(*m_file);
  for (const lldb::ModuleSP &module : target.GetImages().Modules())
    if (std::shared_ptr<KernelCode> code = ObjectFileAscend::GetCode(module))
      query.user_images.push_back(code->GetImage());
  if (lldb::ModuleSP program = target.GetImages().GetModuleAtIndex(0))
    query.user_file = program->GetFileSpec().GetPath();
  target.ClearModules(/*delete_locations=*/true);
  target.SetArchitecture(
      ArchSpec(eArchTypeELF, kDeviceMachine, LLDB_INVALID_CPUTYPE),
      /*set_platform=*/false, /*merge=*/false);

  FoundKernel found = SearchForKernel(query);
  llvm::erase(found.warnings, found.user_refusal);
  llvm::append_range(m_warnings, found.warnings);
  if (found.image)
    LoadKernel(*found.image);
  m_offer = {.refusal = found.user_refusal};
  return {};
}

void ProcessAscendCore::LoadKernel(const DeviceImage &image) {
  llvm::StringRef name = image.GetName();
  Expected<lldb::ModuleSP> module = GetModuleToLoad(
      GetTarget(), image, FileSystem::Instance().Exists(name) ? name : "");
  if (!module)
    m_warnings.push_back(toString(module.takeError()));
  else if (std::optional<llvm::AddressRange> range = m_file->GetCodeRange())
    AddLoad(m_file, *module, range->start());
  else
    GetTarget().GetImages().AppendIfNeeded(*module, /*notify=*/false);
}

/// `image add` can give the kernel later, and it faces the same test.
void ProcessAscendCore::DidAddImage(const lldb::ModuleSP &module) {
  if (!m_file)
    return;
  if (FindLoad(module)) {
    m_offer.has_match = true;
    return;
  }
  const DeviceImage &image = ObjectFileAscend::GetCode(module)->GetImage();
  KernelQuery query = MakeKernelQuery(*m_file);
  query.user_images = {image};
  query.folder.clear();
  query.trees.clear();
  if (std::string refusal = SearchForKernel(query).user_refusal;
      !refusal.empty()) {
    if (m_offer.refusal.empty() ||
        image.FindKernel(m_file->GetDescription().kernel.name))
      m_offer.refusal = refusal;
    m_offer.refused.Append(module, /*notify=*/false);
    return;
  }
  m_offer.has_match = true;
  for (const Load &load : GetLoads()) {
    RemoveLoad(load);
    GetTarget().GetImages().Remove(load.module);
  }
  LoadKernel(image);
  Flush();
}

/// LLDB shows nothing without a thread, so a file with no cores gets one that
/// stands for the launch.
Fault ProcessAscendCore::MakeLaunchState() {
  for (const Load &load : GetLoads())
    if (const Kernel *kernel = load.code->GetImage().FindKernel(
            m_file->GetDescription().kernel.name)) {
      const KernelEntry &entry = kernel->entries.front();
      return {{.id = {entry.core_type.value_or(CoreType::AIC)},
               .pc = load.base + entry.address}};
    }
  return {};
}

bool ProcessAscendCore::DoUpdateThreadList(ThreadList &old_list,
                                           ThreadList &new_list) {
  new_list = old_list;
  if (old_list.GetSize(/*can_update=*/false))
    return true;
  auto add = [&](const Fault &state, std::string name, std::string reason) {
    auto thread = std::make_shared<ThreadAscend>(
        *this, ThreadAscend::GetThreadId(0, state.core.id), m_file, name);
    thread->Update(state);
    thread->SetReason(reason);
    new_list.AddThread(thread);
    return thread;
  };
  std::optional<Viewpoint> focus = m_file->GetFocus();
  if (!focus) {
    add(MakeLaunchState(), "launch",
        m_file->GetDescription().launch.block_count ? "captured launch"
                                                    : "no core was recorded");
    return true;
  }

  // msDebug shows the device as thread #1, so the focus comes first.
  std::vector<Fault> faults = m_file->GetFaults().vec();
  std::ranges::sort(faults, {}, [&](const Fault &fault) {
    return std::pair(fault.core.id != focus->core, fault.core.id);
  });
  for (const Fault &fault : faults) {
    CoreId id = fault.core.id;
    auto thread = add(fault, GetName(id), m_file->GetStopReason(id));
    if (const auto &stop = m_file->GetDescription().live_stop;
        stop && stop->hidden_frames.contains(id))
      thread->SetReason(thread->GetReason(), stop->hidden_frames.at(id));
    if (id == focus->core)
      thread->FocusOn(focus->thread);
  }
  return true;
}

void ProcessAscendCore::RefreshStateAfterStop() {
  for (auto [index, thread] : llvm::enumerate(GetDeviceThreads()))
    thread->ReportStop(index ? lldb::eStopReasonNone
                             : lldb::eStopReasonException);
}

Status ProcessAscendCore::WillResume() {
  return Status::FromError(
      Fail("a core file cannot run; replay its launch with `{0}`",
           GetReplayCommand()));
}

std::string ProcessAscendCore::GetReplayCommand() const {
  return "msdebug -- msdebug-launch --from-core " +
         Printable(QuoteForShell(GetCoreFile().GetPath()));
}

size_t ProcessAscendCore::ReadMemory(addr_t address, void *buffer, size_t size,
                                     Status &status) {
  if (!Accelerator::IsQualified(address))
    address = GetAddresses().Qualify({m_file}, address);
  return *ReadDeviceMemory(address, buffer, size, status);
}

void ProcessAscendCore::ReportProblems(CommandReturnObject &result,
                                       bool is_the_cause) {
  for (const std::string &warning : std::exchange(m_warnings, {}))
    result.AppendWarning(warning);
  Offer offer = std::exchange(m_offer, {});
  // Their types and lines must not be taken for the kernel's.
  GetTarget().GetImages().Remove(offer.refused);
  if (offer.has_match || offer.refusal.empty())
    return;
  if (is_the_cause)
    result.AppendError(offer.refusal);
  else
    result.AppendWarning(offer.refusal);
}

void ProcessAscendCore::DidRunCommand(CommandReturnObject &result) {
  // An IDE or a script opens the file with no command, and then wants the
  // output of its first one to itself.
  bool is_opening =
      !m_has_reported && result.GetOutputString().contains(") was loaded.");
  ReportProblems(result, is_opening || m_has_reported);
  m_has_reported = true;
  if (!m_file || !is_opening)
    return;
  if (auto *thread =
          ThreadAscend::Of(GetThreadList().GetSelectedThread().get()))
    FocusOn(*thread, result.GetOutputStream());
  if (m_file->GetFaults().empty() &&
      m_file->GetDescription().launch.block_count)
    result.AppendMessage("  This is a capture of a launch, with its arguments "
                         "and memory. To run it: " +
                         GetReplayCommand());
}

} // namespace ascend::plugin
