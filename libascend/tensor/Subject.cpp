#include "libascend/tensor/Subject.h"

#include "libascend/chip/Names.h"
#include "libascend/device/NotComputed.h"
#include "libascend/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace ascend {
namespace {

/// One copy by the driver moves this much of global memory.
constexpr uint64_t kCopySize = 4096;
/// A line of a fractal, and the unit to which buffers are padded.
constexpr uint64_t kBlockSize = 32;

Expected<Subject> ParseRegion(Subject subject, llvm::ArrayRef<Region> regions) {
  size_t id = 0;
  if (regions.empty())
    return Fail("only a core file numbers its regions; name a variable, or a "
                "place such as GM:0x12c0c0010000");
  if (llvm::StringRef(subject.name).drop_front().getAsInteger(10, id) ||
      id >= regions.size())
    return Fail(
        "there is no region {0}; `ascend info summary` lists #0 to #{1}",
        Printable(subject.name), regions.size() - 1);
  const Region &region = regions[id];
  if (region.state != Region::State::Readable)
    return Fail("the core file does not hold #{0}, the {1} bytes at {2:x}: {3}",
                id, region.size, region.address,
                region.state == Region::State::Omitted
                    ? "they were left out when it was written"
                    : "the runtime could not read them");
  subject.address = region.address;
  subject.numbered_region = &region;
  subject.Adopt(region);
  return subject;
}

uint64_t GetSizeOf(llvm::ArrayRef<uint64_t> shape, ElementType type) {
  return type.GetSizeOf(
      llvm::expectedToOptional(CountElements(shape)).value_or(kMaxElements));
}

/// How many bytes there are from the subject's address, if anything says so.
Expected<std::optional<uint64_t>> GetRoom(const Subject &subject) {
  if (!subject.IsLocal() || subject.space >= MemorySpace::Stack)
    return subject.size;
  const CoreId core = subject.view.core;
  const uint64_t end = subject.device->GetMemorySize(core, subject.space);
  if (end == 0)
    return Fail("{0} has no {1} to read; `ascend info cores` lists the others",
                GetName(core), GetName(subject.space));
  if (subject.address >= end)
    return Fail("{0} lies outside the buffer, which ends at {1:x}",
                subject.GetPlace(), end);
  return std::min(subject.size.value_or(end), end - subject.address);
}

/// A recorded shape says nothing of elements of another size.
bool FitsKnownShape(const Subject &subject, ElementType type, uint64_t room) {
  if (subject.shape.empty())
    return false;
  if (subject.type != type)
    return Fills(subject.shape, type, room);
  return GetSizeOf(subject.shape, type) <= room;
}

Expected<Shape> ChooseShape(const Subject &subject, const Request &request,
                            ElementType type, std::optional<uint64_t> room) {
  std::optional<uint64_t> available;
  if (room)
    available = type.CountIn(*room);
  if (request.shape)
    return ParseShape(*request.shape, available);
  if (FitsKnownShape(subject, type, room.value_or(UINT64_MAX)))
    return subject.shape;
  if (!available)
    return Fail("the length of {0} is not recorded; give it with --shape",
                Printable(subject.name));
  return Shape{*available};
}

Storage OpenStorage(const Subject &subject, ElementType type, uint64_t size) {
  Device *device = subject.device;
  const bool by_copy = device && !subject.IsLocal() && !subject.cached;
  Storage storage{.cheap_gap = by_copy || !device ? kCopySize : 0};
  if (by_copy)
    storage.bytes = device->ViewGlobal(subject.address, size);
  auto read = [=](uint64_t address, llvm::MutableArrayRef<uint8_t> bytes) {
    return !device   ? subject.read_host(address, bytes)
           : by_copy ? device->ReadGlobal(address, bytes)
                     : device->ReadElements(subject.view, subject.space,
                                            address, type.GetSizeOf(1), bytes);
  };
  storage.read = [read, start = subject.address](
                     uint64_t offset, llvm::MutableArrayRef<uint8_t> bytes,
                     std::vector<uint8_t> &unknown) -> Error {
    Expected<Gaps> gaps = ReadAroundGaps(read, start + offset, bytes);
    if (!gaps)
      return gaps.takeError();
    for (Gap gap : *gaps) {
      unknown.resize(bytes.size());
      std::fill_n(&unknown[gap.offset], gap.size, 0xff);
    }
    return Error::success();
  };
  return storage;
}

} // namespace

bool Fills(llvm::ArrayRef<uint64_t> shape, ElementType type, uint64_t size) {
  const uint64_t needed = GetSizeOf(shape, type);
  return needed <= size &&
         size <= llvm::alignTo(needed, kBlockSize) + kBlockSize;
}

bool Subject::IsPlace(llvm::StringRef text) {
  const llvm::StringRef rest = text.drop_while(llvm::isAlnum);
  return text.starts_with('#') ||
         (rest.starts_with(':') && !rest.starts_with("::"));
}

Expected<Subject> Subject::Parse(llvm::StringRef text, Device &device,
                                 std::optional<Viewpoint> view,
                                 llvm::ArrayRef<Region> regions) {
  Subject subject{text.str(), &device, view.value_or(Viewpoint())};
  if (text.starts_with('#'))
    return ParseRegion(std::move(subject), regions);
  auto [memory, address] = text.split(':');
  if (Error error = ParseMemorySpace(memory).moveInto(subject.space))
    return error;
  if (subject.IsLocal() && !view)
    return Fail("{0} belongs to a core; choose one with `ascend aiv ID` or "
                "`ascend aic ID`",
                GetName(subject.space));
  if (address.trim().getAsInteger(0, subject.address))
    return Fail("'{0}' is not an address; write a place as {1}:0x600",
                Printable(address), memory);
  return subject;
}

std::string Subject::GetPlace() const {
  return llvm::formatv("{0}:{1:x}", device ? GetName(space) : "host", address);
}

void Subject::Adopt(const Region &region) {
  cached = IsCached(region.kind);
  if (region.core)
    view = {*region.core};
  if (!size)
    size = region.address + region.size - address;
  if (shape.empty() && address == region.address && size == region.size)
    shape.assign(region.shape.begin(), region.shape.end());
}

Expected<Tensor> Subject::Open(const Request &request) const {
  if (!request.type && !type)
    return Fail("the element type of {0} is not recorded; give it with --dtype",
                Printable(name));
  Tensor tensor{request.type ? *request.type : *type};
  std::optional<uint64_t> room;
  if (Error error = GetRoom(*this).moveInto(room))
    return error;
  Shape extents;
  if (Error error =
          ChooseShape(*this, request, tensor.type, room).moveInto(extents))
    return error;
  // The cube's results have 16 columns to a fractal whatever their size.
  const unsigned fractal_width =
      space == MemorySpace::L0C ? 16 : tensor.type.CountIn(kBlockSize);
  if (Error error =
          Layout::Create(extents, request.order.value_or(AxisOrder::ND),
                         fractal_width)
              .moveInto(tensor.layout))
    return error;

  const uint64_t needed = tensor.type.GetSizeOf(tensor.layout.GetFootprint());
  if (const uint64_t limit = room.value_or(-std::max<uint64_t>(address, 1));
      needed > limit)
    return Fail("the shape {0} of {1} needs {2} bytes, but {3} has {4}",
                FormatIndex(extents), tensor.type.GetName(), needed,
                Printable(name), limit);
  if (request.slice)
    if (Error error =
            tensor.layout.Slice(*request.slice).moveInto(tensor.layout))
      return error;
  tensor.storage = OpenStorage(*this, tensor.type, needed);
  return tensor;
}

} // namespace ascend
