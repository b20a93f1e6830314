#include "libascend/core/Saving.h"
#include "libascend/core/Writer.h"

#include <set>

namespace ascend {

using namespace core_format;
using llvm::ArrayRef;

Error TrimCore(const CoreFile &core, llvm::StringRef path,
               uint64_t max_tensor_size) {
  std::vector<Section> sections = cantFail(ReadSections(core.GetFile().bytes));
  auto is_table = [](const Section &section) {
    return section.type == SectionType::GlobalTable && !section.lost;
  };
  std::vector<GlobalRecord> records;
  if (auto table = llvm::find_if(sections, is_table); table != sections.end()) {
    records = AsRecords<GlobalRecord>(table->bytes);
    table->bytes = AsBytes(records);
  }
  // A section that no record describes may be a tensor too.
  std::vector<RegionKind> kinds(sections.size(), RegionKind::GeneralTensor);
  for (GlobalRecord &record : records) {
    RegionKind kind{record.kind.value()};
    if (record.section < kinds.size())
      kinds[record.section] = kind;
    if (IsTooLarge(kind, record.size & ~GlobalRecord::kUnreadable,
                   max_tensor_size))
      MarkOmitted(record);
  }

  return ContainerWriter::Write(path, [&](ContainerWriter &out) {
    // Records name sections by index, so each keeps its place. The null section
    // and the last one, which holds the names, are made anew.
    ArrayRef<Section> kept = ArrayRef(sections).drop_front();
    if (!kept.empty() && kept.back().name == ".shstrtab")
      kept = kept.drop_back();
    std::set<uint32_t> trimmed;
    for (uint32_t index = 1; Section section : kept) {
      bool is_global = section.type == SectionType::Global;
      if (is_global
              ? IsTooLarge(kinds[index], section.bytes.size(), max_tensor_size)
              : section.type == SectionType::Attachment &&
                    IsTooLarge(section.address, section.bytes, max_tensor_size))
        trimmed.insert(index);
      if (is_global && trimmed.contains(index))
        section.bytes = {};
      else if (section.type == SectionType::Launch || trimmed.contains(index) ||
               (section.type == SectionType::Gaps &&
                trimmed.contains(section.link)))
        section = {};
      out.Add(section);
      ++index;
    }
    AddLaunch(out, core.GetDescription().launch);
  });
}

} // namespace ascend
