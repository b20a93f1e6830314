#include "libascend/stub/Messages.h"

#include <gtest/gtest.h>

#include <cstring>
#include <deque>
#include <random>

using namespace ascend::stub;

namespace {

/// The bytes of each field, and which kind of message they make.
std::vector<std::string> Survey(Message message) {
  std::vector<std::string> found{std::to_string(message.index())};
  auto add = [&]<typename T>(const T &field) {
    if constexpr (std::is_same_v<T, std::string_view>)
      found.emplace_back(field);
    else
      found.emplace_back(reinterpret_cast<const char *>(&field), sizeof field);
  };
  auto add_all = [&](auto &...fields) { (add(fields), ...); };
  std::visit([&](auto &known) { std::apply(add_all, known.Fields()); },
             message);
  return found;
}

class RandomMessages {
public:
  explicit RandomMessages(unsigned seed) : m_random(seed) {}

  template <typename... Kinds>
  std::vector<Message> MakeOneOfEach(const std::variant<Kinds...> &) {
    return {Make(Kinds())...};
  }

private:
  template <typename Kind> Kind Make(Kind message) {
    std::apply([&](auto &...fields) { (Fill(fields), ...); }, message.Fields());
    return message;
  }

  void Fill(std::string_view &text) { text = MakeBytes(m_random() % 40); }
  template <typename T> void Fill(T &value) {
    std::memcpy(&value, MakeBytes(sizeof value).data(), sizeof value);
  }

  std::string_view MakeBytes(size_t size) {
    std::string &bytes = m_bytes.emplace_back(size, 0);
    for (char &byte : bytes)
      byte = char(m_random());
    return bytes;
  }

  std::mt19937 m_random;
  std::deque<std::string> m_bytes;
};

} // namespace

/// $MSDEBUG_SEEDS asks for a longer run.
TEST(Messages, AreDecodedAsTheyWereEncoded) {
  const char *seeds = std::getenv("MSDEBUG_SEEDS");
  for (int seed = 0; seed < (seeds ? std::stoi(seeds) : 12); ++seed) {
    SCOPED_TRACE(seed);
    RandomMessages random(seed);
    std::vector<Message> sent = random.MakeOneOfEach(Message());
    std::string bytes, frame;
    for (const Message &message : sent) {
      Encode(message, frame);
      bytes += frame;
    }
    std::string_view stream = bytes;
    for (const Message &message : sent) {
      std::string_view body = TakeFrame(stream).value();
      ASSERT_EQ(Survey(Decode(body).value()), Survey(message));
      EXPECT_FALSE(Decode(body.substr(0, seed % body.size())));
    }
    EXPECT_TRUE(stream.empty());
  }
}
