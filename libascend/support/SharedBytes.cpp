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

static Error RefuseToRead(llvm::StringRef path, llvm::StringRef reason) {
  return Fail("cannot read '{0}': {1}", Printable(path), reason);
}

/// Opening a pipe in the usual way waits for ever for a writer. Once it is
/// open, reading waits only for a writer that exists.
static Expected<SharedBytes> ReadPipe(llvm::StringRef path) {
  constexpr int kMillisecondsForWriter = 2000;
  constexpr size_t kMaxSize = 1 << 30;
  pollfd pipe{open(path.str().c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC),
              POLLIN};
  if (pipe.fd < 0)
    return RefuseToRead(path, llvm::errnoAsErrorCode().message());
  llvm::scope_exit closer([&] { close(pipe.fd); });
  poll(&pipe, 1, kMillisecondsForWriter);
  fcntl(pipe.fd, F_SETFL, 0);
  std::vector<uint8_t> bytes;
  for (std::array<char, 1 << 16> piece;;) {
    Expected<size_t> count = llvm::sys::fs::readNativeFile(pipe.fd, piece);
    if (!count)
      return RefuseToRead(path, toString(count.takeError()));
    if (*count == 0)
      break;
    if (bytes.size() + *count > kMaxSize)
      return RefuseToRead(path,
                          "a pipe is limited to 1 GiB; save it to a file");
    bytes.insert(bytes.end(), piece.data(), piece.data() + *count);
  }
  if (bytes.empty())
    return RefuseToRead(path, "nothing was written to the pipe");
  return SharedBytes::Own(std::move(bytes));
}

Expected<SharedBytes> SharedBytes::Open(llvm::StringRef path) {
  // A device such as /dev/zero would be read for ever.
  using llvm::sys::fs::file_type;
  file_type type = llvm::sys::fs::get_file_type(path);
  if (type == file_type::character_file || type == file_type::block_file)
    return RefuseToRead(path, "it is a device, not a file");
  if (type == file_type::fifo_file)
    return ReadPipe(path);
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  if (!file)
    return RefuseToRead(path, file.getError().message());
  llvm::ArrayRef bytes = llvm::arrayRefFromStringRef((*file)->getBuffer());
  return SharedBytes{std::move(*file), bytes};
}

SharedBytes SharedBytes::Own(std::vector<uint8_t> bytes) {
  auto owner = std::make_shared<std::vector<uint8_t>>(std::move(bytes));
  return {owner, *owner};
}

} // namespace ascend
