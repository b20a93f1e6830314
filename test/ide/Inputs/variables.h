// Variables of many kinds. The kernel and the host's reference both include it.
#include <stdint.h>

struct Bits {
  int low : 3;
  unsigned mid : 5;
  int high : 9;
  uint64_t wide : 40;
  bool flag : 1;
};
struct __attribute__((packed)) Packed {
  uint8_t tag;
  int32_t number;
  uint64_t huge;
};
union Either {
  float real;
  uint32_t bits;
  int8_t bytes[4];
};
enum class Mode : uint8_t { Off, Fast = 200 };
enum Level { Below = -3, Above = 7 };
struct Point {
  int16_t x, y;
};
struct First {
  int32_t one;
};
struct Second {
  int64_t two;
};
struct Both : First, Second {
  static constexpr int32_t kLimit = 99;
  Point corners[2];
  union {
    uint16_t whole;
    uint8_t halves[2];
  };
};
template <class T, int N> struct Row {
  T items[N];
};
constexpr uint32_t kTile = 64;

#define VARIABLES(n, g)                                                        \
  int8_t i8 = -n;                                                              \
  uint8_t u8 = 240 + n;                                                        \
  int16_t i16 = -300 * n;                                                      \
  uint16_t u16 = 65000 + n;                                                    \
  int32_t i32 = -70000 * n;                                                    \
  uint32_t u32 = 4000000000u + n;                                              \
  int64_t i64 = -5000000000 * n;                                               \
  uint64_t u64 = 18000000000000000000u + n;                                    \
  bool yes = n > 0;                                                            \
  float real = n * 0.25f, nought = n - 5.0f;                                   \
  Bits bits{-2, 17, -40 * n, 1000000000000u + n, true};                        \
  Bits *to_bits = &bits;                                                       \
  Packed packed{3, -n, u64};                                                   \
  Either either{-real};                                                        \
  Mode mode = Mode::Fast;                                                      \
  Level level = Below;                                                         \
  Both both{{n}, {i64}, {{1, -2}, {3, int16_t(-n)}}, {0x1234}};                \
  Second &second = both;                                                       \
  Point *corner = &both.corners[1];                                            \
  int32_t grid[2][3] = {{1, 2, 3}, {4, n, 6}};                                 \
  int32_t list[4] = {10, 21, 32, 43};                                          \
  int32_t *middle = &list[2], **handle = &middle, &named = list[1];            \
  Row<float, 3> row{{0.5f, real, -8}};                                         \
  auto *global = g;                                                            \
  for (int32_t i = 0; i < 4; ++i)                                              \
    global[i] = n * i - 7;
