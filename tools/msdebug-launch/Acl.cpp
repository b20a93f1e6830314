#include "tools/msdebug-launch/Acl.h"

#include "libascend/chip/Errors.h"

#include "runtime/rt.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <dlfcn.h>

namespace ascend::launch {
namespace {

std::string GetLibraryPath(bool simulated) {
  llvm::SmallString<128> path;
  if (simulated) {
    path = llvm::sys::path::parent_path(
        llvm::sys::fs::getMainExecutable("msdebug-launch", nullptr));
    llvm::sys::path::append(path, "../lib/simulator");
  }
  llvm::sys::path::append(path, "libascendcl.so");
  return path.str().str();
}

} // namespace

Expected<Acl> Acl::Open(bool simulated, int device) {
  void *library =
      dlopen(GetLibraryPath(simulated).c_str(), RTLD_LAZY | RTLD_GLOBAL);
  if (!library && simulated)
    return Fail("cannot load the simulated runtime: {0}; build or install "
                "msdebug again",
                dlerror());
  if (!library)
    return Fail("there is no CANN runtime ({0}); source CANN's set_env.sh, or "
                "run with no NPU by adding --simulator Ascend910B1",
                dlerror());
  Acl acl(library, simulated);
  if (Error error = ACL_CALL(acl, aclInit, nullptr))
    return error;
  if (Error error = ACL_CALL(acl, aclrtSetDevice, device))
    return error;
  return acl;
}

Expected<void *> Acl::Find(const char *name) const {
  if (void *function = dlsym(m_library, name))
    return function;
  return Fail("this CANN runtime has no {0}; install a newer one", name);
}

Error Acl::Explain(const char *name, aclError code) const {
  if (code == ACL_SUCCESS)
    return Error::success();
  auto get_text = reinterpret_cast<decltype(aclGetRecentErrMsg) *>(
      dlsym(m_library, "aclGetRecentErrMsg"));
  const char *text = get_text ? get_text() : nullptr;
  llvm::StringRef reason = text ? text : "";
  const AclCode *known = FindAclCode(code);
  if (!known || !reason.starts_with("EZ"))
    return Fail("{0} ({1} gave {2})",
                reason.empty() && known ? known->meaning : reason, name, code);
  // The simulator has printed its log already.
  if (!m_simulated)
    llvm::errs() << reason << '\n';
  return Fail(
      "the kernel failed with {0}: {1}. For the cause and the line, pass the "
      "text above to msdebug-explain, or run this under msdebug",
      code, known->meaning);
}

Error Acl::Write(uint64_t address, llvm::ArrayRef<uint8_t> bytes) const {
  return ACL_CALL(*this, aclrtMemcpy, ToPointer(address), bytes.size(),
                  bytes.data(), bytes.size(), ACL_MEMCPY_HOST_TO_DEVICE);
}

Error Acl::Read(uint64_t address, llvm::MutableArrayRef<uint8_t> bytes) const {
  return ACL_CALL(*this, aclrtMemcpy, bytes.data(), bytes.size(),
                  ToPointer(address), bytes.size(), ACL_MEMCPY_DEVICE_TO_HOST);
}

Expected<Gaps> Acl::ReadComputed(uint64_t address,
                                 llvm::MutableArrayRef<uint8_t> bytes) const {
  auto read = [&](uint64_t from, llvm::MutableArrayRef<uint8_t> to) -> Error {
    size_t offset, size;
    if (Error error = ACL_CALL(*this, msdebugSimulatorFindNotComputed,
                               ToPointer(from), to.size(), &offset, &size))
      return error;
    return size ? llvm::make_error<NotComputedError>(from + offset, size)
                : Read(from, to);
  };
  return ReadAroundGaps(read, address, bytes);
}

} // namespace ascend::launch
