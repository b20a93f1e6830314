#include "libascend/tensor/ElementType.h"
#include "libascend/tensor/Widener.h"

#include <gmock/gmock.h>

#include <bit>

namespace ascend {
namespace {

using enum ElementType::Id;

bool AreSame(long double a, long double b) {
  return std::isnan(a) ? std::isnan(b)
                       : a == b && std::signbit(a) == std::signbit(b);
}

/// The textbook reading of a sign, an exponent and a fraction.
double DecodeByFields(unsigned bits, int exponent_bits, int fraction_bits) {
  const int fraction = bits % (1 << fraction_bits);
  const int exponent = (bits >> fraction_bits) % (1 << exponent_bits);
  const int bias = std::max((1 << (exponent_bits - 1)) - 1, 1);
  const double size = std::ldexp(fraction + (exponent ? 1 << fraction_bits : 0),
                                 std::max(exponent, 1) - bias - fraction_bits);
  return bits >> (exponent_bits + fraction_bits) ? -size : size;
}

double DecodeIeee(unsigned bits, int exponent_bits, int fraction_bits) {
  const double value = DecodeByFields(bits, exponent_bits, fraction_bits);
  const unsigned all_ones = (1 << exponent_bits) - 1;
  if ((bits >> fraction_bits & all_ones) != all_ones)
    return value;
  return bits % (1 << fraction_bits) ? NAN : value * INFINITY;
}

void ExpectEveryPattern(ElementType type,
                        std::function<double(unsigned)> expected) {
  for (unsigned bits = 0; bits < 1U << type.GetBits(); ++bits)
    ASSERT_PRED2(AreSame, type.Decode(bits), expected(bits))
        << type.GetName().str() << " " << bits;
}

TEST(ElementType, DecodesEveryPattern) {
  ExpectEveryPattern(Float16, [](unsigned b) { return DecodeIeee(b, 5, 10); });
  ExpectEveryPattern(BFloat16,
                     [](unsigned b) { return std::bit_cast<float>(b << 16); });
  ExpectEveryPattern(Float8E5M2,
                     [](unsigned b) { return DecodeIeee(b, 5, 2); });
  ExpectEveryPattern(Float8E4M3, [](unsigned b) {
    return b % 128 == 127 ? NAN : DecodeByFields(b, 4, 3);
  });
  ExpectEveryPattern(Float8E8M0, [](int b) {
    return b == 255 ? NAN : std::ldexp(1, b - 127);
  });
  ExpectEveryPattern(Float4E2M1,
                     [](unsigned b) { return DecodeByFields(b, 2, 1); });
  ExpectEveryPattern(Float4E1M2,
                     [](unsigned b) { return DecodeByFields(b, 1, 2); });
  ExpectEveryPattern(Int4, [](int b) { return b < 8 ? b : b - 16; });
  ExpectEveryPattern(Int8, [](int8_t b) { return b; });
  ExpectEveryPattern(UInt8, [](unsigned b) { return b; });
  ExpectEveryPattern(Int16, [](int16_t b) { return b; });
}

TEST(ElementType, DecodesEveryHiFloat8) {
  // Built from the values to the patterns: the other way from the decoder.
  std::map<unsigned, double> values{{0, 0}};
  for (int exponent = -22; exponent < -15; ++exponent)
    values[exponent + 23] = std::ldexp(1, exponent);
  const struct {
    unsigned prefix, fractions;
  } classes[] = {{0x08, 8}, {0x10, 8}, {0x20, 8}, {0x40, 4}, {0x60, 2}};
  for (int exponent = -15; exponent <= 15; ++exponent) {
    const unsigned size = std::abs(exponent), top = std::bit_floor(size);
    auto [prefix, fractions] = classes[std::bit_width(size)];
    for (unsigned fraction = 0; fraction < fractions; ++fraction)
      values[prefix + (exponent < 0 ? size : size - top) * fractions +
             fraction] = std::ldexp(1 + double(fraction) / fractions, exponent);
  }
  ASSERT_EQ(values.size(), 128U);
  EXPECT_EQ(values[0b0'11'0111'0], 32768);
  EXPECT_EQ(values[0b0'001'1'000], 0.5);
  values[0b0'11'0111'1] = INFINITY;
  ExpectEveryPattern(HiFloat8, [&](unsigned b) {
    return b == 128 ? NAN : b < 128 ? values[b] : -values[b - 128];
  });
}

TEST(ElementType, TextNamesOneValue) {
  for (ElementType type : ElementType::All())
    for (unsigned bits = 0; type.GetBits() <= 16 && bits < 1U << type.GetBits();
         ++bits) {
      const long double value = type.Decode(bits);
      const std::string text = type.ToString(value);
      ASSERT_PRED2(AreSame, type.Round(std::stold(text)), value) << text;
    }
}

TEST(ElementType, TextIsShort) {
  auto text = [](ElementType type, uint64_t bits) {
    return type.ToString(type.Decode(bits));
  };
  EXPECT_EQ(text(Float16, 0x2e66), "0.1");
  EXPECT_EQ(text(Float16, 0x7bff), "65504");
  EXPECT_EQ(text(Float16, 0x0001), "6e-08");
  EXPECT_EQ(text(Float16, 0xfc00), "-inf");
  EXPECT_EQ(text(Float8E4M3, 0x7e), "448");
  EXPECT_EQ(text(Float64, 0x3fd5555555555555), "0.3333333333333333");
  EXPECT_EQ(text(Int64, 0x8000000000000001), "-9223372036854775807");
  EXPECT_EQ(text(UInt64, UINT64_MAX), "18446744073709551615");
}

TEST(ElementType, HasTheNamesOfAscendC) {
  EXPECT_EQ(ElementType::Find("half"), Float16);
  EXPECT_EQ(ElementType::Find("bfloat16_t"), BFloat16);
  EXPECT_EQ(ElementType::Find("fp4x2_e1m2_t"), Float4E1M2);
  EXPECT_EQ(ElementType::Find("FLOAT8_E4M3FN"), Float8E4M3);
  EXPECT_EQ(ElementType::Find("int4b_t"), Int4);
  EXPECT_EQ(ElementType::Find(""), std::nullopt);
  EXPECT_EQ(ElementType::Find("long"), std::nullopt);
}

TEST(ElementType, TheLowHalfOfAByteComesFirst) {
  const uint8_t bytes[] = {0x21, 0xf3};
  EXPECT_EQ(ElementType(Int4).Load(bytes, 0), 1U);
  EXPECT_EQ(ElementType(Int4).Load(bytes, 3), 15U);
}

TEST(Widener, AgreesWithDecodeOnEveryType) {
  std::vector<uint8_t> bytes(1 + 8 * 200);
  for (auto [i, byte] : llvm::enumerate(bytes))
    byte = i * 167 + i / 7;
  for (ElementType type : ElementType::All())
    WithNumberType(type, [&]<typename T>(T) {
      const Tensor tensor{type,
                          cantFail(Layout::Create({200})),
                          {.bytes = llvm::ArrayRef(bytes).drop_front()}};
      std::vector<uint8_t> buffer;
      Widener<T> widener(type);
      // Whole groups of floats are used where they lie, and others are padded.
      for (size_t count : {192, 200}) {
        const Numbers<T> values =
            widener.Widen(cantFail(tensor.Read(0, count, buffer)));
        ASSERT_EQ(values.GetCount(), llvm::alignTo(count, kGroup));
        if (type == ElementType::Float32 && count == 192)
          EXPECT_EQ(values.GetBytes(0), tensor.storage.bytes.data());
        for (size_t i = 0; i < values.GetCount(); ++i)
          ASSERT_PRED2(
              AreSame, values[i],
              i < count ? type.Decode(type.Load(tensor.storage.bytes, i)) : NAN)
              << type.GetName().str() << " " << i;
      }
    });
}

} // namespace
} // namespace ascend
