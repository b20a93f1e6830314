// The calls that are answered at once.
#include "simulator/device/Service.h"

#include "libascend/support/Text.h"

#include "acl/acl.h"

#include <unistd.h>

namespace ascend::simulator {
namespace {

int32_t GetErrorCode(Command command) {
  switch (command) {
  case Command::Allocate:
  case Command::Reserve:
  case Command::CreatePages:
    return ACL_ERROR_RT_MEMORY_ALLOCATION;
  case Command::FindKernel:
    return ACL_ERROR_RT_KERNEL_LOOKUP;
  default:
    return ACL_ERROR_RT_PARAM_INVALID;
  }
}

} // namespace

void Service::Respond(const Call &call, Expected<Answer> result) {
  m_has_failed |=
      result ? result->error != 0 : call.command != Command::FindRange;
  Answer answer = result ? std::move(*result)
                         : Answer{{.error = GetErrorCode(call.command)},
                                  toString(result.takeError())};
  answer.ticket = call.ticket;
  if (Checker *checker = m_machine.GetChecker())
    answer.wants_stop =
        m_machine.IsDebugged() && checker->findings.Count() > m_findings;
  if (call.ticket)
    m_send(answer, llvm::StringRef(answer.text).take_front(kMaxPayload));
}

void Service::BeginCall() {
  if (Checker *checker = m_machine.GetChecker())
    m_findings = checker->findings.Count();
}

void Service::Check(const Call &call, llvm::StringRef caller,
                    const Answer *answer) {
  Checker *checker = m_machine.GetChecker();
  if (checker && call.command == Command::Free)
    checker->global.NoteFree(call.address, caller);
  if (!checker || !answer)
    return;
  if (call.command == Command::Allocate || call.command == Command::Reserve)
    checker->global.NoteAllocated({answer->value, call.size}, caller);
  // These may have been written under another address.
  if (call.command == Command::Map || call.command == Command::Import)
    checker->global.NoteWritten(*m_memory.FindRange(
        call.command == Command::Map ? call.address : answer->value));
}

void Service::ReportLeaks() {
  // A program that has met an error seldom goes on to free its memory.
  if (Checker *checker = m_machine.GetChecker(); checker && !m_has_failed)
    checker->global.ReportLeaks();
}

void Service::Accept(const Call &call, llvm::StringRef payload) {
  if (call.command < Command::Write) {
    BeginCall();
    Expected<Answer> answer = DoNow(call, payload);
    Check(call, payload, answer ? &*answer : nullptr);
    return Respond(call, std::move(answer));
  }
  Work work{call, payload.str()};
  if (auto found = m_programs.find(call.address);
      call.command == Command::Launch && found != m_programs.end())
    work.program = found->second;
  if (call.command == Command::Mark)
    m_marks.insert(call.value);
  if (call.stream == kNoStream)
    m_loose.push_back(std::move(work));
  else
    m_streams[call.stream].work.push_back(std::move(work));
}

Expected<Service::Answer> Service::DoNow(const Call &call,
                                         llvm::StringRef payload) {
  Answer answer;
  auto done = [&](Error error) -> Expected<Answer> {
    if (error)
      return error;
    return answer;
  };
  auto give = [&](Expected<uint64_t> value) {
    return done(std::move(value).moveInto(answer.value));
  };

  switch (call.command) {
  case Command::Hello:
    answer.text = m_endpoint;
    return answer;
  case Command::Allocate:
    return give(
        m_memory.Allocate(DeviceMemory::Use::Data, call.size, call.address));
  case Command::Reserve:
    return give(m_memory.Reserve(call.size, call.address));
  case Command::Free:
    if (auto *found = m_memory.Find(call.address);
        found && found->use != DeviceMemory::Use::Data)
      return Fail("the memory at {0:x} is the runtime's own", call.address);
    return done(m_memory.Free(call.address));
  case Command::FindRange:
    if (auto range = m_memory.FindRange(call.address))
      return Answer{{.value = range->address, .size = range->size}};
    return Fail("{0:x} is not in device memory", call.address);
  case Command::MarkNotComputed:
  case Command::FindNotComputed: {
    const uint8_t *bytes = m_memory.Locate(call.address, call.size);
    if (!bytes)
      return Fail("the {0} bytes at {1:x} are not in device memory", call.size,
                  call.address);
    NotComputed &not_computed = m_memory.not_computed;
    if (call.command == Command::MarkNotComputed)
      not_computed.Set(bytes, call.size,
                       not_computed.MakeCause(Printable(payload)));
    NotComputed::Run run = not_computed.FindRun(bytes, call.size);
    return Answer{{.value = run.offset, .size = run.size}};
  }
  case Command::FindSyncArea:
    if (!m_sync_area)
      if (Error error =
              m_memory.Allocate(DeviceMemory::Use::Runtime, kSyncAreaSize)
                  .moveInto(m_sync_area))
        return error;
    return give(m_sync_area);
  case Command::Protect:
    if (auto *found = m_memory.Find(call.address)) {
      found->read_only = call.value;
      return answer;
    }
    return Fail("{0:x} is not in device memory", call.address);
  case Command::CreatePages:
    return give(m_memory.CreatePages(call.size));
  case Command::DestroyPages:
    return done(m_memory.DestroyPages(call.value));
  case Command::Map:
    return done(
        m_memory.Map({call.address, call.size}, call.value, call.offset));
  case Command::Unmap:
    return done(m_memory.Unmap(call.address));
  case Command::Export:
    return done(m_memory.Export(call.address).moveInto(answer.text));
  case Command::Import:
    return give(m_memory.Import(payload));
  case Command::Load:
    return Load(call);
  case Command::Unload:
    m_programs.erase(call.address);
    return answer;
  case Command::FindKernel:
    return FindKernel(call, payload);
  case Command::CountCores: {
    const Chip &chip = m_machine.GetSettings().chip;
    return give(call.value && chip.aiv_count ? chip.aiv_count : chip.aic_count);
  }
  case Command::SetTimeout:
    m_timeout =
        call.value ? std::chrono::milliseconds(call.value) : kDefaultTimeout;
    return answer;
  case Command::IsIdle:
    return give(IsIdle(call.stream));
  case Command::IsReached:
    return give(!m_marks.contains(call.value));
  case Command::EndChecks:
    ReportLeaks();
    return give(
        m_machine.GetChecker() ? m_machine.GetChecker()->findings.Count() : 0);
  case Command::TakeFailure:
    return TakeFailure(call.stream);
  default:
    return Fail("the device does not know that call; its runtime is of another "
                "version");
  }
}

Expected<Service::Answer> Service::Load(const Call &call) {
  std::vector<uint8_t> bytes(call.size);
  if (pread(m_host_file, bytes.data(), bytes.size(), off_t(call.offset)) !=
      ssize_t(bytes.size()))
    return Fail("cannot read the binary from the host");
  Expected<DeviceImage> image =
      DeviceImage::Create(SharedBytes::Own(std::move(bytes)), "the binary");
  if (!image)
    return image.takeError();
  Expected<std::shared_ptr<Program>> program =
      m_machine.Load(std::move(*image));
  if (!program)
    return program.takeError();
  auto [address, size] = (*program)->GetRange();
  m_programs[address] = *program;
  return Answer{
      {.read_only = m_machine.GetSettings().chip.protocol.read_only_code,
       .value = address,
       .size = size}};
}

Expected<Service::Answer> Service::FindKernel(const Call &call,
                                              llvm::StringRef name) {
  auto program = m_programs.find(call.address);
  if (program == m_programs.end())
    return Fail("the binary is not loaded");
  const DeviceImage &image = program->second->GetImage();
  const Kernel *kernel = name.empty() ? image.FindKernelByTilingKey(call.value)
                                      : image.FindKernel(name);
  if (!kernel)
    return Fail(
        "the binary has no kernel {0}; msobjdump lists those that it has",
        name.empty() ? "with the tiling key " + std::to_string(call.value)
                     : Printable(name));
  Expected<TaskRatio> ratio = m_machine.GetRatio(*kernel);
  if (!ratio)
    return ratio.takeError();
  auto entry = [&](CoreType type, unsigned cores) {
    return cores ? call.address + kernel->GetEntry(type)->address : 0;
  };
  return Answer{{.value = uint64_t(kernel - image.GetKernels().data()),
                 .aic_entry = entry(CoreType::AIC, ratio->cube),
                 .aiv_entry = entry(CoreType::AIV, ratio->vector)},
                kernel->name};
}

Service::Answer Service::TakeFailure(uint32_t wanted) {
  for (auto &[id, stream] : m_streams)
    if (stream.failure && (wanted == kNoStream || wanted == id)) {
      Failure failure = *std::exchange(stream.failure, std::nullopt);
      return {{.error = failure.code, .value = failure.dumped_core},
              failure.text};
    }
  return {};
}

} // namespace ascend::simulator
