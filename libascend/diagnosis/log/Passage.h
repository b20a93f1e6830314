// A stretch of a log, with the damage of copying and pasting undone.
//
// Terminals wrap a message anywhere, and may drop the blank at the break. So
// fields are not looked for in lines, but in a packed copy of the text that has
// no blanks, line breaks, prefixes or capitals.
#pragma once

#include "libascend/diagnosis/Failure.h"

#include "llvm/ADT/SmallVector.h"

namespace ascend {

/// Resolves the escapes of JSON and Python strings, drops colour codes, and
/// turns full-width punctuation and every kind of line end into the plain one.
std::string Unescape(llvm::StringRef text);

/// In lower case, without blanks.
std::string Pack(llvm::StringRef text);

/// A phrase to look for, written as logs print it, and packed by the compiler.
class Key {
public:
  consteval Key(const char *text = "") {
    for (; *text; ++text)
      if (*text != ' ')
        m_packed[m_size++] = *text + (*text >= 'A' && *text <= 'Z' ? 32 : 0);
  }
  llvm::StringRef GetPacked() const { return {m_packed, m_size}; }

private:
  char m_packed[31] = {};
  uint8_t m_size = 0;
};

class Passage {
public:
  /// From here on, lines have another prefix.
  struct Turn {
    size_t position;
    /// What the prefix tells: host, rank, program and pid. Nothing if none.
    std::optional<Origin> speaker;
  };

  explicit Passage(llvm::StringRef text);

  llvm::StringRef GetPacked() const { return m_packed; }
  /// By position in the packed text, starting at 0.
  llvm::ArrayRef<Turn> GetTurns() const { return m_turns; }

private:
  friend class Message;

  /// Lines without their prefixes. Where one was wrapped, the break is
  /// kTightBreak or kBlankBreak in place of '\n'.
  std::string m_text;
  std::string m_packed;
  /// For each packed byte and for the end, its place in the text.
  std::vector<uint32_t> m_places;
  std::vector<Turn> m_turns;
};

/// A part of a passage.
class Message {
public:
  Message(const Passage &passage, size_t begin, size_t end)
      : m_passage(&passage), m_begin(begin), m_end(end) {}

  llvm::StringRef GetPacked() const {
    return m_passage->GetPacked().slice(m_begin, m_end);
  }
  bool IsEmpty() const { return m_begin == m_end; }
  bool Has(const Key &key) const { return Find(key) != llvm::StringRef::npos; }
  /// Empty if the key is absent.
  Message After(const Key &key) const;
  /// All of it if the key is absent.
  Message Before(const Key &key) const;
  Message Drop(size_t count) const {
    return {*m_passage, std::min(m_begin + count, m_end), m_end};
  }
  Message Take(size_t count) const {
    return {*m_passage, m_begin, std::min(m_begin + count, m_end)};
  }
  /// Drops the key if it comes first.
  bool Consume(const Key &key);

  /// The leading number, decimal or hex. It may have been cut short, and so is
  /// refused, unless punctuation or `next_key` follows.
  std::optional<uint64_t> TakeNumber(const Key &next_key = {});
  std::optional<uint64_t> GetNumber(const Key &key,
                                    const Key &next_key = {}) const {
    return After(key).TakeNumber(next_key);
  }
  /// The numbers after the key, which commas separate.
  llvm::SmallVector<uint64_t> GetNumbers(const Key &key,
                                         const Key &next_key = {}) const;
  /// The word after the key, as it was written, if a comma or `end` follows.
  std::string GetName(const Key &key, const Key &end = ",") const;

  /// The letters, digits and underscores after the key, unless the input ends
  /// with them. It is for a field that ends its line.
  std::string GetWord(const Key &key) const;
  /// Whether no more than blanks follow the key's line.
  bool IsOnLastLine(const Key &key) const;

  /// As it was written, up to the end of the line.
  std::string GetLine() const;
  /// The same from the start of the line, but no further back than a screen.
  std::string GetWholeLine() const;
  /// The characters as they were written, with blanks and breaks, and those of
  /// the passage before them.
  llvm::StringRef GetText() const;
  llvm::StringRef GetTextBefore() const;

private:
  size_t Find(const Key &key) const;

  const Passage *m_passage;
  size_t m_begin, m_end;
};

} // namespace ascend
