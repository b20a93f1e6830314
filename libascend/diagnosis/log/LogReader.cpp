#include "libascend/diagnosis/log/LogReader.h"

#include "libascend/diagnosis/log/KeywordSearch.h"
#include "libascend/diagnosis/log/LogParser.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/xxhash.h"

#include <cstring>

namespace ascend {
namespace {

using llvm::StringRef;

/// Small enough to be searched while it is still in the processor's cache.
constexpr size_t kBlockSize = 256 << 10;
/// Text up to this size is parsed whole, as a paste may be damaged anywhere.
constexpr size_t kPasteSize = 32 << 10;
/// Of more, only this much on each side of a sign of trouble is parsed. It is
/// longer than any message.
constexpr size_t kMargin = 2 << 10;

/// Where to end a full block so that no message is cut, wrapped or not.
size_t FindCut(StringRef block) {
  StringRef tail = block.take_back(4 * kMargin);
  size_t start = block.size() - tail.size();
  for (size_t at = tail.size(); (at = tail.rfind('\n', at)) != StringRef::npos;)
    if (StringRef line = tail.take_front(at).rtrim('\r');
        line.ends_with("]") || line.ends_with("."))
      return start + at + 1;
  if (size_t at = tail.rfind('\n'); at != StringRef::npos)
    return start + at + 1;
  // The whole log may be one line, as in a JSON string.
  if (size_t at = tail.rfind("\\n"); at != StringRef::npos)
    return start + at + 2;
  return start + std::min(tail.rfind('\r'), tail.size() - 1) + 1;
}

/// Finds the signs of trouble that may tell something new. After a fault, a log
/// may repeat it, or the errors that follow from it, without end.
class SignFinder {
public:
  std::vector<KeywordSearch::Match> Find(StringRef block) {
    static const KeywordSearch search(llvm::to_vector_of<std::string>(
        llvm::map_range(m_signs, std::mem_fn(&Sign::phrase))));
    std::vector<KeywordSearch::Match> matches = search.FindAll(block);
    llvm::erase_if(matches, [&](KeywordSearch::Match match) {
      return m_signs[match.keyword].is_echo
                 ? ++m_counts[match.keyword] > kMostEchoes
                 : !IsNewLine(block, match.position);
    });
    return matches;
  }

private:
  static constexpr size_t kMostEchoes = 256, kMostLines = 1 << 16;

  bool IsNewLine(StringRef block, size_t position) {
    StringRef before = block.take_front(position).take_back(kMargin / 8);
    // StringRef's backward search takes a byte at a time.
    if (auto *end = static_cast<const char *>(
            memrchr(before.data(), '\n', before.size())))
      before = before.drop_front(end + 1 - before.data());
    StringRef after = block.substr(position, kMargin / 2).split('\n').first;
    if (m_lines.size() == kMostLines)
      m_lines.clear();
    StringRef line(before.data(), before.size() + after.size());
    // The set keeps the two greatest keys for itself.
    return m_lines.insert((llvm::xxh3_64bits(line) + before.size()) / 2).second;
  }

  const std::vector<Sign> m_signs = GetSigns();
  std::vector<size_t> m_counts = std::vector<size_t>(m_signs.size());
  llvm::DenseSet<uint64_t> m_lines;
};

void ParseAroundTrouble(StringRef block, MessageReader &reader,
                        SignFinder &signs) {
  if (reader.IsFull())
    return;
  std::vector<KeywordSearch::Match> matches = signs.Find(block);
  for (auto match = matches.begin(); match != matches.end();) {
    size_t first = match->position, last = first;
    for (; match != matches.end() && match->position <= last + 2 * kMargin;
         ++match)
      last = match->position;
    size_t begin = 0, end = last + kMargin;
    // Part of a line could be mistaken for something else.
    if (first > kMargin) {
      begin = first - kMargin;
      begin += block.substr(begin, kMargin / 2).find('\n') + 1;
    }
    if (size_t at = block.slice(last + kMargin / 2, end).rfind('\n');
        at != StringRef::npos && end < block.size())
      end = last + kMargin / 2 + at;
    ParsePassage(block.slice(begin, end), reader);
  }
}

} // namespace

Expected<Evidence> ReadLog(StringRef name, ReadBytes read, uint64_t &sequence) {
  MessageReader reader(name, sequence);
  SignFinder signs;
  auto buffer = std::make_unique_for_overwrite<char[]>(kBlockSize);
  size_t size = 0;
  for (bool is_first = true;;) {
    Expected<size_t> count = read({buffer.get() + size, kBlockSize - size});
    if (!count)
      return count.takeError();
    size += *count;
    StringRef block(buffer.get(), size);
    if (*count == 0) {
      if (is_first && size <= kPasteSize)
        ParsePassage(block, reader);
      else
        ParseAroundTrouble(block, reader, signs);
      return reader.Finish();
    }
    if (size == kBlockSize) {
      size_t cut = FindCut(block);
      ParseAroundTrouble(block.take_front(cut), reader, signs);
      llvm::copy(block.drop_front(cut), buffer.get());
      size -= cut;
      is_first = false;
    }
  }
}

} // namespace ascend
