#include "runtime-stub/Memory.h"

#include "runtime-stub/Devices.h"
#include "runtime-stub/Ledger.h"
#include "runtime-stub/Runtime.h"

#include <vector>

namespace ascend::stub {
namespace {

void AddRange(Ledger::Range range) {
  constexpr uint64_t kAnyProcess = 1;
  constexpr size_t kKeySize = 65;
  char key[kKeySize + 1] = {};
  if (NeedsIpcMemory(LockLedger()->FindDevice(range.device)->identity.soc)) {
    Unnoticed unnoticed;
    if (REAL(aclrtIpcMemGetExportKeyImpl)(ToPointer(range.address), range.size,
                                          key, kKeySize, kAnyProcess) == 0)
      range.ipc_key = key;
  }
  LockLedger()->AddRange(std::move(range));
}

template <typename Test> std::vector<uint64_t> FindRanges(Test test) {
  Ledger::Locked ledger;
  std::vector<uint64_t> addresses;
  for (const auto &[address, range] : ledger->GetRanges())
    if (test(ledger, range))
      addresses.push_back(address);
  return addresses;
}

template <typename Test> void ForgetRanges(Test test) {
  for (uint64_t address : FindRanges(test))
    ForgetAllocation(address);
}

} // namespace

void NoteAllocation(void *pointer, size_t size) {
  if (std::optional<uint32_t> device = GetCurrentDevice())
    AddRange({{ToAddress(pointer), size}, *device});
}

void ForgetAllocation(uint64_t address) {
  std::string key = LockLedger()->RemoveRange(address);
  if (!key.empty())
    REAL(aclrtIpcMemCloseImpl)(key.c_str());
}

void ForgetDeviceMemory(uint32_t device) {
  ForgetRanges([&](auto &, auto &range) { return range.device == device; });
}

void OpenCode(uint32_t device, uint64_t entry) {
  DeviceIdentity identity = LockLedger()->FindDevice(device)->identity;
  void *base;
  size_t size;
  if (!identity.soc.starts_with("Ascend950") || OverlapsOpenCode(entry, 1) ||
      REAL(rtMemGetAddressRange)(ToPointer(entry), &base, &size) != 0)
    return;
  REAL(halMemAdvise)(ToAddress(base), size, kReadWrite, identity.driver_id);
  AddRange({{ToAddress(base), size}, device, true});
}

void ForgetUnusedCode() {
  ForgetRanges([](auto &ledger, auto &range) {
    return range.is_code && !ledger->HasKernelIn(range);
  });
}

bool OverlapsOpenCode(uint64_t address, size_t size) {
  return !FindRanges([&](auto &, auto &range) {
            return range.is_code && range.address < address + size &&
                   address < range.address + range.size;
          }).empty();
}

} // namespace ascend::stub
