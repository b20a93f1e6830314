// Hands what each of the runtime's messages says to the collector.
#pragma once

#include "libascend/diagnosis/log/Collector.h"
#include "libascend/diagnosis/log/Passage.h"

namespace ascend {

class MessageReader {
public:
  MessageReader(llvm::StringRef file, uint64_t &sequence)
      : m_collector(file, sequence) {}

  bool IsFull() const { return m_collector.IsFull(); }
  void SetPrefix(const std::optional<Origin> &prefix) {
    m_collector.SetPrefix(prefix);
  }
  Evidence Finish();

  /// Any message may end with its thread, and hold return codes.
  void ReadTrailer(Message message);
  void ReadCodes(Message message);
  void AddNotice(Notice::Kind kind, Message message);

  void ReadPlogHeader(Message message);
  void ReadDigestHeader(Message message);
  void ReadDeviceError(Message message);
  void ReadExtendInfo(Message message);
  void ReadKernelLine(Message message);
  void ReadArguments(Message message);
  void ReadTiling(Message message);
  void ReadCoreList(Message message);
  void ReadGraphNode(Message message);
  void ReadDumpLine(Message message);
  void ReadDumpedFile(Message message);
  void ReadSourceGroup(Message message);
  void ReadStuckSlot(Message message);
  void ReadStuckCore(Message message);
  void ReadRasEvent(Message message);
  void ReadAssertion(Message message);
  void ReadFailedCall(Message message);
  void ReadFailedLaunch(Message message);
  void ReadWorkingOperator(Message message);

private:
  Collector m_collector;
  Evidence m_evidence;
  /// What the scheduler's slots held at a timeout: a kernel and its entry.
  std::map<uint64_t, std::pair<Failure, std::optional<uint64_t>>> m_slots;
  /// The offset of the group of cores that the runtime is describing.
  std::optional<uint64_t> m_group_offset;
};

} // namespace ascend
