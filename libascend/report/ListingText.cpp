// The odd spacing in these tables is msDebug's.
#include "libascend/report/Listing.h"

#include "libascend/chip/Chip.h"
#include "libascend/report/Table.h"
#include "libascend/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace ascend {
namespace {

using llvm::formatv;
using llvm::raw_ostream;

constexpr char kUnknown[] = "NA";

char Mark(bool focus) { return focus ? '*' : ' '; }

std::string Text(std::optional<uint32_t> number) {
  return number ? std::to_string(*number) : kUnknown;
}

std::string Text(Dim3 index) {
  return formatv("({0},{1},{2})", index.x, index.y, index.z);
}

std::string FileText(const SourceLine &source) {
  return source.file.empty()
             ? kUnknown
             : Printable(llvm::sys::path::filename(source.file));
}

std::string LineText(const SourceLine &source) {
  return source.line ? std::to_string(source.line) : kUnknown;
}

std::string PcText(const Fault &fault) {
  return fault.GetPc() ? Hex(fault.GetPc()) : kUnknown;
}

/// Words of 64 bits, the highest first.
std::string MaskText(llvm::ArrayRef<CoreId> cores, CoreType type) {
  std::vector<uint64_t> words(1);
  for (CoreId core : cores) {
    if (core.type != type)
      continue;
    words.resize(std::max<size_t>(words.size(), core.index / 64 + 1));
    words[core.index / 64] |= uint64_t{1} << core.index % 64;
  }
  return formatv("0x{0:$[ ]@[x-]}", llvm::reverse(words));
}

std::string ShapeText(llvm::ArrayRef<uint64_t> shape) {
  constexpr size_t kMaxExtents = 8;
  if (shape.empty())
    return kUnknown;
  return formatv("[{0}{1}]",
                 llvm::iterator_range(shape.take_front(kMaxExtents)),
                 shape.size() > kMaxExtents ? "..." : "");
}

void PrintTable(const DeviceListing &listing, raw_ostream &out) {
  out << "  Device Aic_Num Aiv_Num Aic_Mask Aiv_Mask\n";
  for (const DeviceRow &row : listing.devices)
    out << formatv(
        "{0}    {1}      {2}       {3}      {4}     {5}\n", Mark(row.focus),
        row.id, std::ranges::count(row.cores, CoreType::AIC, &CoreId::type),
        std::ranges::count(row.cores, CoreType::AIV, &CoreId::type),
        MaskText(row.cores, CoreType::AIC), MaskText(row.cores, CoreType::AIV));
}

void PrintTable(const CoreListing &listing, raw_ostream &out) {
  Table table({" CoreId", "Type", "Device", "Stream", "Task", "Block", "PC",
               "stop reason", "Filename", "Line"});
  table.SetLeastWidth(6, 16);
  for (const CoreRow &row : listing.cores) {
    const CoreState &core = row.fault.core;
    table.AddRow({Text(core.id.index), GetName(core.id.type).str(),
                  Text(row.device), Text(core.stream), Text(core.task),
                  Text(core.block), PcText(row.fault),
                  row.stop_reason.empty() ? "NULL" : row.stop_reason,
                  FileText(row.source), LineText(row.source)},
                 row.focus);
  }
  table.SetLeastWidth(7, 15);
  table.Print(out);
}

void PrintTable(const BlockListing &listing, raw_ostream &out) {
  out << "  Device Stream Task Block\n";
  for (const CoreRow &row : listing.cores)
    out << formatv("{0}{1,4}      {2}     {3}     {4}\n", Mark(row.focus),
                   row.device, Text(row.fault.core.stream),
                   Text(row.fault.core.task), Text(row.fault.core.block));
}

void PrintTable(const TaskListing &listing, raw_ostream &out) {
  out << "  Device Stream Task Invocation\n";
  for (const CoreRow &row : listing.cores)
    out << formatv("{0}{1,4} {2,7} {3,5}  {4}\n", Mark(row.focus), row.device,
                   Text(row.fault.core.stream), Text(row.fault.core.task),
                   row.kernel.empty() ? kUnknown : Printable(row.kernel));
}

void PrintTable(const StreamListing &listing, raw_ostream &out) {
  out << "  Device Stream Type\n";
  for (const CoreRow &row : listing.cores)
    out << formatv("{0}{1,4}      {2}    {3}\n", Mark(row.focus), row.device,
                   Text(row.fault.core.stream),
                   GetName(row.fault.core.id.type));
}

void PrintTable(const ThreadListing &listing, raw_ostream &out) {
  Table table({"ThreadIdx", "To", "ThreadIdx", "ActiveCount", "PC",
               "ActiveMask", "Filename", "Line"});
  for (const WarpRow &row : listing.warps) {
    uint32_t lanes = row.warp.active_lanes;
    table.AddRow({Text(row.first), "", Text(row.last),
                  Text(std::popcount(lanes)), lanes ? Hex(row.warp.pc) : "END",
                  formatv("{0:x8}", lanes), FileText(row.source),
                  LineText(row.source)},
                 row.focus);
  }
  table.Print(out);
}

void PrintTable(const Summary &summary, raw_ostream &out) {
  out << "  CoreId  CoreType        PC         DeviceId    ChipType\n";
  for (const CoreRow &row : summary.cores)
    out << formatv(" {0}{1,4}       {2}    {3}    {4,4}        {5}\n",
                   Mark(row.focus), row.fault.core.id.index,
                   GetName(row.fault.core.id.type).upper(), PcText(row.fault),
                   row.device, summary.chip->generation);

  out << "\n  Id           DataType                   MemType                  "
         "   Addr"
         "                       Size             CoreId    CoreType    Dim\n";
  for (auto [id, region] : llvm::enumerate(summary.regions))
    out << formatv(
        "{0,4}  {1,=25}  {2,=25}  {3,=25}  {4,=25}  {5,=4}        {6,=4}       "
        "{7}\n",
        id, GetName(region.kind), IsCached(region.kind) ? "GM/DCACHE" : "GM",
        Hex(region.address) + (region.state != Region::State::Readable
                                   ? "(invalid)"
                               : region.has_gaps ? "(partial)"
                                                 : ""),
        region.size, region.core ? Text(region.core->index) : kUnknown,
        region.core ? GetName(region.core->type).upper() : kUnknown,
        ShapeText(region.shape));
}

} // namespace

void Print(const Listing &listing, raw_ostream &out) {
  std::visit([&](const auto &table) { PrintTable(table, out); }, listing);
  if (!std::holds_alternative<ThreadListing>(listing))
    out << '\n';
}

} // namespace ascend
