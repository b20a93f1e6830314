// A device under the debug driver: its cores, its memory and its run control.
//
// Round trips are what debugging costs on hardware. So nothing is asked for
// until it is wanted, and each answer is kept until its core moves.
//
// The device takes an event to mean that the whole task has halted. Every
// method may be called from any thread.
#pragma once

#include "libascend/device/Device.h"
#include "libascend/driver/DeviceIdentity.h"

#include <chrono>
#include <memory>

namespace ascend {

class Transport;

/// Why a task halted, told of one of its cores.
struct DeviceEvent {
  /// With its PC repaired, and with no stream, task or block.
  CoreState core;
  /// In SIMT code, the linear number of a thread that stands at that PC.
  std::optional<uint16_t> thread;
};

class LiveDevice : public Device {
public:
  /// Opens the driver, claims the device and turns debug mode on. Destroying
  /// the result restores every trap and turns debug mode off. See also
  /// ReleaseDeviceNodes.
  static Expected<std::unique_ptr<LiveDevice>>
  Open(const DeviceIdentity &identity);
  static Expected<std::unique_ptr<LiveDevice>>
  Open(const DeviceIdentity &identity, std::unique_ptr<Transport> transport,
       std::chrono::milliseconds reply_timeout);

  virtual const DeviceIdentity &GetIdentity() const = 0;
  /// Every core that the chip has, at work or not.
  virtual llvm::ArrayRef<CoreId> GetPresentCores() const = 0;
  /// Restores the code and lets halted cores go, as destruction does, but tells
  /// of a failure. Nothing works afterwards.
  virtual Error Close() = 0;

  // Running. Resume, Step and Kill return at once; an event tells of the halt.

  /// No cores means all. A 310P can only resume all.
  virtual Error Resume(llvm::ArrayRef<CoreId> cores = {}) = 0;
  /// One instruction on each core, for one event in all. In SIMT code every
  /// warp moves, or only the one given.
  virtual Error Step(llvm::ArrayRef<CoreId> cores,
                     std::optional<uint16_t> warp = std::nullopt) = 0;
  virtual Error Kill(uint32_t stream) = 0;
  /// Nothing, if the time passes first; zero polls. Other threads are served
  /// meanwhile. An error means that the device is lost.
  virtual Expected<std::optional<DeviceEvent>>
  WaitForEvent(std::chrono::milliseconds timeout) = 0;
  /// Whether an event has come since the last Resume or Step.
  virtual bool IsHalted() const = 0;
  /// A step's event updates its core with no new listing. That is wrong only
  /// when the step ended the core's block: call this then.
  virtual void ForgetCores() = 0;
  /// Why the simulator cannot go on with a core. Empty if the kernel is at
  /// fault, and on hardware.
  virtual Expected<std::string> ExplainStop(CoreId core) = 0;

  // Code. Inserting what is there, or removing what is not, costs nothing.

  virtual void AddCode(uint64_t base, uint64_t size) = 0;
  /// Restores that image's traps, and forgets all about it.
  virtual Error RemoveCode(uint64_t base) = 0;
  /// Takes out the traps that a killed debugger left among these instructions.
  virtual Error RemoveStrayTraps(uint64_t address,
                                 llvm::ArrayRef<uint8_t> code) = 0;
  /// For scalar code. Reads show the original instruction.
  virtual Error InsertTrap(uint64_t address) = 0;
  virtual Error RemoveTrap(uint64_t address) = 0;
  virtual bool HasTrap(uint64_t address) const = 0;
  /// For the 950's vector functions; four at most. The device takes them only
  /// while halted, so a change has effect from the next Resume or Step.
  virtual Error InsertHardwareBreakpoint(uint64_t address) = 0;
  virtual void RemoveHardwareBreakpoint(uint64_t address) = 0;
  /// A SIMD PC has 18 good bits. Where the loaded code leaves the rest in
  /// doubt, they come from the function that the core last entered.
  virtual void SetVectorFunctionStart(CoreId core, uint64_t address) = 0;

  // Memory.

  virtual Error WriteGlobal(uint64_t address,
                            llvm::ArrayRef<uint8_t> bytes) = 0;
  /// A 950DT's global memory can be reached only through these.
  virtual void AddAllocation(const Allocation &allocation) = 0;
  virtual void RemoveAllocation(uint64_t address) = 0;
  virtual std::optional<Allocation> FindAllocation(uint64_t address) const = 0;
};

} // namespace ascend
