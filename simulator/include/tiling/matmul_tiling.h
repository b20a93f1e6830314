// Splits a product between cores and into tiles. The splits are valid, but not
// the vendor's, which tunes them for speed.
#pragma once

#include "../kernel_tiling/kernel_tiling.h"
#include "platform/platform_ascendc.h"

#include <algorithm>
#include <cstdio>
#include <tuple>

namespace matmul_tiling {

enum class TPosition {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  SPM,
  TSCM
};
enum class CubeFormat {
  ND,
  NZ,
  ZN,
  ZZ,
  NN,
  ND_ALIGN,
  SCALAR,
  VECTOR,
  ROW_MAJOR = ND,
  COLUMN_MAJOR = 8
};
enum class DataType {
  DT_FLOAT,
  DT_FLOAT16,
  DT_INT8,
  DT_INT32,
  DT_UINT8,
  DT_BF16 = 27,
  DT_BFLOAT16 = DT_BF16
};
enum class MatrixTraverse { NOSET, FIRSTM, FIRSTN };
enum class DequantType { SCALAR, TENSOR };
enum class ScheduleType { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

struct MatmulConfigParams {
  MatmulConfigParams(int32_t = 1, bool = false,
                     ScheduleType = ScheduleType::INNER_PRODUCT,
                     MatrixTraverse order = MatrixTraverse::NOSET, bool = false)
      : traverse(order) {}
  MatrixTraverse traverse;
};

/// For one core.
class MatmulApiTiling {
public:
  MatmulApiTiling() = default;
  explicit MatmulApiTiling(const platform_ascendc::PlatformAscendC &) {}

  // The kernel's MatmulTypes say the same, and no buffer limits the tiles here.
  int32_t SetAType(TPosition, CubeFormat, DataType, bool = false) { return 0; }
  int32_t SetBType(TPosition, CubeFormat, DataType, bool = false) { return 0; }
  int32_t SetCType(TPosition, CubeFormat, DataType) { return 0; }
  int32_t SetBiasType(TPosition, CubeFormat, DataType) { return 0; }
  int32_t SetDequantType(DequantType) { return 0; }
  int32_t SetBufferSpace(int32_t = -1, int32_t = -1, int32_t = -1,
                         int32_t = -1) {
    return 0;
  }

  int32_t SetShape(int32_t m, int32_t n, int32_t k) {
    return Set(m_shape, {m, n, k});
  }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) {
    return SetOrgShape(m, n, k, k);
  }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb) {
    m_kb = kb;
    return Set(m_whole, {m, n, ka});
  }
  int32_t SetFixSplit(int32_t m = -1, int32_t n = -1, int32_t k = -1) {
    return Set(m_fixed_base, m_base = {m, n, k});
  }
  int32_t EnableBias(bool enable = false) { return Set(m_bias, enable); }
  int32_t SetBias(bool enable = false) { return EnableBias(enable); }
  int32_t SetTraverse(MatrixTraverse order) { return Set(m_order, order); }
  void SetMatmulConfigParams(const MatmulConfigParams &params) {
    SetTraverse(params.traverse);
  }

  /// -1 if no shape was given.
  int64_t GetTiling(TCubeTiling &tiling) {
    Shape shape = m_shape.Or(m_whole), whole = m_whole.Or(shape);
    if (std::min({shape.m, shape.n, shape.k, m_cores}) <= 0)
      return -1;
    Shape single = m_single = Split(shape);
    m_base = m_fixed_base.Or({std::min(RoundUp(single.m), kTileSide),
                              std::min(RoundUp(single.n), kTileSide),
                              std::min(RoundUp(single.k), 64)});
    tiling = {};
    tiling.usedCoreNum = CountParts(shape, single);
    std::tie(tiling.M, tiling.N, tiling.Ka, tiling.Kb) =
        std::tuple(whole.m, whole.n, whole.k, m_kb > 0 ? m_kb : whole.k);
    std::tie(tiling.singleCoreM, tiling.singleCoreN, tiling.singleCoreK) =
        std::tie(single.m, single.n, single.k);
    std::tie(tiling.baseM, tiling.baseN, tiling.baseK) =
        std::tie(m_base.m, m_base.n, m_base.k);
    tiling.depthA1 = tiling.depthB1 = tiling.stepM = tiling.stepN =
        tiling.stepKa = tiling.stepKb = 1;
    tiling.isBias = m_bias;
    tiling.iterateOrder = m_order == MatrixTraverse::FIRSTN;
    if (m_cores > 1 && (m_fixed_single.m <= 0 || m_fixed_single.n <= 0))
      NoteOwnSplit(tiling);
    return 0;
  }

  int32_t GetBaseM() const { return m_base.m; }
  int32_t GetBaseN() const { return m_base.n; }
  int32_t GetBaseK() const { return m_base.k; }

protected:
  /// A size of -1 is not set.
  struct Shape {
    Shape Or(Shape other) const {
      return {m > 0 ? m : other.m, n > 0 ? n : other.n, k > 0 ? k : other.k};
    }
    int32_t m = -1, n = -1, k = -1;
  };

  template <typename T> static int32_t Set(T &setting, T value) {
    setting = value;
    return 0;
  }

  int32_t m_cores = 1;
  bool m_splits_k = false;
  /// What the program asked for, and what the last tiling made of it.
  Shape m_fixed_single, m_single;

private:
  static constexpr int32_t kTileSide = 128;

  /// A kernel for a size that ends inside a fractal must handle a remainder.
  static bool IsEven(int32_t size, int32_t part) {
    return size % part == 0 || size != RoundUp(size);
  }
  static int32_t DivideUp(int32_t value, int32_t unit) {
    return (value + unit - 1) / unit;
  }
  static int32_t RoundUp(int32_t value, int32_t unit = 16) {
    return DivideUp(value, unit) * unit;
  }
  static int32_t CountParts(Shape shape, Shape part) {
    return DivideUp(shape.m, part.m) * DivideUp(shape.n, part.n) *
           DivideUp(shape.k, part.k);
  }

  /// Nothing can tell whether a kernel counts on the vendor's split.
  static void NoteOwnSplit(const TCubeTiling &tiling) {
    [[maybe_unused]] static int once = std::fprintf(
        stderr,
        "[msdebug] Matmul's %d x %d result is split into parts of %d x %d, "
        "which may not be CANN's choice. If the kernel assumes a split, "
        "state it with SetSingleShape.\n",
        tiling.M, tiling.N, tiling.singleCoreM, tiling.singleCoreN);
  }

  /// Many kernels handle no remainder, so an even split comes first. Then the
  /// one for the most cores. Kernels also tend to count on a single column of
  /// tiles, on whole tiles, and failing that on a cut along M.
  Shape Split(Shape shape) const {
    auto cut = [](int32_t size, int32_t parts, int32_t base) {
      return std::min(size,
                      RoundUp(DivideUp(size, parts), base > 0 ? base : 16));
    };
    Shape tile = m_fixed_base.Or({kTileSide, kTileSide});
    auto rank = [&](Shape part) {
      return std::tuple(IsEven(shape.m, part.m) && IsEven(shape.n, part.n) &&
                            IsEven(shape.k, part.k),
                        CountParts(shape, part), part.n <= tile.n,
                        part.m >= std::min(shape.m, tile.m), -part.m);
    };
    Shape best = m_fixed_single.Or(shape);
    for (int32_t m = 1; m <= m_cores; ++m)
      for (int32_t n = 1; m * n <= m_cores; ++n) {
        Shape part = m_fixed_single.Or(
            {cut(shape.m, m, m_fixed_base.m), cut(shape.n, n, m_fixed_base.n),
             cut(shape.k, m_splits_k ? m_cores / m / n : 1, m_fixed_base.k)});
        if (CountParts(shape, part) <= m_cores && rank(part) > rank(best))
          best = part;
      }
    return best;
  }

  Shape m_shape, m_whole, m_fixed_base, m_base;
  int32_t m_kb = -1;
  bool m_bias = false;
  MatrixTraverse m_order = MatrixTraverse::NOSET;
};

class MultiCoreMatmulTiling : public MatmulApiTiling {
public:
  using MatmulApiTiling::MatmulApiTiling;

  int32_t SetDim(int32_t cores) { return Set(m_cores, cores); }
  int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1) {
    return Set(m_fixed_single, m_single = {m, n, k});
  }
  int32_t GetSingleShape(int32_t &m, int32_t &n, int32_t &k) const {
    std::tie(m, n, k) = std::tie(m_single.m, m_single.n, m_single.k);
    return 0;
  }
  void EnableMultiCoreSplitK(bool enable) { m_splits_k = enable; }
};

} // namespace matmul_tiling
