#include "tools/msdebug-launch/Run.h"

#include "libascend/support/Text.h"
#include "simulator/Messages.h"

#include "llvm/ADT/StringExtras.h"

namespace ascend::launch {
namespace {

std::string ListNames(llvm::ArrayRef<ChosenKernel> kernels) {
  constexpr size_t kShown = 20;
  std::vector<std::string> names;
  for (const ChosenKernel &each : kernels.take_front(kShown))
    names.push_back(Printable(each.kernel->name));
  if (kernels.size() > kShown)
    names.push_back(llvm::formatv("and {0} more", kernels.size() - kShown));
  return llvm::join(names, ", ");
}

std::string Describe(const KernelChoice &choice) {
  std::vector<std::string> parts;
  if (!choice.name.empty())
    parts.push_back("the name " + Printable(choice.name));
  if (choice.tiling_key)
    parts.push_back("the tiling key " + std::to_string(*choice.tiling_key));
  return llvm::join(parts, " and ");
}

bool Fits(const DeviceImage &image, const Kernel &kernel,
          const KernelChoice &choice) {
  if (!choice.tiling_key)
    return choice.name.empty() || image.FindKernel(choice.name) == &kernel;
  return kernel.tiling_key == choice.tiling_key &&
         (choice.name.empty() || kernel.name == choice.name ||
          llvm::StringRef(kernel.name).rsplit('_').first == choice.name);
}

} // namespace

Expected<ChosenKernel> ChooseKernel(llvm::ArrayRef<DeviceImage> images,
                                    const KernelChoice &choice) {
  std::vector<ChosenKernel> all, fitting;
  for (const DeviceImage &image : images)
    for (const Kernel &kernel : image.GetKernels()) {
      all.push_back({image, &kernel});
      if (Fits(image, kernel, choice))
        fitting.push_back(all.back());
    }
  if (fitting.size() == 1)
    return fitting.front();
  if (all.empty())
    return Fail("the file has device code but no kernel; mark one `extern "
                "\"C\" __global__ __aicore__`");
  if (fitting.empty())
    return Fail(
        "no kernel has {0}; choose one with --kernel or --tiling-key: {1}",
        Describe(choice), ListNames(all));
  return Fail("there are several kernels; choose one with --kernel or "
              "--tiling-key, or extract its binary with msobjdump: {0}",
              ListNames(fitting));
}

Expected<Acl> OpenDevice(const RunOptions &options) {
  if (!options.simulator.empty())
    setenv(simulator::kSocVariable, options.simulator.c_str(), true);
  if (options.check)
    setenv(simulator::kCheckVariable, "1", true);
  Expected<Acl> acl = Acl::Open(!options.simulator.empty(), options.device);
  if (acl && options.timeout_ms)
    if (Error error =
            ACL_CALL(*acl, aclrtSetOpExecuteTimeOutWithMs, options.timeout_ms))
      return error;
  return acl;
}

Error CloseDevice(const Acl &acl, const RunOptions &options) {
  if (Error error = ACL_CALL(acl, aclrtResetDevice, options.device))
    return error;
  return ACL_CALL(acl, aclFinalize);
}

Error Run(const Acl &acl, const ChosenKernel &chosen, const RunOptions &options,
          Launcher launch) {
  llvm::ArrayRef<uint8_t> elf = chosen.image.GetBytes();
  aclrtBinHandle binary;
  aclrtFuncHandle function;
  aclrtStream stream;
  if (Error error = ACL_CALL(acl, aclrtBinaryLoadFromData, elf.data(),
                             elf.size(), nullptr, &binary))
    return error;
  if (Error error = ACL_CALL(acl, aclrtBinaryGetFunction, binary,
                             chosen.kernel->name.c_str(), &function))
    return error;
  if (Error error = ACL_CALL(acl, aclrtCreateStream, &stream))
    return error;
  for (uint32_t round = 0; round < options.repeat; ++round)
    if (Error error = launch(function, stream))
      return error;
  if (Error error = ACL_CALL(acl, aclrtSynchronizeStream, stream))
    return error;
  return ACL_CALL(acl, aclrtDestroyStream, stream);
}

} // namespace ascend::launch
