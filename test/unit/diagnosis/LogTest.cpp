#include "libascend/diagnosis/Report.h"
#include "libascend/diagnosis/log/Find.h"
#include "libascend/diagnosis/log/KeywordSearch.h"
#include "libascend/diagnosis/log/LogReader.h"

#include "llvm/ADT/StringExtras.h"
#include "gmock/gmock.h"

#include <random>

using namespace ascend;
using llvm::StringRef;

namespace {

constexpr const char *kLogs[] = {"plog", "digest", "graph", "dump", "stuck"};

std::string Load(StringRef name) {
  return llvm::toStringRef(
             cantFail(SharedBytes::Open((LOGS + name + ".log").str())).bytes)
      .str();
}

Evidence Read(StringRef text) {
  uint64_t sequence = 0;
  auto read = [&](llvm::MutableArrayRef<char> buffer) -> Expected<size_t> {
    StringRef part = text.take_front(buffer.size());
    llvm::copy(part, buffer.begin());
    text = text.drop_front(part.size());
    return part.size();
  };
  Evidence evidence = cantFail(ReadLog("", read, sequence));
  evidence.Settle();
  return evidence;
}

void ExpectNoConflict(const CoreFault &cut, const CoreFault &whole) {
  using C = CoreFault;
  for (auto number : {&C::id, &C::block, &C::entry_pc, &C::raw_pc,
                      &C::argument_block, &C::image_offset})
    EXPECT_FALSE(Conflict(cut.*number, whole.*number));
  EXPECT_THAT(cut.error_codes, testing::IsSubsetOf(whole.error_codes));
  EXPECT_THAT(cut.info, testing::IsSubsetOf(whole.info));
}

TEST(Log, ACutNumberOrNameIsNeverUsed) {
  for (StringRef name : kLogs) {
    std::string text = Load(name);
    Failure whole = Read(text).failures.at(0);
    for (size_t size = 0; size < text.size(); ++size) {
      SCOPED_TRACE(text.substr(size - std::min<size_t>(size, 60), 60));
      for (const Failure &cut : Read(text.substr(0, size)).failures) {
        using F = Failure;
        for (auto number : {&F::task, &F::tiling_key, &F::block_count,
                            &F::code_hash, &F::error_code, &F::ret_code})
          EXPECT_FALSE(Conflict(cut.*number, whole.*number));
        EXPECT_THAT(cut.kernel, testing::AnyOf("", whole.kernel));
        EXPECT_THAT(cut.function, testing::AnyOf("", whole.function));
        for (auto [index, word] : cut.arguments)
          EXPECT_EQ(word, whole.arguments.at(index));
        for (auto [core, original] : llvm::zip(cut.cores, whole.cores))
          ExpectNoConflict(core, original);
      }
    }
  }
}

TEST(Log, GivesOneAnswerWhereverABlockEnds) {
  constexpr size_t kBlockSize = 256 << 10;
  std::string text = Load("plog");
  llvm::json::Value expected = ToJson(Read(text));
  for (size_t inside = 0; inside < text.size(); inside += 37) {
    std::string filler(kBlockSize - inside, 'x');
    for (size_t end = 0; end < filler.size(); end += 100)
      filler[filler.size() - 1 - end] = '\n';
    EXPECT_EQ(ToJson(Read(filler + text + filler)), expected) << inside;
  }
}

TEST(Log, AWrappedAssertionKeepsItsText) {
  std::string place =
      "/opt/built-in/impl/dynamic/../kernels/pick/pick_base.h:7";
  std::string text = "`(0 <= row && row < this->rows_) || any' Row 29 is not "
                     "among the first 29 rows of the table!";
  std::string log = "[ASSERT] [CANN_VERSION : 8.1][TimeStamp : 0] " + place +
                    ": Assertion " + text + "\n" + Load("plog");
  for (bool between_words : {false, true})
    for (size_t width = 60; width < 180; ++width) {
      std::string wrapped;
      for (StringRef line : llvm::split(log, '\n')) {
        while (line.size() > width) {
          size_t blank = between_words ? line.rfind(' ', width + 1) : line.npos;
          wrapped +=
              line.take_front(std::min(blank, width)).rtrim().str() + "\n";
          line = line.drop_front(blank == line.npos ? width : blank + 1);
        }
        wrapped += line.str() + "\n";
      }
      SCOPED_TRACE(wrapped.substr(0, 300));
      Failure failure = Read(wrapped).failures.at(0);
      EXPECT_EQ(failure.assertion, text);
      EXPECT_EQ(failure.assertion_place, place);
    }
}

TEST(Log, StopsAtTheLimitAndSaysSo) {
  std::string text;
  for (size_t task = 0; task < kMaxFailures + 9; ++task)
    text += llvm::formatv("Aicore kernel execute failed, device_id=0, "
                          "task_id={0}, fault kernel_name=k, hash=1.\n",
                          task);
  Evidence evidence = Read(text);
  EXPECT_TRUE(evidence.truncated);
  EXPECT_EQ(evidence.failures.size(), kMaxFailures);
}

TEST(Log, ShuffledPiecesOfLogsStillGiveAReport) {
  std::string all;
  for (StringRef name : kLogs)
    all += Load(name);
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::string text, report;
    for (int piece = 0; piece < 20; ++piece)
      text += all.substr(random() % all.size(), random() % 300);
    Evidence evidence = Read(text);
    llvm::raw_string_ostream out(report);
    PrintReport(evidence, Detail::All, out);
    EXPECT_EQ(StringRef(report).starts_with("Nothing found"),
              evidence.IsEmpty());
    EXPECT_TRUE(ToJson(evidence).getAsObject()->getString("kind"));
  }
}

TEST(Log, JoinsARepeatHoweverManyFailuresLieBetween) {
  constexpr size_t kCount = 200;
  std::string text;
  for (size_t task = 0; task < 2 * kCount; ++task)
    text += llvm::formatv("Aicore kernel execute failed, device_id=0, "
                          "task_id={0}, fault kernel_name=k, {1}={0}.\n",
                          task % kCount, task < kCount ? "id" : "hash");
  Evidence evidence = Read(text);
  ASSERT_EQ(evidence.failures.size(), kCount);
  for (const Failure &failure : evidence.failures)
    EXPECT_EQ(failure.code_hash, failure.task);
}

TEST(Find, FindsWhatAPlainSearchDoes) {
  std::mt19937 random(3);
  auto make = [&](size_t longest) {
    std::vector<char> text(random() % longest);
    for (char &c : text)
      c = "ab\xff"[random() % 3];
    return text;
  };
  for (int round = 0; round < 20000; ++round) {
    std::vector<char> text = make(140), key = make(7);
    StringRef all(text.data(), text.size()), wanted(key.data(), key.size());
    ASSERT_EQ(Find(all, wanted), all.find(wanted));
  }
}

TEST(KeywordSearch, FindsWhatAPlainSearchDoes) {
  std::vector<std::string> keywords = {"abaabbaab", "bbbbbbbb", "abaabbaabab"};
  std::mt19937 random(2);
  std::string text;
  for (int count = 0; count < 20000; ++count)
    text += "ab"[random() % 2];
  text = keywords[0] + text + keywords[1];
  std::vector<KeywordSearch::Match> expected;
  for (size_t at = 0; at < text.size(); ++at)
    for (unsigned index = 0; index < keywords.size(); ++index)
      if (StringRef(text).drop_front(at).starts_with(keywords[index]))
        expected.push_back({at, index});
  EXPECT_EQ(KeywordSearch(keywords).FindAll(text), expected);
}

} // namespace
