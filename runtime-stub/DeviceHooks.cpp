// Selecting and resetting devices.
#include "runtime-stub/Devices.h"
#include "runtime-stub/Ledger.h"
#include "runtime-stub/Memory.h"
#include "runtime-stub/Runtime.h"
#include "runtime-stub/Timeouts.h"

#include <climits>
#include <cstdlib>
#include <dlfcn.h>
#include <unistd.h>

namespace ascend::stub {
namespace {

using DeviceCall = Outermost<struct DeviceTag>;

/// It lies beside the runtime, whether or not the program has loaded it.
std::string FindAclLibrary() {
  Dl_info runtime;
  if (!dladdr(REAL(rtGetDevice).Find(), &runtime))
    return {};
  std::string path = runtime.dli_fname;
  path.replace(path.rfind('/') + 1, path.npos, "libascendcl.so");
  char absolute[PATH_MAX];
  return realpath(path.c_str(), absolute) ? absolute : path;
}

DeviceIdentity Identify(int32_t id) {
  int32_t driver_id;
  if (REAL(rtGetVisibleDeviceIdByLogicDeviceId)(id, &driver_id) != 0 &&
      REAL(aclrtGetLogicDevIdByUserDevIdImpl)(id, &driver_id) != 0)
    driver_id = id;
  char soc[128] = {};
  REAL(rtGetSocVersion)(soc, sizeof soc - 1);
  int tgid = REAL(drvDeviceGetBareTgid)();
  const char *endpoint = REAL(msdebugSimulatorEndpoint)(driver_id);
  return {getpid(),
          tgid > 0 ? tgid : getpid(),
          uint32_t(id),
          uint32_t(driver_id),
          soc,
          endpoint ? endpoint : "",
          FindAclLibrary()};
}

void Introduce(int32_t id) {
  if (LockLedger()->FindDevice(id))
    return;
  DeviceIdentity identity = Identify(id);
  LockLedger()->AddDevice(identity);
  ApplyKernelTimeout();
}

template <typename Call, typename... Values>
int Select(int32_t id, Call &real, Values... values) {
  DeviceCall outermost;
  int result = real(values...);
  if (result == 0 && outermost) {
    Introduce(id);
    ++LockLedger()->FindDevice(id)->users;
  }
  return result;
}

template <typename Call, typename... Values>
int CreateContext(int32_t id, Call &real, void **context, Values... values) {
  int result = Select(id, real, context, values...);
  Ledger::Locked ledger;
  if (Ledger::Device *device = result == 0 ? ledger->FindDevice(id) : nullptr)
    device->contexts.insert(*context);
  return result;
}

/// The runtime counts selections, and frees everything at the last reset.
bool IsLastUser(int32_t id, bool by_force) {
  Ledger::Locked ledger;
  Ledger::Device *device = ledger->FindDevice(id);
  if (!device)
    return false;
  device->users = by_force || !device->users ? 0 : device->users - 1;
  return device->users == 0;
}

void Leave(int32_t id, bool by_force) {
  if (!IsLastUser(id, by_force))
    return;
  // The reset would wait for queued kernels, which must keep their traps.
  bool has_debugger = LockLedger()->HasDebugger();
  if (!by_force && has_debugger && GetCurrentDevice() == id)
    REAL(aclrtSynchronizeDeviceImpl)();
  LockLedger()->ResetDevice(id);
  ForgetDeviceMemory(id);
}

template <typename Call>
int Reset(Call &real, int32_t id, bool by_force = false) {
  DeviceCall outermost;
  if (outermost)
    Leave(id, by_force);
  return real(id);
}

template <typename Call> int DestroyContext(Call &real, void *context) {
  DeviceCall outermost;
  std::optional<uint32_t> id = LockLedger()->RemoveContext(context);
  if (id && outermost)
    Leave(*id, /*by_force=*/false);
  return real(context);
}

} // namespace

std::optional<uint32_t> GetCurrentDevice() {
  int32_t id;
  if (REAL(rtGetDevice)(&id) != 0)
    return std::nullopt;
  Introduce(id);
  return id;
}

} // namespace ascend::stub

using namespace ascend::stub;

HOOK int rtSetDevice(int32_t id) { return Select(id, REAL(rtSetDevice), id); }

HOOK int rtSetDeviceEx(int32_t id) {
  return Select(id, REAL(rtSetDeviceEx), id);
}

HOOK int rtSetDeviceWithFlags(int32_t id, uint64_t flags) {
  return Select(id, REAL(rtSetDeviceWithFlags), id, flags);
}

HOOK int rtsSetDevice(int32_t id) { return Select(id, REAL(rtsSetDevice), id); }

HOOK int aclrtSetDeviceImpl(int32_t id) {
  return Select(id, REAL(aclrtSetDeviceImpl), id);
}

HOOK int rtCtxCreateEx(void **context, uint32_t flags, int32_t id) {
  return CreateContext(id, REAL(rtCtxCreateEx), context, flags, id);
}

HOOK int rtCtxCreate(void **context, uint32_t flags, int32_t id) {
  return CreateContext(id, REAL(rtCtxCreate), context, flags, id);
}

HOOK int rtsCtxCreate(void **context, uint64_t flags, int32_t id) {
  return CreateContext(id, REAL(rtsCtxCreate), context, flags, id);
}

HOOK int aclrtCreateContextImpl(void **context, int32_t id) {
  return CreateContext(id, REAL(aclrtCreateContextImpl), context, id);
}

HOOK int rtCtxDestroyEx(void *context) {
  return DestroyContext(REAL(rtCtxDestroyEx), context);
}

HOOK int rtCtxDestroy(void *context) {
  return DestroyContext(REAL(rtCtxDestroy), context);
}

HOOK int rtsCtxDestroy(void *context) {
  return DestroyContext(REAL(rtsCtxDestroy), context);
}

HOOK int aclrtDestroyContextImpl(void *context) {
  return DestroyContext(REAL(aclrtDestroyContextImpl), context);
}

HOOK int rtDeviceReset(int32_t id) { return Reset(REAL(rtDeviceReset), id); }

HOOK int rtDeviceResetEx(int32_t id) {
  return Reset(REAL(rtDeviceResetEx), id);
}

HOOK int rtsResetDevice(int32_t id) { return Reset(REAL(rtsResetDevice), id); }

HOOK int rtDeviceResetForce(int32_t id) {
  return Reset(REAL(rtDeviceResetForce), id, /*by_force=*/true);
}

HOOK int rtsDeviceResetForce(int32_t id) {
  return Reset(REAL(rtsDeviceResetForce), id, /*by_force=*/true);
}

HOOK int aclrtResetDeviceImpl(int32_t id) {
  return Reset(REAL(aclrtResetDeviceImpl), id);
}

HOOK int aclrtResetDeviceForceImpl(int32_t id) {
  return Reset(REAL(aclrtResetDeviceForceImpl), id, /*by_force=*/true);
}
