// Serves the program's runtime: see simulator/Messages.h.
#pragma once

#include "simulator/Messages.h"
#include "simulator/device/Machine.h"

namespace ascend::simulator {

class Service {
public:
  using Send = std::function<void(const Reply &, llvm::StringRef text)>;

  /// `host_file` holds the host's side of each copy.
  Service(Machine &machine, int host_file, std::string endpoint, Send send)
      : m_machine(machine), m_memory(machine.GetMemory()),
        m_host_file(host_file), m_endpoint(std::move(endpoint)),
        m_send(std::move(send)) {}

  void Accept(const Call &call, llvm::StringRef payload);
  /// Does what the streams have ready. Says whether there was any.
  bool Advance();

private:
  struct Answer : Reply {
    std::string text;
  };
  struct Work {
    Call call;
    std::string payload;
    /// A launch keeps its image loaded.
    std::shared_ptr<Program> program;
    std::shared_ptr<Task> task;
  };
  struct Stream {
    std::deque<Work> work;
    /// The first, until the program hears of it. Launches are dropped
    /// meanwhile.
    std::optional<Failure> failure;
    uint32_t tasks = 0;
  };

  Expected<Answer> DoNow(const Call &call, llvm::StringRef payload);
  Expected<Answer> Load(const Call &call);
  Expected<Answer> FindKernel(const Call &call, llvm::StringRef name);
  Answer TakeFailure(uint32_t stream);

  /// False if it must wait.
  bool TryWork(Work &work, Stream &stream);
  Error Transfer(const Call &call, llvm::StringRef caller);
  /// Tells the memory checks of a call that was answered at once.
  void Check(const Call &call, llvm::StringRef caller, const Answer *answer);
  void BeginCall();
  void ReportLeaks();
  Error Launch(Work &work, Stream &stream);
  bool IsIdle(uint32_t stream) const;
  void Respond(const Call &call, Expected<Answer> answer);

  Machine &m_machine;
  DeviceMemory &m_memory;
  int m_host_file;
  std::string m_endpoint;
  Send m_send;

  std::map<uint64_t, std::shared_ptr<Program>> m_programs;
  std::map<uint32_t, Stream> m_streams;
  /// Work that is on no stream, and waits for nothing but its own condition.
  std::list<Work> m_loose;
  /// Those that are queued, and not reached yet.
  std::set<uint64_t> m_marks;
  uint64_t m_sync_area = 0;
  /// Of the memory checks, before the present call.
  size_t m_findings = 0;
  bool m_has_failed = false;
  /// The real device's, of about 18 minutes.
  static constexpr std::chrono::milliseconds kDefaultTimeout{1'091'000};
  std::chrono::milliseconds m_timeout = kDefaultTimeout;
};

} // namespace ascend::simulator
