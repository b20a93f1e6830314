#include "libascend/diagnosis/log/MessageReader.h"

#include "libascend/chip/Errors.h"
#include "libascend/diagnosis/log/Records.h"

#include "llvm/ADT/StringExtras.h"

namespace ascend {
namespace {

using llvm::StringRef;

/// A device's message names the failed engine within this many characters.
constexpr size_t kLongestSubject = 128;
constexpr uint64_t kMaxArgumentWords = 1024, kMaxSlots = 64;

/// What failed, if it was no AI Core.
std::optional<Notice::Kind> FindOtherEngine(Message subject) {
  using enum Notice::Kind;
  static constexpr std::pair<Key, Notice::Kind> kEngines[] = {
      {"aicpu", AiCpu},
      {"sdma", Sdma},
      {"hccl", Hccl},
      {"notify wait", Hccl},
      {"event wait", OtherTask},
      {"dsa error", OtherTask},
      {"dvpp", OtherTask},
      {"sqe error", OtherTask}};
  for (const auto &[word, kind] : kEngines)
    if (subject.Has(word))
      return kind;
  return std::nullopt;
}

/// A failed call of the runtime gives the scheduler's code in words.
std::optional<uint64_t> FindReason(Message message) {
  Message reason = message.After("reason=[");
  static constexpr std::pair<Key, uint64_t> kReasons[] = {
      {"aicore timeout]", 0x25},
      {"aicore exception]", 0x26},
      {"vector core timeout]", 0x30},
      {"vector core exception]", 0x31}};
  for (const auto &[words, code] : kReasons)
    if (reason.Consume(words))
      return code;
  return std::nullopt;
}

} // namespace

void MessageReader::ReadTrailer(Message message) {
  if (message.Has("[FUNC:"))
    m_collector.SetThread(message.GetNumber("[THREAD:"));
}

void MessageReader::ReadCodes(Message message) {
  if (std::optional<uint64_t> code = FindErrorCode(message)) {
    FillIn(m_evidence.first_error_code, code);
    // The runtime's own lines end a digest. A framework's come before one.
    if (message.Has("result =") || message.Has("ErrCode="))
      FillIn(m_collector.GetCurrent().error_code, code);
    else
      m_collector.GetLeadIn().error_code = code;
  }
  for (Message rest = message.After("retCode="); !rest.IsEmpty();
       rest = rest.After("retCode=")) {
    std::optional<uint64_t> code = rest.TakeNumber();
    // The longer ones are inner codes.
    if (!code || *code == 0 || *code > 0xfff)
      continue;
    FillIn(m_evidence.first_ret_code, code);
    if (FindAclCodeByRetCode(*code)) {
      FillIn(m_collector.GetCurrent().ret_code, code);
      m_collector.EndRecords();
    }
  }
  if (std::optional<uint64_t> code = FindReason(message))
    FillIn(m_collector.GetCurrent().ret_code, code);
}

void MessageReader::AddNotice(Notice::Kind kind, Message message) {
  if (m_evidence.Has(kind))
    return;
  std::string line = message.GetWholeLine();
  // A healthy run looks for kernels in vain, too.
  for (StringRef level : {"[INFO] ", "[DEBUG] ", "[WARNING] ", "[EVENT] "})
    if (StringRef(line).starts_with(level))
      return;
  m_evidence.Add(Notice{kind, m_collector.GetOrigin(),
                        StringRef(line).split("[FUNC:").first.str()});
}

// [ERROR] RUNTIME(pid,program):time [file:line]tid, or [tid:N] in its place.
void MessageReader::ReadPlogHeader(Message message) {
  Message rest = message.After("]");
  rest = rest.Drop(rest.GetPacked().take_while(llvm::isAlpha).size());
  std::optional<uint64_t> pid =
      rest.Consume("(") ? rest.TakeNumber() : std::nullopt;
  if (!pid || !rest.Consume(",") || !rest.Has("):"))
    return;
  m_collector.SetProcess(*pid);
  Origin &origin = m_collector.GetOrigin();
  // MindSpore puts a thread's handle before the program.
  origin.program =
      rest.GetName(rest.Before("):").Has(",") ? Key(",") : Key(), "):");
  origin.time = ParseTime(rest.After("):"));
  origin.from_plog = true;
  rest = rest.After("):").After("]");
  rest.Consume("[tid:");
  StringRef digits = rest.GetPacked();
  if (uint64_t thread = 0; !digits.consumeInteger(10, thread))
    m_collector.SetThread(thread);
}

// "[PID: n] time", "EZ9999: time", or PyTorch's "(PID:n, Device:d, RankID:r)".
void MessageReader::ReadDigestHeader(Message message) {
  Message rest = message.After(":");
  if (!message.Consume("EZ9999")) {
    std::optional<uint64_t> pid = rest.TakeNumber();
    if (!pid)
      return;
    m_collector.SetProcess(*pid);
    rest.Consume("]");
    FillIn(m_collector.GetOrigin().rank, rest.GetNumber("RankID:"));
  }
  if (std::string time = ParseTime(rest); !time.empty())
    m_collector.GetOrigin().time = time;
}

void MessageReader::ReadDeviceError(Message message) {
  Message subject =
      message.Take(kLongestSubject).Before("[FUNC:").Before("core id is");
  if (std::optional<Notice::Kind> kind = FindOtherEngine(subject))
    return AddNotice(*kind, message);
  std::optional<CoreFault> core = ParseCoreRecord(message);
  if (core && core->is_orphan)
    m_collector.AddOrphan(std::move(*core));
  else if (core)
    m_collector.AddRecord(std::move(*core));
}

void MessageReader::ReadExtendInfo(Message message) {
  if (std::optional<CoreFault> extension = ParseExtendInfo(message))
    m_collector.AddExtension(std::move(*extension));
}

void MessageReader::ReadKernelLine(Message message) {
  if (auto kind = FindOtherEngine(message.After("err_type=").Before("]")))
    return AddNotice(*kind, message);
  Failure kernel = ParseKernelLine(message);
  if (!kernel.kernel.empty() || kernel.task)
    m_collector.AddKernel(kernel);
}

void MessageReader::ReadCoreList(Message message) {
  if (std::optional<CoreFault> core = ParseCoreList(message))
    m_collector.AddOrphan(std::move(*core));
}

void MessageReader::ReadArguments(Message message) {
  Failure &failure = m_collector.GetCurrent();
  auto &words = message.Before(":").Has("before") ? failure.arguments_before
                                                  : failure.arguments;
  uint64_t index = message.GetNumber("args(", "to").value_or(0);
  for (uint64_t word : message.GetNumbers("execute:"))
    if (index < kMaxArgumentWords)
      words.emplace(index++, word);
}

void MessageReader::ReadTiling(Message message) {
  if (!message.Has("Times totalLen"))
    return;
  Failure &failure = m_collector.GetCurrent();
  FillIn(failure.tiling_key, message.GetNumber("tilingKey ="));
  FillIn(failure.block_count, ParseLastNumber(message, "blockDim="));
}

void MessageReader::ReadGraphNode(Message message) {
  Failure &failure = m_collector.GetCurrent();
  FillIn(failure.function, message.GetWord("] dev_func:"));
  FillIn(failure.block_count, ParseLastNumber(message, "] block_dim:"));
  FillIn(failure.tiling_key, ParseLastNumber(message, "] tiling_key:"));
}

void MessageReader::ReadDumpLine(Message message) {
  if (std::optional<CoreFault> core = ParseDumpLine(message))
    m_collector.AddToCore(std::move(*core));
}

void MessageReader::ReadDumpedFile(Message message) {
  Failure &failure = m_collector.GetCurrent();
  FillIn(message.Consume("dump host") ? failure.dumped_binary
                                      : failure.dumped_tensors,
         message.After("file:").GetLine());
}

// One message, or one for the offset and one for the source.
void MessageReader::ReadSourceGroup(Message message) {
  if (message.Has("fixedPCOffset="))
    m_group_offset = message.GetNumber("fixedPCOffset=", "symbol=");
  Key key = message.Has("outerSrc=") ? Key("outerSrc=") : Key("source=");
  std::string source =
      message.After(key).Before("innerSrc=").Before("cores=").GetLine();
  if (!m_group_offset || source.empty() || source == "unknown")
    return;
  for (CoreFault &core : m_collector.GetCurrent().cores)
    if (core.image_offset == m_group_offset)
      FillIn(core.logged_source, source);
}

void MessageReader::ReadStuckSlot(Message message) {
  std::optional<uint64_t> slot = message.GetNumber("slot_id=");
  if (slot && *slot < kMaxSlots)
    m_slots[*slot] = {ParseKernelLine(message), message.GetNumber("pc_start=")};
}

void MessageReader::ReadStuckCore(Message message) {
  std::optional<CoreFault> core = ParseStuckCore(message);
  if (!core)
    return;
  auto slot = m_slots.find(message.GetNumber("slot_id=").value_or(kMaxSlots));
  if (slot != m_slots.end()) {
    m_collector.AddKernel(slot->second.first);
    core->entry_pc = slot->second.second;
  }
  m_collector.AddToCore(std::move(*core));
  m_collector.GetCurrent().is_stuck = true;
}

void MessageReader::ReadRasEvent(Message message) {
  FillIn(m_collector.GetCurrent().ras_event,
         message.Before("For details").Before("[FUNC:").GetLine());
}

// [ASSERT] [CANN_VERSION : 8.1][TimeStamp : 0] file:line: Assertion `x' text
void MessageReader::ReadAssertion(Message message) {
  Message rest = message.After("[ASSERT]");
  while (rest.Consume("["))
    rest = rest.After("]");
  // Ascend C's own checks print only their text.
  bool has_place = rest.Has(": Assertion");
  std::string text = (has_place ? rest.After(": Assertion") : rest).GetLine();
  Failure &failure = m_collector.GetLeadIn();
  if (failure.assertion.empty() && !text.empty()) {
    failure.assertion = text;
    failure.assertion_place =
        has_place ? rest.Before(": Assertion").GetLine() : "";
  }
}

void MessageReader::ReadFailedCall(Message message) {
  std::string name = message.GetName("call", "failed");
  if (name.empty())
    return;
  m_collector.GetLeadIn().blamed_operator = name;
  // It is all there is to say if no kernel ran, and is dropped otherwise.
  if (!FindErrorCode(message))
    AddNotice(Notice::Kind::OtherCode, message);
}

// KernelLaunch failed: /path/Operator_hash_high_performance.o
void MessageReader::ReadFailedLaunch(Message message) {
  std::string path = message.After("failed:").Before("[FUNC:").GetLine();
  if (StringRef(path).contains(".o"))
    FillIn(m_collector.GetCurrent().blamed_operator,
           StringRef(path).rsplit('/').second.split('_').first.str());
}

void MessageReader::ReadWorkingOperator(Message message) {
  FillIn(m_collector.GetCurrent().blamed_operator,
         message.GetName("name is", "."));
}

Evidence MessageReader::Finish() {
  m_evidence.truncated = m_collector.IsFull();
  m_evidence.failures = m_collector.Finish();
  return std::move(m_evidence);
}

} // namespace ascend
