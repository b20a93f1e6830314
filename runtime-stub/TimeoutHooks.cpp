// The timeouts that a stop would trip.
#include "runtime-stub/Ledger.h"
#include "runtime-stub/Runtime.h"
#include "runtime-stub/Timeouts.h"

using namespace ascend::stub;

namespace {

using TimeoutCall = Outermost<struct TimeoutTag>;

int32_t Patient(int32_t timeout) {
  constexpr int32_t kNever = -1;
  return LockLedger()->HasDebugger() ? kNever : timeout;
}

/// The user's timeout stands in place of the program's.
template <typename Call, typename Time> int SetTimeout(Call &real, Time time) {
  TimeoutCall outermost;
  bool is_chosen = LockLedger()->GetKernelTimeout();
  return outermost && is_chosen ? 0 : real(time);
}

/// In microseconds.
template <typename Call>
int SetTimeout(Call &real, uint64_t time, uint64_t *actual) {
  uint64_t chosen = LockLedger()->GetKernelTimeout() * uint64_t{1'000'000};
  return real(chosen ? chosen : time, actual);
}

} // namespace

void ascend::stub::ApplyKernelTimeout() {
  TimeoutCall ours;
  Unnoticed unnoticed;
  uint32_t seconds = LockLedger()->GetKernelTimeout();
  if (seconds && REAL(aclrtSetOpExecuteTimeOutImpl)(seconds) != 0 &&
      REAL(rtSetOpExecuteTimeOut)(seconds) != 0)
    LockLedger()->Complain("the runtime refused the kernel timeout, so the "
                           "device keeps its own; try another number");
}

HOOK int rtStreamSynchronizeWithTimeout(void *stream, int32_t timeout) {
  return REAL(rtStreamSynchronizeWithTimeout)(stream, Patient(timeout));
}

HOOK int rtsStreamSynchronize(void *stream, int32_t timeout) {
  return REAL(rtsStreamSynchronize)(stream, Patient(timeout));
}

HOOK int aclrtSynchronizeStreamWithTimeoutImpl(void *stream, int32_t timeout) {
  return REAL(aclrtSynchronizeStreamWithTimeoutImpl)(stream, Patient(timeout));
}

HOOK int rtDeviceSynchronizeWithTimeout(int32_t timeout) {
  return REAL(rtDeviceSynchronizeWithTimeout)(Patient(timeout));
}

HOOK int rtsDeviceSynchronize(int32_t timeout) {
  return REAL(rtsDeviceSynchronize)(Patient(timeout));
}

HOOK int aclrtSynchronizeDeviceWithTimeoutImpl(int32_t timeout) {
  return REAL(aclrtSynchronizeDeviceWithTimeoutImpl)(Patient(timeout));
}

HOOK int rtEventSynchronizeWithTimeout(void *event, int32_t timeout) {
  return REAL(rtEventSynchronizeWithTimeout)(event, Patient(timeout));
}

HOOK int rtsEventSynchronize(void *event, int32_t timeout) {
  return REAL(rtsEventSynchronize)(event, Patient(timeout));
}

HOOK int aclrtSynchronizeEventWithTimeoutImpl(void *event, int32_t timeout) {
  return REAL(aclrtSynchronizeEventWithTimeoutImpl)(event, Patient(timeout));
}

HOOK int rtSetOpExecuteTimeOut(uint32_t seconds) {
  return SetTimeout(REAL(rtSetOpExecuteTimeOut), seconds);
}

HOOK int rtsSetOpExecuteTimeOut(uint32_t seconds) {
  return SetTimeout(REAL(rtsSetOpExecuteTimeOut), seconds);
}

HOOK int aclrtSetOpExecuteTimeOutImpl(uint32_t seconds) {
  return SetTimeout(REAL(aclrtSetOpExecuteTimeOutImpl), seconds);
}

HOOK int rtSetOpExecuteTimeOutWithMs(uint32_t milliseconds) {
  return SetTimeout(REAL(rtSetOpExecuteTimeOutWithMs), milliseconds);
}

HOOK int rtsSetOpExecuteTimeOutWithMs(uint32_t milliseconds) {
  return SetTimeout(REAL(rtsSetOpExecuteTimeOutWithMs), milliseconds);
}

HOOK int aclrtSetOpExecuteTimeOutWithMsImpl(uint32_t milliseconds) {
  return SetTimeout(REAL(aclrtSetOpExecuteTimeOutWithMsImpl), milliseconds);
}

HOOK int rtSetOpExecuteTimeOutV2(uint64_t time, uint64_t *actual) {
  return SetTimeout(REAL(rtSetOpExecuteTimeOutV2), time, actual);
}

HOOK int aclrtSetOpExecuteTimeOutV2Impl(uint64_t time, uint64_t *actual) {
  return SetTimeout(REAL(aclrtSetOpExecuteTimeOutV2Impl), time, actual);
}
