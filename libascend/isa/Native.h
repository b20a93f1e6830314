// The contract between stand-in code and the simulated device. Kernels and the
// host both include this file, so it uses no library.
//
// Stand-in code is RV64IM with Zfinx, Zdinx and Zhinx: as on the real chips,
// floating-point values live in the 32 general registers. The registers are
// renamed so that x29 is the frame pointer, x30 the stack pointer and x31 the
// link register. x0 is zero, and arguments start at x10.
//
// A block starts at its kernel's symbol, with
//   x10       the address of the argument block (also Special::ParaBase)
//   x29, x30  the top of the core's stack slot
//   x4        the bottom of that slot, where `.bl_uninit` lies, zeroed
// and every other register 0, so unwinding ends at the kernel. It finishes with
// kEndWord. The image is loaded into GM in one piece and is not relocated, so
// code must address it relative to the PC.
#pragma once

#include "libascend/chip/AddressMap.h"

namespace ascend::native {

using u8 = __UINT8_TYPE__;
using u16 = __UINT16_TYPE__;
using u32 = __UINT32_TYPE__;
using u64 = __UINT64_TYPE__;

constexpr u8 kFramePointer = 29, kStackPointer = 30, kLinkRegister = 31;

// The real chips' words. RV64 without compressed instructions leaves them free.
constexpr u32 kEndWord = 0x41600000;
constexpr u32 kBreakpointWord = 0x41800000;
constexpr u32 kAssertWord = 0x4061e000;

// Scalar loads and stores have one address space: two windows, and GM at its
// own addresses. A `__ubuf__` pointer holds the plain offset, so the
// compiler adds kUbWindow when it accesses one or casts it to a plain pointer.
// The scalar unit reaches no other local memory.
using ascend::kUbWindow;
/// Each core owns the kStackSize bytes at kStackWindow + CoreId * kStackSize.
constexpr u64 kStackSize = kDefaultStackSize;

enum class Pipe : u8 {
  Scalar = 0,
  Vector = 1,
  Cube = 2,
  Mte1 = 3,
  Mte2 = 4,
  Mte3 = 5,
  All = 6,
  Fixpipe = 10,
};

/// The values are the mangled address spaces, as far as those go.
enum class Memory : u8 { GM = 1, L1, L0A, L0B, L0C, UB, FB, BT };

/// Numbers below 256 are the 910B's.
enum class Special : u16 {
  BlockId = 1, ///< In a mix kernel, the same on a cube core and its partners.
  BlockCount = 2,
  Control = 3,
  ParaBase = 4,
  CoreId = 16,
  SysVaBase = 67,
  SubBlockId = 96,
  SubBlockCount = 256, ///< Cores of this type in a block: 1 or 2.
  Cycles = 257,
  // In a SIMT function: x, y and z as 16 bits each, lowest first.
  ThreadIndex = 258,
  ThreadDim = 259,
  // These two read rs1 in all active lanes of the warp.
  Ballot = 260,  ///< The lanes whose rs1 is not 0.
  Shuffle = 261, ///< The low half of rs1 in the lane that its high half names.
};

/// `.insn i 0x2b, CONTROL, rd, rs1, IMMEDIATE`; an unused register is x0.
constexpr u32 kControlOpcode = 0x2b;
enum class Control : u8 {
  ReadSpecial, ///< rd = the Special that the immediate names.
  SetFlag,     ///< Immediate: FlagPipes(). rs1: the event, 0 to 7.
  WaitFlag,    ///< The same. It blocks the core until the flag is set.
  Barrier,     ///< Immediate: a Pipe.
  SetCross,  ///< Immediate: a Pipe | a CrossMode << 4. rs1: the flag, 0 to 15.
  WaitCross, ///< rs1: the flag.
  SetAtomic, ///< rs1: an Atomic | a Type << 8, for later copies to GM.
  SyncThreads, ///< Waits for every thread of the SIMT function.
};

constexpr u32 FlagPipes(Pipe from, Pipe to) { return u32(from) | u32(to) << 4; }

/// Who must set a cross-core flag, and who then gets it.
enum class CrossMode : u8 {
  SameType = 0,  ///< Every core of the setter's type, for all of them.
  SubBlocks = 1, ///< The block's vector cores, for both.
  Partners = 2,  ///< The cube core for its vector cores, or all those for it.
};

enum class Atomic : u8 { None, Add, Max, Min };

/// `.insn r4 0x0b, WORK & 7, WORK >> 3, a, b, c, d`. All four registers are
/// inputs. Addresses in a local memory are plain offsets. A descriptor is read
/// through its scalar address when the instruction is issued.
constexpr u32 kWorkOpcode = 0x0b;
enum class Work : u8 {
  Copy,   ///< a: destination. b: source. d: a CopyDescriptor.
  Vector, ///< a: destination. b, c: sources. d: a VectorDescriptor.
  Mmad,   ///< a: the result. b, c: the factors. d: an MmadDescriptor.
  /// a: a printf format. b: an array of c u64 values, floats as doubles.
  /// d: 1 to hold the text back until a Print without, so that it stays whole.
  Print,
  /// Runs the function at a to its kEndWord, with b in x10, as the 950's vector
  /// unit would. It has registers of its own, and continues the core's stack.
  LaunchSimd,
  /// The same once per thread; c is as Special::ThreadDim. Each thread has a
  /// private stack of kSimtStackSize bytes, which all see at kSimtStackWindow.
  LaunchSimt,
  /// Names a tensor, for the memory checks. a: its address. b: its bytes. c: a
  /// Memory. d: a TensorMark.
  MarkTensor,
  /// On the c-byte value at the scalar address a, in one step for all cores:
  /// writes d if the value equals the u64 at b, and leaves the old value at b.
  CompareExchange,
  /// a: the address of two doubles, of which the first becomes the result. b: a
  /// MathFunction. The real chips have libraries for these.
  Calculate,
  /// For the memory checks. a: the Pipe whose work the scalar code that follows
  /// does in its place, until this is issued again with Pipe::Scalar.
  ActFor,
  /// Reads the c bytes at b in the Memory d, at most 8, into the u64 at a.
  Peek,
  /// For the memory checks: the core has waited for others through GM.
  MarkSynchronized,
};

/// A tensor that is `Kept` need not be given back.
enum class TensorMark : u8 { GivenBack, HandedOut, Kept };

// clang-format off
#define __MSDEBUG_UNARY_MATH(X)                                                \
  X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(ceil) X(cos)    \
  X(cosh) X(erf) X(erfc) X(exp) X(exp2) X(expm1) X(floor) X(lgamma) X(log)     \
  X(log10) X(log1p) X(log2) X(rint) X(round) X(sin) X(sinh) X(sqrt) X(tan)     \
  X(tanh) X(tgamma) X(trunc)
#define __MSDEBUG_BINARY_MATH(X) X(atan2) X(fmod) X(hypot) X(pow) X(remainder)
#define __MSDEBUG_ENUMERATOR(name) name,
enum class MathFunction : u8 {
  __MSDEBUG_UNARY_MATH(__MSDEBUG_ENUMERATOR)
  __MSDEBUG_BINARY_MATH(__MSDEBUG_ENUMERATOR)
};
// clang-format on

// A vector function starts like a block, but with its caller's x4. Meanwhile
// GPR0 to GPR31 stay its caller's, and a debugger finds the low and high half
// of its own xN in TPESn and S(64 + N), or in a SIMT thread in R(62 - 2N) and
// R(63 - 2N). So the link register is R0 and R1, as on hardware, and the frame
// registers are among those that every thread has.
constexpr u64 kSimtStackWindow = 0x10000;
constexpr u64 kSimtStackSize = 0x800;

enum class Type : u8 { I8, U8, I16, U16, I32, U32, I64, U64, F16, BF16, F32 };

/// Copies one burst for each index of three nested loops, the innermost first.
/// The first address in a local memory must be a multiple of 32.
struct CopyDescriptor {
  struct Loop {
    u32 count = 1;
    u32 to_stride = 0, from_stride = 0; ///< Bytes from start to start.
  };
  Memory to, from;
  Pipe pipe;
  /// If they differ, elements are converted; the burst counts source bytes.
  Type to_type = Type::U8, from_type = Type::U8;
  bool relu = false;
  u32 burst;
  /// Bytes of `padding`, repeated, written before and after each burst. With a
  /// burst of 0 this fills memory.
  u32 left_pad = 0, right_pad = 0;
  u64 padding = 0;
  Loop loops[3];
};

enum class VectorOp : u8 {
  // a = f(b)
  Convert, ///< With equal types a move; with equal float types, to an integer.
  Abs,
  Relu,
  Not,
  Exp,
  Ln,
  Sqrt,
  Rsqrt,
  Reciprocal,
  Tanh,
  Erf,
  Sin,
  Cos,
  // a = f(b, c)
  Duplicate, ///< a = c
  Add,
  Sub,
  Mul,
  Div,
  Max,
  Min,
  And,
  Or,
  ShiftLeft,
  ShiftRight,
  LeakyRelu,
  MulAdd, ///< a += b * c
  Select, ///< b where the element's bit at `selector` is set, else c.
  // One bit of a for each element.
  Less,
  Greater,
  Equal,
  LessEqual,
  GreaterEqual,
  NotEqual,
  // One element of a for each repeat; a's repeat stride counts elements.
  ReduceSum,
  ReduceMax,
  ReduceMin,
};

/// The values are those of Ascend C's RoundMode.
enum class Rounding : u8 { Default, Even, Floor, Ceil, Away, Trunc, Odd };

/// An operation on UB. Addresses are multiples of 32, save a reduction's
/// result.
struct VectorDescriptor {
  struct Strides {
    u16 block = 1, repeat = 8; ///< In blocks of 32 bytes.
  };
  VectorOp op;
  Type to_type, from_type;
  Rounding rounding = Rounding::Default;
  bool c_is_scalar = false; ///< c holds the bits of one `from_type` value.
  /// Without `masked`: this many consecutive elements, as a single repeat.
  /// With it: this many repeats, each over the elements that `mask` selects
  /// among 256 bytes of the wider type.
  bool masked = false;
  u32 count;
  u32 selector = 0;
  u64 mask[2] = {};
  Strides a, b, c;
};

/// Where a matrix's elements lie, be it in rows or in fractals.
struct MatrixLayout {
  struct Axis {
    constexpr u64 GetOffset(u32 index) const {
      return u64(index / group) * group_stride + u64(index % group) * stride;
    }
    /// Strides count bytes, from group to group and within a group.
    u32 group_stride = 0, group = 1, stride = 0;
  };
  Memory memory = {}; ///< None if the operand is absent.
  Type type = Type::U8;
  Axis rows, columns;
  /// Of the first element, from the address, which alone must be aligned.
  u64 offset = 0;
};

/// a (m x n) = (start + b (m x k) times c (k x n)) * scale, in a's type. With
/// k = 0 it only moves and converts `start`, as the fixpipe does.
struct MmadDescriptor {
  Pipe pipe;
  bool relu = false;
  u32 m, n, k;
  MatrixLayout a, b, c, start;
  /// Dequantisation words, whose low half is a float. Bits 37 to 45 are an
  /// offset for 8-bit results. It is one word for all elements, `scale_address`
  /// itself, if the layout has no memory.
  MatrixLayout scale;
  u64 start_address = 0, scale_address = 0x3f800000;
};

} // namespace ascend::native
