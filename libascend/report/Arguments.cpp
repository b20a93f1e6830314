#include "libascend/report/Arguments.h"

#include "libascend/report/Json.h"
#include "libascend/report/Listing.h"
#include "libascend/report/Table.h"
#include "libascend/support/Text.h"

#include "llvm/Support/Endian.h"

namespace ascend {
namespace {

using llvm::json::Object;
using llvm::json::Value;

const Region *FindTarget(const Argument &argument,
                         const CoreDescription &launch) {
  if (!argument.address.value_or(0))
    return nullptr;
  if (const Region *region = launch.FindRegion(*argument.address))
    return region->is_excerpt ? nullptr : region;
  // An empty tensor holds no address, not even its own.
  auto empty =
      std::ranges::find(launch.regions, *argument.address, &Region::address);
  return empty == launch.regions.end() ? nullptr : &*empty;
}

void PrintValue(const TypedValue &value, llvm::raw_ostream &out) {
  if (!value.type.empty())
    out << '(' << Printable(value.type) << ") ";
  out << Printable(value.name) << " = " << value.text;
}

void PrintTarget(const Region &region, uint64_t address,
                 llvm::raw_ostream &out) {
  out << " -> ";
  if (address != region.address)
    out << "byte " << address - region.address << " of ";
  out << GetName(region.kind);
  if (!region.shape.empty())
    out << llvm::formatv(" [{0}]", llvm::iterator_range(region.shape));
  out << ", " << region.size << " bytes";
  if (region.state != Region::State::Readable)
    out << (region.state == Region::State::Omitted ? " (left out)"
                                                   : " (invalid)");
  else if (region.has_gaps)
    out << " (not all computed)";
}

/// A pointer into the argument block is known only as far as the block's place
/// is.
TypedValue GetValue(const Argument &argument, const CoreDescription &launch) {
  const Region *region = FindTarget(argument, launch);
  if (region && region->address >= kUnknownArgumentsAddress)
    return {argument.value.name, argument.value.type, "<set by the runtime>"};
  return argument.value;
}

Object Convert(const TypedValue &value) {
  return Object{{"name", TextToJson(value.name)},
                {"type", TextToJson(value.type)},
                {"value", value.json}};
}

} // namespace

std::vector<Argument> ListArgumentWords(const CoreDescription &launch) {
  std::vector<Argument> words;
  const Region *block = launch.FindRegion(RegionKind::Arguments);
  uint64_t end = launch.arguments.size();
  for (uint64_t offset = 0; offset + sizeof(uint64_t) <= end;
       offset += sizeof(uint64_t)) {
    uint64_t word = llvm::support::endian::read64le(&launch.arguments[offset]);
    if (block && word - block->address > offset)
      end = std::min(end, word - block->address);
    words.push_back(
        {{"arg" + std::to_string(words.size()), "", Hex(word), Hex(word)},
         offset,
         word});
  }
  return words;
}

TypedValue ListTilingWords(llvm::ArrayRef<uint8_t> bytes) {
  std::vector<uint32_t> words;
  for (; bytes.size() >= sizeof(uint32_t);
       bytes = bytes.drop_front(sizeof(uint32_t)))
    words.push_back(llvm::support::endian::read32le(bytes.data()));
  return {"words", "",
          llvm::formatv("{{{0:$[ ]}", llvm::iterator_range(words)).str() + "}",
          words};
}

void Print(const ArgumentListing &listing, const CoreDescription &launch,
           llvm::raw_ostream &out) {
  out << "Arguments of kernel "
      << (launch.kernel.name.empty() ? "anonymous"
                                     : Printable(launch.kernel.name))
      << ":\n";
  for (const Argument &argument : listing.arguments) {
    PrintValue(GetValue(argument, launch), out);
    if (const Region *region = FindTarget(argument, launch))
      PrintTarget(*region, *argument.address, out);
    out << '\n';
  }
  if (listing.tiling) {
    out << "\nTiling data:\n";
    PrintValue(*listing.tiling, out);
    out << '\n';
  }
}

Value ToJson(const ArgumentListing &listing, const CoreDescription &launch) {
  auto convert = [&](const Argument &argument) {
    Object object = Convert(GetValue(argument, launch));
    const Region *region = FindTarget(argument, launch);
    object["offset"] = argument.offset;
    object["region"] = region ? ToJson(*region) : nullptr;
    return object;
  };
  return Object{
      {"kernel", TextToJson(launch.kernel.name)},
      {"arguments", MapToJson(listing.arguments, convert)},
      {"tiling", listing.tiling ? Value(Convert(*listing.tiling)) : nullptr}};
}

} // namespace ascend
