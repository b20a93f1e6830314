// Shows a faulted task to the core file writer.
#include "libascend/core/FileName.h"
#include "libascend/core/Format.h"
#include "libascend/core/Writer.h"
#include "libascend/support/Text.h"
#include "simulator/device/ErrorRecord.h"
#include "simulator/device/FaultReport.h"
#include "simulator/device/Registers.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

namespace ascend::simulator {
namespace {

using Buffer = llvm::MutableArrayRef<uint8_t>;

class FaultedDevice final : public Device {
public:
  FaultedDevice(const Settings &settings, DeviceMemory &memory,
                const Task &task)
      : m_settings(settings), m_memory(memory), m_registers(GetChip()) {
    for (const Core *core : task.cores) {
      m_states.push_back(core->GetState());
      m_cores[core->GetId()] = core;
    }
  }

  const Chip &GetChip() const override { return m_settings.chip; }
  uint32_t GetId() const override { return m_settings.id; }
  Expected<llvm::ArrayRef<CoreState>> GetCores() override { return m_states; }
  bool HasErrorRecord(CoreId core) const override {
    return m_cores.at(core)->fault.has_value();
  }

  Expected<std::vector<Warp>> GetWarps(CoreId id) override {
    const Simt &simt = m_cores.at(id)->GetSimt();
    std::vector<Warp> warps;
    for (unsigned warp = 0; warp < CountWarps(simt.GetDim()); ++warp)
      warps.push_back(simt.GetWarp(warp));
    return warps;
  }

  Expected<std::vector<uint16_t>> GetErrorBits(CoreId core) override {
    const ErrorBit *bit = ErrorRecord(*m_cores.at(core)).GetBit();
    return bit ? std::vector{bit->code} : std::vector<uint16_t>();
  }

  Error ReadMemory(Viewpoint view, MemorySpace space, uint64_t address,
                   Buffer bytes) override {
    const Core &core = *m_cores.at(view.core);
    if (space == MemorySpace::GM)
      return ReadGlobal(address, bytes);
    if (space == MemorySpace::Stack)
      return CopyFrom(
          core.LocateWindow(view.thread ? core.GetSimt().GetThread(*view.thread)
                                        : core.GetScalar(),
                            address, bytes.size()),
          address, bytes);
    std::optional<Memory> memory = ToMemory(space);
    return CopyFrom(memory ? core.LocateLocal(*memory, address, bytes.size())
                           : nullptr,
                    address, bytes);
  }

  Error ReadGlobal(uint64_t address, Buffer bytes) override {
    uint64_t window = core_format::GetWindowAddress(address);
    for (auto [id, core] : m_cores)
      if (const uint8_t *stack =
              core->GetScalar().stack.Locate(window, bytes.size()))
        return CopyFrom(stack, address, bytes);
    return CopyFrom(m_memory.Locate(address, bytes.size()), address, bytes);
  }

  Error ReadRegisterCell(CoreId id, uint64_t address, Buffer bytes) override {
    const Register *reg = m_registers.Find(address);
    std::optional<wire::Block> cell;
    if (reg && reg->access == Register::Access::CoreOnly)
      wire::Pack(cell.emplace(), ErrorRecord(*m_cores.at(id)).Read(reg->name));
    else if (reg)
      cell = m_registers.Read(*m_cores.at(id), *reg, address);
    return CopyFrom(cell ? cell->data() : nullptr, address, bytes);
  }

private:
  Error CopyFrom(const uint8_t *from, uint64_t address, Buffer to) const {
    if (!from)
      return Fail("there is no such memory");
    if (NotComputed::Run run = m_memory.not_computed.FindRun(from, to.size());
        run.size)
      return llvm::make_error<NotComputedError>(address + run.offset, run.size);
    std::copy_n(from, to.size(), to.begin());
    return Error::success();
  }

  const Settings &m_settings;
  DeviceMemory &m_memory;
  Registers m_registers;
  std::vector<CoreState> m_states;
  std::map<CoreId, const Core *> m_cores;
};

/// A kernel has no list of its tensors here, so each allocation that the
/// arguments point into is taken for one.
void AddTensors(DeviceMemory &memory, DeviceMemory::Range arguments,
                std::vector<Region> &regions) {
  const uint8_t *bytes = memory.Locate(arguments.address, arguments.size);
  std::set<uint64_t> seen{arguments.address};
  for (uint64_t offset = 0;
       bytes && offset + sizeof(uint64_t) <= arguments.size;
       offset += sizeof(uint64_t))
    if (auto range =
            memory.FindRange(llvm::support::endian::read64le(bytes + offset));
        range && seen.insert(range->address).second)
      regions.push_back(
          {RegionKind::GeneralTensor, range->address, range->size});
}

CoreDescription Describe(const Settings &settings, DeviceMemory &memory,
                         const Task &task) {
  CoreDescription description{
      .kernel = {task.kernel->name, task.program->GetImage().GetBytes()},
      .launch = {settings.soc, task.stream, task.id, task.blocks,
                 task.kernel->tiling_key}};
  std::vector<Region> &regions = description.regions;
  regions.push_back(
      {RegionKind::Arguments, task.arguments.address, task.arguments.size});
  AddTensors(memory, task.arguments, regions);
  for (const Core *core : task.cores) {
    const Window &stack = core->GetScalar().stack;
    regions.push_back(
        {.kind = RegionKind::Stack,
         .address = core_format::ResolveStackAddress(stack.address),
         .size = stack.size,
         .core = core->GetId()});
    if (core->GetPosition() != Position::Simt || !core->fault)
      continue;
    for (unsigned number = 0; number < CountThreads(core->GetSimt().GetDim());
         ++number) {
      const Context &thread = core->GetSimt().GetThread(number);
      uint64_t end = thread.stack.address + thread.stack.size,
               top = std::clamp(thread.x[kStackPointer], thread.stack.address,
                                end);
      description.thread_stacks.push_back(
          {{core->GetId(), uint16_t(number)}, top, uint32_t(end - top)});
    }
  }
  regions.push_back({RegionKind::KernelImage, task.program->GetRange().address,
                     task.program->GetRange().size});
  return description;
}

} // namespace

Expected<std::string> DumpCore(const Settings &settings, DeviceMemory &memory,
                               const Task &task) {
  using llvm::sys::Process;
  llvm::SmallString<128> path(
      Process::GetEnv("ASCEND_DUMP_PATH")
          .value_or(Process::GetEnv("ASCEND_WORK_PATH").value_or(".")));
  llvm::sys::path::append(path, "extra-info", "data-dump",
                          llvm::Twine(settings.id));
  if (std::error_code error = llvm::sys::fs::create_directories(
          path, true, llvm::sys::fs::owner_all))
    return Fail(
        "cannot make '{0}': {1}; set ASCEND_DUMP_PATH to a writable folder",
        Printable(path), error.message());
  llvm::sys::path::append(path,
                          MakeCoreFileName(task.kernel->entries.front().symbol,
                                           task.stream, task.id));
  FaultedDevice device(settings, memory, task);
  if (Error error = WriteCore(device, Describe(settings, memory, task), path))
    return error;
  return path.str().str();
}

} // namespace ascend::simulator
