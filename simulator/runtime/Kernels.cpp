#include "simulator/runtime/Kernels.h"

#include "runtime/rt.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace ascend::simulator {
namespace {

constexpr uint64_t kMaxImageSize = uint64_t{1} << 30;

struct UnloadedBinary {
  std::string_view elf;
};

auto &g_stubs = *new std::map<const void *, Function *>;

aclError RefuseLargeBinary() {
  return Refuse(ACL_ERROR_INVALID_PARAM, "a binary is limited to 1 GiB");
}

aclError Load(Binary &binary, const Device *device, Reply &load) {
  if (!device)
    return RefuseNoDevice();
  if (!binary.loads.contains(device)) {
    HostPages pages(binary.elf.size());
    if (!pages.GetBytes())
      return RefuseNoHostMemory();
    std::ranges::copy(binary.elf, pages.GetBytes());
    Answer loaded = device->link->Ask({.command = Command::Load,
                                       .size = pages.GetSize(),
                                       .offset = pages.GetOffset()});
    if (loaded.error)
      return Check(loaded);
    if (loaded.read_only)
      halMemAdvise(loaded.value, loaded.size, kAdviseReadOnly,
                   device->link->GetDriverId());
    binary.loads[device] = loaded;
  }
  load = binary.loads[device];
  return ACL_SUCCESS;
}

aclError HandOut(Function *function, aclrtFuncHandle *handle) {
  const Answer *kernel;
  if (aclError error =
          handle ? Resolve(function, GetCurrentDevice(), kernel) : RefuseNull())
    return error;
  *handle = function;
  return ACL_SUCCESS;
}

} // namespace

aclError Resolve(const void *handle, const Device *device,
                 const Answer *&kernel) {
  Function *function = Handles<Function>::Find(handle);
  Reply load;
  if (aclError error = function ? Load(*function->binary, device, load)
                                : RefuseHandle("kernel"))
    return error;
  auto [entry, is_new] = function->kernels.try_emplace(device);
  if (is_new)
    entry->second = device->link->Ask({.command = Command::FindKernel,
                                       .address = load.value,
                                       .value = function->tiling_key},
                                      function->name);
  kernel = &entry->second;
  return Check(*kernel);
}

Function *GetFunction(void *binary_handle, const std::string &name,
                      uint64_t tiling_key) {
  Binary *binary = Handles<Binary>::Find(binary_handle);
  if (!binary)
    return nullptr;
  Function *&function = binary->functions[{name, tiling_key}];
  if (!function)
    function = Handles<Function>::Add({binary, name, tiling_key});
  return function;
}

Function *FindStub(const void *stub) {
  auto found = g_stubs.find(stub);
  return found == g_stubs.end() ? nullptr : found->second;
}

} // namespace ascend::simulator

using namespace ascend::simulator;

aclrtBinary aclrtCreateBinaryImpl(const void *data, size_t size) {
  Lock lock;
  return data ? Handles<UnloadedBinary>::Add(
                    {{static_cast<const char *>(data), size}})
              : nullptr;
}

aclError aclrtDestroyBinaryImpl(aclrtBinary binary) {
  Lock lock;
  return Handles<UnloadedBinary>::Remove(binary, "binary");
}

aclError aclrtBinaryLoadImpl(aclrtBinary unloaded, aclrtBinHandle *handle) {
  Lock lock;
  UnloadedBinary *binary = Handles<UnloadedBinary>::Find(unloaded);
  return binary ? aclrtBinaryLoadFromDataImpl(
                      binary->elf.data(), binary->elf.size(), nullptr, handle)
                : RefuseHandle("binary");
}

aclError aclrtBinaryLoadFromDataImpl(const void *data, size_t size,
                                     const aclrtBinaryLoadOptions *,
                                     aclrtBinHandle *handle) {
  Lock lock;
  if (!data || !handle)
    return RefuseNull();
  if (size > kMaxImageSize)
    return RefuseLargeBinary();
  Binary binary{{static_cast<const char *>(data), size}};
  Reply load;
  if (Device *device = GetCurrentDevice())
    if (aclError error = Load(binary, device, load))
      return error;
  *handle = Handles<Binary>::Add(std::move(binary));
  return ACL_SUCCESS;
}

aclError aclrtBinaryLoadFromFileImpl(const char *path, aclrtBinaryLoadOptions *,
                                     aclrtBinHandle *handle) {
  if (!path)
    return RefuseNull();
  // Only a regular file has a size. Another might never end.
  std::error_code error;
  if (std::filesystem::file_size(path, error) > kMaxImageSize && !error)
    return RefuseLargeBinary();
  std::ostringstream elf;
  if (error || !(elf << std::ifstream(path, std::ios::binary).rdbuf()))
    return Refuse(ACL_ERROR_INVALID_PARAM,
                  std::string(path) + " is missing, empty or unreadable");
  return aclrtBinaryLoadFromDataImpl(elf.view().data(), elf.view().size(),
                                     nullptr, handle);
}

aclError aclrtBinaryUnLoadImpl(aclrtBinHandle handle) {
  Lock lock;
  if (Binary *binary = Handles<Binary>::Find(handle)) {
    for (auto &[device, load] : binary->loads)
      device->link->Tell({.command = Command::Unload, .address = load.value});
    std::erase_if(g_stubs,
                  [&](auto &stub) { return stub.second->binary == binary; });
    std::erase_if(Handles<ArgumentList>::GetAll(), [&](auto &list) {
      return list.second->function->binary == binary;
    });
    for (auto &[key, function] : binary->functions)
      Handles<Function>::Remove(function, "kernel");
  }
  return Handles<Binary>::Remove(handle, "binary");
}

aclError aclrtBinaryGetDevAddressImpl(aclrtBinHandle handle, void **address,
                                      size_t *size) {
  Lock lock;
  Binary *binary = Handles<Binary>::Find(handle);
  Reply load;
  if (!address || !size)
    return RefuseNull();
  if (aclError error = binary ? Load(*binary, GetCurrentDevice(), load)
                              : RefuseHandle("binary"))
    return error;
  *address = ToPointer(load.value);
  *size = load.size;
  return ACL_SUCCESS;
}

aclError aclrtBinaryGetFunctionImpl(aclrtBinHandle binary, const char *name,
                                    aclrtFuncHandle *handle) {
  Lock lock;
  return name && *name ? HandOut(GetFunction(binary, name), handle)
                       : RefuseNull();
}

aclError aclrtBinaryGetFunctionByEntryImpl(aclrtBinHandle binary,
                                           uint64_t tiling_key,
                                           aclrtFuncHandle *handle) {
  Lock lock;
  return HandOut(GetFunction(binary, "", tiling_key), handle);
}

aclError aclrtGetFuncBySymbolImpl(const void *stub, aclrtFuncHandle *handle) {
  Lock lock;
  return HandOut(FindStub(stub), handle);
}

aclError aclrtFunctionGetBinaryImpl(aclrtFuncHandle handle,
                                    aclrtBinHandle *binary) {
  Lock lock;
  Function *function = Handles<Function>::Find(handle);
  if (!function || !binary)
    return function ? RefuseNull() : RefuseHandle("kernel");
  *binary = function->binary;
  return ACL_SUCCESS;
}

aclError aclrtGetFunctionNameImpl(aclrtFuncHandle handle, uint32_t capacity,
                                  char *name) {
  Lock lock;
  const Answer *kernel;
  aclError error = Resolve(handle, GetCurrentDevice(), kernel);
  return error ? error : CopyText(kernel->text, name, capacity);
}

aclError aclrtGetFunctionAddrImpl(aclrtFuncHandle handle, void **aic,
                                  void **aiv) {
  Lock lock;
  const Answer *kernel;
  if (aclError error = aic && aiv ? Resolve(handle, GetCurrentDevice(), kernel)
                                  : RefuseNull())
    return error;
  *aic = ToPointer(kernel->aic_entry);
  *aiv = ToPointer(kernel->aiv_entry);
  return ACL_SUCCESS;
}

rtError_t rtDevBinaryRegister(const rtDevBinary_t *binary, void **handle) {
  return binary ? aclrtBinaryLoadFromDataImpl(binary->data, binary->length,
                                              nullptr, handle)
                : RefuseNull();
}

rtError_t rtRegisterAllKernel(const rtDevBinary_t *binary, void **handle) {
  return rtDevBinaryRegister(binary, handle);
}

rtError_t rtDevBinaryUnRegister(void *handle) {
  return aclrtBinaryUnLoadImpl(handle);
}

rtError_t rtFunctionRegister(void *binary, const void *stub,
                             const char *stub_name, const void *symbol,
                             uint32_t) {
  Lock lock;
  const char *name = symbol ? static_cast<const char *>(symbol) : stub_name;
  if (!stub || !name)
    return RefuseNull();
  Function *function = GetFunction(binary, name);
  if (!function)
    return RefuseHandle("binary");
  g_stubs[stub] = function;
  return ACL_SUCCESS;
}

rtError_t rtKernelGetAddrAndPrefCnt(void *binary, uint64_t tiling_key,
                                    const void *stub, uint32_t by_key,
                                    void **address, uint32_t *prefetch_count) {
  Lock lock;
  void *aiv;
  Function *function =
      by_key ? GetFunction(binary, "", tiling_key) : FindStub(stub);
  if (aclError error = prefetch_count
                           ? aclrtGetFunctionAddrImpl(function, address, &aiv)
                           : RefuseNull())
    return error;
  if (!*address)
    *address = aiv;
  *prefetch_count = 0;
  return ACL_SUCCESS;
}
