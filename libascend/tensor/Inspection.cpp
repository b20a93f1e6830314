#include "libascend/tensor/Inspection.h"

#include "libascend/support/Text.h"

namespace ascend {
namespace {

constexpr size_t kFirstMatches = 10;

/// The file of --compare, opened and checked before any long read.
struct Reference {
  NpyFile file;
  Tensor tensor;
  Tolerance tolerance;
};

Expected<std::optional<Reference>> OpenReference(const Request &request,
                                                 const Tensor &tensor) {
  if (!request.compare)
    return std::nullopt;
  Expected<NpyFile> file = NpyFile::Open(*request.compare);
  if (!file)
    return file.takeError();
  Expected<Tensor> expected = MatchReference(tensor, request.slice.value_or(""),
                                             *file, *request.compare);
  if (!expected)
    return expected.takeError();
  const Tolerance usual = GetDefaultTolerance(tensor.type);
  return Reference{*file,
                   *expected,
                   {request.rtol.value_or(usual.relative),
                    request.atol.value_or(usual.absolute)}};
}

Error Examine(const Tensor &tensor, const std::optional<Reference> &reference,
              Inspection &result) {
  const Request &request = result.request;
  if (!request.HasAction() || request.full)
    if (Error error =
            Excerpt::Read(tensor, request.full).moveInto(result.excerpt))
      return error;
  if (request.stats || request.all_cores)
    if (Error error = ComputeStats(tensor).moveInto(result.stats))
      return error;
  if (request.find)
    if (Error error =
            Find(tensor, *request.find, kFirstMatches).moveInto(result.matches))
      return error;

  std::function<void(uint64_t, uint64_t)> mark;
  if (request.plot) {
    auto draw =
        request.plot->empty() ? HeatMap::ForTerminal : HeatMap::ForPicture;
    if (Error error = draw(tensor).moveInto(result.heat_map))
      return error;
    mark = std::bind_front(&HeatMap::MarkMismatches, &*result.heat_map);
  }
  if (reference)
    if (Error error =
            Compare(tensor, reference->tensor, reference->tolerance, mark)
                .moveInto(result.comparison))
      return error;
  if (request.plot && !request.plot->empty())
    if (Error error = result.heat_map->WritePng(*request.plot))
      return error;
  return request.save ? WriteNpy(*request.save, tensor) : Error::success();
}

Error ExamineAlike(Inspection &one, const std::optional<Reference> &reference) {
  Expected<Tensor> tensor = one.subject.Open(one.request);
  if (!tensor)
    return tensor.takeError();
  if (tensor->layout.GetShape() != one.layout.GetShape())
    return Fail("it has the shape {0}", FormatIndex(tensor->layout.GetShape()));
  return Examine(*tensor, reference, one);
}

CoreFigures ExamineCore(Inspection one,
                        const std::optional<Reference> &reference) {
  CoreFigures figures{one.subject.view.core, one.subject.address};
  if (Error error = ExamineAlike(one, reference)) {
    figures.error = toString(std::move(error));
    return figures;
  }
  figures.stats = *one.stats;
  if (one.matches)
    figures.matches = one.matches->count;
  if (one.comparison)
    figures.mismatches = one.comparison->mismatches;
  return figures;
}

Expected<std::vector<CoreFigures>>
ExamineCores(Inspection one, const std::optional<Reference> &reference,
             const InspectionHooks &hooks) {
  const Subject origin = one.subject;
  if (!origin.IsLocal() || origin.space >= MemorySpace::Stack)
    return Fail(
        "--all-cores needs a tensor in a core's own buffers, but {0} is "
        "at {1}",
        Printable(origin.name), origin.GetPlace());
  Expected<llvm::ArrayRef<CoreState>> states = origin.device->GetCores();
  if (!states)
    return states.takeError();
  std::vector<CoreId> cores;
  for (const CoreState &state : *states)
    if (origin.device->GetMemorySize(state.id, origin.space))
      cores.push_back(state.id);

  std::vector<CoreFigures> rows;
  for (CoreId core : cores) {
    if (hooks.progress && !hooks.progress(rows.size(), cores.size()))
      return Fail("interrupted after {0} of {1} cores", rows.size(),
                  cores.size());
    one.subject.view = {core};
    one.subject.address = origin.address;
    if (hooks.find_address && core != origin.view.core)
      one.subject.address = hooks.find_address(core).value_or(origin.address);
    rows.push_back(ExamineCore(one, reference));
  }
  MarkOutliers(rows);
  return rows;
}

} // namespace

Expected<Inspection> Inspect(const Request &request, const Subject &subject,
                             const InspectionHooks &hooks) {
  Expected<Tensor> tensor = subject.Open(request);
  if (!tensor)
    return tensor.takeError();
  tensor->progress = hooks.progress;
  tensor->allows_not_computed = !request.save && !request.plot;
  Expected<std::optional<Reference>> reference =
      OpenReference(request, *tensor);
  if (!reference)
    return reference.takeError();

  Inspection result{request, subject, tensor->type, tensor->layout};
  if (Error error =
          request.all_cores
              ? ExamineCores(result, *reference, hooks).moveInto(result.cores)
              : Examine(*tensor, *reference, result))
    return error;
  return result;
}

} // namespace ascend
