#include "libascend/chip/Names.h"
#include "libascend/report/Json.h"
#include "libascend/report/Table.h"
#include "libascend/tensor/Inspection.h"

namespace ascend {
namespace {

using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

Value NumberToJson(ElementType type, long double value) {
  if (!std::isfinite(value))
    return type.ToString(value);
  if (type.IsFloat())
    return double(value);
  return value < 0 ? Value(int64_t(value)) : Value(uint64_t(value));
}

Value ExcerptToJson(const Excerpt &excerpt, size_t axis,
                    llvm::ArrayRef<std::optional<long double>> &values) {
  if (axis == excerpt.shape.size()) {
    std::optional<long double> value = values.consume_front();
    return value ? NumberToJson(excerpt.type, *value) : nullptr;
  }
  Array items;
  for (uint64_t i = 0; i < excerpt.CountShown(axis) && !values.empty(); ++i) {
    if (i == Excerpt::kEdge && excerpt.IsCut(axis))
      items.push_back("...");
    items.push_back(ExcerptToJson(excerpt, axis + 1, values));
  }
  return items;
}

Value StatsToJson(ElementType type, const Stats &stats) {
  auto if_any = [&](ElementType type, long double value) {
    return stats.CountFinite() ? NumberToJson(type, value) : nullptr;
  };
  return Object{{"count", stats.count},
                {"min", if_any(type, stats.min)},
                {"max", if_any(type, stats.max)},
                {"mean", if_any(ElementType::Float64, stats.GetMean())},
                {"nan", stats.nan},
                {"inf", stats.inf},
                {"zeros", stats.zeros},
                {"not_computed", stats.not_computed}};
}

Object ElementToJson(ElementType type, const Element &element) {
  return Object{{"index", Array(element.index)},
                {"value", NumberToJson(type, element.value)}};
}

Value MatchesToJson(const Inspection &inspection) {
  return Object{
      {"test", inspection.request.find->text},
      {"count", inspection.matches->count},
      {"not_computed", inspection.matches->not_computed},
      {"first", MapToJson(inspection.matches->first,
                          std::bind_front(ElementToJson, inspection.type))}};
}

Value ComparisonToJson(const Inspection &inspection) {
  const Comparison &result = *inspection.comparison;
  Object worst = ElementToJson(inspection.type, result.worst);
  worst["expected"] = NumberToJson(inspection.type, result.expected);
  auto if_any = [&](Value value) {
    return result.mismatches ? value : nullptr;
  };
  return Object{{"file", TextToJson(*inspection.request.compare)},
                {"rtol", result.tolerance.relative},
                {"atol", result.tolerance.absolute},
                {"mismatches", result.mismatches},
                {"not_computed", result.not_computed},
                {"worst", if_any(std::move(worst))},
                {"first", if_any(Array(result.first))},
                {"last", if_any(Array(result.last))},
                {"ranges", result.ranges},
                {"ranges_complete", result.ranges_are_complete}};
}

Value CoreToJson(ElementType type, const CoreFigures &core) {
  return Object{
      {"core", GetName(core.core)},
      {"address", Hex(core.address)},
      {"error", TextToJson(core.error)},
      {"stats", core.error.empty() ? StatsToJson(type, core.stats) : nullptr},
      {"matches", core.matches},
      {"mismatches", core.mismatches},
      {"outliers", core.outliers}};
}

Value PlotToJson(const HeatMap &map, llvm::StringRef path) {
  return Object{{"file", TextToJson(path)},
                {"cell", Array{map.GetCellHeight(), map.GetCellWidth()}},
                {"rows", path.empty() ? Value(map.GetRows()) : nullptr}};
}

} // namespace

Value ToJson(const Inspection &inspection) {
  const Subject &subject = inspection.subject;
  const Request &request = inspection.request;
  const ElementType type = inspection.type;
  Object object{
      {"name", TextToJson(subject.name)},
      {"memory", subject.device ? GetName(subject.space) : "host"},
      {"address", Hex(subject.address)},
      {"core", subject.IsLocal() ? Value(GetName(subject.view.core)) : nullptr},
      {"dtype", type.GetName()},
      {"shape", Array(inspection.layout.GetShape())},
      {"whole_shape", Array(inspection.layout.GetWholeShape())},
      {"layout", GetName(request.order.value_or(AxisOrder::ND))}};
  if (const std::optional<Excerpt> &excerpt = inspection.excerpt) {
    llvm::ArrayRef values = excerpt->values;
    object["values"] = ExcerptToJson(*excerpt, 0, values);
    object["elided"] = excerpt->elided;
  }
  if (inspection.stats)
    object["stats"] = StatsToJson(type, *inspection.stats);
  if (inspection.matches)
    object["find"] = MatchesToJson(inspection);
  if (inspection.comparison)
    object["compare"] = ComparisonToJson(inspection);
  if (request.all_cores)
    object["cores"] =
        MapToJson(inspection.cores, std::bind_front(CoreToJson, type));
  if (request.plot)
    object["plot"] = PlotToJson(*inspection.heat_map, *request.plot);
  if (request.save)
    object["save"] = Object{{"file", TextToJson(*request.save)},
                            {"dtype", type.GetNumPyType().GetName()}};
  return object;
}

} // namespace ascend
