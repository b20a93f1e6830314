#include "libascend/diagnosis/log/LogParser.h"

#include "libascend/diagnosis/log/KeywordSearch.h"

namespace ascend {
namespace {

using llvm::StringRef;

struct Opening {
  StringRef phrase;
  void (MessageReader::*read)(Message) = nullptr;
  /// For a message that is only noticed.
  std::optional<Notice::Kind> notice;
  /// A part of a core's record, which opens one only if its start is missing.
  bool is_inner = false;
};

/// Longer phrases are also signs of trouble. The shortest sign sets how fast a
/// log can be searched.
constexpr size_t kShortestSign = 12;

llvm::ArrayRef<Opening> GetOpenings() {
  using R = MessageReader;
  using enum Notice::Kind;
  static const Opening openings[] = {
      {"[ERROR]", &R::ReadPlogHeader},
      {"[WARNING]", &R::ReadPlogHeader},
      {"[EVENT]", &R::ReadPlogHeader},
      {"[INFO]", &R::ReadPlogHeader},
      {"[DEBUG]", &R::ReadPlogHeader},
      {"[PID:", &R::ReadDigestHeader},
      {"(PID:", &R::ReadDigestHeader},
      {"EZ9999", &R::ReadDigestHeader},
      {"error from device(", &R::ReadDeviceError},
      {"occurs on the device(", &R::ReadDeviceError},
      {"serial number is", &R::ReadDeviceError, {}, true},
      {"core id is", &R::ReadDeviceError, {}, true},
      {"pc start:", &R::ReadDeviceError, {}, true},
      {"extend info:", &R::ReadExtendInfo},
      {"extend info from device("},
      {"coreId(", &R::ReadCoreList},
      {"core kernel execut", &R::ReadKernelLine},
      {"plus task execut", &R::ReadKernelLine},
      {"Fusion kernel execute", &R::ReadKernelLine},
      {"fault kernel_name=", &R::ReadKernelLine, {}, true},
      {"AIC_INFO] args", &R::ReadArguments},
      {"tilingKey =", &R::ReadTiling},
      {"AIC_INFO] dev_func:", &R::ReadGraphNode},
      {"AIC_INFO] block_dim:", &R::ReadGraphNode},
      {"AIC_INFO] tiling_key:", &R::ReadGraphNode},
      {"Error register information", &R::ReadDumpLine},
      {"Error PC information", &R::ReadDumpLine},
      {"Error symbol information", &R::ReadDumpLine},
      {"dump host kernel to file", &R::ReadDumpedFile},
      {"dump exception to file", &R::ReadDumpedFile},
      {"Group[", &R::ReadSourceGroup},
      {"dfx, show slot info", &R::ReadStuckSlot},
      {"dfx, show core info", &R::ReadStuckCore},
      {"Fault RAS occurs", &R::ReadRasEvent},
      {"[ASSERT]", &R::ReadAssertion},
      {"call aclnn", &R::ReadFailedCall},
      {"KernelLaunch failed", &R::ReadFailedLaunch},
      {"working operator name is", &R::ReadWorkingOperator},
      {"Aicpu kernel execute failed", nullptr, AiCpu},
      {"AI CPU kernel execution failed", nullptr, AiCpu},
      {"[aicpu exception]", nullptr, AiCpu},
      {"[aicpu timeout]", nullptr, AiCpu},
      {"HCCL function error", nullptr, Hccl},
      {"EI0002", nullptr, Hccl},
      {"EI0006", nullptr, Hccl},
      {"EJ0001", nullptr, Hccl},
      {"Notify register times out", nullptr, Hccl},
      {"Getting socket times out", nullptr, Hccl},
      {"Failed to initialize the HCCP", nullptr, Hccl},
      {"Task run failed, base information", nullptr, Hccl},
      {"Memory async copy failed", nullptr, Sdma},
      {"reason=[task timeout]", nullptr, OtherTask},
      {"Cannot find kernel", nullptr, KernelLookup},
      {"Can not find kernel", nullptr, KernelLookup},
      {"Cannot find bin of op", nullptr, KernelLookup},
      {"kernel lookup error", nullptr, KernelLookup},
      {"[kernel not register]", nullptr, KernelLookup},
      {"[kernel pointer null]", nullptr, KernelLookup},
      {"does not has any binary", nullptr, KernelLookup},
      {"Parse dynamic kernel config fail", nullptr, KernelLookup},
      {"AclOpKernelInit failed", nullptr, KernelLookup},
      {"binary_info_config.json failed", nullptr, KernelLookup},
      {"NPU out of memory", nullptr, OutOfMemory},
      {"EL0004", nullptr, OutOfMemory},
      {"Segmentation fault", nullptr, HostSegfault},
      {"Signal 11 (SIGSEGV)", nullptr, HostSegfault},
      {"signal SIGSEGV", nullptr, HostSegfault},
      {"SIGSEGV received", nullptr, HostSegfault},
      {"Bus error (core dumped)", nullptr, HostSegfault},
      {"Aborted (core dumped)", nullptr, HostAbort},
      {"Fatal Python error: Aborted", nullptr, HostAbort},
      {"Signal 6 (SIGABRT)", nullptr, HostAbort},
      {"signal SIGABRT", nullptr, HostAbort},
      {"terminate called", nullptr, HostAbort},
      {"double free or corruption", nullptr, HostAbort},
  };
  return openings;
}

void Read(const Opening *opening, Message message, MessageReader &reader) {
  if (reader.IsFull())
    return;
  reader.ReadTrailer(message);
  if (opening && opening->read)
    (reader.*opening->read)(message);
  else if (opening && opening->notice)
    reader.AddNotice(*opening->notice, message);
  reader.ReadCodes(message);
}

} // namespace

std::vector<Sign> GetSigns() {
  std::vector<Sign> signs;
  for (StringRef phrase : {"aic error mask", "after execute", "Times totalLen",
                           ": Assertion `", "fixedPCOffset="})
    signs.push_back({phrase, false});
  for (StringRef phrase :
       {"happen error, ", "ErrCode=5070", "result = 5070", "code is 5070",
        "failed: 5070", "ror code 5070", "rror code: 5070", "ror code:5070",
        "reason=[aicore", "reason=[vector core", "PTA call acl api failed"})
    signs.push_back({phrase, true});
  for (const Opening &opening : GetOpenings())
    if (opening.phrase.size() >= kShortestSign)
      signs.push_back(
          {opening.phrase,
           opening.notice || opening.read == &MessageReader::ReadFailedLaunch});
  return signs;
}

void ParsePassage(StringRef text, MessageReader &reader) {
  static const KeywordSearch search([] {
    std::vector<std::string> phrases;
    for (const Opening &opening : GetOpenings())
      phrases.push_back(Pack(opening.phrase));
    return phrases;
  }());
  if (reader.IsFull())
    return;
  Passage passage(text);
  llvm::ArrayRef<Passage::Turn> turns = passage.GetTurns();
  for (auto [index, turn] : llvm::enumerate(turns)) {
    reader.SetPrefix(turn.speaker);
    size_t end = index + 1 < turns.size() ? turns[index + 1].position
                                          : passage.GetPacked().size();
    const Opening *opening = nullptr;
    size_t begin = turn.position;
    llvm::SmallVector<const Opening *, 4> inner;
    for (auto [offset, keyword] :
         search.FindAll(passage.GetPacked().slice(begin, end))) {
      const Opening *next = &GetOpenings()[keyword];
      bool continues = next->is_inner && opening &&
                       (opening->read == next->read || !opening->read) &&
                       !opening->notice && !llvm::is_contained(inner, next);
      size_t position = turn.position + offset;
      // The 950's successor adds a "first pc start" and a second.
      StringRef before = passage.GetPacked().take_front(position);
      if (continues || before.ends_with(",first") ||
          before.ends_with(",second")) {
        inner.push_back(next);
        continue;
      }
      Read(opening, {passage, begin, position}, reader);
      opening = next;
      begin = position;
      inner = {next};
    }
    Read(opening, {passage, begin, end}, reader);
  }
}

} // namespace ascend
