// Puts messages together into failures. Processes and threads print at the same
// time, and frameworks print the same digest again and again, so messages are
// paired only within one process, and within one thread where that is known.
#pragma once

#include "libascend/diagnosis/Failure.h"

#include <deque>

namespace ascend {

class Collector {
public:
  /// What is found is numbered from `sequence` on, which this advances.
  Collector(llvm::StringRef file, uint64_t &sequence);

  /// What follows comes from lines with this prefix.
  void SetPrefix(const std::optional<Origin> &prefix);
  /// A header says that this process wrote what follows.
  void SetProcess(uint64_t pid);
  void SetThread(std::optional<uint64_t> thread) { m_thread = thread; }
  /// Of the current message. Headers add to it.
  Origin &GetOrigin() { return GetProcess().origin; }

  /// The latest failure of the process, which is begun if there is none.
  Failure &GetCurrent();
  /// For what is said ahead of a failure, such as an assertion.
  Failure &GetLeadIn();

  void AddRecord(CoreFault core);
  void AddExtension(CoreFault extension);
  /// Part of a record, which is used only if the failure has no whole one.
  void AddOrphan(CoreFault core);
  /// More about a core of the latest failure, which may not have it yet.
  void AddToCore(CoreFault core);
  void AddKernel(const Failure &kernel);
  /// The runtime has gone on from the cores to their task.
  void EndRecords();

  bool IsFull() const { return m_failures.size() >= kMaxFailures; }
  std::vector<Failure> Finish();

private:
  using Id = std::optional<uint64_t>;
  struct Draft : Failure {
    Id thread;
    bool records_ended = false;
  };
  struct CoreRef {
    CoreFault &operator*() const { return failure->cores[index]; }
    Draft *failure;
    size_t index;
  };
  struct Process {
    Origin origin;
    /// The latest ones.
    std::vector<Draft *> failures;
    Draft *current = nullptr;
    /// By thread, the record that the next "extend info" completes.
    std::map<Id, CoreRef> last_records;
  };
  /// The lines that share a prefix. They may come from several processes.
  struct Channel {
    Origin prefix;
    Id pid;
    std::map<Id, Process> processes;
    std::optional<Failure> lead_in;
  };
  /// Process, device, serial number and core.
  using RecordKey =
      std::tuple<const Channel *, Id, std::optional<PhysicalDevice>, Id,
                 std::optional<CoreType>, Id>;

  Process &GetProcess();
  Draft &Begin();
  void MakeCurrent(Draft &failure);
  std::optional<CoreRef> FindRepeat(const RecordKey &key,
                                    const CoreFault &core);
  Draft &FindFailureFor(const CoreFault &core);

  std::string m_file;
  uint64_t &m_sequence;
  /// By host, rank and pid.
  std::map<std::tuple<std::string, Id, Id>, Channel> m_channels;
  Channel *m_channel;
  /// Where the latest header was. Lines with no prefix continue that digest.
  Channel *m_heading_channel;
  bool m_has_prefix = false;
  Id m_thread;

  std::deque<Draft> m_failures;
  std::multimap<RecordKey, CoreRef> m_records;
};

} // namespace ascend
