// Takes a native instruction apart, and handles flags itself.
#include "simulator/device/Units.h"

#include "simulator/device/Core.h"
#include "simulator/device/Numbers.h"

#include <cmath>
#include <cstring>

namespace ascend::simulator {
namespace {

using native::Control;
using native::Work;

Stop RefuseOperand(Core &core, const char *text) {
  core.Raise(CoreFault::IllegalInstruction, {}, text);
  return core.TakeStop();
}

/// The vendor's library makes such flags when it runs out of them, and what the
/// hardware then does is not known.
Stop RefuseFlag(Core &core, const char *text) {
  if (core.RunsStandIn())
    return RefuseOperand(core, text);
  core.RefuseWord("a flag's number that is out of range in ");
  return core.TakeStop();
}

/// A bool of the kernel's may hold any bits.
void Normalize(bool &flag) {
  uint8_t bits;
  std::memcpy(&bits, &flag, sizeof bits);
  flag = bits != 0;
}

// A descriptor's fields, without the padding between them, which holds whatever
// the stack held before.

auto GetFields(const native::CopyDescriptor &copy) {
  return std::tie(copy.relu, copy.burst, copy.left_pad, copy.right_pad,
                  copy.padding, copy.loops);
}

auto GetFields(const native::VectorDescriptor &work) {
  return std::tie(work.op, work.rounding, work.count, work.selector, work.mask,
                  work.a, work.b, work.c);
}

auto GetFields(const native::MmadDescriptor &work) {
  auto of = [](const native::MatrixLayout &layout) {
    return std::tie(layout.rows, layout.columns, layout.offset);
  };
  return std::tuple_cat(std::tie(work.relu, work.m, work.n, work.k,
                                 work.start_address, work.scale_address),
                        of(work.a), of(work.b), of(work.c), of(work.start),
                        of(work.scale));
}

template <typename Descriptor>
std::optional<Descriptor> ReadDescriptor(Core &core, uint64_t address) {
  const uint8_t *bytes =
      core.ReachScalar(address, sizeof(Descriptor), Access::Read);
  if (!bytes)
    return std::nullopt;
  Descriptor descriptor;
  std::memcpy(&descriptor, bytes, sizeof descriptor);
  auto is_known = [&](const auto &field) {
    uintptr_t offset = uintptr_t(&field) - uintptr_t(&descriptor);
    return core.tracker.Require(core.tracker.Find(bytes + offset, sizeof field),
                                "an operand");
  };
  if (std::exchange(core.tracker.taint, nullptr) &&
      !std::apply([&](auto &...fields) { return (is_known(fields) && ...); },
                  GetFields(descriptor)))
    return std::nullopt;
  return descriptor;
}

void Peek(Core &core, uint64_t result_address, const Access &access) {
  if (access.size > sizeof(uint64_t))
    return core.Raise(CoreFault::IllegalInstruction, {},
                      "a peek takes at most 8 bytes");
  const uint8_t *bytes = core.Reach(access);
  if (uint8_t *result =
          bytes ? core.ReachScalar(result_address, access.size, Access::Write)
                : nullptr)
    std::memmove(result, bytes, access.size);
}

void CompareExchange(Core &core, uint64_t address, uint64_t expected_address,
                     uint64_t desired, uint64_t size) {
  if (size - 1 >= sizeof desired) {
    core.Raise(CoreFault::IllegalInstruction, {},
               "an atomic operation takes 1 to 8 bytes");
    return;
  }
  uint8_t *expected =
      core.ReachScalar(expected_address, sizeof desired, Access::Update);
  uint8_t *bytes =
      expected ? core.ReachScalar(address, size, Access::Atomic) : nullptr;
  if (!bytes ||
      !core.tracker.Require(core.tracker.taint, "an atomic operation"))
    return;
  uint64_t found = 0;
  std::memcpy(&found, bytes, size);
  if (std::memcmp(&found, expected, size) == 0)
    std::memcpy(bytes, &desired, size);
  std::memcpy(expected, &found, sizeof found);
}

void Calculate(Core &core, uint64_t address, native::MathFunction function) {
  double values[2];
  uint8_t *bytes = core.ReachScalar(address, sizeof values, Access::Update);
  if (!bytes)
    return;
  std::memcpy(values, bytes, sizeof values);
  auto &[x, y] = values;
  switch (function) {
#define UNARY(name)                                                            \
  case native::MathFunction::name:                                             \
    x = std::name(x);                                                          \
    break;
#define BINARY(name)                                                           \
  case native::MathFunction::name:                                             \
    x = std::name(x, y);                                                       \
    break;
    __MSDEBUG_UNARY_MATH(UNARY)
    __MSDEBUG_BINARY_MATH(BINARY)
#undef UNARY
#undef BINARY
  default:
    return core.Raise(CoreFault::IllegalInstruction, {},
                      "the device has no such function");
  }
  std::memcpy(bytes, &x, sizeof x);
}

} // namespace

Stop RunControl(Core &core, Context &context, const Op &op) {
  uint64_t operand = context.x[op.rs1];
  unsigned low = op.immediate & 0xf, high = op.immediate >> 4 & 0xf;
  auto control = Control(op.code);
  if ((control == Control::SetFlag || control == Control::WaitFlag) &&
      operand >= Core::kEvents)
    return RefuseFlag(core, "an event id must be from 0 to 7");
  if ((control == Control::SetCross || control == Control::WaitCross) &&
      (operand >= CrossFlags::kFlags ||
       high > unsigned(native::CrossMode::Partners)))
    return RefuseFlag(core, "a cross-core flag must be from 0 to 15");

  switch (control) {
  case Control::ReadSpecial:
    context.x[op.rd] = core.ReadSpecial(native::Special(op.immediate));
    break;
  case Control::SetFlag:
    core.flags[low][high][operand] =
        llvm::SaturatingAdd<uint8_t>(core.flags[low][high][operand], 1);
    break;
  case Control::WaitFlag:
    if (core.flags[low][high][operand] == 0)
      return Stop::Blocked;
    --core.flags[low][high][operand];
    break;
  case Control::SetCross:
    // The vendor's Matmul sets flags on a vector core that never takes them.
    if (!core.GetTask().cross_flags.Set(core.GetSeat(), native::CrossMode(high),
                                        operand) &&
        core.RunsStandIn())
      core.Raise(
          CoreFault::FlagOverflow, {},
          llvm::formatv(
              "cross-core flag {0} was set more than 15 times with no wait",
              operand));
    break;
  case Control::WaitCross:
    if (!core.GetTask().cross_flags.Take(core.GetSeat(), operand))
      return Stop::Blocked;
    break;
  case Control::SetAtomic:
    if (native::Atomic(operand) > native::Atomic::Min ||
        !IsValid(Type(operand >> 8)))
      return RefuseOperand(core, "the device has no such atomic mode");
    core.atomic_mode = operand;
    break;
  case Control::Barrier:
  case Control::SyncThreads:
    break;
  }
  if (core.checker)
    core.checker->NoteControl(control, low, high, operand);
  return core.TakeStop();
}

Stop RunWork(Core &core, Context &context, const Op &op) {
  uint64_t a = context.x[op.rd], b = context.x[op.rs1], c = context.x[op.rs2],
           d = context.x[op.rs3];
  switch (Work(op.code)) {
  case Work::Copy:
    if (auto copy = ReadDescriptor<native::CopyDescriptor>(core, d)) {
      Normalize(copy->relu);
      RunCopy(core, a, b, *copy);
    }
    break;
  case Work::Vector:
    if (auto work = ReadDescriptor<native::VectorDescriptor>(core, d)) {
      Normalize(work->c_is_scalar);
      Normalize(work->masked);
      core.tracker.taint = core.tracker.Get(op.rs2);
      if (work->c_is_scalar || core.tracker.Require({op.rs2}, "an operand"))
        RunVector(core, a, b, c, *work);
    }
    break;
  case Work::Mmad:
    if (auto work = ReadDescriptor<native::MmadDescriptor>(core, d)) {
      Normalize(work->relu);
      RunMmad(core, a, b, c, *work);
    }
    break;
  case Work::Print:
    RunPrint(core, a, b, c, d);
    break;
  case Work::LaunchSimd:
  case Work::LaunchSimt:
    return Stop::Launch;
  case Work::MarkTensor:
    if (core.checker)
      core.checker->NoteTensor(Memory(c), {a, b}, native::TensorMark(d));
    break;
  case Work::MarkSynchronized:
    if (core.checker)
      core.checker->NoteSynchronized();
    break;
  case Work::ActFor:
    if (core.checker)
      core.checker->NoteActingFor(Pipe(a));
    break;
  case Work::CompareExchange:
    CompareExchange(core, a, b, d, c);
    break;
  case Work::Peek:
    Peek(core, a, {Pipe::Scalar, Access::Read, Memory(d), b, c});
    break;
  case Work::Calculate:
    Calculate(core, a, native::MathFunction(b));
    break;
  default:
    return RefuseOperand(core, "the device has no such operation");
  }
  return core.TakeStop();
}

} // namespace ascend::simulator
