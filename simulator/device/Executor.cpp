// The one loop that runs every instruction set.
#include "simulator/device/AiCore.h"
#include "simulator/device/Core.h"
#include "simulator/device/Units.h"

#include <cstring>

namespace ascend::simulator {
namespace {

// Division never faults: the results are RISC-V's.
template <typename Integer> int64_t Divide(Integer a, Integer b) {
  using Signed = std::make_signed_t<Integer>;
  if (std::is_signed_v<Integer> && b == Integer(-1))
    return Signed(0 - uint64_t(a));
  return b ? Signed(a / b) : -1;
}

template <typename Integer> int64_t Remainder(Integer a, Integer b) {
  using Signed = std::make_signed_t<Integer>;
  if (std::is_signed_v<Integer> && b == Integer(-1))
    return 0;
  return Signed(b ? a % b : a);
}

void Refuse(Core &core, Context &context, const Op &op) {
  switch (op.kind) {
  case Op::Kind::Assert:
    return core.Raise(CoreFault::Trap, {}, "the kernel executed a trap");
  case Op::Kind::Unmodelled:
    return core.RefuseWord();
  case Op::Kind::BadFetch:
    return core.Raise(
        CoreFault::BadFetch, {.address = context.pc},
        llvm::formatv("{0:x} is not in the kernel's code", context.pc));
  default:
    return core.Raise(
        CoreFault::IllegalInstruction, {core.GetOwnPipe()},
        llvm::formatv("{0:x8} is no instruction that can run here",
                      core.GetProgram().GetWord(context.pc)));
  }
}

/// Loads and stores within `stack` bypass the core. It pauses early when a
/// value that was not computed comes up.
Stop RunOps(Core &core, Context &context, const Window stack, int64_t &budget) {
  Program &program = core.GetProgram();
  Tracker &tracker = core.tracker;
  uint64_t *x = context.x;
  const Op *op = program.Find(context.pc);
  const uint64_t fast_size =
      std::max(stack.size, sizeof(uint64_t)) - sizeof(uint64_t);
  int64_t left = budget, spared = 0;
  Stop stop = Stop::Paused;
  // `context.pc` is brought up to date only where others may look at it.
  auto publish = [&] {
    if (op->kind != Op::Kind::BadFetch)
      context.pc = program.GetAddress(op);
  };
  auto pause_if_tracking = [&] {
    if (tracker.taint && !tracker.IsActive())
      tracker.Retire(*op);
    if (tracker.IsActive())
      spared = std::exchange(left, 1) - 1;
  };

#define COMPUTE(result)                                                        \
  {                                                                            \
    uint64_t a = x[op->rs1], b = x[op->rs2] + op->immediate;                   \
    x[op->rd] = (result);                                                      \
    break;                                                                     \
  }
#define ACCESS(Integer, mode, action)                                          \
  {                                                                            \
    uint64_t address = x[op->rs1] + op->immediate;                             \
    Integer value;                                                             \
    if (address - stack.address < fast_size) [[likely]] {                      \
      uint8_t *bytes = stack.bytes + (address - stack.address);                \
      action;                                                                  \
      break;                                                                   \
    }                                                                          \
    context.pc = program.GetAddress(op);                                       \
    if (uint8_t *bytes = core.ReachScalar(address, sizeof value, mode))        \
      action;                                                                  \
    if (stop = core.TakeStop(); stop != Stop::Paused)                          \
      goto stopped;                                                            \
    pause_if_tracking();                                                       \
    break;                                                                     \
  }
#define LOAD(Integer)                                                          \
  ACCESS(Integer, Access::Read,                                                \
         (std::memcpy(&value, bytes, sizeof value), x[op->rd] = value))
#define STORE(Integer)                                                         \
  ACCESS(Integer, Access::Write,                                               \
         (value = x[op->rs2], std::memcpy(bytes, &value, sizeof value)))
#define BRANCH(Integer, compare)                                               \
  if (!(Integer(x[op->rs1]) compare Integer(x[op->rs2])))                      \
    break;                                                                     \
  op = program.Find(context.pc = op->immediate);                               \
  continue

  for (; left > 0; --left) {
    switch (op->kind) {
      using enum Op::Kind;
      // clang-format off
    case Add:                COMPUTE(a + b)
    case Sub:                COMPUTE(a - b)
    case And:                COMPUTE(a & b)
    case Or:                 COMPUTE(a | b)
    case Xor:                COMPUTE(a ^ b)
    case ShiftLeft:          COMPUTE(a << b % 64)
    case ShiftRight:         COMPUTE(a >> b % 64)
    case ShiftRightSigned:   COMPUTE(int64_t(a) >> b % 64)
    case Less:               COMPUTE(int64_t(a) < int64_t(b))
    case LessUnsigned:       COMPUTE(a < b)
    case ExtendSign:         COMPUTE(llvm::SignExtend64(a, b))
    case Equal:              COMPUTE(a == b)
    case NotEqual:           COMPUTE(a != b)
    case NotLess:            COMPUTE(int64_t(a) >= int64_t(b))
    case NotLessUnsigned:    COMPUTE(a >= b)
    case MulAdd:             COMPUTE(a * b + x[op->rs3])
    case Select:             COMPUTE(x[op->rs3] ? a : b)
    case Mul:                COMPUTE(a * b)
    case MulHigh:            COMPUTE(__int128(int64_t(a)) * int64_t(b) >> 64)
    case MulHighMixed:       COMPUTE(__int128(int64_t(a)) * b >> 64)
    case MulHighUnsigned:    COMPUTE(__uint128_t(a) * b >> 64)
    case Div:                COMPUTE(Divide<int64_t>(a, b))
    case DivUnsigned:        COMPUTE(Divide<uint64_t>(a, b))
    case Rem:                COMPUTE(Remainder<int64_t>(a, b))
    case RemUnsigned:        COMPUTE(Remainder<uint64_t>(a, b))
    case Add32:              COMPUTE(int32_t(a + b))
    case Sub32:              COMPUTE(int32_t(a - b))
    case ShiftLeft32:        COMPUTE(int32_t(a << b % 32))
    case ShiftRight32:       COMPUTE(int32_t(uint32_t(a) >> b % 32))
    case ShiftRightSigned32: COMPUTE(int32_t(a) >> b % 32)
    case Mul32:              COMPUTE(int32_t(a * b))
    case Div32:              COMPUTE(Divide<int32_t>(a, b))
    case DivUnsigned32:      COMPUTE(Divide<uint32_t>(a, b))
    case Rem32:              COMPUTE(Remainder<int32_t>(a, b))
    case RemUnsigned32:      COMPUTE(Remainder<uint32_t>(a, b))
    case LoadI8:             LOAD(int8_t)
    case LoadI16:            LOAD(int16_t)
    case LoadI32:            LOAD(int32_t)
    case LoadU8:             LOAD(uint8_t)
    case LoadU16:            LOAD(uint16_t)
    case LoadU32:            LOAD(uint32_t)
    case Load64:             LOAD(uint64_t)
    case Store8:             STORE(uint8_t)
    case Store16:            STORE(uint16_t)
    case Store32:            STORE(uint32_t)
    case Store64:            STORE(uint64_t)
    case BranchEqual:           BRANCH(uint64_t, ==);
    case BranchNotEqual:        BRANCH(uint64_t, !=);
    case BranchLess:            BRANCH(int64_t, <);
    case BranchNotLess:         BRANCH(int64_t, >=);
    case BranchLessUnsigned:    BRANCH(uint64_t, <);
    case BranchNotLessUnsigned: BRANCH(uint64_t, >=);
    // clang-format on
    case Insert: {
      uint64_t mask = ((uint64_t{1} << op->width) - 1) << op->code;
      x[op->rd] = (x[op->rs2] & ~mask) |
                  ((x[op->rs1] + op->immediate) << op->code & mask);
      break;
    }
    case Call:
    case Return:
      context.depth += op->kind == Call ? 1 : -1;
      if (core.checker) [[unlikely]] {
        publish();
        op->kind == Call ? core.checker->NoteCall(context)
                         : core.checker->NoteReturn(context);
      }
      [[fallthrough]];
    case Jump:
      context.pc = x[op->rs1] + op->immediate;
      x[op->rd] = program.GetAddress(op + 1);
      op = program.Find(context.pc);
      continue;
    case Float:
      x[op->rd] = ComputeFloat(*op, x[op->rs1], x[op->rs2], x[op->rs3]);
      break;
    case Control:
    case Work:
      publish();
      stop = op->kind == Control ? RunControl(core, context, *op)
                                 : RunWork(core, context, *op);
      if (stop != Stop::Paused)
        goto stopped;
      left -= core.TakeCost();
      pause_if_tracking();
      break;
    case AiCore:
      publish();
      if (stop = RunAiCore(core, context, *op); stop != Stop::Paused)
        goto stopped;
      left -= core.TakeCost();
      pause_if_tracking();
      op = program.Find(context.pc);
      continue;
    case Untranslated:
      program.Translate(program.GetAddress(op));
      ++left;
      continue;
    case End:
      stop = Stop::End;
      goto stopped;
    case Breakpoint:
      if (core.GetPosition() == Position::Scalar) {
        stop = Stop::Breakpoint;
        goto stopped;
      }
      [[fallthrough]];
    case Assert:
    case Illegal:
    case Unmodelled:
    case BadFetch:
      publish();
      Refuse(core, context, *op);
      stop = core.TakeStop();
      goto stopped;
    }
    ++op;
  }

#undef COMPUTE
#undef ACCESS
#undef LOAD
#undef STORE
#undef BRANCH

stopped:
  publish();
  context.lingering = stop == Stop::Finding;
  budget = left + spared;
  return stop;
}

Stop RunTracked(Core &core, Context &context, int64_t &budget) {
  const Op &op = core.GetProgram().Translate(context.pc);
  if (!core.tracker.Admit(op))
    return core.TakeStop();
  int64_t one = 1;
  Stop stop = RunOps(core, context, Window(), one);
  budget -= 1 - one;
  if (stop == Stop::Paused || stop == Stop::Finding)
    core.tracker.Retire(op);
  return stop;
}

} // namespace

Stop Execute(Core &core, Context &context, int64_t &budget) {
  if (std::exchange(context.lingering, false)) {
    context.pc += kWordSize;
    --budget;
  }
  core.tracker.Enter(context);
  Stop stop = Stop::Paused;
  while (stop == Stop::Paused && budget > 0)
    stop = core.tracker.IsActive()
               ? RunTracked(core, context, budget)
               : RunOps(core, context, context.stack, budget);
  core.tracker.taint = nullptr;
  return stop;
}

} // namespace ascend::simulator
