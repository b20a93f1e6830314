// The calls that wait their turn on a stream.
#include "simulator/device/Service.h"

#include "acl/acl.h"

#include <cstring>
#include <unistd.h>

namespace ascend::simulator {
namespace {

/// One system call moves at most 2 GiB.
template <typename Move>
bool MoveAll(Move move, int file, uint8_t *bytes, uint64_t size,
             uint64_t offset) {
  for (uint64_t done = 0; done < size;) {
    ssize_t moved = move(file, bytes + done, size - done, off_t(offset + done));
    if (moved <= 0)
      return false;
    done += moved;
  }
  return true;
}

template <typename T> std::optional<T> Consume(llvm::StringRef &bytes) {
  if (bytes.size() < sizeof(T))
    return std::nullopt;
  T value;
  std::memcpy(&value, bytes.data(), sizeof value);
  bytes = bytes.drop_front(sizeof value);
  return value;
}

} // namespace

bool Service::IsIdle(uint32_t wanted) const {
  return llvm::all_of(m_streams, [&](const auto &entry) {
    return entry.second.work.empty() ||
           (wanted != kNoStream && wanted != entry.first);
  });
}

bool Service::Advance() {
  bool moved = false;
  for (auto &[id, stream] : m_streams)
    for (; !stream.work.empty() && TryWork(stream.work.front(), stream);
         moved = true)
      stream.work.pop_front();
  return m_loose.remove_if([&](Work &work) {
    Stream none;
    return TryWork(work, none);
  }) || moved;
}

bool Service::TryWork(Work &work, Stream &stream) {
  const Call &call = work.call;
  BeginCall();
  Answer answer;
  auto fail = [&](Failure failure) {
    if (call.ticket)
      answer = {{.error = failure.code}, failure.text};
    else if (!stream.failure)
      stream.failure = std::move(failure);
  };
  auto check = [&](Error error) {
    if (error)
      fail({ACL_ERROR_RT_PARAM_INVALID, toString(std::move(error))});
  };

  switch (call.command) {
  case Command::Launch:
    if (!work.task && !stream.failure)
      check(Launch(work, stream));
    if (work.task && !work.task->finished)
      return false;
    if (work.task && work.task->failure)
      fail(*work.task->failure);
    if (work.task && work.task->owns_arguments)
      check(m_memory.Free(work.task->arguments.address));
    break;
  case Command::Mark:
    m_marks.erase(call.value);
    break;
  case Command::WaitMark:
    if (m_marks.contains(call.value))
      return false;
    break;
  case Command::Drain:
  case Command::Reset:
    if (call.stream == kNoStream && !IsIdle(kNoStream))
      return false;
    answer.value = stream.failure || (call.stream == kNoStream &&
                                      llvm::any_of(m_streams, [](auto &entry) {
                                        return entry.second.failure.has_value();
                                      }));
    if (call.command == Command::Reset) {
      ReportLeaks();
      m_memory.FreeData();
      m_streams.clear();
    }
    break;
  default:
    check(Transfer(call, work.payload));
  }
  Respond(call, answer);
  return true;
}

Error Service::Transfer(const Call &call, llvm::StringRef caller) {
  if (call.size == 0)
    return Error::success();
  // Unlike a kernel, the runtime checks a copy against its allocation.
  auto locate = [&](uint64_t address, bool write) {
    const DeviceMemory::Allocation *allocation = m_memory.Find(address);
    return allocation && allocation->Holds(address, call.size)
               ? m_memory.Locate(address, call.size, write)
               : nullptr;
  };
  Checker *checker = m_machine.GetChecker();
  auto refuse = [&](uint64_t address) {
    if (checker)
      checker->global.ReportBadCopy({address, call.size}, caller);

    return Fail("the {0} bytes at {1:x} are not within one device allocation; "
                "check the pointer, the size and the direction",
                call.size, address);
  };
  uint8_t *bytes = locate(call.address, call.command != Command::Read);
  if (!bytes)
    return refuse(call.address);

  NotComputed &not_computed = m_memory.not_computed;
  if (call.command == Command::Fill || call.command == Command::Write)
    not_computed.Set(bytes, call.size, nullptr);
  if (call.command == Command::Read)
    if (Cause cause = not_computed.Find(bytes, call.size))
      return Fail(
          "the {0} bytes at {1:x} are not all computed, so they are not "
          "handed out: {2}",
          call.size, call.address, *cause);

  if (call.command == Command::Fill) {
    std::memset(bytes, int(call.value), call.size);
  } else if (call.command == Command::Move) {
    const uint8_t *from = locate(call.value, false);
    if (!from)
      return refuse(call.value);
    std::memmove(bytes, from, call.size);
    not_computed.Carry(bytes, from, call.size);
  } else if (!(call.command == Command::Write
                   ? MoveAll(pread, m_host_file, bytes, call.size, call.offset)
                   : MoveAll(pwrite, m_host_file, bytes, call.size,
                             call.offset))) {
    return Fail("cannot reach the host's side of a copy");
  }
  if (checker && call.command == Command::Move)
    checker->global.NoteMoved({call.address, call.size}, call.value);
  else if (checker && call.command != Command::Read)
    checker->global.NoteWritten({call.address, call.size});
  return Error::success();
}

Error Service::Launch(Work &work, Stream &stream) {
  const Call &call = work.call;
  llvm::StringRef rest = work.payload;
  std::optional<Arguments> arguments = Consume<Arguments>(rest);
  if (!work.program || !arguments ||
      call.value >= work.program->GetImage().GetKernels().size())
    return Fail("the kernel's binary has been unloaded");
  const Kernel &kernel = work.program->GetImage().GetKernels()[call.value];
  Expected<TaskRatio> ratio = m_machine.GetRatio(kernel);
  if (!ratio)
    return ratio.takeError();

  bool copied = arguments->address == 0;
  if (copied) {
    llvm::StringRef block = rest.take_back(arguments->size);
    // A kernel may load a whole word from the end of its arguments.
    if (Error error = m_memory
                          .Allocate(DeviceMemory::Use::Runtime,
                                    block.size() + sizeof(uint64_t))
                          .moveInto(arguments->address))
      return error;
    uint8_t *bytes = m_memory.Locate(arguments->address, block.size());
    llvm::copy(block, bytes);
    rest = rest.drop_back(block.size());
    while (std::optional<ArgumentPatch> patch = Consume<ArgumentPatch>(rest))
      if (patch->pointer_offset <= block.size())
        llvm::support::endian::write64le(bytes + patch->pointer_offset,
                                         arguments->address +
                                             patch->data_offset);
  }
  work.task = std::make_shared<Task>(Task{work.program,
                                          &kernel,
                                          *ratio,
                                          call.stream,
                                          stream.tasks++,
                                          uint32_t(call.size),
                                          {arguments->address, arguments->size},
                                          copied,
                                          Countdown(m_timeout)});
  m_machine.Submit(work.task);
  return Error::success();
}

} // namespace ascend::simulator
