#include "libascend/stub/StubServer.h"

#include "libascend/stub/Conversation.h"
#include "libascend/support/LocalSocket.h"
#include "libascend/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <fcntl.h>
#include <list>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <thread>
#include <unistd.h>

namespace ascend {
namespace {

using namespace stub;

constexpr int kDrainPeriodMs = 50;

/// A process may be stopped in mid-message, so nothing here waits for one.
struct Client {
  LocalSocket socket;
  SharedMemory ring;
  Conversation conversation;
  /// Tells a second debugger that the process is taken.
  LocalSocket claim;
  std::string received;
  bool is_malformed = false;

  void Drain() {
    std::string frames;
    is_malformed = is_malformed || !ring.As<Ring>().TakeAll(frames) ||
                   !conversation.Note(frames);
  }

  /// Fails once the process has gone.
  bool Receive() {
    char bytes[65536];
    ssize_t count;
    while ((count = recv(socket.Get(), bytes, sizeof bytes, 0)) > 0 &&
           received.size() <= kMaxMessageSize)
      received.append(bytes, count);
    is_malformed |= count > 0;
    return count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR));
  }

  /// Fails if the conversation is over.
  bool Serve(bool is_readable, std::unique_lock<std::mutex> &lock) {
    bool is_alive = !is_readable || Receive();
    Drain();
    if (!is_alive || is_malformed)
      return false;
    std::string_view rest = received;
    std::optional<std::string_view> body = TakeFrame(rest);
    if (!body)
      return true;
    std::optional<Message> question = Decode(*body);
    std::optional<Reply> reply = question && rest.empty()
                                     ? conversation.Answer(*question, lock)
                                     : std::nullopt;
    if ((is_malformed = !reply))
      return false;
    std::string frame;
    Encode(*reply, frame);
    std::string().swap(received);
    return socket.Send(frame.data(), frame.size());
  }
};

class Server final : public StubServer {
public:
  Server(StubListener &listener, StubOptions options)
      : m_listener(listener), m_options(std::move(options)) {}

  ~Server() override {
    m_stopping = true;
    eventfd_write(m_wake.Get(), 1);
    if (m_thread.joinable())
      m_thread.join();
    for (Client &client : m_clients)
      client.ring.As<Ring>().Close();
  }

  Error Start() {
    if (access(m_options.library.c_str(), R_OK) != 0)
      return Fail("cannot read the runtime stub '{0}': {1}; reinstall msdebug",
                  m_options.library, llvm::sys::StrError());
    m_preload = m_options.library;
    // LD_PRELOAD has no way to quote these.
    if (m_preload.find_first_of(" :") != std::string::npos) {
      m_folder =
          Descriptor(open(llvm::sys::path::parent_path(m_preload).str().c_str(),
                          O_PATH | O_CLOEXEC));
      m_preload = llvm::formatv("/proc/{0}/fd/{1}/{2}", getpid(),
                                m_folder.Get(), kLibraryName);
    }
    if (!m_wake || !m_doors.emplace_back(LocalSocket::Listen(m_name)))
      return Fail("cannot listen for the runtime stub: {0}; allow Unix "
                  "sockets, or raise `ulimit -n`",
                  llvm::sys::StrError());
    m_thread = std::thread([this] {
      while (!m_stopping)
        ServeOnce();
    });
    return Error::success();
  }

  Environment GetEnvironment(llvm::StringRef preload) const override {
    llvm::SmallVector<llvm::StringRef> libraries{m_preload};
    for (llvm::StringRef rest = preload; !rest.empty();) {
      auto [library, tail] = llvm::getToken(rest, " :");
      if (!library.empty() && !library.ends_with(kLibraryName))
        libraries.push_back(library);
      rest = tail;
    }
    Environment variables{{"LD_PRELOAD", llvm::join(libraries, ":")},
                          {kSocketVariable, m_name}};
    // PyTorch then launches on the calling thread, whose stack means something.
    if (!getenv("TASK_QUEUE_ENABLE"))
      variables.emplace_back("TASK_QUEUE_ENABLE", "0");
    return variables;
  }

  void Drain() override {
    std::lock_guard lock(m_mutex);
    for (Client &client : m_clients)
      client.Drain();
  }

  Error Attach(int pid) override {
    auto maps = llvm::MemoryBuffer::getFileAsStream(
        llvm::formatv("/proc/{0}/maps", pid));
    llvm::StringRef libraries = maps ? (*maps)->getBuffer() : "";
    if (!libraries.contains(kLibraryName))
      return !libraries.contains("/libruntime.so")
                 ? Error::success()
                 : Fail("process {0} was started without the runtime stub, so "
                        "only "
                        "its host code can be debugged; start it with "
                        "LD_PRELOAD={1}",
                        pid, m_options.library);
    LocalSocket door = LocalSocket::Listen(GetAttachName(pid));
    if (!door)
      return Fail("another debugger has the kernels of process {0}; end it "
                  "first",
                  pid);
    // A process that has no device yet has no doorbell, and calls by itself.
    if (!LocalSocket::Connect(GetDoorbellName(pid)) && errno == EACCES)
      return Fail("process {0} is another user's, so only its host code can be "
                  "debugged; run msdebug as that user",
                  pid);
    std::lock_guard lock(m_mutex);
    m_doors.push_back(std::move(door));
    eventfd_write(m_wake.Get(), 1);
    return Error::success();
  }

private:
  void ServeOnce() {
    std::unique_lock lock(m_mutex);
    std::vector<pollfd> watches;
    for (const Client &client : m_clients)
      watches.push_back({client.socket.Get(), POLLIN});
    for (const LocalSocket &door : m_doors)
      watches.push_back({door.Get(), POLLIN});
    watches.push_back({m_wake.Get(), POLLIN});
    lock.unlock();
    poll(watches.data(), watches.size(),
         m_clients.empty() ? -1 : kDrainPeriodMs);
    if (eventfd_t count; watches.back().revents)
      eventfd_read(m_wake.Get(), &count);
    watches.pop_back();

    lock.lock();
    auto watch = watches.begin();
    for (auto next = m_clients.begin(); next != m_clients.end();) {
      auto client = next++;
      if (m_stopping)
        return;
      if (!client->Serve(watch++->revents, lock))
        Dismiss(client, lock);
    }
    for (auto door = m_doors.begin(); watch != watches.end(); ++door)
      if (watch++->revents)
        Admit(door->Accept());
  }

  void Admit(LocalSocket socket) {
    if (!socket)
      return;
    fcntl(socket.Get(), F_SETFL, O_NONBLOCK);
    int pid = socket.GetPeerPid();
    if (SharedMemory ring = SharedMemory::Offer(socket, sizeof(Ring)))
      m_clients.push_back(
          {std::move(socket),
           std::move(ring),
           {pid, m_listener, m_options.kernel_timeout.value_or(0)},
           LocalSocket::Listen(GetAttachName(pid))});
  }

  void Dismiss(std::list<Client>::iterator position,
               std::unique_lock<std::mutex> &lock) {
    Client client = std::move(*position);
    m_clients.erase(position);
    lock.unlock();
    client.ring.As<Ring>().Close();
    if (client.is_malformed)
      m_listener.OnProblem(
          client.socket.GetPeerPid(),
          Fail("the runtime stub sent a malformed message, so its kernels run "
               "undebugged from now on; preload no other than {0}",
               m_options.library));
    client.conversation.End();
    lock.lock();
  }

  StubListener &m_listener;
  const StubOptions m_options;
  const std::string m_name = LocalSocket::MakeName("msdebug-stub.");
  std::string m_preload;
  Descriptor m_folder;
  Descriptor m_wake{eventfd(0, EFD_CLOEXEC)};
  std::atomic<bool> m_stopping = false;
  /// Guards the doors and the clients, to which only the thread adds.
  std::mutex m_mutex;
  std::list<LocalSocket> m_doors;
  std::list<Client> m_clients;
  std::thread m_thread;
};

} // namespace

Expected<StubOptions> StubOptions::Create(llvm::StringRef folder) {
  // The runtime holds it in 32 bits of milliseconds.
  constexpr uint32_t kLongest = UINT32_MAX / 1000;
  StubOptions options{(folder + "/" + kLibraryName).str()};
  const char *text = getenv(kKernelTimeoutVariable);
  if (!text)
    return options;
  uint32_t &seconds = options.kernel_timeout.emplace();
  if (!llvm::to_integer(text, seconds, 10) || seconds - 1 >= kLongest)
    return Fail("'{0}' is no kernel timeout; give whole seconds, from 1 to {1}",
                Printable(text), kLongest);
  return options;
}

Expected<std::unique_ptr<StubServer>> StubServer::Start(StubListener &listener,
                                                        StubOptions options) {
  auto server = std::make_unique<Server>(listener, std::move(options));
  if (Error error = server->Start())
    return error;
  return server;
}

} // namespace ascend
