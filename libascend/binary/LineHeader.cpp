#include "libascend/binary/LineHeader.h"

#include "llvm/DebugInfo/DWARF/DWARFDataExtractor.h"
#include "llvm/DebugInfo/DWARF/DWARFFormValue.h"

namespace ascend {

using namespace llvm::dwarf;

/// Those that DWARF 5 allows there, in section 6.2.4.1.
constexpr Form kForms[] = {
    DW_FORM_block,  DW_FORM_block1, DW_FORM_block2,    DW_FORM_block4,
    DW_FORM_data1,  DW_FORM_data2,  DW_FORM_data4,     DW_FORM_data8,
    DW_FORM_data16, DW_FORM_flag,   DW_FORM_line_strp, DW_FORM_sec_offset,
    DW_FORM_sdata,  DW_FORM_string, DW_FORM_strp,      DW_FORM_strp_sup,
    DW_FORM_strx,   DW_FORM_strx1,  DW_FORM_strx2,     DW_FORM_strx3,
    DW_FORM_strx4,  DW_FORM_udata};

/// The folders or the files: the forms of an entry, and then the entries.
static bool SkipEntries(const llvm::DWARFDataExtractor &data, uint64_t &at,
                        DwarfFormat format) {
  if (!data.isValidOffset(at)) // Which getULEB128 takes for granted.
    return false;
  llvm::SmallVector<Form> forms;
  for (unsigned count = data.getU8(&at); count; --count) {
    data.getULEB128(&at); // What the value means.
    uint64_t form = data.getULEB128(&at);
    if (!llvm::is_contained(kForms, form))
      return false;
    forms.push_back(Form(form));
  }
  uint64_t count = data.getULEB128(&at);
  if (count && forms.empty())
    return false;
  for (; count; --count)
    for (Form form : forms) {
      uint64_t start = at;
      llvm::DWARFFormValue::skipValue(form, data, &at, {5, 8, format});
      if (at <= start || at > data.size())
        return false;
    }
  return true;
}

Error CheckLineHeader(llvm::ArrayRef<uint8_t> debug_line, uint64_t offset) {
  llvm::DWARFDataExtractor data(debug_line, /*IsLittleEndian=*/true, 8);
  uint64_t at = offset;
  DwarfFormat format = data.getInitialLength(&at).second;
  if (data.getU16(&at) != 5)
    return Error::success();
  // Two sizes, the header's length, and five numbers for the line program.
  at += 2 + getDwarfOffsetByteSize(format) + 5;
  uint8_t opcode_base = data.getU8(&at);
  at += opcode_base ? opcode_base - 1 : 0;
  for (llvm::StringRef list : {"folders", "files"})
    if (!SkipEntries(data, at, format))
      return Fail("the line table at {0:x} has an unreadable list of {1}",
                  offset, list);
  return Error::success();
}

} // namespace ascend
