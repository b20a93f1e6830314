// Allocating, mapping and freeing global memory.
#include "runtime-stub/Memory.h"
#include "runtime-stub/Runtime.h"

using namespace ascend::stub;

namespace {

using MemoryCall = Outermost<struct MemoryTag>;

template <typename Call, typename... Values>
int Allocate(Call &real, void **pointer, size_t size, Values... values) {
  MemoryCall outermost;
  int result = real(pointer, size, values...);
  if (result == 0 && outermost && size)
    NoteAllocation(*pointer, size);
  return result;
}

template <typename Call, typename... Values>
int Map(Call &real, void *pointer, size_t size, Values... values) {
  auto map = [&](void **, size_t) { return real(pointer, size, values...); };
  return Allocate(map, &pointer, size);
}

template <typename Call, typename... Values>
int Free(Call &real, void *pointer, Values... values) {
  MemoryCall outermost;
  if (outermost)
    ForgetAllocation(ToAddress(pointer));
  return real(pointer, values...);
}

} // namespace

HOOK int rtMalloc(void **pointer, uint64_t size, uint32_t type,
                  uint16_t module) {
  return Allocate(REAL(rtMalloc), pointer, size, type, module);
}

HOOK int rtMallocCached(void **pointer, uint64_t size, uint32_t type,
                        uint16_t module) {
  return Allocate(REAL(rtMallocCached), pointer, size, type, module);
}

HOOK int rtMemAlloc(void **pointer, uint64_t size, int policy, int advice,
                    void *config) {
  return Allocate(REAL(rtMemAlloc), pointer, size, policy, advice, config);
}

HOOK int rtsMalloc(void **pointer, uint64_t size, int policy, int advice,
                   void *config) {
  return Allocate(REAL(rtsMalloc), pointer, size, policy, advice, config);
}

HOOK int aclrtMallocImpl(void **pointer, size_t size, int policy) {
  return Allocate(REAL(aclrtMallocImpl), pointer, size, policy);
}

HOOK int aclrtMallocAlign32Impl(void **pointer, size_t size, int policy) {
  return Allocate(REAL(aclrtMallocAlign32Impl), pointer, size, policy);
}

HOOK int aclrtMallocCachedImpl(void **pointer, size_t size, int policy) {
  return Allocate(REAL(aclrtMallocCachedImpl), pointer, size, policy);
}

HOOK int aclrtMallocWithCfgImpl(void **pointer, size_t size, int policy,
                                void *config) {
  return Allocate(REAL(aclrtMallocWithCfgImpl), pointer, size, policy, config);
}

HOOK int aclrtMemPoolMallocAsyncImpl(void **pointer, size_t size, void *pool,
                                     void *stream) {
  return Allocate(REAL(aclrtMemPoolMallocAsyncImpl), pointer, size, pool,
                  stream);
}

HOOK int rtMapMem(void *pointer, size_t size, size_t offset, void *pages,
                  uint64_t flags) {
  return Map(REAL(rtMapMem), pointer, size, offset, pages, flags);
}

/// The simulator's own, with which a replay puts buffers where they were.
HOOK int rtSimulatorAllocateAt(void *pointer, size_t size) {
  return Map(REAL(rtSimulatorAllocateAt), pointer, size);
}

HOOK int rtsMemMap(void *pointer, size_t size, size_t offset, void *pages,
                   uint64_t flags) {
  return Map(REAL(rtsMemMap), pointer, size, offset, pages, flags);
}

HOOK int aclrtMapMemImpl(void *pointer, size_t size, size_t offset, void *pages,
                         uint64_t flags) {
  return Map(REAL(aclrtMapMemImpl), pointer, size, offset, pages, flags);
}

HOOK int rtFree(void *pointer) { return Free(REAL(rtFree), pointer); }

HOOK int rtsFree(void *pointer) { return Free(REAL(rtsFree), pointer); }

HOOK int rtFreeWithDevSync(void *pointer) {
  return Free(REAL(rtFreeWithDevSync), pointer);
}

HOOK int rtUnmapMem(void *pointer) { return Free(REAL(rtUnmapMem), pointer); }

HOOK int rtsMemUnmap(void *pointer) { return Free(REAL(rtsMemUnmap), pointer); }

HOOK int aclrtFreeImpl(void *pointer) {
  return Free(REAL(aclrtFreeImpl), pointer);
}

HOOK int aclrtFreeWithDevSyncImpl(void *pointer) {
  return Free(REAL(aclrtFreeWithDevSyncImpl), pointer);
}

HOOK int aclrtMemPoolFreeAsyncImpl(void *pointer, void *stream) {
  return Free(REAL(aclrtMemPoolFreeAsyncImpl), pointer, stream);
}

HOOK int aclrtUnmapMemImpl(void *pointer) {
  return Free(REAL(aclrtUnmapMemImpl), pointer);
}

/// Binaries share pools, which the runtime protects anew after each load.
HOOK int halMemAdvise(uint64_t address, size_t size, unsigned advice,
                      uint32_t driver_id) {
  if (advice == kReadOnly && OverlapsOpenCode(address, size))
    advice = kReadWrite;
  return REAL(halMemAdvise)(address, size, advice, driver_id);
}
