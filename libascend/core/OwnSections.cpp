#include "libascend/core/OwnSections.h"

#include "libascend/support/Text.h"

namespace ascend {
namespace {

using namespace core_format;

void ReadStop(const Section &section, CoreIndex &index) {
  LiveStop &stop = index.description.live_stop.emplace();
  for (const StopRecord &record :
       index.GetRecords<StopRecord>(section, 2 * kMaxCoresOfType)) {
    std::optional<CoreId> core = GetCoreOfFileId(*index.chip, record.file_id);
    if (!core || record.status > llvm::to_underlying(CoreStatus::Killed) ||
        record.position > llvm::to_underlying(Position::Simt)) {
      index.Warn("a record of the live stop is damaged, and is ignored");
      continue;
    }
    index.cores[*core].stop = &record;
    llvm::StringRef reason = GetText(record.reason);
    if (!reason.empty())
      stop.reasons[*core] = Printable(reason);
    stop.hidden_frames[*core] = record.hidden_frames;
    if (record.has_focus)
      stop.focus = {*core, IfKnown(record.focus_thread)};
  }
}

void ReadLaunch(const Section &section, CoreIndex &index) {
  for (const LaunchRecord &record : index.GetRecords<LaunchRecord>(section, 1))
    index.description.launch = {
        Printable(GetText(record.soc)), IfKnown(record.stream),
        IfKnown(record.task), IfKnown(record.block_count),
        record.has_tiling_key ? std::optional<uint64_t>(record.tiling_key)
                              : std::nullopt};
}

void ReadThreadStacks(llvm::ArrayRef<uint8_t> bytes, CoreIndex &index) {
  constexpr size_t kMaxThreadStacks = 1 << 20;
  std::vector<ThreadStack> &stacks = index.description.thread_stacks;
  while (bytes.size() >= sizeof(ThreadStackRecord) &&
         stacks.size() < kMaxThreadStacks) {
    const ThreadStackRecord &record =
        AsRecords<ThreadStackRecord>(bytes).front();
    std::optional<CoreId> core = GetCoreOfFileId(*index.chip, record.file_id);
    if (!core || record.size > bytes.size() - sizeof record)
      break;
    index.cores[*core].thread_stacks[record.thread].Add(
        record.address, bytes.slice(sizeof record, record.size));
    stacks.push_back(
        {{*core, record.thread.value()}, record.address, record.size});
    bytes = bytes.drop_front(sizeof record + record.size);
  }
  if (!bytes.empty())
    index.Warn("some stacks of SIMT threads are damaged, and are ignored");
}

void ReadAttachment(const Section &section, CoreIndex &index) {
  if (section.info && section.gaps.empty())
    return index.Warn("section '{0}' has lost its gaps",
                      Printable(section.name));
  index.description.attachments.push_back(
      {section.name.substr(kAttachmentPrefix.size()).str(), section.address,
       section.bytes, section.gaps});
}

} // namespace

bool ReadOwnSection(const Section &section, CoreIndex &index) {
  switch (section.type) {
  case SectionType::Stop:
    if (!index.description.live_stop)
      ReadStop(section, index);
    return true;
  case SectionType::Launch:
    ReadLaunch(section, index);
    return true;
  case SectionType::ThreadStacks:
    ReadThreadStacks(section.bytes, index);
    return true;
  case SectionType::Attachment:
    ReadAttachment(section, index);
    return true;
  default:
    return section.type == SectionType::Gaps; // ReadSections has applied those.
  }
}

} // namespace ascend
