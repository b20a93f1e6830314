#include "Bench.h"

#include "libascend/binary/Container.h"

namespace ascend::simulator {
namespace {

constexpr int kProgramPid = 100;

class DirectTransport final : public Transport {
public:
  explicit DirectTransport(Bench &bench) : m_bench(bench) {}
  int Ioctl(wire::Ioctl number, wire::Envelope &envelope) override {
    return m_bench.Ioctl(number, envelope);
  }

private:
  Bench &m_bench;
};

} // namespace

Bench::Bench(const char *soc, const char *injection, uint64_t seed)
    : machine({llvm::cantFail(Chip::ForSoc(soc)), soc, 0, kProgramPid, seed}),
      program(Take(machine.Load(
          Take(ReadDeviceImages(KERNEL_FOLDER "/" +
                                machine.GetSettings().chip.typical_soc.str() +
                                ".o"))
              .front()))),
      buffer(Take(
          machine.GetMemory().Allocate(DeviceMemory::Use::Data, kBufferSize))),
      m_driver(machine, m_mutex, [] {}, Take(Injection::Parse(injection))) {}

LiveDevice &Bench::Debugger() {
  if (!m_debugger) {
    m_debugger = Take(LiveDevice::Open(
        {.tgid = kProgramPid, .soc = machine.GetSettings().soc},
        std::make_unique<DirectTransport>(*this),
        std::chrono::milliseconds(20)));
    m_debugger->AddCode(program->GetRange().address, program->GetRange().size);
  }
  return *m_debugger;
}

uint64_t Bench::FindFunction(llvm::StringRef name) const {
  for (const DeviceFunction &function : program->GetImage().GetFunctions())
    if (function.symbol.contains(name))
      return program->GetRange().address + function.address;
  llvm::report_fatal_error("no function " + name);
}

std::shared_ptr<Task> Bench::Launch(llvm::StringRef name, uint32_t blocks,
                                    uint32_t stream) {
  DeviceMemory &memory = machine.GetMemory();
  uint64_t arguments =
      Take(memory.Allocate(DeviceMemory::Use::Runtime, sizeof buffer));
  llvm::support::endian::write64le(memory.Locate(arguments, sizeof buffer),
                                   buffer);
  const Kernel *kernel = program->GetImage().FindKernel(name);
  auto task = std::make_shared<Task>(Task{program,
                                          kernel,
                                          Take(machine.GetRatio(*kernel)),
                                          stream,
                                          0,
                                          blocks,
                                          {arguments, sizeof buffer},
                                          true,
                                          Countdown(std::chrono::hours(1))});
  machine.Submit(task);
  return task;
}

void Bench::Run() {
  while (machine.Advance())
    ;
}

std::optional<DeviceEvent> Bench::Await() {
  Run();
  return Take(Debugger().WaitForEvent({}));
}

int Bench::Ioctl(wire::Ioctl number, wire::Envelope &envelope, int caller) {
  if (number != wire::Ioctl::CqRecv)
    ++requests;
  else if (runs_by_itself)
    Run();
  auto copy = wire::Unpack<wire::GmCopy>(envelope.data);
  std::span host(reinterpret_cast<uint8_t *>(copy.host_addr),
                 number == wire::Ioctl::GmCopy ? copy.size : 0);
  return m_driver.Ioctl({caller}, number, envelope, host);
}

void Bench::Send(wire::Command command, llvm::ArrayRef<uint8_t> payload) {
  wire::Request request{
      .req_id = command, .is_return = 1, .data_len = uint32_t(payload.size())};
  llvm::copy(payload, request.params.begin());
  wire::Envelope envelope{};
  wire::Pack(envelope.data, request);
  EXPECT_EQ(Ioctl(wire::Ioctl::SqSend, envelope), wire::kOk);
}

std::optional<wire::Completion> Bench::Receive() {
  wire::Envelope envelope{};
  if (Ioctl(wire::Ioctl::CqRecv, envelope) != wire::kOk)
    return std::nullopt;
  return wire::Unpack<wire::Completion>(envelope.data);
}

} // namespace ascend::simulator
