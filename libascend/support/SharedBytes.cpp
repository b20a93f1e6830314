#include "libascend/support/SharedBytes.h"

#include "libascend/support/Text.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

namespace ascend {

/// Opening a pipe in the usual way waits for ever for a writer. Once it is
/// open, reading waits only for a writer that exists.
static llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
ReadPipe(llvm::StringRef path) {
  constexpr int kMillisecondsForWriter = 2000;
  pollfd pipe{open(path.str().c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC),
              POLLIN};
  if (pipe.fd < 0)
    return llvm::errnoAsErrorCode();
  llvm::scope_exit closer([&] { close(pipe.fd); });
  poll(&pipe, 1, kMillisecondsForWriter);
  fcntl(pipe.fd, F_SETFL, 0);
  return llvm::MemoryBuffer::getOpenFile(pipe.fd, path, /*FileSize=*/-1,
                                         /*RequiresNullTerminator=*/false);
}

Expected<SharedBytes> SharedBytes::Open(llvm::StringRef path) {
  // A device such as /dev/zero would be read for ever.
  using llvm::sys::fs::file_type;
  file_type type = llvm::sys::fs::get_file_type(path);
  if (type == file_type::character_file || type == file_type::block_file)
    return Fail("cannot read '{0}': it is a device, not a file",
                Printable(path));
  bool is_pipe = type == file_type::fifo_file;
  auto file =
      is_pipe ? ReadPipe(path)
              : llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false);
  if (!file)
    return Fail("cannot read '{0}': {1}", Printable(path),
                file.getError().message());
  if (is_pipe && !(*file)->getBufferSize())
    return Fail("cannot read '{0}': nothing was written to the pipe",
                Printable(path));
  llvm::ArrayRef bytes = llvm::arrayRefFromStringRef((*file)->getBuffer());
  return SharedBytes{std::move(*file), bytes};
}

SharedBytes SharedBytes::Own(std::vector<uint8_t> bytes) {
  auto owner = std::make_shared<std::vector<uint8_t>>(std::move(bytes));
  return {owner, *owner};
}

} // namespace ascend
