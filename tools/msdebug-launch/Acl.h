// AscendCL, loaded once it is known whether CANN's or the simulator's is meant.
#pragma once

#include "libascend/device/NotComputed.h"

#include "acl/acl.h"

#include "llvm/ADT/ArrayRef.h"

#include <vector>

namespace ascend::launch {

class Acl {
public:
  /// Selects the device, too.
  static Expected<Acl> Open(bool simulated, int device);

  /// `Function` is the type that a header gives `name`; see ACL_CALL.
  template <typename Function, typename... Values>
  Error Call(const char *name, Values... values) const {
    Expected<void *> function = Find(name);
    if (!function)
      return function.takeError();
    return Explain(name, reinterpret_cast<Function *>(*function)(values...));
  }

  Error Write(uint64_t address, llvm::ArrayRef<uint8_t> bytes) const;
  Error Read(uint64_t address, llvm::MutableArrayRef<uint8_t> bytes) const;
  /// Only on the simulator; see ReadAroundGaps.
  Expected<Gaps> ReadComputed(uint64_t address,
                              llvm::MutableArrayRef<uint8_t> bytes) const;

private:
  Acl(void *library, bool simulated)
      : m_library(library), m_simulated(simulated) {}
  Expected<void *> Find(const char *name) const;
  Error Explain(const char *name, aclError code) const;

  void *m_library;
  bool m_simulated;
};

inline void *ToPointer(uint64_t address) {
  return reinterpret_cast<void *>(address);
}
inline uint64_t ToAddress(const void *pointer) {
  return reinterpret_cast<uintptr_t>(pointer);
}

} // namespace ascend::launch

#define ACL_CALL(acl, function, ...)                                           \
  (acl).Call<decltype(function)>(#function __VA_OPT__(, ) __VA_ARGS__)
