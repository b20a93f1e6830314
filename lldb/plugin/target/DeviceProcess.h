// What the live process and the core process have in common: the images that
// are loaded, and the way to every device memory.
#pragma once

#include "libascend/core/Description.h"
#include "libascend/unwind/CallStack.h"
#include "lldb/plugin/target/AddressTable.h"

namespace ascend::plugin {

class ThreadAscend;

/// One load of an image onto one device.
struct Load : LoadedCode {
  addr_t ToLldb(uint64_t address) const { return address - base + lldb_base; }
  uint64_t FromLldb(addr_t address) const { return address - lldb_base + base; }

  std::shared_ptr<Device> device;
  lldb::ModuleSP module;
  /// Where LLDB has the module: at `base`, unless another process's code is
  /// there already. Then it is a qualified address.
  addr_t lldb_base = 0;
};

class DeviceProcess {
public:
  virtual ~DeviceProcess() = default;
  /// Null for a process of another plugin.
  static DeviceProcess *Of(Process *process);

  virtual Process &AsProcess() = 0;
  /// Every device that the program uses, stopped or not.
  virtual std::vector<std::shared_ptr<Device>> GetDevices() = 0;
  /// For a core whose stack leads to no kernel. Empty if unknown.
  virtual std::string GetRecordedKernelName(ThreadAscend &thread) = 0;
  /// The launch that a core is running or a host thread is about to make, with
  /// its arguments and their memory.
  virtual Expected<CoreDescription> DescribeLaunch(Thread &thread) = 0;
  /// Lines for the report of the present stop, once.
  virtual std::string TakeNotice() { return ""; }
  virtual void DidRunCommand(CommandReturnObject &result) = 0;
  /// Called when a device image joins the target by the user's doing.
  virtual void DidAddImage(const lldb::ModuleSP &module);

  AddressTable &GetAddresses() { return m_addresses; }
  std::optional<Load> FindLoad(addr_t lldb_address) const;
  std::optional<Load> FindLoad(const Device &device, uint64_t address) const;
  std::optional<Load> FindLoad(const lldb::ModuleSP &module) const;
  std::vector<Load> GetLoads() const;

  /// In the order of LLDB's thread list.
  std::vector<std::shared_ptr<ThreadAscend>> GetDeviceThreads();
  std::shared_ptr<ThreadAscend> FindThread(const Device &device, CoreId core);
  /// A memory as the thread sees it. A host thread, or none, sees only GM.
  Place GetPlace(Thread *thread, MemorySpace space);

  /// Gives the module its address, which resolves its breakpoints.
  void AddLoad(const std::shared_ptr<Device> &device,
               const lldb::ModuleSP &module, uint64_t base);
  void RemoveLoad(const Load &load);

protected:
  /// For a qualified address: what the driver allows in that memory. Where it
  /// ends is found out only by trying.
  MemoryRegionInfo DescribeRegion(addr_t address) const;
  /// Nothing if the address is the host's.
  std::optional<size_t> ReadDeviceMemory(addr_t address, void *buffer,
                                         size_t size, Status &status);

private:
  AddressTable m_addresses;
  mutable std::mutex m_loads_mutex;
  /// By `lldb_base`.
  std::map<addr_t, Load> m_loads;
};

} // namespace ascend::plugin
