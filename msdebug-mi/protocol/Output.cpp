#include "msdebug-mi/protocol/Output.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

#include <fcntl.h>
#include <poll.h>
#include <thread>
#include <unistd.h>

namespace ascend::mi {

/// Makes `fd` lead into a pipe, and returns the other end. The pipe stays
/// open even if a script closes `fd`, or polling it would never wait.
static int Divert(int fd) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC))
    llvm::reportFatalUsageError("cannot make a pipe: too many open files");
  dup2(ends[1], fd);
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  return ends[0];
}

/// A failure means that the reader has gone, which WaitForHangup notices.
static void WriteAll(int fd, StringRef text) {
  llvm::raw_fd_ostream out(fd, /*shouldClose=*/false, /*unbuffered=*/true);
  out << text;
  out.clear_error();
}

static size_t CountUnfinishedBytes(StringRef text) {
  for (size_t count = 1; count <= std::min<size_t>(3, text.size()); ++count) {
    uint8_t byte = text[text.size() - count];
    if (byte >> 6 != 2)
      return llvm::getNumBytesForUTF8(byte) > count ? count : 0;
  }
  return 0;
}

Output &Output::TakeOverStandardStreams() { return *new Output; }

Output::Output() : m_client(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)) {
  m_console.pipe = Divert(STDOUT_FILENO);
  m_errors.pipe = Divert(STDERR_FILENO);
  setvbuf(stdout, nullptr, _IONBF, 0);
  std::thread([this] {
    pollfd pipes[] = {{m_console.pipe, POLLIN}, {m_errors.pipe, POLLIN}};
    while (true) {
      poll(pipes, 2, -1);
      std::scoped_lock lock(m_mutex);
      ForwardStrayText();
    }
  }).detach();
}

void Output::Send(StringRef head, const Tuple &fields) {
  std::scoped_lock lock(m_mutex);
  ForwardStrayText();
  WriteLine(head.str() + fields.GetText());
}

void Output::Print(Stream stream, StringRef text) {
  std::scoped_lock lock(m_mutex);
  ForwardStrayText();
  for (Source *source : {&m_console, &m_errors, &m_program})
    if (source->stream == stream)
      WriteText(*source, text);
}

void Output::LogRequest(StringRef line) {
  std::scoped_lock lock(m_mutex);
  if (m_log >= 0)
    WriteAll(m_log, line.str() + "\n");
}

void Output::WaitForHangup() const {
  pollfd client{m_client};
  while (poll(&client, 1, -1) <= 0) {
  }
}

void Output::ForwardStrayText() {
  char buffer[1 << 16];
  for (Source *source : {&m_console, &m_errors})
    if (ssize_t size = read(source->pipe, buffer, sizeof buffer); size > 0)
      WriteText(*source, {buffer, size_t(size)});
}

/// Clients decode each record alone, so none may end within a character.
void Output::WriteText(Source &source, StringRef text) {
  std::string all = source.unfinished + text.str();
  StringRef whole = StringRef(all).drop_back(CountUnfinishedBytes(all));
  source.unfinished = all.substr(whole.size());
  if (!whole.empty())
    WriteLine(char(source.stream) + Quote(whole));
}

void Output::WriteLine(std::string line) {
  line += '\n';
  WriteAll(m_client, line);
  if (m_log >= 0)
    WriteAll(m_log, line);
}

} // namespace ascend::mi
