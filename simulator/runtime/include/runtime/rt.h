/* The part of CANN's lower `rt` layer that the simulated runtime provides. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN: this is C, with CANN's spelling.
typedef int32_t rtError_t;
typedef void *rtContext_t;
typedef void *rtStream_t;

#define RT_ERROR_NONE 0
#define RT_DEV_BINARY_MAGIC_ELF 0x43554245U
#define RT_DEV_BINARY_MAGIC_ELF_AIVEC 0x41415246U
#define RT_DEV_BINARY_MAGIC_ELF_AICUBE 0x41494343U

typedef struct rtDevBinary {
  uint32_t magic;
  uint32_t version;
  const void *data;
  uint64_t length;
} rtDevBinary_t;

typedef struct rtHostInputInfo {
  uint32_t addrOffset;
  uint32_t dataOffset;
} rtHostInputInfo_t;

typedef struct rtArgsEx {
  void *args;
  rtHostInputInfo_t *hostInputInfoPtr;
  uint32_t argsSize;
  uint32_t tilingAddrOffset;
  uint32_t tilingDataOffset;
  uint16_t hostInputInfoNum;
  uint8_t hasTiling;
  uint8_t isNoNeedH2DCopy;
  uint8_t reserved[4];
} rtArgsEx_t;

/* The simulator ignores these. */
typedef struct rtSmDesc rtSmDesc_t;
typedef struct rtTaskCfgInfo rtTaskCfgInfo_t;

#pragma GCC visibility push(default)

rtError_t rtPeekAtLastError(int level);
rtError_t rtGetLastError(int level);
rtError_t rtSetDevice(int32_t devId);
rtError_t rtSetDeviceEx(int32_t devId);
rtError_t rtGetDevice(int32_t *devId);
rtError_t rtCtxCreateEx(rtContext_t *ctx, uint32_t flags, int32_t devId);
rtError_t rtGetVisibleDeviceIdByLogicDeviceId(int32_t logicDeviceId,
                                              int32_t *visibleDeviceId);
rtError_t rtGetSocVersion(char *ver, uint32_t maxLen);
rtError_t rtGetC2cCtrlAddr(uint64_t *addr, uint32_t *len);
rtError_t rtMemGetAddressRange(void *ptr, void **base, size_t *size);

rtError_t rtGetStreamId(rtStream_t stm, int32_t *streamId);
rtError_t rtStreamSynchronize(rtStream_t stm);
rtError_t rtStreamSynchronizeWithTimeout(rtStream_t stm, int32_t timeout);

rtError_t rtDevBinaryRegister(const rtDevBinary_t *bin, void **hdl);
rtError_t rtRegisterAllKernel(const rtDevBinary_t *bin, void **hdl);
rtError_t rtDevBinaryUnRegister(void *hdl);
rtError_t rtFunctionRegister(void *binHandle, const void *stubFunc,
                             const char *stubName, const void *kernelInfoExt,
                             uint32_t funcMode);
rtError_t rtKernelGetAddrAndPrefCnt(void *hdl, uint64_t tilingKey,
                                    const void *stubFunc, uint32_t flag,
                                    void **addr, uint32_t *prefetchCnt);

rtError_t rtKernelLaunch(const void *stubFunc, uint32_t numBlocks, void *args,
                         uint32_t argsSize, rtSmDesc_t *smDesc, rtStream_t stm);
rtError_t rtKernelLaunchWithFlagV2(const void *stubFunc, uint32_t numBlocks,
                                   rtArgsEx_t *argsInfo, rtSmDesc_t *smDesc,
                                   rtStream_t stm, uint32_t flags,
                                   const rtTaskCfgInfo_t *cfgInfo);
rtError_t rtKernelLaunchWithHandle(void *hdl, uint64_t tilingKey,
                                   uint32_t numBlocks, rtArgsEx_t *argsInfo,
                                   rtSmDesc_t *smDesc, rtStream_t stm,
                                   const void *kernelInfo);
rtError_t rtKernelLaunchWithHandleV2(void *hdl, uint64_t tilingKey,
                                     uint32_t numBlocks, rtArgsEx_t *argsInfo,
                                     rtSmDesc_t *smDesc, rtStream_t stm,
                                     const rtTaskCfgInfo_t *cfgInfo);

/* The simulator's own: as aclrtMalloc, but at this address. */
rtError_t rtSimulatorAllocateAt(void *address, size_t size);
/* Until they are written, the bytes hold no value. `why` ends each message
 * about them, as in "not computed: the core file lacks it". */
rtError_t msdebugSimulatorMarkNotComputed(void *address, size_t size,
                                          const char *why);
/* The first run of such bytes in a range; its length is 0 if there is none. */
rtError_t msdebugSimulatorFindNotComputed(const void *address, size_t size,
                                          size_t *offset, size_t *length);

#pragma GCC visibility pop
// NOLINTEND

#ifdef __cplusplus
}
#endif
