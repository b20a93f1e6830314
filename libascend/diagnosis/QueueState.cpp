#include "libascend/diagnosis/QueueState.h"

#include "libascend/binary/DebugInfo.h"
#include "libascend/unwind/Location.h"

namespace ascend {
namespace {

using namespace llvm::dwarf;
using llvm::DWARFDie;
using llvm::StringRef;

/// Debug information may be damaged, and so may refer to itself.
constexpr unsigned kDeepestType = 8;

DWARFDie GetType(DWARFDie entry) {
  std::optional<llvm::DWARFFormValue> type = entry.findRecursively(DW_AT_type);
  return type ? entry.getAttributeValueAsReferencedDie(*type) : DWARFDie();
}

DWARFDie FindClass(DWARFDie entry) {
  for (unsigned depth = 0; entry && depth < kDeepestType; ++depth) {
    if (entry.getTag() == DW_TAG_class_type ||
        entry.getTag() == DW_TAG_structure_type ||
        entry.getTag() == DW_TAG_union_type)
      return entry;
    entry = GetType(entry);
  }
  return {};
}

/// The offset of a member, which may lie in a base or in a nameless union.
std::optional<uint64_t> FindMember(DWARFDie type, StringRef name,
                                   unsigned depth = 0) {
  if (!type || depth == kDeepestType)
    return std::nullopt;
  for (DWARFDie child : type.children()) {
    if (child.getTag() != DW_TAG_member && child.getTag() != DW_TAG_inheritance)
      continue;
    uint64_t offset = toUnsigned(child.find(DW_AT_data_member_location), 0);
    if (child.getShortName() == name)
      return offset;
    if (!child.getShortName())
      if (auto inner = FindMember(FindClass(child), name, depth + 1))
        return offset + *inner;
  }
  return std::nullopt;
}

std::vector<uint8_t> FindExpression(DWARFDie entry, Attribute attribute,
                                    uint64_t address) {
  for (const auto &[range, expression] :
       llvm::expectedToOptional(entry.getLocations(attribute))
           .value_or(llvm::DWARFLocationExpressionsVector()))
    if (!range || (range->LowPC <= address && address < range->HighPC))
      return {expression.begin(), expression.end()};
  return {};
}

Expected<uint64_t> ReadPointer(DWARFDie variable, DWARFDie function,
                               const Frame &frame) {
  std::vector<uint8_t> expression =
      FindExpression(variable, DW_AT_location, frame.pc);
  std::vector<uint8_t> base =
      FindExpression(function, DW_AT_frame_base, frame.pc);
  Location location{.expression = expression,
                    .size = sizeof(uint64_t),
                    .frame_base = base,
                    .get_address = [](uint64_t) -> uint64_t { return 0; },
                    .get_type = [](uint64_t) -> Expected<IntegerType> {
                      return Fail("a pointer needs no conversion");
                    }};
  auto pieces = location.Evaluate(&frame);
  if (!pieces)
    return pieces.takeError();
  if (pieces->size() == 1 && pieces->front().kind == Piece::Kind::Value)
    return pieces->front().value;
  if (pieces->size() == 1 && pieces->front().kind == Piece::Kind::Memory)
    return frame.ReadInteger(pieces->front().value, sizeof(uint64_t));
  return Fail("the queue's address is optimised out");
}

Expected<QueueState> ReadCounters(DWARFDie type, uint64_t queue,
                                  const Frame &frame) {
  QueueState state;
  for (auto [name, counter] : {std::pair("bufNum", &state.buffers),
                               {"bufUsedCount", &state.allocated},
                               {"usedCount", &state.queued}}) {
    std::optional<uint64_t> offset = FindMember(type, name);
    if (!offset)
      return Fail("the queue has no member {0}", name);
    if (Error error = frame.ReadInteger(queue + *offset, 1).moveInto(*counter))
      return error;
  }
  return state;
}

} // namespace

Expected<QueueState> ReadQueueState(Device &device, Viewpoint view,
                                    const DeviceImage &image,
                                    uint64_t address) {
  Expected<ElfFile> elf = image.ParseLinkedElf();
  if (!elf)
    return elf.takeError();
  DebugInfo info(*elf, image.GetFunctions());
  std::vector<DWARFDie> scopes = info.FindScopes(address);

  Frame frame = Frame::Innermost(device, view, address);
  for (DWARFDie scope : llvm::reverse(scopes)) {
    for (DWARFDie variable : scope.children()) {
      DWARFDie type = FindClass(variable);
      if (variable.getShortName() != StringRef("this") ||
          !FindMember(type, "bufUsedCount"))
        continue;
      Expected<uint64_t> queue = ReadPointer(variable, scopes.front(), frame);
      return queue ? ReadCounters(type, *queue, frame) : queue.takeError();
    }
  }
  return Fail("the core is in no member function of a queue");
}

} // namespace ascend
