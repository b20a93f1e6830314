#include "runtime-stub/Launch.h"

#include "runtime-stub/Devices.h"
#include "runtime-stub/Memory.h"

/// There to take the debugger's breakpoint.
HOOK [[gnu::noinline]] void msdebug_kernel_launch(const char *name,
                                                  uint32_t blocks,
                                                  const void *args,
                                                  size_t size) {
  asm volatile("" : : "r"(name), "r"(blocks), "r"(args), "r"(size) : "memory");
}

namespace ascend::stub {
namespace {

/// For a handle that no hook handed out.
std::optional<Function> AskAbout(const void *handle) {
  void *binary;
  std::string name(kMaxNameSize, 0);
  if (REAL(aclrtFunctionGetBinaryImpl)(handle, &binary) != 0 ||
      REAL(aclrtGetFunctionNameImpl)(handle, name.size(), name.data()) != 0)
    return std::nullopt;
  Function function{binary, name.c_str()};
  LockLedger()->AddFunction(handle, function);
  return function;
}

std::optional<Function> FindFunction(const KernelKey &key) {
  if (key.tiling_key)
    return Function{key.handle, "", *key.tiling_key};
  std::optional<Function> function = LockLedger()->FindFunction(key.handle);
  return function ? function : AskAbout(key.handle);
}

/// Makes the runtime load the binary, if it has put that off. 0 if it cannot.
uint64_t FindEntry(const KernelKey &key, const Function &function) {
  void *entry = nullptr, *vector_entry = nullptr;
  uint32_t prefetch_count;
  bool by_key = key.tiling_key.has_value();
  if (by_key || function.is_host_function)
    REAL(rtKernelGetAddrAndPrefCnt)(
        by_key ? key.handle : nullptr, function.tiling_key,
        by_key ? nullptr : key.handle, by_key, &entry, &prefetch_count);
  else if (REAL(aclrtGetFunctionAddrImpl)(key.handle, &entry, &vector_entry))
    REAL(rtsFuncGetAddr)(key.handle, &entry, &vector_entry);
  return ToAddress(entry ? entry : vector_entry);
}

/// Enters a kernel in the ledger, which is left locked in `ledger`.
Kernel *Discover(const KernelKey &key, std::optional<Ledger::Locked> &ledger) {
  ledger.reset();
  Unnoticed unnoticed;
  std::optional<Function> function = FindFunction(key);
  std::optional<bool> is_device_code =
      function ? LockLedger()->IsDeviceBinary(function->binary) : std::nullopt;
  uint64_t entry = is_device_code == true ? FindEntry(key, *function) : 0;
  if (entry)
    OpenCode(key.device, entry);

  ledger.emplace();
  if (entry || is_device_code == false)
    return &(*ledger)->AddKernel(key, std::move(*function), entry);
  (*ledger)->Complain(
      "a kernel runs undebugged, as the runtime does not say where its code "
      "is; DEBUGGER_RT_STUB_LOG=1 shows the binaries that were seen");
  return nullptr;
}

} // namespace

Launch::Launch(KernelKey key, uint32_t blocks, void *stream,
               const Arguments &arguments, std::string_view preamble) {
  std::optional<uint32_t> device =
      m_outermost ? GetCurrentDevice() : std::nullopt;
  int32_t stream_id;
  if (!device || REAL(rtGetStreamId)(stream, &stream_id) != 0)
    return;
  key.device = *device;

  std::optional<Ledger::Locked> ledger(std::in_place);
  Kernel *kernel = (*ledger)->FindKernel(key);
  if (!kernel)
    kernel = Discover(key, ledger);
  if (!kernel || !kernel->entry)
    return;
  Launched launch{
      kernel->id,
      uint32_t(stream_id),
      blocks,
      arguments.device_address,
      arguments.size,
      arguments.bytes.substr(0, kMaxShownArguments),
      {reinterpret_cast<const char *>(arguments.placeholders.data()),
       std::min(arguments.placeholders.size_bytes(), kMaxShownArguments)},
      arguments.tiling.has_value(),
      arguments.tiling.value_or(Placeholder{}),
      preamble};
  (*ledger)->AddLaunch(key, launch);
  bool is_copied =
      kernel->is_watched && (*ledger)->Ask(LaunchOffered{kernel->id});
  std::string name = kernel->name;
  ledger.reset();
  if (is_copied) {
    Unnoticed unnoticed;
    m_copier.emplace(launch, stream, arguments);
  }
  if (!name.empty())
    msdebug_kernel_launch(name.c_str(), blocks, arguments.bytes.data(),
                          arguments.bytes.size());
}

Launch::~Launch() {
  if (m_copier) {
    Unnoticed unnoticed;
    m_copier.reset();
  }
}

} // namespace ascend::stub
