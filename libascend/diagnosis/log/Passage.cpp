#include "libascend/diagnosis/log/Passage.h"

#include "libascend/diagnosis/log/Find.h"
#include "libascend/diagnosis/log/Prefix.h"

#include "llvm/ADT/StringExtras.h"

namespace ascend {
namespace {

using llvm::StringRef;

/// A wrap within a word, and one at a blank.
constexpr char kTightBreak = '\f', kBlankBreak = '\v';
constexpr size_t kLongestLine = 1024;

struct Wrapping {
  size_t width;
  /// As an editor wraps. A terminal does so anywhere.
  bool is_between_words;
};

size_t MeasureFirstWord(const LogLine &line) {
  return line.text.ltrim(' ').split(' ').first.size();
}

/// Whether the line has no room for the next one's first word.
bool IsFull(const LogLine &line, const LogLine &next, size_t width) {
  return !next.has_prefix && line.width + 1 + MeasureFirstWord(next) > width;
}

/// No line is longer than the width, and several fill it.
std::optional<Wrapping> GuessWrapping(llvm::ArrayRef<LogLine> lines) {
  constexpr size_t kWidestEditor = 256, kFewestRagged = 3;
  size_t width = std::ranges::max(lines, {}, &LogLine::width).width;
  size_t flush = llvm::count_if(
      lines, [&](const LogLine &line) { return line.width + 1 >= width; });
  size_t ragged = 0;
  for (auto [line, next] : llvm::zip(lines, lines.drop_front()))
    ragged += line.width + 1 < width && IsFull(line, next, width);
  if (width <= kWidestEditor && ragged >= std::max(kFewestRagged, flush / 2))
    return Wrapping{width, true};
  return flush > 1 ? std::optional(Wrapping{width, false}) : std::nullopt;
}

char GetBreak(const LogLine &line, const LogLine &next,
              std::optional<Wrapping> wrapping) {
  if (!wrapping || !IsFull(line, next, wrapping->width))
    return '\n';
  if (line.text.ends_with(" ") || next.text.starts_with(" "))
    return kBlankBreak;
  bool is_tight = line.width == wrapping->width;
  if (wrapping->is_between_words) {
    // An editor splits a word only at a hyphen, or if no line could hold it.
    StringRef word = line.text.substr(line.text.rfind(' ') + 1);
    is_tight =
        (word.size() > 1 && word.ends_with("-")) ||
        (is_tight && word.size() + MeasureFirstWord(next) > wrapping->width);
  }
  return is_tight ? kTightBreak : kBlankBreak;
}

bool IsSameSpeaker(const std::optional<Origin> &a,
                   const std::optional<Origin> &b) {
  if (!a || !b)
    return !a && !b;
  return a->host == b->host && a->rank == b->rank && a->pid == b->pid;
}

/// Gives the packed size. Each output has room for the whole line.
size_t PackLine(StringRef line, uint32_t place, char *packed,
                uint32_t *places) {
  size_t size = 0;
  for (char c : line) {
    packed[size] = llvm::toLower(c);
    places[size] = place++;
    size += c != ' ';
  }
  return size;
}

std::string Unwrap(StringRef text) {
  std::string line;
  for (char c : text.take_front(kLongestLine).split('\n').first)
    if (c != kTightBreak)
      line += c == kBlankBreak ? ' ' : c;
  return StringRef(line).trim().str();
}

} // namespace

std::string Pack(StringRef text) {
  std::string packed;
  for (char c : text)
    if (!llvm::isSpace(c))
      packed += llvm::toLower(c);
  return packed;
}

Passage::Passage(StringRef raw) {
  std::string text = Unescape(raw);
  std::vector<LogLine> lines = SplitLines(text);
  std::optional<Wrapping> wrapping = GuessWrapping(lines);
  m_text.reserve(text.size() + 1);
  m_packed.resize(text.size());
  m_places.resize(text.size() + 1);
  size_t size = 0;
  bool continues = false;
  for (auto [index, line] : llvm::enumerate(lines)) {
    if (m_turns.empty() ||
        ((line.speaker || !continues) &&
         !IsSameSpeaker(line.speaker, m_turns.back().speaker)))
      m_turns.push_back({size, line.speaker});

    StringRef body = line.text.trim(' ');
    size += PackLine(body, m_text.size(), &m_packed[size], &m_places[size]);
    m_text += body;
    m_text += index + 1 < lines.size()
                  ? GetBreak(line, lines[index + 1], wrapping)
                  : '\n';
    // A logger prefixes only the first line of the digest that it is given.
    bool is_unfinished = !line.speaker && !body.empty() &&
                         !StringRef("].").contains(body.back());
    continues = m_text.back() != '\n' ||
                body.ends_with_insensitive(" error!") || is_unfinished;
  }
  m_packed.resize(size);
  m_places[size] = m_text.size();
}

size_t Message::Find(const Key &key) const {
  return ascend::Find(GetPacked(), key.GetPacked());
}

Message Message::After(const Key &key) const {
  size_t at = Find(key);
  return Drop(at == StringRef::npos ? m_end : at + key.GetPacked().size());
}

Message Message::Before(const Key &key) const {
  return Take(std::min(Find(key), m_end));
}

bool Message::Consume(const Key &key) {
  StringRef packed = key.GetPacked();
  bool found = GetPacked().starts_with(packed);
  m_begin += found ? packed.size() : 0;
  return found;
}

std::optional<uint64_t> Message::TakeNumber(const Key &next_key) {
  StringRef all = GetPacked(), rest = all;
  if (!next_key.GetPacked().empty())
    rest = Before(next_key).GetPacked();
  size_t size = rest.size();
  uint64_t number = 0;
  if (rest.consumeInteger(rest.consume_front("0x") ? 16 : 10, number))
    return std::nullopt;
  bool meets_key = rest.empty() && size < all.size();
  bool meets_punctuation = !rest.empty() &&
                           StringRef(",.;)]").contains(rest.front()) &&
                           !rest.starts_with("..");
  if (!meets_key && !meets_punctuation)
    return std::nullopt;
  m_begin += size - rest.size();
  return number;
}

llvm::SmallVector<uint64_t> Message::GetNumbers(const Key &key,
                                                const Key &next_key) const {
  llvm::SmallVector<uint64_t> numbers;
  Message rest = After(key);
  while (std::optional<uint64_t> number = rest.TakeNumber(next_key)) {
    numbers.push_back(*number);
    if (!rest.Consume(","))
      break;
  }
  return numbers;
}

std::string Message::GetName(const Key &key, const Key &end) const {
  Message word = After(key).Before(",").Before(end);
  StringRef text = word.GetText().rtrim();
  if (word.m_end == m_end || text.contains(' ') || text.size() > kLongestLine)
    return {};
  std::string name = text.str();
  llvm::erase_if(name, llvm::isSpace);
  return name;
}

std::string Message::GetWord(const Key &key) const {
  Message rest = After(key);
  StringRef text =
      rest.GetText().take_front(kLongestLine).take_while([](char c) {
        return llvm::isAlnum(c) || c == '_' || c == kTightBreak ||
               c == kBlankBreak;
      });
  // The passage ends in a line break of its own.
  if (rest.GetTextBefore().size() + text.size() + 1 >= m_passage->m_text.size())
    return {};
  std::string word = text.str();
  llvm::erase_if(word, llvm::isSpace);
  return word;
}

bool Message::IsOnLastLine(const Key &key) const {
  StringRef rest = StringRef(m_passage->m_text)
                       .drop_front(After(key).GetTextBefore().size());
  return rest.split('\n').second.ltrim().empty();
}

StringRef Message::GetText() const {
  return StringRef(m_passage->m_text)
      .slice(m_passage->m_places[m_begin], m_passage->m_places[m_end]);
}

StringRef Message::GetTextBefore() const {
  return StringRef(m_passage->m_text).take_front(m_passage->m_places[m_begin]);
}

std::string Message::GetLine() const { return Unwrap(GetText()); }

std::string Message::GetWholeLine() const {
  StringRef before = GetTextBefore().take_back(kLongestLine / 4);
  before = before.substr(before.rfind('\n') + 1);
  return Unwrap(StringRef(m_passage->m_text)
                    .drop_front(m_passage->m_places[m_begin] - before.size()));
}

} // namespace ascend
