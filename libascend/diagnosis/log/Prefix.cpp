#include "libascend/diagnosis/log/Prefix.h"

#include "libascend/diagnosis/log/Find.h"

#include "llvm/ADT/StringExtras.h"

namespace ascend {
namespace {

using llvm::StringRef;
constexpr size_t npos = StringRef::npos;
/// More text than this before a speaker's mark is output, not just a tag.
constexpr size_t kLongestTag = 48;
constexpr size_t kLongestMark = 96, kLongestPath = 256;

std::optional<uint64_t> ParseAfter(StringRef text, StringRef key) {
  StringRef rest = text.split(key).second;
  uint64_t number = 0;
  return rest.consumeInteger(10, number) ? std::nullopt : std::optional(number);
}

/// Takes "[rank3]:" or "[default3]:" (PyTorch), "[1,3]<stderr>:" (MPI) or
/// "(Worker rank=3 pid=9, ip=10.0.0.2)" (vLLM and Ray) from the start of
/// `text`.
bool ConsumeMark(StringRef &text, Origin &speaker) {
  StringRef rest = text;
  if (rest.consume_front("[rank") || rest.consume_front("[default") ||
      rest.consume_front("[1,")) {
    uint64_t rank = 0;
    if (rest.consumeInteger(10, rank) ||
        !(rest.consume_front("]:") || rest.consume_front("]<stderr>:") ||
          rest.consume_front("]<stdout>:")))
      return false;
    speaker.rank = rank;
    text = rest;
    return true;
  }
  if (!rest.consume_front("("))
    return false;
  size_t end = rest.take_front(kLongestMark).find_first_of("()");
  if (end == npos || rest[end] != ')')
    return false;
  StringRef mark = rest.take_front(end);
  std::optional<uint64_t> pid = ParseAfter(mark, "pid=");
  if (!pid)
    return false;
  speaker.pid = pid;
  speaker.relayed = true;
  speaker.program = mark.split("pid=").first.split(' ').first;
  FillIn(speaker.rank, ParseAfter(mark, "rank="));
  FillIn(speaker.host, mark.split("ip=").second.split(',').first.str());
  text = rest.drop_front(end + 1);
  return true;
}

size_t FindMark(StringRef line) {
  if (llvm::none_of(std::array{"[rank", "[default", "[1,", "pid="},
                    std::bind_front(Contains, line)))
    return npos;
  for (size_t at = 0; at < line.size(); ++at) {
    if (line[at] != '(' && line[at] != '[')
      continue;
    StringRef rest = line.drop_front(at);
    Origin ignored;
    if (ConsumeMark(rest, ignored))
      return at;
  }
  return npos;
}

/// Takes "node3: " or "10.0.0.2: ", as pdsh prints them.
bool ConsumeHost(StringRef &text, Origin &speaker) {
  StringRef host = text.take_while([](char c) {
    return llvm::isLower(c) || llvm::isDigit(c) || c == '-' || c == '.';
  });
  StringRef rest = text.drop_front(host.size());
  if (!rest.consume_front(": "))
    return false;
  // A wrapped line may start with any "word: ", but not with one of these.
  bool is_address = host.count('.') == 3;
  bool is_numbered = !host.empty() && llvm::isLower(host.front()) &&
                     llvm::isDigit(host.back());
  if (!is_address && !is_numbered)
    return false;
  speaker.host = host;
  text = rest;
  return true;
}

/// Takes a container's timestamp, or "ERROR 09-17 05:36:01 [file.py:654]".
bool ConsumeStamp(StringRef &text) {
  if (text.starts_with("20") && text.substr(10).starts_with("T") &&
      text[4] == '-') {
    text = text.split(' ').second;
    return true;
  }
  StringRef rest = text;
  if (!(rest.consume_front("ERROR ") || rest.consume_front("WARNING ") ||
        rest.consume_front("INFO ")) ||
      !rest.substr(2).starts_with("-"))
    return false;
  size_t end = rest.take_front(kLongestMark).find(']');
  text = rest.drop_front(end == npos ? 0 : end + 1);
  return true;
}

/// The length of grep's "12:" or "run.log:12:", or 0. Context has dashes.
size_t MeasureLineNumber(StringRef line) {
  StringRef word = line.take_front(kLongestPath).take_until([](char c) {
    return c == ' ' || c == '[';
  });
  for (size_t at = 0; at < word.size(); ++at) {
    size_t end = word.find_first_not_of("0123456789", at);
    bool follows_path = at && word.take_front(at).find_first_of("./") != npos;
    if (end != npos && end > at && (word[end] == ':' || word[end] == '-') &&
        (at == 0 || (follows_path && word[at - 1] == word[end])))
      return word[end] == '-' && word.substr(end + 3).starts_with("-")
                 ? 0
                 : end + 1;
  }
  return 0;
}

/// A wrapped line may start like a numbered one, but not all of them do.
bool HasLineNumbers(StringRef text) {
  auto lines = llvm::split(text.trim(), '\n');
  size_t numbered = llvm::count_if(lines, MeasureLineNumber);
  return numbered > 1 && numbered * 4 > llvm::range_size(lines) * 3;
}

/// Drops Markdown's quotes, and the bars and "E" of Python's tracebacks.
StringRef Unquote(StringRef text) {
  for (StringRef rest = text.ltrim(' ');
       rest.consume_front(">") || rest.consume_front("|") ||
       rest.consume_front("E  ");
       rest = rest.ltrim(' ')) {
    rest.consume_front(" ");
    text = rest;
  }
  return text;
}

/// A quote runs over several lines, unlike the end of a wrapped "->" or "||".
bool IsQuoted(llvm::ArrayRef<StringRef> lines, size_t index) {
  auto has_mark = [&](size_t at) {
    return at < lines.size() && Unquote(lines[at]).size() < lines[at].size();
  };
  return index == 0 || lines[index - 1].empty() || has_mark(index - 1) ||
         has_mark(index + 1);
}

LogLine ParseLine(StringRef text, bool is_quoted) {
  LogLine line{.width = text.size()};
  if (is_quoted)
    text = Unquote(text);
  Origin speaker;
  bool has_host = ConsumeHost(text, speaker);
  if (size_t mark = FindMark(text.take_front(kLongestTag + kLongestMark));
      mark <= kLongestTag)
    text = text.drop_front(mark);
  for (StringRef rest = text.ltrim(' ');
       ConsumeMark(rest, speaker) || ConsumeStamp(rest);
       rest = rest.ltrim(' ')) {
    text = rest;
    line.has_prefix = true;
  }
  if (has_host || speaker.rank || speaker.pid)
    line.speaker = std::move(speaker);
  line.has_prefix |= has_host;
  line.text = text;
  return line;
}

/// Where another process's output starts in the middle of a line, or npos.
size_t FindSplice(StringRef line) {
  size_t record = std::min(Find(line, "device("), Find(line, "extend info"));
  size_t from = std::min({record, kLongestTag + 1, line.size()});
  size_t splice = FindMark(line.drop_front(from));
  if (splice != npos)
    splice += from;
  if (record != npos)
    for (StringRef level : {"[ERROR] ", "[INFO] ", "[WARNING] ", "[DEBUG] "})
      if (size_t at = Find(line.drop_front(record), level); at != npos)
        splice = std::min(splice, record + at);
  return splice;
}

bool IsUnfinishedRecord(StringRef line) {
  return (line.contains("device(") || line.contains("extend info")) &&
         !line.contains("[LINE:");
}

/// A selection with the mouse often starts behind the first line's prefix.
bool HasLostPrefix(llvm::ArrayRef<LogLine> lines, const LogLine &next) {
  StringRef text = next.text.ltrim(' ');
  return !lines.empty() && !lines.back().speaker &&
         (lines.size() == 1 || text.starts_with("TraceBack (") ||
          text.starts_with("The extend info"));
}

} // namespace

std::vector<LogLine> SplitLines(StringRef text) {
  std::vector<LogLine> lines;
  bool was_spliced = false, is_numbered = HasLineNumbers(text);
  std::vector<StringRef> wholes;
  for (StringRef whole : llvm::split(text, '\n'))
    wholes.push_back(whole.substr(is_numbered ? MeasureLineNumber(whole) : 0));
  for (auto [index, whole] : llvm::enumerate(wholes)) {
    LogLine line = ParseLine(whole, IsQuoted(wholes, index));
    if (HasLostPrefix(lines, line))
      lines.back().speaker = line.speaker;
    size_t splice = FindSplice(line.text);
    StringRef intruder = line.text.substr(splice);
    line.text = line.text.take_front(splice);
    bool is_rest = was_spliced && !line.has_prefix &&
                   !line.text.starts_with("[") && !line.text.starts_with("  ");
    was_spliced = !intruder.empty() && IsUnfinishedRecord(line.text);
    if (is_rest) {
      line.speaker = lines.end()[-2].speaker;
      lines.insert(lines.end() - 1, std::move(line));
    } else {
      lines.push_back(std::move(line));
    }
    if (!intruder.empty())
      lines.push_back(ParseLine(intruder, false));
  }
  return lines;
}

} // namespace ascend
