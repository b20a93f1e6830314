#include "libascend/diagnosis/Report.h"

#include "libascend/chip/Chip.h"
#include "libascend/diagnosis/Routing.h"
#include "libascend/support/Text.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

namespace ascend {
namespace {

using llvm::formatv;
using llvm::StringRef;
using Lines = std::vector<std::string>;

constexpr size_t kMostOthers = 4, kMostFrames = 6;

/// The known parts of a line, with commas between.
class Parts {
public:
  void Add(const char *format, const std::string &value) {
    if (!value.empty())
      m_parts.push_back(formatv(format, value));
  }
  void Add(const char *format, std::optional<uint64_t> value) {
    if (value)
      m_parts.push_back(formatv(format, *value));
  }
  std::string Join() const { return llvm::join(m_parts, ", "); }

private:
  Lines m_parts;
};

/// "0-3, 7".
std::string FormatRanges(const std::set<uint64_t> &numbers) {
  Lines ranges;
  for (auto next = numbers.begin(); next != numbers.end();) {
    uint64_t first = *next, last = first;
    while (++next != numbers.end() && *next == last + 1)
      ++last;
    ranges.push_back(first == last ? std::to_string(first)
                                   : formatv("{0}-{1}", first, last).str());
  }
  return llvm::join(ranges, ", ");
}

std::string DescribeOrigin(const Origin &origin, const std::string &device) {
  Parts parts;
  parts.Add("host {0}", origin.host);
  parts.Add("rank {0}", origin.rank);
  parts.Add("pid {0}", origin.pid);
  parts.Add("{0}", origin.program);
  parts.Add("{0}", device);
  parts.Add("at {0}", origin.time);
  parts.Add("in {0}", origin.file);
  return parts.Join();
}

std::string DescribeWhere(const Failure &failure) {
  Parts device;
  device.Add("device {0}", failure.device_id);
  if (!failure.cores.empty()) {
    const CoreFault &core = failure.cores.front();
    if (core.device) {
      device.Add("chip {0}", core.device->chip);
      device.Add("die {0}", core.device->die);
    }
    device.Add("{0} family", core.chip ? core.chip->name.str() : "");
  }
  return DescribeOrigin(failure.origin, device.Join());
}

Lines DescribeKernel(const Failure &failure) {
  Parts launch;
  launch.Add("symbol {0}", failure.function);
  launch.Add("tiling key {0}", failure.GetTilingKey());
  launch.Add("block dim {0}", failure.block_count);
  launch.Add("stream {0}", failure.stream);
  launch.Add("task {0}", failure.task);
  launch.Add("error code {0}", failure.error_code);
  return {failure.kernel.empty() ? "not named" : failure.kernel, launch.Join()};
}

/// "aiv 16-18 (blocks 2-4)".
std::string NameCores(llvm::ArrayRef<const CoreFault *> cores) {
  std::set<uint64_t> ids, blocks;
  for (const CoreFault *core : cores) {
    if (core->id)
      ids.insert(*core->id);
    if (core->block)
      blocks.insert(*core->block);
  }
  std::optional<CoreType> type = cores.front()->type;
  std::string text = formatv("{0} {1}", type ? GetName(*type) : "core",
                             ids.empty() ? "not shown" : FormatRanges(ids));
  if (!blocks.empty())
    text += formatv(" (block{0} {1})", blocks.size() > 1 ? "s" : "",
                    FormatRanges(blocks));
  return text;
}

/// "0x12c0c002e5a8 = entry + 0x5a8".
std::string FormatPc(const CoreFault &core, uint64_t pc) {
  if (core.entry_pc.value_or(0) == 0)
    return formatv("{0:x}", pc);
  return formatv("{0:x} = entry {1} {2:x}", pc, pc < *core.entry_pc ? '-' : '+',
                 llvm::AbsoluteDifference(pc, *core.entry_pc));
}

Lines DescribeCause(const CoreFault &core) {
  Lines lines;
  for (const ErrorBit *bit : core.GetBits())
    lines.push_back(formatv("{0}{1}{2}: {3}", bit->unit,
                            bit->unit.empty() ? "" : " unit, ", bit->mnemonic,
                            bit->meaning));
  for (auto [field, value] : core.fields)
    if (value || field->name != "address")
      lines.push_back(formatv("{0} {1} = {2:x}: {3}", field->unit, field->name,
                              value, field->Explain(value)));
  return lines;
}

std::string ShowArithmetic(uint64_t raw_pc, const PcCorrection &correction) {
  Lines steps;
  for (const PcCorrection::Step &step : correction.steps) {
    std::string &text = steps.emplace_back(formatv("pc[{0}:{1}] = {2:x}",
                                                   step.pc_bit + step.width - 1,
                                                   step.pc_bit, step.bits));
    const PcCorrection::Step *next = &step + 1;
    if (&step == &correction.steps.back() || next->source != step.source)
      text += formatv(" from {0} {1:x}", step.source, step.source_value);
  }
  if (correction.carry)
    steps.push_back("carry " + FormatOffset(correction.carry));
  return formatv("reported {0:x}, with {1}", raw_pc, llvm::join(steps, ", "));
}

Lines DescribePc(const CoreFault &core) {
  constexpr uint64_t kLargestKernel = 256 << 20;
  Lines lines;
  if (std::optional<uint64_t> pc = core.GetPc()) {
    lines.push_back(FormatPc(core, *pc));
    if (core.GetCorrectedPc())
      lines.back() += ", corrected";
    else if (!core.error_codes.empty())
      lines.back() += ", uncorrected: the guilty instruction may be earlier";
    if (core.entry_pc &&
        llvm::AbsoluteDifference(*pc, *core.entry_pc) > kLargestKernel)
      lines.push_back("far outside this kernel: it called other code, or the "
                      "number is miscopied");
  }
  if (!core.pc_damage.empty())
    lines.push_back("not used: " + core.pc_damage);
  if (core.corrections.empty())
    return lines;
  const PcCorrection &chosen = core.corrections.front();
  lines.push_back(ShowArithmetic(*core.raw_pc, chosen));
  if (chosen.alternative)
    lines.push_back(formatv("these bits also fit {0:x}", *chosen.alternative));
  for (const PcCorrection &other : llvm::drop_begin(core.corrections)) {
    lines.push_back(formatv("the {0} unit failed too, at {1}", other.unit,
                            FormatPc(core, other.pc)));
    if (core.other_places.contains(other.unit))
      lines.back() += ", " + core.other_places.at(other.unit).GetName();
  }
  return lines;
}

Lines DescribeSource(const CoreFault &core, Detail detail) {
  if (!core.place) {
    Parts logged;
    logged.Add("{0}", core.logged_source);
    if (!core.logged_symbol.empty())
      logged.Add("{0}", formatv("{0}+{1:x}", core.logged_symbol,
                                core.logged_symbol_offset.value_or(0))
                            .str());
    return {logged.Join()};
  }
  const CodePlace &place = *core.place;
  Lines lines = {formatv("{0}+{1:x}", place.symbol, place.symbol_offset)};
  const SourceFrame *users = place.FindUsersFrame();
  // Between the innermost frame and the user's call is the library's plumbing.
  size_t hidden = 0;
  if (detail == Detail::OneScreen && users && place.frames.size() > kMostFrames)
    hidden = std::max<ptrdiff_t>(users - place.frames.data() - 2, 0);
  for (auto [index, frame] : llvm::enumerate(place.frames)) {
    if (hidden > 1 && index >= 1 && index <= hidden) {
      if (index == 1)
        lines.push_back(formatv("   ({0} more library frames)", hidden));
      continue;
    }
    lines.push_back(formatv("{0} {1} at {2}:{3}", &frame == users ? "=>" : "  ",
                            frame.function, frame.file, frame.line));
  }
  return lines;
}

Lines DescribeCode(const CoreFault &core) {
  Lines lines;
  if (core.place)
    for (const auto &[address, text] : core.place->listing)
      lines.push_back(formatv(
          "{0} {1}", address == core.place->address ? "=>" : "  ", text));
  return lines;
}

/// A whole group on one line.
std::string Summarize(const CoreGroup &group) {
  const CoreFault &core = group.GetFirst();
  std::string text = NameCores(group.cores);
  if (const ErrorBit *bit = core.GetMainBit())
    text += ", " + bit->mnemonic.str();
  if (core.wait)
    text += ", waiting for " + core.wait->waits_for;
  if (core.place)
    text += ", at " + core.place->GetName();
  else if (std::optional<uint64_t> pc = core.GetPc())
    text += ", at " + FormatPc(core, *pc);
  return text;
}

StringRef GetTitle(FailureKind kind) {
  constexpr StringRef kTitles[] = {"Kernel fault", "Kernel trap", "Kernel hang",
                                   "Hardware fault", "Kernel failure"};
  return kTitles[int(kind)];
}

class Printer {
public:
  Printer(llvm::raw_ostream &out, Detail detail)
      : m_out(out), m_detail(detail) {}

  void PrintEvidence(const Evidence &evidence);
  void PrintPlace(const Failure &failure, const CoreFault &core, bool is_first);

private:
  void PrintTitle(StringRef title, StringRef text);
  /// Empty lines are left out.
  void PrintRow(StringRef label, llvm::ArrayRef<std::string> lines);
  void PrintSome(StringRef label, Lines lines);
  void PrintGroups(const Failure &failure, const Verdict &verdict);
  void PrintFailure(const Failure &failure);
  void PrintNotice(const Notice &notice);

  llvm::raw_ostream &m_out;
  Detail m_detail;
  bool m_has_printed = false;
};

void Printer::PrintTitle(StringRef title, StringRef text) {
  if (std::exchange(m_has_printed, true))
    m_out << '\n';
  m_out << title << ": " << Printable(text) << '\n';
}

void Printer::PrintRow(StringRef label, llvm::ArrayRef<std::string> lines) {
  for (const std::string &line : lines)
    if (!line.empty())
      m_out << formatv("  {0,-10} {1}\n", std::exchange(label, ""),
                       Printable(line));
}

void Printer::PrintSome(StringRef label, Lines lines) {
  if (size_t count = lines.size();
      m_detail == Detail::OneScreen && count > kMostOthers) {
    lines.resize(kMostOthers);
    lines.back() =
        formatv("and {0} more, which --all shows", count - kMostOthers + 1);
  }
  PrintRow(label, lines);
}

void Printer::PrintPlace(const Failure &failure, const CoreFault &core,
                         bool is_first) {
  PrintRow("PC", DescribePc(core));
  if (const std::optional<BinaryUse> &binary = failure.binary;
      binary && is_first)
    PrintRow("Binary", {binary->path,
                        formatv("SHA-256 {0}, {1}", binary->sha256,
                                binary->verified ? "the code that ran"
                                                 : "not proven to have run")});
  PrintRow("Source", DescribeSource(core, m_detail));
  PrintRow("Code", DescribeCode(core));
}

void Printer::PrintGroups(const Failure &failure, const Verdict &verdict) {
  Lines others, bystanders;
  for (auto [index, group] : llvm::enumerate(verdict.groups)) {
    const CoreFault &core = group.GetFirst();
    if (group.are_bystanders) {
      bystanders.push_back(Summarize(group));
    } else if (index == 0 || m_detail == Detail::All) {
      PrintRow("Cores", NameCores(group.cores));
      PrintRow("Cause", DescribeCause(core));
      if (core.wait)
        PrintRow("Waits for", {core.wait->waits_for, core.wait->hint});
      PrintRow(core.wait ? "State" : "Operands", core.details);
      PrintPlace(failure, core, index == 0);
    } else {
      others.push_back(Summarize(group));
    }
  }
  PrintSome("Also", others);
  PrintSome("Bystanders", bystanders);
}

void Printer::PrintFailure(const Failure &failure) {
  Verdict verdict = Judge(failure);
  PrintTitle(GetTitle(verdict.kind), verdict.cause);
  PrintRow("Where", DescribeWhere(failure));
  PrintRow("Kernel", DescribeKernel(failure));
  PrintRow("Hardware", failure.ras_event);
  PrintRow("Assertion", failure.assertion_place);
  PrintGroups(failure, verdict);
  PrintRow("Warning", verdict.warnings);
  if (verdict.advice.blame != Blame::Unknown)
    PrintRow("Likely", formatv("the {0}: {1}", GetName(verdict.advice.blame),
                               verdict.advice.blame_reason)
                           .str());
  PrintRow("Next", verdict.advice.next_steps);
}

void Printer::PrintNotice(const Notice &notice) {
  Routing routing = Route(notice);
  PrintTitle("Not a kernel fault", routing.meaning);
  PrintRow("Where", DescribeOrigin(notice.origin, ""));
  PrintRow("Message", notice.text);
  PrintRow("Next", routing.next_step);
}

void Printer::PrintEvidence(const Evidence &evidence) {
  bool all = m_detail == Detail::All;
  Lines failures, notices;
  for (const Failure &failure : evidence.failures) {
    if (all || !m_has_printed)
      PrintFailure(failure);
    else if (failures.size() >= kMostOthers)
      failures.emplace_back(); // It is only counted.
    else
      failures.push_back(formatv("{0}: {1} ({2})", DescribeKernel(failure)[0],
                                 Judge(failure).cause, DescribeWhere(failure)));
  }
  for (const Notice &notice : evidence.notices) {
    if (all || evidence.failures.empty())
      PrintNotice(notice);
    else if (notice.kind != Notice::Kind::ExceptionDump)
      notices.push_back(formatv("{0} ({1})", Route(notice).meaning,
                                DescribeOrigin(notice.origin, "")));
  }
  if (!m_has_printed)
    PrintTitle("Nothing found", "the input shows no kernel fault, hang or "
                                "other known trouble");
  PrintSome("Later", failures);
  PrintSome("Besides", notices);
  PrintSome("Not read", evidence.unread);
  if (evidence.truncated)
    PrintRow(
        "Not read",
        formatv("whatever follows the first {0} failures", kMaxFailures).str());
}

} // namespace

std::string FormatOffset(int64_t offset) {
  return formatv("{0}{1:x}", offset < 0 ? "-" : "",
                 llvm::AbsoluteValue(offset));
}

void PrintReport(const Evidence &evidence, Detail detail,
                 llvm::raw_ostream &out) {
  Printer(out, detail).PrintEvidence(evidence);
}

void PrintLocation(const Failure &failure, llvm::raw_ostream &out) {
  Printer(out, Detail::All).PrintPlace(failure, failure.cores.front(), true);
}

} // namespace ascend
