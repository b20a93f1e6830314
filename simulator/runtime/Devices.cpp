// Initialisation, devices, contexts and error text.
#include "simulator/runtime/Runtime.h"

#include "runtime/rt.h"

#include <csignal>
#include <cstring>
#include <numeric>
#include <pthread.h>

namespace ascend::simulator {
namespace {

constexpr uint32_t kDeviceCount = 16;

std::recursive_mutex *g_mutex = new std::recursive_mutex;
bool g_initialized = false;
uint32_t g_timeout_ms = 0;
thread_local Device *t_device = nullptr;
thread_local aclError t_last_error = ACL_SUCCESS;

/// Not freed at thread exit, as a program's destructors still call in then.
std::string &GetErrorText() {
  thread_local auto *text = new std::string;
  return *text;
}

/// The driver's id for each id that the program may use.
std::vector<uint32_t> ListVisibleDevices() {
  const char *setting = getenv("ASCEND_RT_VISIBLE_DEVICES");
  std::vector<uint32_t> ids(setting ? 0 : kDeviceCount);
  std::iota(ids.begin(), ids.end(), 0);
  for (char *end; setting && isdigit(*setting);
       setting = *end ? end + 1 : end) {
    unsigned long id = strtoul(setting, &end, 10);
    if (id >= kDeviceCount)
      break;
    ids.push_back(id);
  }
  return ids;
}

Device *FindDevice(const Link *link) {
  for (auto &[handle, device] : Handles<Device>::GetAll())
    if (device->link == link)
      return device.get();
  return nullptr;
}

aclError OpenLink(int32_t id, Link *&link) {
  int32_t driver_id;
  if (aclError error = aclrtGetLogicDevIdByUserDevIdImpl(id, &driver_id))
    return error;
  std::string reason;
  link = Link::Open(driver_id, reason);
  return link ? ACL_SUCCESS : Refuse(ACL_ERROR_RT_INTERNAL_ERROR, reason);
}

aclError SendTimeout(const Device &device) {
  return Check(device.link->Tell(
      {.command = Command::SetTimeout, .value = g_timeout_ms}));
}

aclError Release(Device *device) {
  if (!device || device->users == 0)
    return Refuse(ACL_ERROR_RT_CONTEXT_NULL, "that device is not in use");
  if (--device->users > 0)
    return ACL_SUCCESS;
  if (t_device == device)
    t_device = nullptr;
  return Check(device->link->Ask({Command::Reset}));
}

} // namespace

Lock::Lock() : unique_lock(*g_mutex) {
  // The thread that holds the lock at a fork does not exist in the child.
  [[maybe_unused]] static int registered = pthread_atfork(nullptr, nullptr, [] {
    g_mutex = new std::recursive_mutex;
    g_initialized = false;
    t_device = nullptr;
  });
}

aclError Refuse(aclError code, const std::string &text) {
  GetErrorText() = text;
  return t_last_error = code;
}

aclError Check(const Answer &answer) {
  if (answer.wants_stop)
    raise(SIGTRAP);
  return answer.error ? Refuse(answer.error, answer.text) : ACL_SUCCESS;
}

aclError RefuseNull() {
  return Refuse(ACL_ERROR_INVALID_PARAM, "a required pointer is null");
}

aclError RefuseHandle(const char *kind) {
  return Refuse(ACL_ERROR_RT_INVALID_HANDLE,
                std::string("no such ") + kind +
                    "; it may have been destroyed");
}

aclError RefuseNoDevice() {
  return Refuse(ACL_ERROR_RT_CONTEXT_NULL,
                "this thread has no device; call aclrtSetDevice first");
}

aclError CopyText(const std::string &text, char *buffer, size_t capacity) {
  if (!buffer || text.size() >= capacity)
    return Refuse(ACL_ERROR_RT_PARAM_INVALID,
                  "the buffer is too small for " + text);
  memcpy(buffer, text.c_str(), text.size() + 1);
  return ACL_SUCCESS;
}

Device *GetCurrentDevice() { return t_device; }

aclError AskDevice(const Call &call, void **value, std::string_view payload) {
  if (!t_device)
    return RefuseNoDevice();
  Answer answer =
      t_device->link->Ask(call, payload.empty() ? FindCaller() : payload);
  if (value && !answer.error)
    *value = ToPointer(answer.value);
  return Check(answer);
}

} // namespace ascend::simulator

using namespace ascend::simulator;

aclError aclInitImpl(const char *) {
  Lock lock;
  return std::exchange(g_initialized, true)
             ? Refuse(ACL_ERROR_REPEAT_INITIALIZE, "aclInit was called already")
             : ACL_SUCCESS;
}

aclError aclFinalizeImpl() {
  Lock lock;
  g_initialized = false;
  return ACL_SUCCESS;
}

const char *aclGetRecentErrMsgImpl() {
  thread_local auto *taken = new std::string;
  *taken = std::exchange(GetErrorText(), {});
  return taken->empty() ? nullptr : taken->c_str();
}

aclError aclrtGetLastErrorImpl(aclrtLastErrLevel) {
  return std::exchange(t_last_error, ACL_SUCCESS);
}

const char *aclrtGetSocNameImpl() {
  const char *soc = getenv(kSocVariable);
  return soc ? soc : kDefaultSoc;
}

aclError aclrtGetDeviceCountImpl(uint32_t *count) {
  if (!count)
    return RefuseNull();
  *count = ListVisibleDevices().size();
  return ACL_SUCCESS;
}

aclError aclrtGetLogicDevIdByUserDevIdImpl(int32_t id, int32_t *driver_id) {
  if (!driver_id)
    return RefuseNull();
  std::vector<uint32_t> visible = ListVisibleDevices();
  if (size_t(id) >= visible.size())
    return Refuse(ACL_ERROR_RT_INVALID_DEVICEID,
                  "there is no device " + std::to_string(id) + "; " +
                      std::to_string(visible.size()) + " are visible");
  *driver_id = int32_t(visible[id]);
  return ACL_SUCCESS;
}

aclError aclrtSetDeviceImpl(int32_t id) {
  Lock lock;
  Link *link;
  if (aclError error = OpenLink(id, link))
    return error;
  t_device = FindDevice(link);
  if (!t_device)
    t_device = Handles<Device>::Add({link, id});
  ++t_device->users;
  return SendTimeout(*t_device);
}

aclError aclrtGetDeviceInfoImpl(uint32_t id, aclrtDevAttr attribute,
                                int64_t *value) {
  Lock lock;
  if (!value)
    return RefuseNull();
  if (attribute != ACL_DEV_ATTR_AICORE_CORE_NUM &&
      attribute != ACL_DEV_ATTR_CUBE_CORE_NUM &&
      attribute != ACL_DEV_ATTR_VECTOR_CORE_NUM)
    return Refuse(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                  "the simulator knows only the counts of cores");
  Link *link;
  if (aclError error = OpenLink(id, link))
    return error;
  Answer answer =
      link->Ask({.command = Command::CountCores,
                 .value = attribute == ACL_DEV_ATTR_VECTOR_CORE_NUM});
  *value = answer.value;
  return Check(answer);
}

aclError aclrtGetDeviceImpl(int32_t *id) {
  if (!id)
    return RefuseNull();
  if (!t_device)
    return RefuseNoDevice();
  *id = t_device->id;
  return ACL_SUCCESS;
}

aclError aclrtResetDeviceImpl(int32_t id) {
  int32_t driver_id;
  if (aclError error = aclrtGetLogicDevIdByUserDevIdImpl(id, &driver_id))
    return error;
  Lock lock;
  return Release(FindDevice(Link::Find(driver_id)));
}

aclError aclrtCreateContextImpl(aclrtContext *context, int32_t id) {
  if (!context)
    return RefuseNull();
  aclError error = aclrtSetDeviceImpl(id);
  return error ? error : aclrtGetCurrentContextImpl(context);
}

aclError aclrtDestroyContextImpl(aclrtContext context) {
  Lock lock;
  return Release(Handles<Device>::Find(context));
}

aclError aclrtSetCurrentContextImpl(aclrtContext context) {
  Lock lock;
  if (!Handles<Device>::Find(context))
    return RefuseHandle("context");
  t_device = static_cast<Device *>(context);
  return ACL_SUCCESS;
}

aclError aclrtGetCurrentContextImpl(aclrtContext *context) {
  if (!context)
    return RefuseNull();
  *context = t_device;
  return t_device ? ACL_SUCCESS : RefuseNoDevice();
}

aclError aclrtSetOpExecuteTimeOutImpl(uint32_t seconds) {
  return aclrtSetOpExecuteTimeOutWithMsImpl(
      std::min<uint64_t>(seconds * uint64_t{1000}, UINT32_MAX));
}

aclError aclrtSetOpExecuteTimeOutWithMsImpl(uint32_t milliseconds) {
  Lock lock;
  g_timeout_ms = milliseconds;
  for (auto &[handle, device] : Handles<Device>::GetAll())
    SendTimeout(*device);
  return ACL_SUCCESS;
}

rtError_t rtPeekAtLastError(int) { return t_last_error; }
rtError_t rtGetLastError(int) {
  return aclrtGetLastErrorImpl(ACL_RT_THREAD_LEVEL);
}

rtError_t rtSetDevice(int32_t id) { return aclrtSetDeviceImpl(id); }
rtError_t rtSetDeviceEx(int32_t id) { return aclrtSetDeviceImpl(id); }
rtError_t rtGetDevice(int32_t *id) { return aclrtGetDeviceImpl(id); }

rtError_t rtCtxCreateEx(rtContext_t *context, uint32_t, int32_t id) {
  return aclrtCreateContextImpl(context, id);
}

rtError_t rtGetVisibleDeviceIdByLogicDeviceId(int32_t id, int32_t *driver_id) {
  return aclrtGetLogicDevIdByUserDevIdImpl(id, driver_id);
}

rtError_t rtGetSocVersion(char *name, uint32_t capacity) {
  return CopyText(aclrtGetSocNameImpl(), name, capacity);
}
