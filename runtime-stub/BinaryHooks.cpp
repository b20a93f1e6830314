// Loading and unloading binaries, and naming the kernels in them.
#include "libascend/chip/Types.h"
#include "runtime-stub/Ledger.h"
#include "runtime-stub/Memory.h"
#include "runtime-stub/Runtime.h"

#include <climits>
#include <cstdlib>
#include <elf.h>
#include <fcntl.h>
#include <unistd.h>

using namespace ascend;
using namespace ascend::stub;

namespace {

using BinaryCall = Outermost<struct BinaryTag>;

/// What aclrtCreateBinary was given, by its result. The ledger's lock guards
/// it.
std::map<const void *, std::string_view> &GetUnloadedBinaries() {
  static auto &binaries = *new std::map<const void *, std::string_view>;
  return binaries;
}

bool IsDeviceElf(std::string_view bytes) {
  Elf64_Ehdr header;
  return bytes.copy(reinterpret_cast<char *>(&header), sizeof header) ==
             sizeof header &&
         bytes.starts_with(ELFMAG) && header.e_machine == kDeviceMachine;
}

std::string_view View(const void *data, size_t size) {
  return {static_cast<const char *>(data), data ? size : 0};
}

std::string_view View(const DevBinary *binary) {
  return binary ? View(binary->data, binary->length) : "";
}

/// Empty unless it is a file that can be read again, as the runtime will.
std::string ReadFile(const char *path) {
  Descriptor file(open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  uint64_t size = lseek(file.Get(), 0, SEEK_END);
  std::string bytes(size <= kMaxBinarySize ? size : 0, 0);
  ssize_t count = pread(file.Get(), bytes.data(), bytes.size(), 0);
  return count == ssize_t(bytes.size()) ? bytes : "";
}

/// The copy is taken first, as the runtime may write to the program's.
template <typename Call>
int Load(std::string_view bytes, void **handle, Call call,
         const char *path = "") {
  BinaryCall outermost;
  if (!outermost)
    return call();
  bool is_too_large = bytes.size() > kMaxBinarySize;
  if (is_too_large)
    LockLedger()->Complain("a binary of over 1 GiB runs undebugged; split it");
  bool is_wanted = IsDeviceElf(bytes) && !is_too_large;
  std::string elf(is_wanted ? bytes : "");
  int result = call();
  if (result == 0)
    LockLedger()->AddBinary(*handle, std::move(elf), path);
  return result;
}

template <typename Call>
int LoadFile(Call &real, const char *path, const void *options, void **handle) {
  char absolute[PATH_MAX];
  if (!path || !realpath(path, absolute))
    return real(path, options, handle);
  return Load(
      ReadFile(absolute), handle, [&] { return real(path, options, handle); },
      absolute);
}

template <typename Call> int Unload(Call &real, void *handle) {
  LockLedger()->RemoveBinary(handle);
  ForgetUnusedCode();
  return real(handle);
}

template <typename Call>
int GetByName(Call &real, void *binary, const char *name, void **function) {
  int result = real(binary, name, function);
  if (result == 0)
    LockLedger()->AddFunction(*function, {binary, name});
  return result;
}

template <typename Call>
int GetByKey(Call &real, void *binary, uint64_t key, void **function) {
  int result = real(binary, key, function);
  if (result == 0)
    LockLedger()->AddFunction(*function, {binary, "", key});
  return result;
}

} // namespace

HOOK int rtDevBinaryRegister(const DevBinary *binary, void **handle) {
  return Load(View(binary), handle,
              [&] { return REAL(rtDevBinaryRegister)(binary, handle); });
}

HOOK int rtRegisterAllKernel(const DevBinary *binary, void **handle) {
  return Load(View(binary), handle,
              [&] { return REAL(rtRegisterAllKernel)(binary, handle); });
}

HOOK int rtBinaryLoad(const DevBinary *binary, void **handle) {
  return Load(View(binary), handle,
              [&] { return REAL(rtBinaryLoad)(binary, handle); });
}

HOOK int rtBinaryLoadWithoutTilingKey(const void *data, uint64_t size,
                                      void **handle) {
  return Load(View(data, size), handle, [&] {
    return REAL(rtBinaryLoadWithoutTilingKey)(data, size, handle);
  });
}

HOOK int rtsBinaryLoadFromData(const void *data, uint64_t size,
                               const void *options, void **handle) {
  return Load(View(data, size), handle, [&] {
    return REAL(rtsBinaryLoadFromData)(data, size, options, handle);
  });
}

HOOK int aclrtBinaryLoadFromDataImpl(const void *data, size_t size,
                                     const void *options, void **handle) {
  return Load(View(data, size), handle, [&] {
    return REAL(aclrtBinaryLoadFromDataImpl)(data, size, options, handle);
  });
}

HOOK int rtsBinaryLoadFromFile(const char *path, const void *options,
                               void **handle) {
  return LoadFile(REAL(rtsBinaryLoadFromFile), path, options, handle);
}

HOOK int aclrtBinaryLoadFromFileImpl(const char *path, const void *options,
                                     void **handle) {
  return LoadFile(REAL(aclrtBinaryLoadFromFileImpl), path, options, handle);
}

HOOK void *aclrtCreateBinaryImpl(const void *data, size_t size) {
  void *binary = REAL(aclrtCreateBinaryImpl)(data, size);
  Ledger::Locked lock;
  GetUnloadedBinaries()[binary] = View(data, size);
  return binary;
}

HOOK int aclrtDestroyBinaryImpl(void *binary) {
  LockLedger(), GetUnloadedBinaries().erase(binary);
  return REAL(aclrtDestroyBinaryImpl)(binary);
}

HOOK int aclrtBinaryLoadImpl(void *binary, void **handle) {
  std::string_view bytes = (LockLedger(), GetUnloadedBinaries()[binary]);
  return Load(bytes, handle,
              [&] { return REAL(aclrtBinaryLoadImpl)(binary, handle); });
}

HOOK int rtDevBinaryUnRegister(void *handle) {
  return Unload(REAL(rtDevBinaryUnRegister), handle);
}

HOOK int rtBinaryUnLoad(void *handle) {
  return Unload(REAL(rtBinaryUnLoad), handle);
}

HOOK int rtsBinaryUnload(void *handle) {
  return Unload(REAL(rtsBinaryUnload), handle);
}

HOOK int aclrtBinaryUnLoadImpl(void *handle) {
  return Unload(REAL(aclrtBinaryUnLoadImpl), handle);
}

HOOK int rtFunctionRegister(void *binary, const void *stub,
                            const char *stub_name, const char *symbol,
                            uint32_t mode) {
  int result = REAL(rtFunctionRegister)(binary, stub, stub_name, symbol, mode);
  const char *name = symbol && *symbol ? symbol : stub_name;
  if (result == 0)
    LockLedger()->AddFunction(stub, {binary, name ? name : "", 0, true});
  return result;
}

HOOK int rtBinaryGetFunctionByName(void *binary, const char *name,
                                   void **function) {
  return GetByName(REAL(rtBinaryGetFunctionByName), binary, name, function);
}

HOOK int rtsFuncGetByName(void *binary, const char *name, void **function) {
  return GetByName(REAL(rtsFuncGetByName), binary, name, function);
}

HOOK int aclrtBinaryGetFunctionImpl(void *binary, const char *name,
                                    void **function) {
  return GetByName(REAL(aclrtBinaryGetFunctionImpl), binary, name, function);
}

HOOK int rtBinaryGetFunction(void *binary, uint64_t key, void **function) {
  return GetByKey(REAL(rtBinaryGetFunction), binary, key, function);
}

HOOK int rtsFuncGetByEntry(void *binary, uint64_t key, void **function) {
  return GetByKey(REAL(rtsFuncGetByEntry), binary, key, function);
}

HOOK int aclrtBinaryGetFunctionByEntryImpl(void *binary, uint64_t key,
                                           void **function) {
  return GetByKey(REAL(aclrtBinaryGetFunctionByEntryImpl), binary, key,
                  function);
}
