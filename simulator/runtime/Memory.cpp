// Device memory, page-locked host memory, and copies between them.
#include "simulator/runtime/Runtime.h"

#include "runtime/rt.h"

#include <cstring>

namespace ascend::simulator {
namespace {

/// The most that a copy from ordinary host memory moves at a time.
constexpr size_t kBounceSize = 1 << 20;

auto &g_pinned = *new std::map<uint64_t, HostPages, std::greater<>>;
auto &g_imported = *new std::map<std::string, void *>;

/// Where page-locked memory lies in the file that the device can reach.
std::optional<uint64_t> FindPinned(const void *pointer, size_t size) {
  auto found = g_pinned.lower_bound(ToAddress(pointer));
  if (found == g_pinned.end())
    return std::nullopt;
  uint64_t offset = ToAddress(pointer) - found->first;
  const HostPages &pages = found->second;
  if (offset > pages.GetSize() || size > pages.GetSize() - offset)
    return std::nullopt;
  return pages.GetOffset() + offset;
}

bool IsOnDevice(const void *pointer) {
  Device *device = GetCurrentDevice();
  return device && !device->link
                        ->Ask({.command = Command::FindRange,
                               .address = ToAddress(pointer)})
                        .error;
}

aclError CheckSize(size_t size, size_t capacity) {
  return size <= capacity ? ACL_SUCCESS
                          : Refuse(ACL_ERROR_INVALID_PARAM,
                                   "the count exceeds the destination's size");
}

struct Transfer {
  char *to;
  const char *from;
  size_t size;
  aclrtMemcpyKind kind;

  Transfer(void *to, const void *from, size_t size, aclrtMemcpyKind kind)
      : to(static_cast<char *>(to)), from(static_cast<const char *>(from)),
        size(size),
        kind(kind == ACL_MEMCPY_DEFAULT
                 ? aclrtMemcpyKind(IsOnDevice(to) | IsOnDevice(from) << 1)
                 : kind) {}

  /// The call that does it all, if the device can reach both sides.
  std::optional<Call> AsCall() const {
    if (kind == ACL_MEMCPY_DEVICE_TO_DEVICE)
      return Call{.command = Command::Move,
                  .address = ToAddress(to),
                  .size = size,
                  .value = ToAddress(from)};
    std::optional<uint64_t> offset = FindPinned(IsWrite() ? from : to, size);
    if (!offset || kind == ACL_MEMCPY_HOST_TO_HOST)
      return std::nullopt;
    return GetPart(0, size, *offset);
  }

  aclError RunNow() const {
    if (size == 0)
      return ACL_SUCCESS;
    if (!to || !from)
      return RefuseNull();
    if (kind == ACL_MEMCPY_HOST_TO_HOST) {
      memmove(to, from, size);
      return ACL_SUCCESS;
    }
    std::optional<Call> call = AsCall();
    return call ? AskDevice(*call) : Bounce();
  }

private:
  bool IsWrite() const { return kind == ACL_MEMCPY_HOST_TO_DEVICE; }

  Call GetPart(size_t start, size_t part, uint64_t offset) const {
    return {.command = IsWrite() ? Command::Write : Command::Read,
            .address = ToAddress(IsWrite() ? to : from) + start,
            .size = part,
            .offset = offset};
  }

  aclError Bounce() const {
    HostPages bounce(std::min(size, kBounceSize));
    if (!bounce.GetBytes())
      return RefuseNoHostMemory();
    for (size_t done = 0; done < size; done += kBounceSize) {
      size_t part = std::min(size - done, kBounceSize);
      if (IsWrite())
        memcpy(bounce.GetBytes(), from + done, part);
      if (aclError error = AskDevice(GetPart(done, part, bounce.GetOffset())))
        return error;
      if (!IsWrite())
        memcpy(to + done, bounce.GetBytes(), part);
    }
    return ACL_SUCCESS;
  }
};

Call MakeFill(void *pointer, int32_t value, size_t size) {
  return {.command = Command::Fill,
          .address = ToAddress(pointer),
          .size = size,
          .value = uint8_t(value)};
}

} // namespace

aclError RefuseNoHostMemory() {
  return Refuse(ACL_ERROR_RT_MEMORY_ALLOCATION,
                "the size is 0, or the host is out of memory");
}

} // namespace ascend::simulator

using namespace ascend::simulator;

aclError aclrtMallocImpl(void **pointer, size_t size, aclrtMemMallocPolicy) {
  return pointer
             ? AskDevice({.command = Command::Allocate, .size = size}, pointer)
             : RefuseNull();
}

aclError aclrtFreeImpl(void *pointer) {
  return AskDevice({.command = Command::Free, .address = ToAddress(pointer)});
}

aclError aclrtMallocHostImpl(void **pointer, size_t size) {
  Lock lock;
  if (!pointer)
    return RefuseNull();
  HostPages pages(size);
  *pointer = pages.GetBytes();
  if (!*pointer)
    return RefuseNoHostMemory();
  g_pinned.emplace(ToAddress(*pointer), std::move(pages));
  return ACL_SUCCESS;
}

aclError aclrtFreeHostImpl(void *pointer) {
  Lock lock;
  return g_pinned.erase(ToAddress(pointer)) ? ACL_SUCCESS
                                            : RefuseHandle("host allocation");
}

aclError aclrtMemGetAddressRangeImpl(void *pointer, void **base, size_t *size) {
  Device *device = GetCurrentDevice();
  if (!device)
    return RefuseNoDevice();
  Answer range = device->link->Ask(
      {.command = Command::FindRange, .address = ToAddress(pointer)});
  if (base)
    *base = ToPointer(range.value);
  if (size)
    *size = range.size;
  return Check(range);
}

aclError aclrtMemcpyImpl(void *to, size_t capacity, const void *from,
                         size_t size, aclrtMemcpyKind kind) {
  Lock lock;
  if (aclError error = CheckSize(size, capacity))
    return error;
  aclError error = CheckNoCapture();
  return error ? error : Transfer(to, from, size, kind).RunNow();
}

aclError aclrtMemcpyAsyncImpl(void *to, size_t capacity, const void *from,
                              size_t size, aclrtMemcpyKind kind,
                              aclrtStream handle) {
  Lock lock;
  Stream *stream;
  if (aclError error = CheckSize(size, capacity))
    return error;
  if (aclError error = FindStream(handle, stream))
    return error;
  Transfer transfer(to, from, size, kind);
  if (std::optional<Call> call = transfer.AsCall())
    return stream->Queue(*call, FindCaller());

  // As in CANN, memory that is not page-locked makes the copy synchronous.
  lock.unlock();
  if (aclError error = aclrtSynchronizeStreamImpl(handle))
    return error;
  lock.lock();
  return transfer.RunNow();
}

aclError aclrtMemsetImpl(void *pointer, size_t capacity, int32_t value,
                         size_t size) {
  Lock lock;
  if (aclError error = CheckSize(size, capacity))
    return error;
  if (!FindPinned(pointer, size))
    return AskDevice(MakeFill(pointer, value, size));
  memset(pointer, value, size);
  return ACL_SUCCESS;
}

aclError aclrtMemsetAsyncImpl(void *pointer, size_t capacity, int32_t value,
                              size_t size, aclrtStream handle) {
  Lock lock;
  Stream *stream;
  if (aclError error = CheckSize(size, capacity))
    return error;
  aclError error = FindStream(handle, stream);
  return error ? error
               : stream->Queue(MakeFill(pointer, value, size), FindCaller());
}

aclError aclrtReserveMemAddressImpl(void **pointer, size_t size, size_t,
                                    void *wanted, uint64_t) {
  return pointer ? AskDevice({.command = Command::Reserve,
                              .address = ToAddress(wanted),
                              .size = size},
                             pointer)
                 : RefuseNull();
}

aclError aclrtReleaseMemAddressImpl(void *pointer) {
  return aclrtFreeImpl(pointer);
}

aclError aclrtMallocPhysicalImpl(aclrtDrvMemHandle *handle, size_t size,
                                 const aclrtPhysicalMemProp *, uint64_t) {
  return handle ? AskDevice({.command = Command::CreatePages, .size = size},
                            handle)
                : RefuseNull();
}

aclError aclrtFreePhysicalImpl(aclrtDrvMemHandle handle) {
  return AskDevice(
      {.command = Command::DestroyPages, .value = ToAddress(handle)});
}

aclError aclrtMapMemImpl(void *pointer, size_t size, size_t offset,
                         aclrtDrvMemHandle handle, uint64_t) {
  return AskDevice({.command = Command::Map,
                    .address = ToAddress(pointer),
                    .size = size,
                    .value = ToAddress(handle),
                    .offset = offset});
}

aclError aclrtUnmapMemImpl(void *pointer) {
  return AskDevice({.command = Command::Unmap, .address = ToAddress(pointer)});
}

aclError aclrtIpcMemGetExportKeyImpl(void *pointer, size_t, char *key,
                                     size_t capacity, uint64_t) {
  Device *device = GetCurrentDevice();
  if (!device)
    return RefuseNoDevice();
  Answer exported = device->link->Ask(
      {.command = Command::Export, .address = ToAddress(pointer)});
  return exported.error ? Check(exported)
                        : CopyText(exported.text, key, capacity);
}

aclError aclrtIpcMemImportByKeyImpl(void **pointer, const char *key, uint64_t) {
  Lock lock;
  if (aclError error = pointer && key
                           ? AskDevice({Command::Import}, pointer, key)
                           : RefuseNull())
    return error;
  g_imported[key] = *pointer;
  return ACL_SUCCESS;
}

aclError aclrtIpcMemCloseImpl(const char *key) {
  Lock lock;
  if (!key)
    return RefuseNull();
  // An export lasts until its memory is freed.
  auto imported = g_imported.extract(key);
  return imported ? aclrtFreeImpl(imported.mapped()) : ACL_SUCCESS;
}

aclError aclrtGetHardwareSyncAddrImpl(void **address) {
  return address ? AskDevice({Command::FindSyncArea}, address) : RefuseNull();
}

rtError_t rtGetC2cCtrlAddr(uint64_t *address, uint32_t *size) {
  void *pointer;
  if (aclError error = address && size ? aclrtGetHardwareSyncAddrImpl(&pointer)
                                       : RefuseNull())
    return error;
  *address = ToAddress(pointer);
  *size = kSyncAreaSize;
  return ACL_SUCCESS;
}

rtError_t rtMemGetAddressRange(void *pointer, void **base, size_t *size) {
  return aclrtMemGetAddressRangeImpl(pointer, base, size);
}

rtError_t rtSimulatorAllocateAt(void *address, size_t size) {
  return address ? AskDevice({.command = Command::Allocate,
                              .address = ToAddress(address),
                              .size = size})
                 : RefuseNull();
}

rtError_t msdebugSimulatorMarkNotComputed(void *address, size_t size,
                                          const char *why) {
  return why ? AskDevice({.command = Command::MarkNotComputed,
                          .address = ToAddress(address),
                          .size = size},
                         nullptr, why)
             : RefuseNull();
}

rtError_t msdebugSimulatorFindNotComputed(const void *address, size_t size,
                                          size_t *offset, size_t *length) {
  Device *device = GetCurrentDevice();
  if (!device || !offset || !length)
    return device ? RefuseNull() : RefuseNoDevice();
  Answer run = device->link->Ask({.command = Command::FindNotComputed,
                                  .address = ToAddress(address),
                                  .size = size});
  *offset = run.value;
  *length = run.size;
  return Check(run);
}
