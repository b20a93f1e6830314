#include "libascend/driver/GlobalMemory.h"

#include "libascend/device/NotComputed.h"

#include "llvm/ADT/StringMap.h"

#include <dlfcn.h>

namespace ascend {

/// The program's own AscendCL library, loaded into the debugger. It stays
/// loaded, as the runtime does not survive being unloaded.
class GlobalMemory::Importer {
public:
  static Expected<std::unique_ptr<Importer>>
  Create(const DeviceIdentity &identity) {
    void *library = dlopen(identity.acl_library.c_str(), RTLD_LAZY);
    if (!library)
      return Fail("cannot load the runtime, through which a 950DT's memory is "
                  "reached: {0}; source CANN's set_env.sh before msdebug",
                  dlerror());
    auto importer = std::make_unique<Importer>(library, identity.id);
    // This fails if another device's importer has done it already.
    consumeError(importer->Call("aclInit", nullptr));
    return importer;
  }

  Importer(void *library, int device) : m_library(library), m_device(device) {}
  ~Importer() {
    while (!m_imports.empty())
      Close(m_imports.begin()->first().str());
  }

  Error Copy(wire::GmCopy::Direction direction, const Allocation &allocation,
             uint64_t address, void *host, size_t size) {
    const std::string &key = allocation.ipc_key;
    constexpr uint64_t kPeerAccess = 1;
    constexpr int kHostToDevice = 1, kDeviceToHost = 2;
    if (Error error = EnterDevice())
      return error;
    if (!m_imports.contains(key)) {
      void *base = nullptr;
      if (Error error =
              Call("aclrtIpcMemImportByKey", &base, key.c_str(), kPeerAccess))
        return error;
      m_imports[key] = static_cast<char *>(base);
    }
    void *device = m_imports[key] + (address - allocation.address);
    // Only the simulator's runtime has this function.
    if (size_t start = 0, gap = 0;
        direction == wire::GmCopy::kToHost &&
        !errorToBool(Call("msdebugSimulatorFindNotComputed", device, size,
                          &start, &gap)) &&
        gap)
      return llvm::make_error<NotComputedError>(address + start, gap);
    return direction == wire::GmCopy::kToHost
               ? Call("aclrtMemcpy", host, size, device, size, kDeviceToHost)
               : Call("aclrtMemcpy", device, size, host, size, kHostToDevice);
  }

  void Close(const std::string &key) {
    if (!m_imports.erase(key))
      return;
    consumeError(EnterDevice());
    consumeError(Call("aclrtIpcMemClose", key.c_str()));
  }

private:
  template <typename... Values> Error Call(const char *name, Values... values) {
    auto function =
        reinterpret_cast<int (*)(Values...)>(dlsym(m_library, name));
    if (!function)
      return Fail("the runtime has no {0}; a 950DT needs a newer CANN", name);
    if (int code = function(values...))
      return Fail("{0} failed with error {1}; the runtime's log has the cause",
                  name, code);
    return Error::success();
  }

  /// The runtime keeps a current device for each thread.
  Error EnterDevice() {
    static thread_local int current = -1;
    if (current != m_device)
      if (Error error = Call("aclrtSetDevice", m_device))
        return error;
    current = m_device;
    return Error::success();
  }

  void *m_library;
  int m_device;
  llvm::StringMap<char *> m_imports;
};

GlobalMemory::GlobalMemory(const DeviceIdentity &identity, Channel &channel)
    : m_identity(identity), m_channel(channel) {}

GlobalMemory::~GlobalMemory() = default;

Error GlobalMemory::Read(uint64_t address,
                         llvm::MutableArrayRef<uint8_t> bytes) {
  if (!NeedsIpcMemory(m_identity.soc))
    return m_channel.ReadGlobal(address, bytes);
  return CopyImported(wire::GmCopy::kToHost, address, bytes.data(),
                      bytes.size());
}

Error GlobalMemory::Write(uint64_t address, llvm::ArrayRef<uint8_t> bytes) {
  if (!NeedsIpcMemory(m_identity.soc))
    return m_channel.WriteGlobal(address, bytes);
  return CopyImported(wire::GmCopy::kToDevice, address,
                      const_cast<uint8_t *>(bytes.data()), bytes.size());
}

Error GlobalMemory::Probe(uint64_t address, size_t size) {
  if (NeedsIpcMemory(m_identity.soc) && Find(address, size))
    return Error::success();
  std::vector<uint8_t> bytes(size);
  return Read(address, bytes);
}

Error GlobalMemory::CopyImported(wire::GmCopy::Direction direction,
                                 uint64_t address, void *host, size_t size) {
  if (size == 0)
    return Error::success();
  const Allocation *allocation = Find(address, size);
  if (!allocation || allocation->ipc_key.empty())
    return Fail("a 950DT shows only memory that the program has allocated and "
                "could export, and [{0:x}, {1:x}) is not; check the pointer "
                "and the size",
                address, address + size);
  if (!m_importer)
    if (Error error = Importer::Create(m_identity).moveInto(m_importer))
      return error;
  return m_importer->Copy(direction, *allocation, address, host, size);
}

void GlobalMemory::Add(const Allocation &allocation) {
  Remove(allocation.address);
  m_allocations[allocation.address] = allocation;
}

void GlobalMemory::Remove(uint64_t address) {
  auto removed = m_allocations.extract(address);
  if (removed && m_importer)
    m_importer->Close(removed.mapped().ipc_key);
}

const Allocation *GlobalMemory::Find(uint64_t address, uint64_t size) const {
  auto next = m_allocations.upper_bound(address);
  if (next == m_allocations.begin())
    return nullptr;
  const Allocation &found = std::prev(next)->second;
  uint64_t offset = address - found.address;
  return offset < found.size && size <= found.size - offset ? &found : nullptr;
}

} // namespace ascend
