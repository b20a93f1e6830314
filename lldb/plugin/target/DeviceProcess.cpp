#include "lldb/plugin/target/DeviceProcess.h"

#include "lldb/plugin/symbols/ObjectFileAscend.h"
#include "lldb/plugin/target/ThreadAscend.h"

namespace ascend::plugin {

DeviceProcess *DeviceProcess::Of(Process *process) {
  return dynamic_cast<DeviceProcess *>(process);
}

std::optional<Load> DeviceProcess::FindLoad(addr_t lldb_address) const {
  std::scoped_lock lock(m_loads_mutex);
  auto after = m_loads.upper_bound(lldb_address);
  if (after == m_loads.begin())
    return std::nullopt;
  const Load &load = std::prev(after)->second;
  return load.Contains(load.FromLldb(lldb_address)) ? std::optional(load)
                                                    : std::nullopt;
}

std::optional<Load> DeviceProcess::FindLoad(const Device &device,
                                            uint64_t address) const {
  if (auto load = FindLoad(address); load && load->device.get() == &device)
    return load;
  std::scoped_lock lock(m_loads_mutex);
  for (const Load &load : llvm::make_second_range(m_loads))
    if (load.device.get() == &device && load.Contains(address))
      return load;
  return std::nullopt;
}

std::optional<Load>
DeviceProcess::FindLoad(const lldb::ModuleSP &module) const {
  std::scoped_lock lock(m_loads_mutex);
  for (const Load &load : llvm::make_second_range(m_loads))
    if (load.module == module)
      return load;
  return std::nullopt;
}

std::vector<Load> DeviceProcess::GetLoads() const {
  std::scoped_lock lock(m_loads_mutex);
  auto loads = llvm::make_second_range(m_loads);
  return {loads.begin(), loads.end()};
}

void DeviceProcess::AddLoad(const std::shared_ptr<Device> &device,
                            const lldb::ModuleSP &module, uint64_t base) {
  Load load{{ObjectFileAscend::GetCode(module), base}, device, module, base};
  {
    std::scoped_lock lock(m_loads_mutex);
    auto after = m_loads.lower_bound(base + load.code->GetSize());
    if (after != m_loads.begin()) {
      const auto &[start, other] = *std::prev(after);
      if (start + other.code->GetSize() > base)
        load.lldb_base = m_addresses.Qualify({device}, base);
    }
    m_loads[load.lldb_base] = load;
  }
  Target &target = AsProcess().GetTarget();
  bool changed = false;
  module->SetLoadAddress(target, load.lldb_base, /*value_is_offset=*/true,
                         changed);
  target.GetImages().AppendIfNeeded(module, /*notify=*/false);
  ModuleList modules;
  modules.Append(module);
  target.ModulesDidLoad(modules);
}

void DeviceProcess::RemoveLoad(const Load &load) {
  ModuleList modules;
  modules.Append(load.module);
  AsProcess().GetTarget().ModulesDidUnload(modules, /*delete_locations=*/false);
  std::scoped_lock lock(m_loads_mutex);
  m_loads.erase(load.lldb_base);
}

/// A build with debug information takes the place of the same code without.
void DeviceProcess::DidAddImage(const lldb::ModuleSP &module) {
  const DeviceImage &image = ObjectFileAscend::GetCode(module)->GetImage();
  if (!image.HasDebugInfo() || FindLoad(module))
    return;
  for (const Load &load : GetLoads()) {
    if (load.code->GetImage().HasDebugInfo() || !load.code->IsBuildOf(image))
      continue;
    RemoveLoad(load);
    AsProcess().GetTarget().GetImages().Remove(load.module);
    AddLoad(load.device, module, load.base);
    AsProcess().Flush();
    return;
  }
}

std::vector<std::shared_ptr<ThreadAscend>> DeviceProcess::GetDeviceThreads() {
  std::vector<std::shared_ptr<ThreadAscend>> threads;
  AsProcess().UpdateThreadListIfNeeded();
  for (const lldb::ThreadSP &thread : AsProcess().Threads())
    if (ThreadAscend::Of(thread.get()))
      threads.push_back(std::static_pointer_cast<ThreadAscend>(thread));
  return threads;
}

std::shared_ptr<ThreadAscend> DeviceProcess::FindThread(const Device &device,
                                                        CoreId core) {
  for (const std::shared_ptr<ThreadAscend> &thread : GetDeviceThreads())
    if (thread->GetDevice().get() == &device &&
        thread->GetState().core.id == core)
      return thread;
  return nullptr;
}

Place DeviceProcess::GetPlace(Thread *thread, MemorySpace space) {
  if (ThreadAscend *core = ThreadAscend::Of(thread))
    return {core->GetDevice(), core->GetViewpoint(), space};
  std::vector<std::shared_ptr<Device>> devices = GetDevices();
  return {devices.empty() ? nullptr : devices.front(), std::nullopt, space};
}

std::optional<size_t> DeviceProcess::ReadDeviceMemory(addr_t address,
                                                      void *buffer, size_t size,
                                                      Status &status) {
  llvm::MutableArrayRef bytes(static_cast<uint8_t *>(buffer), size);
  std::optional<Load> load = FindLoad(address);
  // A disassembler asks for more than it needs.
  if (load)
    bytes = bytes.take_front(load->lldb_base + load->code->GetSize() - address);
  if (!load && !Accelerator::IsQualified(address))
    return std::nullopt;
  auto read = [&](size_t offset, size_t count) {
    return Accelerator::IsQualified(address)
               ? m_addresses.Read(address + offset, bytes.slice(offset, count))
               : load->device->ReadGlobal(address + offset,
                                          bytes.slice(offset, count));
  };
  status = Status::FromError(read(0, bytes.size()));
  if (status.Success())
    return bytes.size();

  // A string or an IDE's memory view asks for more than a buffer may hold, and
  // is to get what there is. That is not worth the requests for a mere number.
  constexpr size_t kLargestNumber = 8;
  // Nor is it where nothing can be read, as each request may be timing out.
  if (bytes.size() <= kLargestNumber || llvm::errorToBool(read(0, 1)))
    return 0;
  size_t done = 0;
  for (size_t count = std::bit_floor(bytes.size() - 1); count; count /= 2)
    if (done + count < bytes.size() && !llvm::errorToBool(read(done, count)))
      done += count;
  std::ranges::fill(bytes.drop_front(done), 0); // LLDB looks there for a NUL.
  return done;
}

MemoryRegionInfo DeviceProcess::DescribeRegion(addr_t address) const {
  uint64_t plain = Accelerator::GetPlainAddress(address);
  std::optional<Place> place =
      llvm::expectedToOptional(m_addresses.Resolve(address));
  MemoryRegionInfo region;
  region.GetRange() = {address, AddressTable::kSpan - plain};
  region.SetLLDBPermissions(
      !place ? 0
             : lldb::ePermissionsReadable |
                   (llvm::errorToBool(place->CheckWritable(plain))
                        ? 0
                        : lldb::ePermissionsWritable));
  return region;
}

} // namespace ascend::plugin
