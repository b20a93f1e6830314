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

template <typename Call> int Select(int32_t id, Call call) {
  DeviceCall outermost;
  int result = call();
  if (result == 0 && outermost) {
    Introduce(id);
    ++LockLedger()->FindDevice(id)->users;
  }
  return result;
}

template <typename Call>
int CreateContext(int32_t id, void **context, Call call) {
  int result = Select(id, call);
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

template <typename Call> int Reset(int32_t id, bool by_force, Call call) {
  DeviceCall outermost;
  if (outermost && IsLastUser(id, by_force)) {
    // The reset would wait for queued kernels, which must keep their traps.
    bool has_debugger = LockLedger()->HasDebugger();
    if (!by_force && has_debugger && GetCurrentDevice() == id)
      REAL(aclrtSynchronizeDeviceImpl)();
    LockLedger()->ResetDevice(id);
    ForgetDeviceMemory(id);
  }
  return call();
}

template <typename Call> int DestroyContext(Call &real, void *context) {
  std::optional<uint32_t> id = LockLedger()->RemoveContext(context);
  return id ? Reset(*id, false, [&] { return real(context); }) : real(context);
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

HOOK int rtSetDevice(int32_t id) {
  return Select(id, [&] { return REAL(rtSetDevice)(id); });
}

HOOK int rtSetDeviceEx(int32_t id) {
  return Select(id, [&] { return REAL(rtSetDeviceEx)(id); });
}

HOOK int rtSetDeviceWithFlags(int32_t id, uint64_t flags) {
  return Select(id, [&] { return REAL(rtSetDeviceWithFlags)(id, flags); });
}

HOOK int rtsSetDevice(int32_t id) {
  return Select(id, [&] { return REAL(rtsSetDevice)(id); });
}

HOOK int aclrtSetDeviceImpl(int32_t id) {
  return Select(id, [&] { return REAL(aclrtSetDeviceImpl)(id); });
}

HOOK int rtCtxCreateEx(void **context, uint32_t flags, int32_t id) {
  return CreateContext(id, context,
                       [&] { return REAL(rtCtxCreateEx)(context, flags, id); });
}

HOOK int rtCtxCreate(void **context, uint32_t flags, int32_t id) {
  return CreateContext(id, context,
                       [&] { return REAL(rtCtxCreate)(context, flags, id); });
}

HOOK int rtsCtxCreate(void **context, uint64_t flags, int32_t id) {
  return CreateContext(id, context,
                       [&] { return REAL(rtsCtxCreate)(context, flags, id); });
}

HOOK int aclrtCreateContextImpl(void **context, int32_t id) {
  return CreateContext(
      id, context, [&] { return REAL(aclrtCreateContextImpl)(context, id); });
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

HOOK int rtDeviceReset(int32_t id) {
  return Reset(id, false, [&] { return REAL(rtDeviceReset)(id); });
}

HOOK int rtDeviceResetEx(int32_t id) {
  return Reset(id, false, [&] { return REAL(rtDeviceResetEx)(id); });
}

HOOK int rtsResetDevice(int32_t id) {
  return Reset(id, false, [&] { return REAL(rtsResetDevice)(id); });
}

HOOK int rtDeviceResetForce(int32_t id) {
  return Reset(id, true, [&] { return REAL(rtDeviceResetForce)(id); });
}

HOOK int rtsDeviceResetForce(int32_t id) {
  return Reset(id, true, [&] { return REAL(rtsDeviceResetForce)(id); });
}

HOOK int aclrtResetDeviceImpl(int32_t id) {
  return Reset(id, false, [&] { return REAL(aclrtResetDeviceImpl)(id); });
}

HOOK int aclrtResetDeviceForceImpl(int32_t id) {
  return Reset(id, true, [&] { return REAL(aclrtResetDeviceForceImpl)(id); });
}
