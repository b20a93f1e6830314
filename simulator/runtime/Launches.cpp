// Launches, and their arguments.
#include "simulator/runtime/Kernels.h"

#include "runtime/rt.h"

#include <span>

namespace ascend::simulator {
namespace {

template <typename T> void Append(std::string &bytes, std::span<T> values) {
  bytes.append(reinterpret_cast<const char *>(values.data()),
               values.size_bytes());
}

struct LaunchArguments {
  const void *bytes;
  size_t size;
  bool on_device = false;
  std::vector<ArgumentPatch> patches;
};

aclError Launch(const void *function, uint32_t blocks, aclrtStream handle,
                const LaunchArguments &arguments) {
  Stream *stream;
  const Answer *kernel;
  if (aclError error = FindStream(handle, stream))
    return error;
  if (aclError error = Resolve(function, stream->device, kernel))
    return error;
  if (blocks == 0 || blocks > UINT16_MAX)
    return Refuse(ACL_ERROR_RT_PARAM_INVALID,
                  "the block count must be from 1 to 65535");
  if (!arguments.bytes && arguments.size)
    return RefuseNull();
  for (auto [pointer, data] : arguments.patches)
    if (pointer + sizeof(uint64_t) > arguments.size || data > arguments.size)
      return Refuse(ACL_ERROR_RT_PARAM_INVALID,
                    "a placeholder lies outside the arguments");

  Arguments header{arguments.on_device ? ToAddress(arguments.bytes) : 0,
                   arguments.size, arguments.patches.size()};
  std::string payload;
  Append(payload, std::span(&header, 1));
  Append(payload, std::span(arguments.patches));
  if (!arguments.on_device)
    payload.append(static_cast<const char *>(arguments.bytes), arguments.size);
  uint64_t image = static_cast<const Function *>(function)
                       ->binary->loads[stream->device]
                       .value;
  return stream->Queue({.command = Command::Launch,
                        .address = image,
                        .size = blocks,
                        .value = kernel->value},
                       payload);
}

aclError Launch(const void *function, uint32_t blocks, rtStream_t stream,
                const rtArgsEx_t *info) {
  if (!info)
    return RefuseNull();
  LaunchArguments arguments{info->args, info->argsSize,
                            info->isNoNeedH2DCopy != 0};
  if (info->hasTiling)
    arguments.patches.push_back(
        {info->tilingAddrOffset, info->tilingDataOffset});
  for (auto [pointer, data] :
       std::span(info->hostInputInfoPtr, info->hostInputInfoNum))
    arguments.patches.push_back({pointer, data});
  return Launch(function, blocks, stream, arguments);
}

} // namespace
} // namespace ascend::simulator

using namespace ascend::simulator;

aclError aclrtKernelArgsInitImpl(aclrtFuncHandle function_handle,
                                 aclrtArgsHandle *handle) {
  Lock lock;
  Function *function = Handles<Function>::Find(function_handle);
  if (!function || !handle)
    return function ? RefuseNull() : RefuseHandle("kernel");
  *handle = Handles<ArgumentList>::Add({function});
  return ACL_SUCCESS;
}

aclError aclrtKernelArgsAppendImpl(aclrtArgsHandle handle, void *value,
                                   size_t size, aclrtParamHandle *parameter) {
  Lock lock;
  ArgumentList *list = Handles<ArgumentList>::Find(handle);
  if (!list || !value || !parameter)
    return list ? RefuseNull() : RefuseHandle("argument list");
  // As in CANN, each value takes a multiple of 8 bytes.
  list->bytes.append(static_cast<const char *>(value), size)
      .append(-size % 8, '\0');
  *parameter = list;
  return ACL_SUCCESS;
}

aclError aclrtKernelArgsFinalizeImpl(aclrtArgsHandle handle) {
  Lock lock;
  return Handles<ArgumentList>::Find(handle) ? ACL_SUCCESS
                                             : RefuseHandle("argument list");
}

aclError aclrtLaunchKernelImpl(aclrtFuncHandle function, uint32_t blocks,
                               const void *arguments, size_t size,
                               aclrtStream stream) {
  Lock lock;
  return Launch(function, blocks, stream, {arguments, size, true});
}

aclError aclrtLaunchKernelV2Impl(aclrtFuncHandle function, uint32_t blocks,
                                 const void *arguments, size_t size,
                                 aclrtLaunchKernelCfg *, aclrtStream stream) {
  return aclrtLaunchKernelImpl(function, blocks, arguments, size, stream);
}

aclError aclrtLaunchKernelWithConfigImpl(aclrtFuncHandle function,
                                         uint32_t blocks, aclrtStream stream,
                                         aclrtLaunchKernelCfg *,
                                         aclrtArgsHandle handle, void *) {
  Lock lock;
  ArgumentList *list = Handles<ArgumentList>::Find(handle);
  return list ? Launch(function, blocks, stream,
                       {list->bytes.data(), list->bytes.size()})
              : RefuseHandle("argument list");
}

aclError aclrtLaunchKernelWithHostArgsImpl(aclrtFuncHandle function,
                                           uint32_t blocks, aclrtStream stream,
                                           aclrtLaunchKernelCfg *, void *bytes,
                                           size_t size,
                                           aclrtPlaceHolderInfo *placeholders,
                                           size_t count) {
  Lock lock;
  LaunchArguments arguments{bytes, size};
  for (auto [pointer, data] : std::span(placeholders, count))
    arguments.patches.push_back({pointer, data});
  return Launch(function, blocks, stream, arguments);
}

rtError_t rtKernelLaunch(const void *stub, uint32_t blocks, void *arguments,
                         uint32_t size, rtSmDesc_t *, rtStream_t stream) {
  Lock lock;
  return Launch(FindStub(stub), blocks, stream, {arguments, size});
}

rtError_t rtKernelLaunchWithFlagV2(const void *stub, uint32_t blocks,
                                   rtArgsEx_t *arguments, rtSmDesc_t *,
                                   rtStream_t stream, uint32_t,
                                   const rtTaskCfgInfo_t *) {
  Lock lock;
  return Launch(FindStub(stub), blocks, stream, arguments);
}

rtError_t rtKernelLaunchWithHandleV2(void *binary, uint64_t tiling_key,
                                     uint32_t blocks, rtArgsEx_t *arguments,
                                     rtSmDesc_t *, rtStream_t stream,
                                     const rtTaskCfgInfo_t *) {
  Lock lock;
  return Launch(GetFunction(binary, "", tiling_key), blocks, stream, arguments);
}

rtError_t rtKernelLaunchWithHandle(void *binary, uint64_t tiling_key,
                                   uint32_t blocks, rtArgsEx_t *arguments,
                                   rtSmDesc_t *, rtStream_t stream,
                                   const void *) {
  return rtKernelLaunchWithHandleV2(binary, tiling_key, blocks, arguments,
                                    nullptr, stream, nullptr);
}
