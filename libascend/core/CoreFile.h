// A device as a core file recorded it. The file is mapped and never copied.
// Whatever is usable in a damaged file can be read, and the rest is an error.
#pragma once

#include "libascend/core/Description.h"
#include "libascend/core/SparseMemory.h"
#include "libascend/device/Fault.h"
#include "libascend/support/SharedBytes.h"

#include <memory>

namespace ascend {

class CoreFile : public Device {
public:
  /// Names what a file is if it is not a whole device core file.
  static Expected<std::unique_ptr<CoreFile>> Open(llvm::StringRef path);
  static Expected<std::unique_ptr<CoreFile>> Create(SharedBytes file,
                                                    llvm::StringRef path);

  virtual llvm::StringRef GetPath() const = 0;
  /// The bytes in the description lie within these.
  virtual const SharedBytes &GetFile() const = 0;
  virtual const CoreDescription &GetDescription() const = 0;
  /// What is missing or damaged, for the user to see.
  virtual llvm::ArrayRef<std::string> GetWarnings() const = 0;

  /// Global memory, as the host saw it.
  virtual const SparseMemory &GetGlobal() const = 0;
  /// A capture's buffers as its launch left them. Null for any other file.
  virtual Device *GetAfterLaunch() = 0;

  /// One for each core, in the order of GetCores.
  virtual llvm::ArrayRef<Fault> GetFaults() const = 0;
  /// The first faulting core and its thread, or the focus of a saved live stop.
  /// Nothing if the file has no cores.
  virtual std::optional<Viewpoint> GetFocus() = 0;
  /// "VEC_ERROR", "timeout or trap", or the reason at a saved live stop. Empty
  /// for a bystander.
  virtual std::string GetStopReason(CoreId core) const = 0;
};

} // namespace ascend
