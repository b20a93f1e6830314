#include "simulator/device/VectorForms.h"

namespace ascend::simulator {

llvm::ArrayRef<VectorForm> GetVectorForms() {
  using enum VectorForm::Shape;
  using enum native::VectorOp;
  using enum native::Type;
  using enum native::Rounding;
  static constexpr VectorForm kForms[] = {
      // The vendor's simulator logged these, for kernels whose source is
      // public.
      {"VADD.F32", TwoVectors, Add, F32},
      {"VMULS.F16", VectorAndScalar, Mul, F16},
      {"VLRELU.F32", VectorAndScalar, LeakyRelu, F32},
      {"VLN.F32", OneVector, Ln, F32},
      {"VCONV.F16_F32.R", Conversion, Convert, F16, F32, Even},
      {"VCONV.F32_F16.R", Conversion, Convert, F32, F16, Even},
      // A real kernel's right results depend on each:
      // test/real/Inputs/results.py.
      {"VADD.F16", TwoVectors, Add, F16},
      {"VADD.S32", TwoVectors, Add, I32},
      {"VSUB.F32", TwoVectors, Sub, F32},
      {"VSUB.F16", TwoVectors, Sub, F16},
      {"VSUB.S32", TwoVectors, Sub, I32},
      {"VMUL.F32", TwoVectors, Mul, F32},
      {"VMUL.F16", TwoVectors, Mul, F16},
      {"VMUL.S32", TwoVectors, Mul, I32},
      {"VDIV.F32", TwoVectors, Div, F32},
      {"VMAX.F32", TwoVectors, Max, F32},
      {"VMIN.F32", TwoVectors, Min, F32},
      {"VAND.B16", TwoVectors, And, U16},
      {"VOR.B16", TwoVectors, Or, U16},
      {"VADDS.F32", VectorAndScalar, Add, F32},
      {"VMULS.F32", VectorAndScalar, Mul, F32},
      {"VMAXS.F32", VectorAndScalar, Max, F32},
      {"VMINS.F32", VectorAndScalar, Min, F32},
      {"MOVEV.B16", OneScalar, Duplicate, U16},
      {"MOVEV.B32", OneScalar, Duplicate, U32},
      {"VCOPY.B32", OneVector, Convert, U32},
      {"VABS.F32", OneVector, Abs, F32},
      {"VRELU.F32", OneVector, Relu, F32},
      {"VEXP.F32", OneVector, Exp, F32},
      {"VSQRT.F32", OneVector, Sqrt, F32},
      {"VBRCB.B32", Broadcast, Duplicate, U32},
      {"VCADD.F32", Repeats, Add, F32},
      {"VCADD.F16", Repeats, Add, F16},
      {"VCGADD.F32", Blocks, Add, F32},
      {"VCPADD.F32", Pairs, Add, F32},
      {"VCONV.BF16_F32.R", Conversion, Convert, BF16, F32, Even},
      {"VCONV.F16_S8.R", Conversion, Convert, F16, I8, Even},
      {"VCONV.F32_BF16.A", Conversion, Convert, F32, BF16, Away},
      {"VCONV.F32_BF16.R", Conversion, Convert, F32, BF16, Even},
      {"VCONV.F32_BF16.Z", Conversion, Convert, F32, BF16, Trunc},
      {"VCONV.F32_F32.F", Conversion, Convert, F32, F32, Floor},
      {"VCONV.F32_S32.C", Conversion, Convert, F32, I32, Ceil},
      {"VCONV.F32_S32.F", Conversion, Convert, F32, I32, Floor},
      {"VCONV.F32_S32.Z", Conversion, Convert, F32, I32, Trunc},
      {"VCONV.S32_F32.R", Conversion, Convert, I32, F32, Even},
      {"VCONV.S32_S64.R", Conversion, Convert, I32, I64, Even},
      {"VCONV.S8_F16.R", Conversion, Convert, I8, F16, Even},
      {"VCONV.U8_F16.R", Conversion, Convert, U8, F16, Even},
      // The same, for a tensor that test/real/samples.test reads in the
      // debugger.
      {"VNOT.B16", OneVector, Not, U16},
  };
  return kForms;
}

} // namespace ascend::simulator
