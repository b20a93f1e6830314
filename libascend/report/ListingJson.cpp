#include "libascend/report/Listing.h"

#include "libascend/chip/Chip.h"
#include "libascend/report/Json.h"
#include "libascend/report/Story.h"
#include "libascend/report/Table.h"

namespace ascend {
namespace {

using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

Value PcToJson(uint64_t pc) { return pc ? Value(Hex(pc)) : nullptr; }

Value Convert(Dim3 dim) { return Array{dim.x, dim.y, dim.z}; }

Object WithSource(Object object, const SourceLine &source) {
  object["file"] = TextToJson(source.file);
  object["line"] = source.line ? Value(source.line) : nullptr;
  return object;
}

Value ConvertDevice(const DeviceRow &row) {
  Array ids[2];
  for (CoreId core : row.cores)
    ids[llvm::to_underlying(core.type)].push_back(core.index);
  return Object{{"device", row.id},
                {"focus", row.focus},
                {"aic", std::move(ids[0])},
                {"aiv", std::move(ids[1])}};
}

Object ConvertStream(const CoreRow &row) {
  return Object{{"device", row.device},
                {"focus", row.focus},
                {"stream", row.fault.core.stream},
                {"type", GetName(row.fault.core.id.type)}};
}

Object ConvertBlock(const CoreRow &row) {
  Object object = ConvertStream(row);
  object["task"] = row.fault.core.task;
  object["block"] = row.fault.core.block;
  object["core"] = row.fault.core.id.index;
  return object;
}

Value ConvertCore(const CoreRow &row) {
  const Fault &fault = row.fault;
  Object object = ConvertBlock(row);
  object["pc"] = PcToJson(fault.GetPc());
  object["pc_raw"] = PcToJson(fault.core.pc);
  object["position"] = GetName(fault.core.position);
  object["stop_reason"] = TextToJson(row.stop_reason);
  object["fault"] = ToJson(fault);
  return WithSource(std::move(object), row.source);
}

Value ConvertWarp(const WarpRow &row) {
  uint32_t lanes = row.warp.active_lanes;
  return WithSource(Object{{"focus", row.focus},
                           {"first", Convert(row.first)},
                           {"last", Convert(row.last)},
                           {"active_count", std::popcount(lanes)},
                           {"active_mask", Hex(lanes)},
                           {"pc", PcToJson(lanes ? row.warp.pc : 0)}},
                    row.source);
}

Value Convert(const DeviceListing &listing) {
  return Object{{"devices", MapToJson(listing.devices, ConvertDevice)}};
}

Value Convert(const CoreListing &listing) {
  return Object{{"cores", MapToJson(listing.cores, ConvertCore)}};
}

Value Convert(const BlockListing &listing) {
  return Object{{"blocks", MapToJson(listing.cores, ConvertBlock)}};
}

Value Convert(const TaskListing &listing) {
  return Object{{"tasks", MapToJson(listing.cores, [&](const CoreRow &row) {
                   return Object{{"device", row.device},
                                 {"focus", row.focus},
                                 {"stream", row.fault.core.stream},
                                 {"task", row.fault.core.task},
                                 {"kernel", TextToJson(row.kernel)}};
                 })}};
}

Value Convert(const StreamListing &listing) {
  return Object{{"streams", MapToJson(listing.cores, ConvertStream)}};
}

Value Convert(const ThreadListing &listing) {
  return Object{{"thread_dim", Convert(listing.dim)},
                {"focus", Convert(listing.focus)},
                {"warps", MapToJson(listing.warps, ConvertWarp)}};
}

Value Convert(const Summary &summary) {
  auto convert_region = [id = 0](const Region &region) mutable {
    Value value = ToJson(region);
    value.getAsObject()->insert({"id", id++});
    return value;
  };
  return Object{{"chip", summary.chip->generation},
                {"device_type", summary.chip->core_file.device_type},
                {"kernel", TextToJson(summary.kernel)},
                {"cores", MapToJson(summary.cores, ConvertCore)},
                {"regions", MapToJson(summary.regions, convert_region)},
                {"warnings", MapToJson(summary.warnings, TextToJson)}};
}

} // namespace

Value ToJson(const Listing &listing) {
  return std::visit([](const auto &table) { return Convert(table); }, listing);
}

Value ToJson(const Region &region) {
  return Object{
      {"kind", GetName(region.kind)},
      {"address", Hex(region.address)},
      {"size", region.size},
      {"valid", region.state == Region::State::Readable},
      {"partial", region.has_gaps},
      {"omitted", region.state == Region::State::Omitted},
      {"shape", region.shape.empty() ? nullptr : Value(region.shape)},
      {"core", region.core ? Value(region.core->index) : nullptr},
      {"type", region.core ? Value(GetName(region.core->type)) : nullptr}};
}

Value ToJson(const Fault &fault) {
  if (!fault.IsFaulting())
    return nullptr;
  auto convert_bit = [](const ErrorBit *bit) {
    return Object{{"code", bit->code},
                  {"name", bit->mnemonic},
                  {"unit", TextToJson(bit->unit)},
                  {"class", GetName(bit->error_class)},
                  {"meaning", bit->meaning}};
  };
  auto convert_correction = [](const PcCorrection &correction) {
    return Object{{"unit", correction.unit}, {"pc", Hex(correction.pc)}};
  };
  auto convert_field = [](const FieldValue &field) {
    return Object{{"unit", field.field->unit},
                  {"name", field.field->name},
                  {"value", Hex(field.value)}};
  };
  return Object{
      {"unit", fault.GetUnit()},
      {"bits", MapToJson(fault.bits, convert_bit)},
      {"corrections", MapToJson(fault.corrections, convert_correction)},
      {"fields", MapToJson(fault.fields, convert_field)},
      {"thread", fault.thread}};
}

} // namespace ascend
