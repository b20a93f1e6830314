#include "libascend/diagnosis/Report.h"

#include "libascend/chip/Chip.h"
#include "libascend/diagnosis/Routing.h"
#include "libascend/report/Json.h"
#include "libascend/report/Table.h"

namespace ascend {
namespace {

using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

Value HexToJson(std::optional<uint64_t> value) {
  return value ? Value(Hex(*value)) : nullptr;
}

Value OffsetToJson(const CoreFault &core, std::optional<uint64_t> pc) {
  return pc && core.entry_pc ? Value(FormatOffset(*pc - *core.entry_pc))
                             : nullptr;
}

Value TextsToJson(llvm::ArrayRef<std::string> texts) {
  return MapToJson(texts, TextToJson);
}

Object ConvertRecord(const Failure &failure, const CoreFault &core) {
  const ErrorBit *bit = core.GetMainBit();
  llvm::StringRef unit = !core.corrections.empty() ? core.corrections[0].unit
                         : bit                     ? bit->unit
                                                   : "";
  Object record{
      {"device", core.device ? Value(Object{{"chip", core.device->chip},
                                            {"die", core.device->die}})
                             : nullptr},
      {"core_type", TextToJson(core.type ? GetName(*core.type) : "")},
      {"core_id", core.id},
      {"block", core.block},
      {"kernel", TextToJson(failure.kernel)},
      {"pc_start", HexToJson(core.entry_pc)},
      {"pc_current", HexToJson(core.raw_pc)},
      {"offset", OffsetToJson(core, core.raw_pc)},
      {"corrected_offset", OffsetToJson(core, core.GetCorrectedPc())},
      {"error_bits", Array(core.error_codes)},
      {"mnemonics",
       MapToJson(core.GetBits(), std::mem_fn(&ErrorBit::mnemonic))},
      // A unit may latch its PC in another's register.
      {"unit", TextToJson(bit && bit->pc_rule == unit ? bit->unit : unit)}};
  if (core.corrections.size() > 1) {
    Object others;
    for (const PcCorrection &other : llvm::drop_begin(core.corrections))
      others[other.unit] = OffsetToJson(core, other.pc);
    record["other_offsets"] = std::move(others);
  }
  if (core.image_offset)
    record["image_offset"] = Hex(*core.image_offset);
  return record;
}

Value ConvertPlace(const CodePlace &place) {
  auto convert_frame = [&](const SourceFrame &frame) {
    return Object{{"function", TextToJson(frame.function)},
                  {"file", TextToJson(frame.file)},
                  {"line", frame.line},
                  {"is_users", &frame == place.FindUsersFrame()}};
  };
  auto convert_instruction = [](const CodeLine &instruction) {
    return Object{{"address", Hex(instruction.address)},
                  {"text", TextToJson(instruction.text)}};
  };
  return Object{{"address", Hex(place.address)},
                {"symbol", TextToJson(place.symbol)},
                {"symbol_offset", Hex(place.symbol_offset)},
                {"frames", MapToJson(place.frames, convert_frame)},
                {"code", MapToJson(place.listing, convert_instruction)}};
}

Value ConvertWait(const Wait &wait) {
  constexpr const char *kNames[] = {"pipe_flag", "cross_core_flag", "barrier",
                                    "queue", "loop"};
  return Object{{"kind", kNames[int(wait.kind)]},
                {"waits_for", TextToJson(wait.waits_for)},
                {"never_came", TextToJson(wait.never_came)},
                {"hint", TextToJson(wait.hint)}};
}

Value ConvertGroup(const CoreGroup &group) {
  const CoreFault &core = group.GetFirst();
  auto convert_core = [](const CoreFault *member) {
    return Object{{"core_id", member->id},
                  {"block", member->block},
                  {"sub_block", member->sub_block}};
  };
  auto convert_bit = [](const ErrorBit *bit) {
    return Object{{"name", bit->mnemonic},
                  {"unit", TextToJson(bit->unit)},
                  {"class", GetName(bit->error_class)},
                  {"meaning", bit->meaning}};
  };
  return Object{
      {"core_type", TextToJson(core.type ? GetName(*core.type) : "")},
      {"cores", MapToJson(group.cores, convert_core)},
      {"bystanders", group.are_bystanders},
      {"bits", MapToJson(core.GetBits(), convert_bit)},
      {"pc", HexToJson(core.GetPc())},
      {"pc_is_corrected", core.GetCorrectedPc().has_value()},
      {"place", core.place ? ConvertPlace(*core.place) : nullptr},
      {"other_places",
       MapToJson(llvm::make_second_range(core.other_places), ConvertPlace)},
      {"logged_symbol", TextToJson(core.logged_symbol)},
      {"logged_source", TextToJson(core.logged_source)},
      {"wait", core.wait ? ConvertWait(*core.wait) : nullptr},
      {"details", TextsToJson(core.details)}};
}

Object ConvertOrigin(const Origin &origin) {
  return Object{{"file", TextToJson(origin.file)},
                {"host", TextToJson(origin.host)},
                {"rank", origin.rank},
                {"pid", origin.pid},
                {"program", TextToJson(origin.program)},
                {"time", TextToJson(origin.time)}};
}

Value ConvertBinary(const BinaryUse &binary) {
  return Object{{"path", TextToJson(binary.path)},
                {"sha256", binary.sha256},
                {"has_debug_info", binary.has_debug_info},
                {"verified", binary.verified}};
}

Value ConvertFailure(const Failure &failure) {
  Verdict verdict = Judge(failure);
  std::optional<uint64_t> key = failure.GetTilingKey();
  return Object{
      {"kind", GetName(verdict.kind)},
      {"cause", TextToJson(verdict.cause)},
      {"origin", ConvertOrigin(failure.origin)},
      {"device_id", failure.device_id},
      {"stream", failure.stream},
      {"task", failure.task},
      {"kernel", TextToJson(failure.kernel)},
      {"tiling_key", TextToJson(key ? std::to_string(*key) : "")},
      {"block_dim", failure.block_count},
      {"error_code", failure.error_code},
      {"assertion", TextToJson(failure.assertion)},
      {"assertion_place", TextToJson(failure.assertion_place)},
      {"ras_event", TextToJson(failure.ras_event)},
      {"blamed_operator", TextToJson(failure.blamed_operator)},
      {"dumped_binary", TextToJson(failure.dumped_binary)},
      {"dumped_tensors", TextToJson(failure.dumped_tensors)},
      {"binary", failure.binary ? ConvertBinary(*failure.binary) : nullptr},
      {"groups", MapToJson(verdict.groups, ConvertGroup)},
      {"blame", GetName(verdict.advice.blame)},
      {"blame_reason", TextToJson(verdict.advice.blame_reason)},
      {"warnings", TextsToJson(verdict.warnings)},
      {"next_steps", TextsToJson(verdict.advice.next_steps)}};
}

Value ConvertNotice(const Notice &notice) {
  Routing routing = Route(notice);
  return Object{{"kind", routing.name},
                {"meaning", routing.meaning},
                {"origin", ConvertOrigin(notice.origin)},
                {"message", TextToJson(notice.text)},
                {"next_step", TextToJson(routing.next_step)}};
}

} // namespace

Value ToJson(const Evidence &evidence) {
  std::vector<std::pair<const Failure *, const CoreFault *>> records;
  std::vector<const Failure *> in_text_order;
  for (const Failure &failure : evidence.failures) {
    in_text_order.push_back(&failure);
    for (const CoreFault &core : failure.cores)
      if (!core.is_orphan)
        records.emplace_back(&failure, &core);
  }
  const Chip *chip = nullptr;
  for (auto [failure, core] : records)
    chip = chip ? chip : core->chip;
  // The summary is of the file that shows the first failure.
  SortBy(in_text_order, [&](const Failure *failure) {
    return std::pair(failure->origin.file != evidence.failures[0].origin.file,
                     failure->sequence);
  });
  std::string kernel, function;
  for (const Failure *failure : in_text_order) {
    FillIn(kernel, failure->kernel);
    FillIn(function, failure->function);
  }
  SortBy(records, [](auto record) { return record.second->sequence; });
  auto convert_record = [](auto record) {
    return ConvertRecord(*record.first, *record.second);
  };
  return Object{{"chip_family", TextToJson(chip ? chip->family : "")},
                {"kind", evidence.failures.empty()
                             ? "none"
                             : GetName(Classify(evidence.failures.front()))},
                {"kernel", TextToJson(kernel)},
                {"function", TextToJson(function)},
                {"error_code", evidence.first_error_code},
                {"ret_code", HexToJson(evidence.first_ret_code)},
                {"faults", MapToJson(records, convert_record)},
                {"failures", MapToJson(evidence.failures, ConvertFailure)},
                {"notices", MapToJson(evidence.notices, ConvertNotice)},
                {"unread", TextsToJson(evidence.unread)},
                {"truncated", evidence.truncated}};
}

} // namespace ascend
