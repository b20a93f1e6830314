#include "tools/msdebug-launch/Replay.h"

#include "libascend/binary/Container.h"
#include "libascend/binary/KernelJson.h"
#include "libascend/chip/Chip.h"
#include "libascend/core/KernelSearch.h"
#include "libascend/driver/DeviceIdentity.h"
#include "libascend/support/Text.h"
#include "tools/msdebug-launch/Comparison.h"
#include "tools/msdebug-launch/Note.h"
#include "tools/msdebug-launch/Restore.h"

namespace ascend::launch {
namespace {

Expected<ChosenKernel> FindKernel(const std::optional<DeviceImage> &dumped,
                                  llvm::StringRef name, llvm::StringRef file,
                                  KernelChoice choice) {
  std::vector<DeviceImage> images;
  if (!file.empty()) {
    if (Error error = ReadDeviceImages(file).moveInto(images))
      return error;
  } else if (dumped) {
    images.push_back(*dumped);
  } else {
    return Fail(
        "the core file holds no kernel; name the kernel's file after it");
  }
  if (choice.name.empty() && !choice.tiling_key)
    choice.name = name;
  return ChooseKernel(images, choice);
}

/// The block may go on past the arguments, so its size is only a bound.
Error CheckArguments(const Kernel &kernel, const Region &block,
                     const Kernel *dumped) {
  if (!kernel.argument_size)
    return Error::success();
  std::optional<uint64_t> exact = dumped ? dumped->argument_size : std::nullopt;
  uint64_t size = exact.value_or(block.size),
           wanted = llvm::divideCeil(*kernel.argument_size, kPointerSize),
           given = llvm::divideCeil(size, kPointerSize);
  if (exact ? wanted == given : wanted <= given)
    return Error::success();
  return Fail("{0} takes {1} bytes of arguments, but the file has {2}; use a "
              "kernel with the same parameters",
              Printable(kernel.name), *kernel.argument_size, size);
}

Expected<uint32_t> FindBlockCount(const CoreDescription &description,
                                  const DeviceImage &image) {
  auto is_count = [](int64_t count) {
    return count > 0 && count <= UINT16_MAX;
  };
  if (is_count(description.launch.block_count.value_or(0)))
    return *description.launch.block_count;
  // It is -1 where the launch chooses.
  auto get = [](const llvm::json::Object &json) {
    return json.getInteger("blockDim").value_or(-1);
  };
  if (auto dumped =
          expectedToOptional(ParseKernelJson(description.kernel.file_json));
      dumped && is_count(get(*dumped)))
    return get(*dumped);
  Expected<llvm::json::Object> beside = ReadKernelJson(image.GetName());
  if (!beside)
    return Fail("{0}; mend it, or add --blocks N",
                toString(beside.takeError()));
  if (is_count(get(*beside)))
    return get(*beside);
  return Fail("the core file does not tell the block count; add --blocks N, "
              "which the log gives as blockDim, or put a number from 1 to "
              "65535 under that name in the kernel's JSON");
}

Expected<std::string> ChooseSimulator(const CoreFile &core, std::string soc) {
  if (soc.empty())
    soc = core.GetDescription().launch.soc;
  // A debugger shares all of a 950DT's memory, and then each byte that the file
  // lacks would take one of the host's.
  if (NeedsIpcMemory(soc))
    return llvm::cantFail(Chip::ForSoc(soc)).typical_soc.str();
  if (!soc.empty())
    return soc;
  if (core.GetChip().typical_soc.empty())
    return Fail("the simulator has no {0}; name a chip with --simulator",
                core.GetChip().name);
  return core.GetChip().typical_soc.str();
}

bool IsCapture(const CoreFile &core) { return core.GetFaults().empty(); }

Error RunAgain(CoreFile &core, const ChosenKernel &chosen,
               const Region &arguments, const RunOptions &options) {
  Expected<Acl> acl = OpenDevice(options);
  if (!acl)
    return acl.takeError();
  Expected<std::vector<uint64_t>> allocations = RestoreMemory(*acl, core);
  if (!allocations)
    return allocations.takeError();
  if (Error error = Run(*acl, chosen, options,
                        [&](aclrtFuncHandle function, aclrtStream stream) {
                          return ACL_CALL(*acl, aclrtLaunchKernel, function,
                                          *options.blocks,
                                          ToPointer(arguments.address),
                                          arguments.size, stream);
                        })) {
    if (IsCapture(core))
      Note("a capture holds only the buffers that the arguments point to, so "
           "other memory that the launch had is not mapped here");
    return error;
  }

  if (!IsCapture(core))
    llvm::outs() << "The kernel ran to its end.\n";
  else if (Error error =
               CompareWithCapture(*acl, core.GetDescription(),
                                  Signature::Find(chosen, DebugTypes(chosen))))
    return error;
  for (uint64_t address : *allocations)
    if (Error error = ACL_CALL(*acl, aclrtFree, ToPointer(address)))
      return error;
  return CloseDevice(*acl, options);
}

} // namespace

Error Replay(llvm::StringRef core_path, llvm::StringRef kernel_file,
             KernelChoice choice, RunOptions options) {
  Expected<std::unique_ptr<CoreFile>> opened = CoreFile::Open(core_path);
  if (!opened)
    return opened.takeError();
  CoreFile &core = **opened;
  const CoreDescription &description = core.GetDescription();
  const Region *arguments = description.FindRegion(RegionKind::Arguments);
  if (!arguments)
    return Fail(
        "the core file lacks the kernel's arguments, so it cannot be replayed");
  std::optional<DeviceImage> dumped = SearchForKernel(core).image;
  const std::string &name = description.kernel.name;
  Expected<ChosenKernel> chosen =
      FindKernel(dumped, name, kernel_file, std::move(choice));
  if (!chosen)
    return chosen.takeError();
  if (Error error = CheckArguments(*chosen->kernel, *arguments,
                                   dumped ? dumped->FindKernel(name) : nullptr))
    return error;
  if (!options.blocks)
    if (Error error =
            FindBlockCount(description, chosen->image).moveInto(options.blocks))
      return error;
  if (Error error =
          ChooseSimulator(core, options.simulator).moveInto(options.simulator))
    return error;

  Note("replaying {0} on a simulated {1}, with --blocks {2}",
       Printable(chosen->kernel->name), Printable(options.simulator),
       *options.blocks);
  if (!IsCapture(core))
    Note("tensors are as they were at the {0}, not as the launch found them",
         description.live_stop ? "stop" : "fault");
  return RunAgain(core, *chosen, *arguments, options);
}

} // namespace ascend::launch
