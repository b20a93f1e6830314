#include "libascend/chip/Names.h"
#include "libascend/report/Table.h"
#include "libascend/support/Text.h"
#include "libascend/tensor/Inspection.h"

#include "llvm/ADT/StringExtras.h"

namespace ascend {
namespace {

using llvm::formatv;
using llvm::raw_ostream;

constexpr size_t kMostRanges = 16;

void PrintHeading(const Inspection &inspection, raw_ostream &out) {
  const Subject &subject = inspection.subject;
  const Request &request = inspection.request;
  out << Printable(subject.name) << ": " << inspection.type.GetName() << ' '
      << FormatIndex(inspection.layout.GetShape());
  if (request.slice)
    out << " of " << FormatIndex(inspection.layout.GetWholeShape());
  if (request.order > AxisOrder::ND)
    out << " in " << GetName(*request.order);
  out << " at " << subject.GetPlace();
  if (subject.IsLocal())
    out << " on " << GetName(subject.view.core);
  if (!request.type && !subject.type_source.empty())
    out << " (type from " << Printable(subject.type_source) << ')';
  out << '\n';
}

const std::vector<std::string> kFigureNames = {"count", "min", "max",  "mean",
                                               "nan",   "inf", "zeros"};

std::vector<std::string> FormatFigures(ElementType type, const Stats &stats) {
  const bool any = stats.CountFinite();
  std::string mean;
  llvm::raw_string_ostream(mean) << llvm::format("%.9Lg", stats.GetMean());
  return {std::to_string(stats.count),
          any ? type.ToString(stats.min) : "NA",
          any ? type.ToString(stats.max) : "NA",
          any ? mean : "NA",
          std::to_string(stats.nan),
          std::to_string(stats.inf),
          std::to_string(stats.zeros)};
}

void PrintNotComputed(uint64_t count, const char *verb, raw_ostream &out) {
  if (count)
    out << formatv("not computed, and so not {0}: {1} more\n", verb, count);
}

void PrintExcerpt(const Excerpt &excerpt, raw_ostream &out) {
  out << excerpt.ToString() << '\n';
  if (llvm::is_contained(excerpt.values, std::nullopt))
    out << "-- is " << NotComputedError().getMessage() << '\n';
}

void PrintStats(ElementType type, const Stats &stats, raw_ostream &out) {
  for (auto [name, figure] :
       llvm::zip(kFigureNames, FormatFigures(type, stats)))
    out << name << ": " << figure << '\n';
  PrintNotComputed(stats.not_computed, "counted", out);
}

void PrintMatches(const Inspection &inspection, raw_ostream &out) {
  const Matches &matches = *inspection.matches;
  out << formatv("{0}: {1} of {2} elements\n", inspection.request.find->text,
                 matches.count,
                 inspection.layout.GetCount() - matches.not_computed);
  for (const Element &element : matches.first)
    out << formatv("  {0} = {1}\n", FormatIndex(element.index),
                   inspection.type.ToString(element.value));
  if (matches.count > matches.first.size())
    out << formatv("  and {0} more\n", matches.count - matches.first.size());
  PrintNotComputed(matches.not_computed, "tested", out);
}

void PrintComparison(const Inspection &inspection, raw_ostream &out) {
  const Comparison &result = *inspection.comparison;
  out << formatv("mismatches: {0} of {1} against '{2}' ", result.mismatches,
                 inspection.layout.GetCount() - result.not_computed,
                 Printable(*inspection.request.compare))
      << llvm::format("(rtol %g, atol %g)\n", result.tolerance.relative,
                      result.tolerance.absolute);
  PrintNotComputed(result.not_computed, "compared", out);
  if (result.mismatches == 0)
    return;
  // The file may have more digits than the tensor's own type can.
  const ElementType type = inspection.type.GetNumPyType();
  out << formatv(
      "worst: {0} is {1}, expected {2}\n", FormatIndex(result.worst.index),
      type.ToString(result.worst.value), type.ToString(result.expected));
  out << "ranges that differ:\n";
  for (const std::string &range :
       llvm::ArrayRef(result.ranges).take_front(kMostRanges))
    out << "  " << range << '\n';
  if (result.ranges.size() > kMostRanges || !result.ranges_are_complete)
    out << formatv("  and more, up to {0}; --plot shows them all\n",
                   FormatIndex(result.last));
}

void PrintCores(const Inspection &inspection, raw_ostream &out) {
  std::vector<std::string> header = {"core", "offset"};
  llvm::append_range(header, kFigureNames);
  if (inspection.request.find)
    header.emplace_back("matches");
  if (inspection.request.compare)
    header.emplace_back("mismatches");
  header.emplace_back("outlier");

  Table table(header);
  for (const CoreFigures &core : inspection.cores) {
    std::vector<std::string> cells = {GetName(core.core), Hex(core.address)};
    if (core.error.empty())
      llvm::append_range(cells, FormatFigures(inspection.type, core.stats));
    for (std::optional<uint64_t> count : {core.matches, core.mismatches})
      if (count)
        cells.push_back(std::to_string(*count));
    cells.resize(header.size() - 1, "NA");
    cells.push_back(core.outliers.empty() ? "-"
                                          : llvm::join(core.outliers, ","));
    table.AddRow(cells, !core.outliers.empty());
  }
  table.Print(out);
  for (const CoreFigures &core : inspection.cores)
    if (!core.error.empty())
      out << GetName(core.core) << ": " << core.error << '\n';
}

} // namespace

void Print(const Inspection &inspection, raw_ostream &out, bool colour) {
  const Request &request = inspection.request;
  PrintHeading(inspection, out);
  if (inspection.excerpt)
    PrintExcerpt(*inspection.excerpt, out);
  if (inspection.stats)
    PrintStats(inspection.type, *inspection.stats, out);
  if (inspection.matches)
    PrintMatches(inspection, out);
  if (inspection.comparison)
    PrintComparison(inspection, out);
  if (request.all_cores)
    PrintCores(inspection, out);
  if (request.plot == "")
    inspection.heat_map->Print(out, colour);
  else if (request.plot)
    out << formatv("plotted in '{0}'; a cell is {1} x {2}\n",
                   Printable(*request.plot),
                   inspection.heat_map->GetCellHeight(),
                   inspection.heat_map->GetCellWidth());
  if (request.save)
    out << formatv("saved as {0} in '{1}'\n",
                   inspection.type.GetNumPyType().GetName(),
                   Printable(*request.save));
}

} // namespace ascend
