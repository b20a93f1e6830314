#include "simulator/device/FaultReport.h"

#include "libascend/chip/Names.h"
#include "libascend/support/Text.h"
#include "simulator/device/ErrorRecord.h"

#include "acl/acl.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/Process.h"

#include <fstream>

namespace ascend::simulator {
namespace {

using llvm::formatv;

/// As %#x prints it.
std::string Hex(uint64_t value) {
  return value ? formatv("{0:x}", value).str() : "0";
}

std::string ListFields(const ErrorRecord &record,
                       std::initializer_list<const char *> units) {
  std::string text;
  for (llvm::StringRef unit : units)
    text += formatv("{0} error info: {1}{2}, ", unit,
                    Hex(record.Read((unit + " error info").str())),
                    unit == "su" ? ",0" : "");
  return text;
}

const char *GetErrorType(const Task &task, const Core &core) {
  bool cube = core.GetId().type == CoreType::AIC;
  if (task.ratio.cube && task.ratio.vector &&
      !core.GetChip().has_vector_functions)
    return cube ? "fftsplus aicore error" : "fftsplus aivector error";
  return cube ? "aicore error" : "aivec error";
}

/// A core's record, in the wording of its chip's family.
void DescribeCore(const Settings &settings, const Task &task, const Core &core,
                  std::vector<std::string> &lines) {
  ErrorRecord record(core);
  const ErrorBit *bit = record.GetBit();
  std::string meaning =
      bit ? (bit->meaning + ".").str() : "timeout or trap error.";
  uint64_t words[3] = {};
  if (bit && bit->code / 64 < std::size(words))
    words[bit->code / 64] = uint64_t{1} << bit->code % 64;

  bool is_310p = &settings.chip == &Chip::Ascend310P(),
       is_950 = settings.chip.has_vector_functions;
  std::string code =
      is_950 ? std::to_string(bit ? bit->code : 0) : Hex(words[0]);
  std::string line = formatv(
      "The error from device({0}), serial number is {1}, there is an {2}{3}, "
      "core id is {4}, error code = {5}, dump info: pc start: {6}, current: "
      "{7}, {8}aic error mask: 0, para base: {9}",
      is_310p ? std::to_string(settings.id)
              : formatv("chipId:{0}, dieId:0", settings.id).str(),
      task.id + 1, GetErrorType(task, core), is_310p ? "" : " exception",
      core.GetId().index, code, Hex(core.GetEntry()),
      Hex(core.GetPosition() == Position::Scalar ? core.GetPc()
                                                 : core.GetScalar().pc),
      is_950 ? ListFields(record, {"sc", "su", "mte", "vec", "cube", "l1"})
             : ListFields(record, {"vec", "mte", "ifu", "ccu", "cube", "biu"}),
      Hex(task.arguments.address));
  if (is_310p)
    return lines.push_back(line + ", errorStr: " + meaning);
  lines.push_back(line + (is_950 ? ", mte error: 0." : "."));
  if (is_950)
    return lines.push_back(
        formatv("The extend info: errcode:({0}) errorStr: {1} subErrType: 0x4.",
                code, meaning));
  lines.push_back(
      formatv("The extend info: errcode:({0}, {1}, {2}) errorStr: {3} "
              "fixp_error0 info: {4}, fixp_error1 info: {5}, fsmId:0, tslot:0, "
              "thread:0, ctxid:0, blk:{6}, sublk:{7}, subErrType:{8}.",
              Hex(words[0]), Hex(words[1]), Hex(words[2]), meaning,
              Hex(record.Read("fixp_error0 info")),
              Hex(record.Read("fixp_error1 info")), core.GetSeat().block,
              unsigned{core.GetSeat().sub_block},
              core.fault->kind == CoreFault::Trap ? 2 : 4));
}

std::string DescribeArguments(DeviceMemory &memory,
                              DeviceMemory::Range arguments) {
  constexpr uint64_t kMaxWords = 20;
  uint64_t count = std::min(arguments.size / sizeof(uint64_t), kMaxWords);
  const uint8_t *bytes =
      memory.Locate(arguments.address, count * sizeof(uint64_t));
  std::string text =
      formatv("[AIC_INFO] args(0 to {0}) after execute:", bytes ? count : 0);
  for (uint64_t i = 0; bytes && i < count; ++i)
    text += Hex(llvm::support::endian::read64le(bytes + i * sizeof(uint64_t))) +
            ", ";
  return text;
}

std::string GetProcessName(int pid) {
  std::string name;
  std::getline(std::ifstream(formatv("/proc/{0}/comm", pid).str()), name);
  return Printable(name);
}

} // namespace

std::string ExplainStop(const Core &core) {
  return core.fault && core.fault->kind == CoreFault::NotModelled
             ? core.fault->text
             : "";
}

void ReportSkipped(const Task &task) {
  constexpr size_t kShown = 10;
  if (task.skipped.empty())
    return;
  uint64_t total = 0;
  std::string list;
  for (auto [index, skipped] : llvm::enumerate(task.skipped)) {
    auto [address, part] = skipped.first;
    total += skipped.second;
    if (index < kShown)
      list += formatv("  {0} x {1}{2}\n", skipped.second, part,
                      task.program->Describe(address));
    else if (index == kShown)
      list += formatv("  and {0} more places\n", task.skipped.size() - kShown);
  }
  llvm::errs() << formatv(
      "msdebug-simulator: {0} ran {1} operation{2} that the simulator does not "
      "model; what they could have written is not computed:\n{3}",
      Printable(task.kernel->name), total, total == 1 ? "" : "s", list);
}

Failure ReportFault(const Settings &settings, DeviceMemory &memory,
                    const Task &task) {
  std::vector<std::string> lines;
  bool timed_out = false;
  for (const Core *core : task.cores)
    if (core->fault && core->fault->kind != CoreFault::NotModelled) {
      DescribeCore(settings, task, *core, lines);
      timed_out |= core->fault->kind == CoreFault::Timeout;
    }
  if (lines.empty()) {
    const Core &core = **llvm::find_if(
        task.cores, [](const Core *core) { return core->fault.has_value(); });
    std::string text =
        formatv("the simulator stopped {0} at pc {1:x}: {2}",
                GetName(core.GetId()), core.fault->pc, core.fault->text);
    llvm::errs() << "msdebug-simulator: " << text << ".\n";
    return {ACL_ERROR_RT_FEATURE_NOT_SUPPORT, text};
  }

  Failure failure{task.ratio.cube
                      ? (timed_out ? ACL_ERROR_RT_AICORE_TIMEOUT
                                   : ACL_ERROR_RT_AICORE_EXCEPTION)
                      : (timed_out ? ACL_ERROR_RT_VECTOR_CORE_TIMEOUT
                                   : ACL_ERROR_RT_VECTOR_CORE_EXCEPTION)};
  lines.push_back(formatv("Kernel task happen error, retCode={0:x}, [{1} {2}].",
                          FindAclCode(failure.code)->ret_code,
                          task.ratio.cube ? "aicore" : "vector core",
                          timed_out ? "timeout" : "exception"));
  llvm::ArrayRef<uint8_t> code =
      llvm::cantFail(task.program->GetImage().GetLoadImage());
  lines.push_back(formatv(
      "Aicore kernel execute failed, device_id={0}, stream_id={1}, "
      "report_stream_id={1}, task_id={2}, flip_num=0, fault kernel_name={3}, "
      "fault kernel info ext=none, program id=0, hash={4}.",
      settings.id, task.stream, task.id,
      Printable(task.kernel->entries.front().symbol),
      std::hash<std::string_view>()(llvm::toStringRef(code))));
  lines.push_back(DescribeArguments(memory, task.arguments));
  lines.push_back(formatv("[AIC_INFO] tilingKey = {0}, print 1 Times "
                          "totalLen=({1}*8), argsSize={2}, blockDim={3}",
                          task.kernel->tiling_key.value_or(0),
                          task.arguments.size / 8, task.arguments.size,
                          task.blocks));

  if (llvm::sys::Process::GetEnv("ASCEND_DUMP_SCENE") ==
      "aic_err_detail_dump") {
    Expected<std::string> path = DumpCore(settings, memory, task);
    failure.dumped_core = bool(path);
    lines.push_back(path ? "[Dump][Exception] The core file is " +
                               Printable(*path)
                         : "[Dump][Exception] No core file was written: " +
                               toString(path.takeError()));
  }

  std::string log,
      prefix =
          formatv("[ERROR] RUNTIME({0},{1}):{2:%Y-%m-%d-%H:%M:%S.%L}.000 "
                  "[msdebug-simulator:0]{0} ReportFault:",
                  settings.pid, GetProcessName(settings.pid),
                  llvm::sys::TimePoint<>(std::chrono::system_clock::now()));
  failure.text = "EZ9999: ";
  for (const std::string &line : lines) {
    log += prefix + line + "\n";
    failure.text += line + "\n        ";
  }
  llvm::errs() << log;
  failure.text = llvm::StringRef(failure.text).rtrim().str();
  return failure;
}

} // namespace ascend::simulator
