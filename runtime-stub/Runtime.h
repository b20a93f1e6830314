// The functions of CANN that the stub calls but does not hook, and the
// structures that it looks into. Each returns 0 on success, unless it says so.
#pragma once

#include "libascend/stub/Messages.h"
#include "runtime-stub/Real.h"

#include <cstddef>

extern "C" {
int rtGetDevice(int32_t *device);
int rtGetVisibleDeviceIdByLogicDeviceId(int32_t device, int32_t *driver_id);
int aclrtGetLogicDevIdByUserDevIdImpl(int32_t device, int32_t *driver_id);
int rtGetSocVersion(char *name, uint32_t capacity);
/// Returns the pid outside any container.
uint32_t drvDeviceGetBareTgid();
/// Only the simulator has these two.
const char *msdebugSimulatorEndpoint(uint32_t driver_id);
int msdebugSimulatorFindNotComputed(const void *address, size_t size,
                                    size_t *offset, size_t *length);
/// These return the last error. The second also clears it.
int rtPeekAtLastError(int level);
int rtGetLastError(int level);
int rtGetStreamId(void *stream, int32_t *id);
int aclrtSynchronizeDeviceImpl();
/// Returns 507004 while the stream has work.
int rtStreamQuery(void *stream);
int aclrtStreamQueryImpl(void *stream, int *is_busy);
int rtStreamGetCaptureInfo(void *stream, int *is_capturing, void **graph);
int aclmdlRICaptureGetInfoImpl(void *stream, int *is_capturing, void **graph);

int rtKernelGetAddrAndPrefCnt(const void *binary, uint64_t tiling_key,
                              const void *stub, uint32_t by_key, void **entry,
                              uint32_t *prefetch_count);
int aclrtGetFunctionAddrImpl(const void *function, void **aic, void **aiv);
int rtsFuncGetAddr(const void *function, void **aic, void **aiv);
int aclrtFunctionGetBinaryImpl(const void *function, void **binary);
int aclrtGetFunctionNameImpl(const void *function, uint32_t capacity,
                             char *name);
int rtGetFuncBySymbol(const void *symbol, void **function);
int rtFunctionGetParamCount(const void *function, size_t *count);
int rtFunctionGetParamInfo(const void *function, size_t index, size_t *offset,
                           size_t *size);
int rtsKernelArgsGetHandleMemSize(void *function, size_t *size);
int rtsCtxGetFloatOverflowAddr(void **address);
int rtGetC2cCtrlAddr(uint64_t *address, uint32_t *size);

int rtMemGetAddressRange(void *pointer, void **base, size_t *size);
int rtMemcpy(void *to, uint64_t capacity, const void *from, uint64_t size,
             int kind);
int aclrtMemcpyImpl(void *to, size_t capacity, const void *from, size_t size,
                    int kind);
int aclrtIpcMemGetExportKeyImpl(void *pointer, size_t size, char *key,
                                size_t capacity, uint64_t flags);
int aclrtIpcMemCloseImpl(const char *key);
}

/// These are hooked as well as called.
HOOK int halMemAdvise(uint64_t address, size_t size, unsigned advice,
                      uint32_t driver_id);
HOOK int aclrtSetOpExecuteTimeOutImpl(uint32_t seconds);
HOOK int rtSetOpExecuteTimeOut(uint32_t seconds);
HOOK int rtsKernelArgsInitByUserMem(void *function, void *handle, void *memory,
                                    size_t size);
HOOK int rtsKernelArgsAppend(void *handle, void *value, size_t size,
                             void **parameter);

namespace ascend::stub {

/// Lives around calls of our own that may fail. The runtime keeps a thread's
/// last error, which the program would take for that of one of its calls.
class Unnoticed {
public:
  Unnoticed() = default;
  Unnoticed(const Unnoticed &) = delete;
  ~Unnoticed() {
    if (!m_had_error)
      REAL(rtGetLastError)(kThreadLevel);
  }

private:
  static constexpr int kThreadLevel = 0;
  bool m_had_error = REAL(rtPeekAtLastError)(kThreadLevel) != 0;
};

/// rtDevBinary_t
struct DevBinary {
  uint32_t magic, version;
  const void *data;
  uint64_t length;
};

/// rtArgsEx_t
struct ArgsEx {
  const void *args;
  const Placeholder *placeholders;
  uint32_t size;
  Placeholder tiling;
  uint16_t placeholder_count;
  uint8_t has_tiling, is_on_device;
};

struct Dim3 {
  uint32_t x, y, z;
};

} // namespace ascend::stub
