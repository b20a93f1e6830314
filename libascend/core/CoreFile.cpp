#include "libascend/core/CoreFile.h"

#include "libascend/chip/Simt.h"
#include "libascend/core/FileName.h"
#include "libascend/core/Indexer.h"
#include "libascend/core/MemorySnapshot.h"
#include "libascend/support/Text.h"

#include "llvm/Support/MathExtras.h"

namespace ascend {
namespace {

using core_format::IfKnown;
using core_format::StopRecord;

constexpr char kSeeSummary[] = "please check command: ascend info summary";

CoreState Decode(CoreId core, const StopRecord &record) {
  return {core,
          CoreStatus{record.status},
          Position{record.position},
          record.pc,
          IfKnown(record.stream),
          IfKnown(record.task),
          IfKnown(record.block),
          {record.thread_dim[0], record.thread_dim[1], record.thread_dim[2]}};
}

class MappedCore final : public CoreFile {
public:
  MappedCore(llvm::StringRef path, SharedBytes file, CoreIndex index)
      : m_path(path), m_file(std::move(file)), m_index(std::move(index)) {
    LaunchInfo &launch = m_index.description.launch;
    if (launch == LaunchInfo())
      launch = ParseCoreFileName(path);
    for (auto &[core, dumped] : m_index.cores)
      m_states.push_back(dumped.stop ? Decode(core, *dumped.stop)
                                     : DeduceState(core));
    m_faults = llvm::cantFail(AnalyzeFaults(*this));
    for (const Attachment &each : m_index.description.attachments) {
      if (each.name != Attachment::kAfterLaunch)
        continue;
      if (!m_after)
        m_after.emplace(*m_index.chip, m_index.device_id);
      m_after->Add(each.address, each.bytes, each.gaps);
    }
  }

  const Chip &GetChip() const override { return *m_index.chip; }
  uint32_t GetId() const override { return m_index.device_id; }
  llvm::StringRef GetPath() const override { return m_path; }
  const SharedBytes &GetFile() const override { return m_file; }
  const CoreDescription &GetDescription() const override {
    return m_index.description;
  }
  llvm::ArrayRef<std::string> GetWarnings() const override {
    return m_index.warnings;
  }
  const SparseMemory &GetGlobal() const override { return m_index.global; }
  Device *GetAfterLaunch() override { return m_after ? &*m_after : nullptr; }
  llvm::ArrayRef<Fault> GetFaults() const override { return m_faults; }
  Expected<llvm::ArrayRef<CoreState>> GetCores() override { return m_states; }

  std::optional<llvm::AddressRange> GetCodeRange() const override {
    const Region *image =
        m_index.description.FindRegion(RegionKind::KernelImage);
    if (!image)
      return std::nullopt;
    return llvm::AddressRange(image->address,
                              llvm::SaturatingAdd(image->address, image->size));
  }

  std::optional<Viewpoint> GetFocus() override {
    const std::optional<LiveStop> &stop = m_index.description.live_stop;
    if (stop && Find(stop->focus.core))
      return stop->focus;
    const Fault *first = FindFirstFault(m_faults);
    return first ? std::optional(ChooseViewpoint(*this, *first)) : std::nullopt;
  }

  std::string GetStopReason(CoreId core) const override {
    const std::optional<LiveStop> &stop = m_index.description.live_stop;
    if (stop && stop->reasons.contains(core))
      return stop->reasons.at(core);
    if (llvm::none_of(m_faults, std::mem_fn(&Fault::IsFaulting)))
      return HasErrorRecord(core) ? "timeout or trap" : "";
    for (const Fault &fault : m_faults)
      if (fault.core.id == core)
        return fault.GetStopReason();
    return "";
  }

  bool HasErrorRecord(CoreId core) const override {
    const DumpedCore *dumped = Find(core);
    return dumped && dumped->registers.HasErrorBlock();
  }

  Expected<std::vector<uint16_t>> GetErrorBits(CoreId core) override {
    return ReadErrorBits(core);
  }

  Expected<std::vector<Warp>> GetWarps(CoreId core) override {
    Expected<CoreState> state = GetCore(core);
    if (!state)
      return state.takeError();
    std::vector<Warp> warps(CountWarps(state->thread_dim));
    for (auto [index, warp] : llvm::enumerate(warps)) {
      Viewpoint view{core, index * kWarpSize};
      if (Error error = ReadRegister(view, "SIMT_PC").moveInto(warp.pc))
        return error;
      if (Error error =
              ReadRegister(view, "EXECMASK").moveInto(warp.active_lanes))
        return error;
      warp.active_lanes &= GetExistingLanes(state->thread_dim, index);
    }
    return warps;
  }

  uint64_t GetMemorySize(CoreId core, MemorySpace space) const override {
    const DumpedCore *dumped = Find(core);
    bool is_buffer = dumped && space < MemorySpace::Stack;
    uint64_t size = is_buffer ? Get(dumped->memories, space).GetEnd() : 0;
    return size ? size : Device::GetMemorySize(core, space);
  }

  Error ReadMemory(Viewpoint view, MemorySpace space, uint64_t address,
                   llvm::MutableArrayRef<uint8_t> bytes) override {
    const DumpedCore *dumped = Find(view.core);
    if (m_states.empty() &&
        (space == MemorySpace::GM || space == MemorySpace::Stack))
      return ReadGlobal(address, bytes);
    if (!dumped)
      return GetCore(view.core).takeError();
    // A core's writes may not have left its data cache.
    const SparseMemory &dcache = Get(dumped->memories, MemorySpace::DCache);
    const SparseMemory &icache = Get(dumped->memories, MemorySpace::ICache);
    if (space == MemorySpace::GM)
      return ReadRegions({&dcache, &m_index.global, &icache}, address, bytes);
    if (space != MemorySpace::Stack)
      return ReadLayers(&Get(dumped->memories, space), address, bytes,
                        [&](uint64_t missing) {
                          return ExplainLocal(view.core, space, missing);
                        });
    if (view.thread && address < kStackWindowEnd)
      return ReadLayers(
          &Get(dumped->thread_stacks, *view.thread), address, bytes,
          [&](uint64_t missing) {
            return Fail("the stack of SIMT thread {0} cannot be read: the core "
                        "file {1}",
                        *view.thread,
                        dumped->thread_stacks.contains(*view.thread)
                            ? "lacks that part"
                            : "does not say where it is");
          });
    uint64_t resolved = core_format::ResolveStackAddress(address);
    return ReadLayers({&dcache, &dumped->ub_window, &m_index.global, &icache},
                      resolved, bytes, [&](uint64_t missing) {
                        return ExplainGlobal(missing - resolved + address);
                      });
  }

  Error ReadGlobal(uint64_t address,
                   llvm::MutableArrayRef<uint8_t> bytes) override {
    return ReadRegions(&m_index.global, address, bytes);
  }

  llvm::ArrayRef<uint8_t> ViewGlobal(uint64_t address, uint64_t size) override {
    llvm::ArrayRef<uint8_t> run = m_index.global.From(address);
    return run.take_front(run.size() < size ? 0 : size);
  }

private:
  Error ReadRegisterCell(CoreId core, uint64_t address,
                         llvm::MutableArrayRef<uint8_t> bytes) override {
    if (m_index.cores.empty())
      return Fail("the file records no core; see `ascend info args`");
    const DumpedCore *dumped = Find(core);
    return dumped ? dumped->registers.Read(address, bytes)
                  : GetCore(core).takeError();
  }

  const DumpedCore *Find(CoreId core) const {
    auto found = m_index.cores.find(core);
    return found == m_index.cores.end() ? nullptr : &found->second;
  }

  template <typename Key>
  static const SparseMemory &Get(const std::map<Key, SparseMemory> &memories,
                                 Key key) {
    static const SparseMemory kNothing;
    auto found = memories.find(key);
    return found == memories.end() ? kNothing : found->second;
  }

  Error ReadRegions(llvm::ArrayRef<const SparseMemory *> layers,
                    uint64_t address,
                    llvm::MutableArrayRef<uint8_t> bytes) const {
    return ReadLayers(layers, address, bytes,
                      [&](uint64_t missing) { return ExplainGlobal(missing); });
  }

  Error ExplainGlobal(uint64_t missing) const {
    const Region *region = m_index.description.FindRegion(
        core_format::ResolveStackAddress(missing));
    if (!region)
      return Fail(
          "addr is not in range: the core file holds nothing at {0:x}, {1}",
          missing, kSeeSummary);
    return Fail("this memory data is invalid: {0} at {1:x} was {2} when the "
                "core was written, {3}",
                GetName(region->kind), region->address,
                region->state == Region::State::Omitted ? "left out"
                                                        : "unreadable",
                kSeeSummary);
  }

  Error ExplainLocal(CoreId core, MemorySpace space, uint64_t missing) const {
    if (!Find(core)->memories.contains(space))
      return Fail("the core file has no {0} for {1}, {2}", GetName(space),
                  GetName(core), kSeeSummary);
    if (space == MemorySpace::DCache || space == MemorySpace::ICache)
      return Fail(
          "addr is not in range: {0} of {1} holds nothing at {2:x}, {3}",
          GetName(space), GetName(core), missing, kSeeSummary);
    return Fail("addr is not in range: {0} of {1} ends at {2:x}, {3}",
                GetName(space), GetName(core), GetMemorySize(core, space),
                kSeeSummary);
  }

  std::optional<uint64_t> ReadIfKnown(CoreId core, llvm::StringRef name) {
    return llvm::expectedToOptional(ReadRegister({core}, name));
  }

  std::vector<uint16_t> ReadErrorBits(CoreId core) {
    std::vector<uint16_t> codes;
    if (const DumpedCore *dumped = Find(core); dumped && dumped->stop) {
      for (uint16_t code = 0; code < StopRecord::kMaxErrorCodes; ++code)
        if (dumped->stop->error_bits[code / 8] >> code % 8 & 1)
          codes.push_back(code);
    } else if (HasErrorRecord(core)) {
      for (const ErrorRegister &reg : GetChip().error_registers)
        for (uint64_t bits = ReadIfKnown(core, reg.name).value_or(0); bits;
             bits &= bits - 1)
          codes.push_back(reg.first_code + std::countr_zero(bits));
    }
    return codes;
  }

  /// Only a fault in the vector unit shows that a vector function was running.
  Position DeducePosition(CoreId core) {
    if (!GetChip().has_vector_functions || core.type != CoreType::AIV ||
        !(ReadIfKnown(core, "VEC_ERROR_T0_0").value_or(0) |
          ReadIfKnown(core, "VEC_ERROR_T0_2").value_or(0)))
      return Position::Scalar;
    return ReadIfKnown(core, "VEC_ERR_INFO_T0_5").value_or(0) & 1
               ? Position::Simt
               : Position::Simd;
  }

  Dim3 ReadThreadDim(CoreId core) {
    auto read = [&](llvm::StringRef name) -> uint16_t {
      return ReadIfKnown(core, name).value_or(0) & 0xfff;
    };
    Dim3 dim{read("VTHREADDIM_X"), read("VTHREADDIM_Y"), read("VTHREADDIM_Z")};
    if (CountThreads(dim))
      return dim;
    m_index.Warn("the threads of {0} are unknown: no launch has "
                 "the dimensions {1} x {2} x {3}",
                 GetName(core), dim.x, dim.y, dim.z);
    return {};
  }

  CoreState DeduceState(CoreId core) {
    CoreState state{.id = core,
                    .position = DeducePosition(core),
                    .stream = m_index.description.launch.stream,
                    .task = m_index.description.launch.task};
    if (!ReadErrorBits(core).empty())
      state.status = CoreStatus::Exception;
    if (Error error = ReadRegister({core}, "PC").moveInto(state.pc))
      m_index.AddWarning(toString(std::move(error)));
    if (state.position == Position::Simt)
      state.thread_dim = ReadThreadDim(core);
    return state;
  }

  std::string m_path;
  SharedBytes m_file;
  CoreIndex m_index;
  std::vector<CoreState> m_states;
  std::vector<Fault> m_faults;
  std::optional<MemorySnapshot> m_after;
};

} // namespace

Expected<std::unique_ptr<CoreFile>> CoreFile::Open(llvm::StringRef path) {
  Expected<SharedBytes> file = SharedBytes::Open(path);
  if (!file)
    return file.takeError();
  return Create(std::move(*file), path);
}

Expected<std::unique_ptr<CoreFile>> CoreFile::Create(SharedBytes file,
                                                     llvm::StringRef path) {
  Expected<CoreIndex> index = BuildIndex(file.bytes);
  if (!index)
    return Fail("'{0}' {1}", Printable(path), toString(index.takeError()));
  return std::make_unique<MappedCore>(path, std::move(file), std::move(*index));
}

} // namespace ascend
