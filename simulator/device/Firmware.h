// Carries out the debugger's commands, as the device's task scheduler does. It
// is strict wherever the hardware's behaviour is unknown, so that a debugger
// that works here asks for nothing but what is known to work.
#pragma once

#include "simulator/device/Machine.h"
#include "simulator/device/Registers.h"

namespace ascend::simulator {

class Firmware {
public:
  using Payload = decltype(wire::Completion::payload);

  Firmware(Machine &machine,
           std::function<void(const wire::Event &)> post_event);

  /// Nothing if the command is refused.
  std::optional<Payload> Handle(const wire::Request &request);

private:
  /// Gives the payload to `handler`, if its size is that type's.
  template <typename Query>
  std::optional<Payload>
  With(const wire::Request &request,
       std::optional<Payload> (Firmware::*handler)(wire::Command,
                                                   const Query &));

  std::optional<Payload> Run(wire::Command command, const wire::Run950 &run);
  std::optional<Payload> RunShort(wire::Command command,
                                  const wire::CoreMask &mask);
  std::optional<Payload> Invalidate(wire::Command,
                                    const wire::Invalidate &order);
  std::optional<Payload> InvalidateWide(wire::Command,
                                        const wire::Invalidate950 &order);
  std::optional<Payload> SetBreakpoint(wire::Command command,
                                       const wire::HwBreak &order);
  std::optional<Payload> GetCore(wire::Command, const wire::CoreQuery &query);
  std::optional<Payload> GetWarp(wire::Command, const wire::WarpQuery &query);
  std::optional<Payload> ReadRegister(wire::Command,
                                      const wire::RegQuery &query);
  std::optional<Payload> ReadMemory(wire::Command, const wire::MemQuery &query);
  std::optional<Payload> Explain(wire::Command,
                                 const wire::ExplainQuery &query);
  std::optional<Payload> Kill(wire::Command, const wire::Kill &order);
  Payload GetDevice() const;

  Core *FindCore(unsigned type, unsigned index);
  /// Null unless the core is at work, and halted.
  Core *FindHalted(unsigned type, unsigned index);

  Machine &m_machine;
  const Chip &m_chip;
  Registers m_registers;
  std::function<void(const wire::Event &)> m_post_event;
};

} // namespace ascend::simulator
