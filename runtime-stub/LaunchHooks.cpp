// The calls that launch a kernel on the AI Cores. The runtime's calls of its
// own functions pass no hook, so each of its names for one thing needs its own.
#include "runtime-stub/Launch.h"

#include <array>
#include <utility>

using namespace ascend::stub;

namespace {

/// Some calls take a host function in place of a handle.
const void *ToHandle(const void *function) {
  if (LockLedger()->FindFunction(function))
    return function;
  Unnoticed unnoticed;
  void *handle;
  return REAL(rtGetFuncBySymbol)(function, &handle) == 0 ? handle : function;
}

Launch LaunchWithArray(const void *function, uint32_t blocks, void *stream,
                       void **values) {
  const void *handle = ToHandle(function);
  return {{handle}, blocks, stream, PackedArguments::FromArray(handle, values)};
}

/// What the runtime keeps for a thread's next rtLaunch.
thread_local struct {
  uint32_t blocks = 0;
  void *stream = nullptr;
  /// It takes fewer. A string would be gone for a launch at exit.
  std::array<char, 4096> arguments{};
  /// A launch starts this again, and leaves the bytes as they are.
  size_t size = 0;
} t_next;

/// Ahead of the arguments the runtime puts a 64-bit counter, and the
/// dimensions.
Launch LaunchSimt(const void *handle, Dim3 grid, Dim3 block, void *stream,
                  const Arguments &arguments) {
  const uint32_t preamble[] = {0,       0,      block.z, block.y,
                               block.x, grid.z, grid.y,  grid.x};
  return {{handle},
          grid.x * grid.y * grid.z,
          stream,
          arguments,
          {reinterpret_cast<const char *>(preamble), sizeof preamble}};
}

Launch LaunchSimtWithArray(const void *function, Dim3 grid, Dim3 block,
                           void *stream, void **values) {
  const void *handle = ToHandle(function);
  return LaunchSimt(handle, grid, block, stream,
                    PackedArguments::FromArray(handle, values));
}

} // namespace

// By host function.

HOOK int rtKernelLaunch(const void *stub, uint32_t blocks, void *args,
                        uint32_t size, void *l2, void *stream) {
  Launch launch({stub}, blocks, stream, Arguments::OnHost(args, size));
  return REAL(rtKernelLaunch)(stub, blocks, args, size, l2, stream);
}

HOOK int rtKernelLaunchWithFlag(const void *stub, uint32_t blocks, ArgsEx *args,
                                void *l2, void *stream, uint32_t flags) {
  Launch launch({stub}, blocks, stream, Arguments::From(args));
  return REAL(rtKernelLaunchWithFlag)(stub, blocks, args, l2, stream, flags);
}

HOOK int rtKernelLaunchWithFlagV2(const void *stub, uint32_t blocks,
                                  ArgsEx *args, void *l2, void *stream,
                                  uint32_t flags, const void *config) {
  Launch launch({stub}, blocks, stream, Arguments::From(args));
  return REAL(rtKernelLaunchWithFlagV2)(stub, blocks, args, l2, stream, flags,
                                        config);
}

HOOK int rtVectorCoreKernelLaunch(const void *stub, uint32_t blocks,
                                  ArgsEx *args, void *l2, void *stream,
                                  uint32_t flags, const void *config) {
  Launch launch({stub}, blocks, stream, Arguments::From(args));
  return REAL(rtVectorCoreKernelLaunch)(stub, blocks, args, l2, stream, flags,
                                        config);
}

// By host function, in three calls.

HOOK int rtConfigureCall(uint32_t blocks, void *l2, void *stream) {
  int result = REAL(rtConfigureCall)(blocks, l2, stream);
  if (result == 0) {
    t_next.blocks = blocks;
    t_next.stream = stream;
  }
  return result;
}

HOOK int rtSetupArgument(const void *value, uint32_t size, uint32_t offset) {
  int result = REAL(rtSetupArgument)(value, size, offset);
  if (size_t end = size_t{offset} + size;
      result == 0 && end <= t_next.arguments.size()) {
    std::memcpy(t_next.arguments.data() + offset, value, size);
    t_next.size = std::max(t_next.size, end);
  }
  return result;
}

HOOK int rtLaunch(const void *stub) {
  Launch launch({stub}, std::exchange(t_next.blocks, 0), t_next.stream,
                Arguments::OnHost(t_next.arguments.data(),
                                  std::exchange(t_next.size, 0)));
  return REAL(rtLaunch)(stub);
}

// By binary and tiling key.

HOOK int rtKernelLaunchWithHandle(void *binary, uint64_t key, uint32_t blocks,
                                  ArgsEx *args, void *l2, void *stream,
                                  const void *info) {
  Launch launch({binary, key}, blocks, stream, Arguments::From(args));
  return REAL(rtKernelLaunchWithHandle)(binary, key, blocks, args, l2, stream,
                                        info);
}

HOOK int rtKernelLaunchWithHandleV2(void *binary, uint64_t key, uint32_t blocks,
                                    ArgsEx *args, void *l2, void *stream,
                                    const void *config) {
  Launch launch({binary, key}, blocks, stream, Arguments::From(args));
  return REAL(rtKernelLaunchWithHandleV2)(binary, key, blocks, args, l2, stream,
                                          config);
}

HOOK int rtVectorCoreKernelLaunchWithHandle(void *binary, uint64_t key,
                                            uint32_t blocks, ArgsEx *args,
                                            void *l2, void *stream,
                                            const void *config) {
  Launch launch({binary, key}, blocks, stream, Arguments::From(args));
  return REAL(rtVectorCoreKernelLaunchWithHandle)(binary, key, blocks, args, l2,
                                                  stream, config);
}

// By function handle. A CANN with no Impl functions gets no further than these.

HOOK int rtLaunchKernelByFuncHandle(void *function, uint32_t blocks, void *args,
                                    void *stream) {
  Launch launch({function}, blocks, stream, {});
  return REAL(rtLaunchKernelByFuncHandle)(function, blocks, args, stream);
}

HOOK int rtLaunchKernelByFuncHandleV2(void *function, uint32_t blocks,
                                      void *args, void *stream,
                                      const void *config) {
  Launch launch({function}, blocks, stream, {});
  return REAL(rtLaunchKernelByFuncHandleV2)(function, blocks, args, stream,
                                            config);
}

HOOK int rtLaunchKernelByFuncHandleV3(void *function, uint32_t blocks,
                                      const ArgsEx *args, void *stream,
                                      const void *config) {
  Launch launch({function}, blocks, stream, Arguments::From(args));
  return REAL(rtLaunchKernelByFuncHandleV3)(function, blocks, args, stream,
                                            config);
}

HOOK int rtsLaunchKernelWithConfig(void *function, uint32_t blocks,
                                   void *stream, void *config, void *args,
                                   void *reserved) {
  Launch launch({function}, blocks, stream, PackedArguments::FromHandle(args));
  return REAL(rtsLaunchKernelWithConfig)(function, blocks, stream, config, args,
                                         reserved);
}

HOOK int rtsLaunchKernelWithDevArgs(void *function, uint32_t blocks,
                                    void *stream, void *config,
                                    const void *args, uint32_t size,
                                    void *reserved) {
  Launch launch({function}, blocks, stream, Arguments::OnDevice(args, size));
  return REAL(rtsLaunchKernelWithDevArgs)(function, blocks, stream, config,
                                          args, size, reserved);
}

HOOK int rtsLaunchKernelWithHostArgs(void *function, uint32_t blocks,
                                     void *stream, void *config, void *args,
                                     uint32_t size, Placeholder *placeholders,
                                     uint32_t count) {
  Launch launch({function}, blocks, stream,
                Arguments::OnHost(args, size, {placeholders, count}));
  return REAL(rtsLaunchKernelWithHostArgs)(function, blocks, stream, config,
                                           args, size, placeholders, count);
}

HOOK int rtLaunchKernelWithArgsArray(void *function, uint32_t blocks,
                                     void *stream, void *config,
                                     void **values) {
  Launch launch = LaunchWithArray(function, blocks, stream, values);
  return REAL(rtLaunchKernelWithArgsArray)(function, blocks, stream, config,
                                           values);
}

HOOK int rtLaunchSIMTKernelWithArgsArray(void *function, Dim3 grid, Dim3 block,
                                         size_t ub_size, void *stream,
                                         void *config, void **values) {
  Launch launch = LaunchSimtWithArray(function, grid, block, stream, values);
  return REAL(rtLaunchSIMTKernelWithArgsArray)(function, grid, block, ub_size,
                                               stream, config, values);
}

HOOK int rtLaunchSIMTKernelWithHostArgs(void *function, Dim3 grid, Dim3 block,
                                        size_t ub_size, void *stream,
                                        void *config, void *args, uint32_t size,
                                        Placeholder *placeholders,
                                        uint32_t count) {
  Launch launch =
      LaunchSimt(ToHandle(function), grid, block, stream,
                 Arguments::OnHost(args, size, {placeholders, count}));
  return REAL(rtLaunchSIMTKernelWithHostArgs)(function, grid, block, ub_size,
                                              stream, config, args, size,
                                              placeholders, count);
}

// AscendCL.

HOOK int aclrtLaunchKernelImpl(void *function, uint32_t blocks,
                               const void *args, size_t size, void *stream) {
  Launch launch({function}, blocks, stream, Arguments::OnDevice(args, size));
  return REAL(aclrtLaunchKernelImpl)(function, blocks, args, size, stream);
}

HOOK int aclrtLaunchKernelV2Impl(void *function, uint32_t blocks,
                                 const void *args, size_t size, void *config,
                                 void *stream) {
  Launch launch({function}, blocks, stream, Arguments::OnDevice(args, size));
  return REAL(aclrtLaunchKernelV2Impl)(function, blocks, args, size, config,
                                       stream);
}

HOOK int aclrtLaunchKernelWithConfigImpl(void *function, uint32_t blocks,
                                         void *stream, void *config, void *args,
                                         void *reserved) {
  Launch launch({function}, blocks, stream, PackedArguments::FromHandle(args));
  return REAL(aclrtLaunchKernelWithConfigImpl)(function, blocks, stream, config,
                                               args, reserved);
}

HOOK int aclrtLaunchKernelWithHostArgsImpl(void *function, uint32_t blocks,
                                           void *stream, void *config,
                                           void *args, size_t size,
                                           Placeholder *placeholders,
                                           size_t count) {
  Launch launch({function}, blocks, stream,
                Arguments::OnHost(args, size, {placeholders, count}));
  return REAL(aclrtLaunchKernelWithHostArgsImpl)(
      function, blocks, stream, config, args, size, placeholders, count);
}

HOOK int aclrtLaunchKernelWithArgsArrayImpl(void *function, uint32_t blocks,
                                            void *stream, void *config,
                                            void **values) {
  Launch launch = LaunchWithArray(function, blocks, stream, values);
  return REAL(aclrtLaunchKernelWithArgsArrayImpl)(function, blocks, stream,
                                                  config, values);
}

HOOK int aclrtLaunchSIMTKernelWithArgsArrayImpl(void *function, Dim3 grid,
                                                Dim3 block, size_t ub_size,
                                                void *stream, void *config,
                                                void **values) {
  Launch launch = LaunchSimtWithArray(function, grid, block, stream, values);
  return REAL(aclrtLaunchSIMTKernelWithArgsArrayImpl)(
      function, grid, block, ub_size, stream, config, values);
}

HOOK int aclrtLaunchSIMTKernelWithHostArgsImpl(void *function, Dim3 grid,
                                               Dim3 block, size_t ub_size,
                                               void *stream, void *config,
                                               void *args, size_t size,
                                               Placeholder *placeholders,
                                               size_t count) {
  Launch launch =
      LaunchSimt(ToHandle(function), grid, block, stream,
                 Arguments::OnHost(args, size, {placeholders, count}));
  return REAL(aclrtLaunchSIMTKernelWithHostArgsImpl)(
      function, grid, block, ub_size, stream, config, args, size, placeholders,
      count);
}
