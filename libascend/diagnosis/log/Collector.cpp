#include "libascend/diagnosis/log/Collector.h"

#include "libascend/diagnosis/log/Records.h"

namespace ascend {
namespace {

/// More than any chip has.
constexpr size_t kMaxCores = 256;
/// A message is about one of its process's latest failures, unless it repeats a
/// record. Evidence::Settle joins whatever comes later still.
constexpr size_t kMaxRecent = 64;

auto IsCore(const CoreFault &wanted) {
  return [&](const CoreFault &core) {
    return wanted.id && core.id == wanted.id &&
           !Conflict(core.type, wanted.type);
  };
}

} // namespace

Collector::Collector(llvm::StringRef file, uint64_t &sequence)
    : m_file(file), m_sequence(sequence), m_channel(&m_channels[{}]),
      m_heading_channel(m_channel) {}

void Collector::SetPrefix(const std::optional<Origin> &prefix) {
  m_has_prefix = prefix && m_channels.size() < kMaxFailures;
  if (!m_has_prefix) {
    m_channel = m_heading_channel;
    return;
  }
  m_channel = &m_channels[{prefix->host, prefix->pid ? Id() : prefix->rank,
                           prefix->pid}];
  FillIn(m_channel->prefix, *prefix);
  FillIn(GetOrigin(), *prefix);
}

void Collector::SetProcess(uint64_t pid) {
  if (!m_has_prefix && m_channel->pid != pid)
    m_channel = &m_channels[{}];
  m_heading_channel = m_channel;
  // Most processes in a plog never fail, and need not be remembered.
  if (m_channel->pid != pid && GetProcess().failures.empty())
    m_channel->processes.erase(m_channel->pid);
  m_channel->pid = pid;
  m_thread.reset();
}

Collector::Process &Collector::GetProcess() {
  auto [entry, is_new] = m_channel->processes.try_emplace(m_channel->pid);
  Origin &origin = entry->second.origin;
  if (is_new) {
    origin.file = m_file;
    origin.pid = m_channel->pid;
    FillIn(origin, m_channel->prefix);
  }
  return entry->second;
}

Collector::Draft &Collector::Begin() {
  Draft &failure = m_failures.emplace_back();
  failure.sequence = m_sequence++;
  failure.origin = GetOrigin();
  failure.thread = m_thread;
  MakeCurrent(failure);
  return failure;
}

void Collector::MakeCurrent(Draft &failure) {
  Process &process = GetProcess();
  if (process.current != &failure &&
      !llvm::is_contained(process.failures, &failure))
    process.failures.push_back(&failure);
  if (process.failures.size() > kMaxRecent)
    process.failures.erase(process.failures.begin());
  process.current = &failure;
  FillIn(failure.origin, process.origin);
  if (std::optional<Failure> lead_in = std::exchange(m_channel->lead_in, {})) {
    lead_in->origin = {};
    failure.FillFrom(*lead_in);
  }
}

Failure &Collector::GetCurrent() {
  Draft *current = GetProcess().current;
  return current ? *current : Begin();
}

Failure &Collector::GetLeadIn() {
  if (!m_channel->lead_in)
    m_channel->lead_in = {.sequence = m_sequence++, .origin = GetOrigin()};
  return *m_channel->lead_in;
}

std::optional<Collector::CoreRef> Collector::FindRepeat(const RecordKey &key,
                                                        const CoreFault &core) {
  for (auto &[same, ref] : llvm::make_range(m_records.equal_range(key)))
    if (!Conflict((*ref).raw_pc, core.raw_pc) &&
        !Conflict((*ref).entry_pc, core.entry_pc))
      return ref;
  return std::nullopt;
}

Collector::Draft &Collector::FindFailureFor(const CoreFault &core) {
  for (Draft *failure : llvm::reverse(GetProcess().failures)) {
    if (failure->cores.empty()) {
      if (failure == GetProcess().current && failure->kernel.empty())
        return *failure;
      continue;
    }
    const CoreFault &last = failure->cores.back();
    if (Conflict(last.device, core.device))
      continue;
    // The two halves of a mix kernel get a serial number each.
    bool is_open = failure->kernel.empty() && !failure->records_ended;
    if ((is_open || (core.serial && core.serial == last.serial)) &&
        failure->cores.size() < kMaxCores &&
        llvm::none_of(failure->cores, IsCore(core)))
      return *failure;
    break;
  }
  return Begin();
}

void Collector::AddRecord(CoreFault core) {
  RecordKey key(m_channel, m_channel->pid, core.device, core.serial, core.type,
                core.id);
  std::optional<CoreRef> ref = FindRepeat(key, core);
  if (ref) {
    FillIn(**ref, core);
  } else {
    Draft &failure = FindFailureFor(core);
    if (failure.cores.empty()) {
      failure.sequence = m_sequence++;
      failure.thread = m_thread;
      failure.origin.time = GetOrigin().time;
      failure.records_ended = false;
    }
    core.sequence = m_sequence++;
    ref = {&failure, failure.cores.size()};
    failure.cores.push_back(std::move(core));
    m_records.emplace(key, *ref);
  }
  MakeCurrent(*ref->failure);
  GetProcess().last_records.insert_or_assign(m_thread, *ref);
}

void Collector::AddExtension(CoreFault extension) {
  std::map<Id, CoreRef> &last_records = GetProcess().last_records;
  auto last = last_records.find(m_thread);
  // Either half may have lost the trailer that names its thread.
  if (last == last_records.end() && last_records.size() == 1 &&
      !Conflict(last_records.begin()->first, m_thread))
    last = last_records.begin();
  if (last != last_records.end() && CanExtend(*last->second, extension))
    FillIn(*last->second, extension);
  else if (extension.chip)
    AddOrphan(std::move(extension));
  if (last != last_records.end())
    last_records.erase(last);
}

void Collector::AddOrphan(CoreFault core) {
  if (GetCurrent().cores.empty())
    GetCurrent().cores.push_back(std::move(core));
}

void Collector::AddToCore(CoreFault core) {
  std::vector<CoreFault> &cores = GetCurrent().cores;
  auto known = llvm::find_if(cores, IsCore(core));
  if (known != cores.end())
    return FillIn(*known, core);
  core.sequence = m_sequence++;
  if (cores.size() < kMaxCores)
    cores.push_back(std::move(core));
}

void Collector::AddKernel(const Failure &kernel) {
  std::vector<Draft *> failures = GetProcess().failures;
  auto name_all = [&](auto is_meant) {
    bool named = false;
    for (Draft *failure : llvm::make_filter_range(failures, is_meant)) {
      failure->FillFrom(kernel);
      failure->records_ended = true;
      MakeCurrent(*failure);
      named = true;
    }
    return named;
  };
  auto is_unnamed = [](const Draft *failure) {
    return failure->kernel.empty();
  };
  auto is_this_threads = [&](const Draft *failure) {
    return is_unnamed(failure) && failure->thread == m_thread;
  };
  auto is_repeat = [&](const Draft *failure) {
    return (kernel.kernel.empty() || failure->kernel == kernel.kernel) &&
           !Conflict(failure->device_id, kernel.device_id) &&
           !Conflict(failure->stream, kernel.stream) &&
           !Conflict(failure->task, kernel.task);
  };
  if (!name_all(is_this_threads) && !name_all(is_repeat) &&
      !name_all(is_unnamed))
    Begin().FillFrom(kernel);
}

void Collector::EndRecords() {
  for (Draft *failure : GetProcess().failures)
    failure->records_ended |= !Conflict(failure->thread, m_thread);
}

std::vector<Failure> Collector::Finish() {
  std::vector<Failure> failures;
  failures.reserve(m_failures.size());
  for (Draft &failure : m_failures) {
    if (!llvm::all_of(failure.cores, std::mem_fn(&CoreFault::is_orphan)))
      llvm::erase_if(failure.cores, std::mem_fn(&CoreFault::is_orphan));
    for (CoreFault &core : failure.cores)
      core.Correct();
    failures.push_back(std::move(failure));
  }
  for (auto &[key, channel] : m_channels)
    if (channel.lead_in)
      failures.push_back(std::move(*channel.lead_in));
  return failures;
}

} // namespace ascend
