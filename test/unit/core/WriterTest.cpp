#include "test/unit/core/Fixtures.h"

#include "libascend/chip/Simt.h"
#include "libascend/core/FileName.h"
#include "libascend/core/MemorySnapshot.h"
#include "libascend/core/Writer.h"

#include "llvm/ADT/Hashing.h"

#include <csignal>
#include <functional>
#include <random>
#include <sys/resource.h>

namespace ascend {
namespace {

namespace fs = llvm::sys::fs;
using Buffer = llvm::MutableArrayRef<uint8_t>;
using enum MemorySpace;

/// A live device, all of whose state follows from a seed.
class RandomDevice : public Device {
public:
  explicit RandomDevice(unsigned seed)
      : m_random(seed), m_chip(*Chip::All()[seed % 3]), m_seed(seed) {
    description.kernel.name = "kernel" + std::to_string(seed);
    description.launch = {"Ascend" + std::to_string(seed), Pick(9), Pick(9),
                          Pick(9), uint64_t{Pick(9)} << 40};
    description.live_stop.emplace();
    for (CoreType type : {CoreType::AIC, CoreType::AIV})
      for (unsigned index = Pick(7); index < m_chip.CountCores(type);
           index += 1 + Pick(60))
        AddCore({type, uint16_t(index)});
    description.regions.push_back(
        {.address = 0x130000000000, .size = 8, .is_excerpt = true});
    for (RegionKind kind : {RegionKind::Arguments, RegionKind::InputTensor,
                            RegionKind::OutputTensor, RegionKind::KernelImage})
      description.regions.push_back(
          {kind, 0x120000000000 + description.regions.size() * 0x10000,
           Pick(300),
           std::vector<uint64_t>(IsTensor(kind) ? Pick(25) : 0, Pick(9))});
  }

  const Chip &GetChip() const override { return m_chip; }
  uint32_t GetId() const override { return m_seed; }
  Expected<llvm::ArrayRef<CoreState>> GetCores() override { return m_cores; }
  uint64_t GetMemorySize(CoreId core, MemorySpace space) const override {
    return Device::GetMemorySize(core, space) / 1024;
  }

  Expected<std::vector<Warp>> GetWarps(CoreId core) override {
    Dim3 dim = cantFail(GetCore(core)).thread_dim;
    std::vector<Warp> warps;
    for (unsigned warp = 0; warp < CountWarps(dim); ++warp)
      warps.push_back({Hash(core, 0, warp), uint32_t(Hash(core, 1, warp)) &
                                                GetExistingLanes(dim, warp)});
    return warps;
  }
  Expected<std::vector<uint16_t>> GetErrorBits(CoreId core) override {
    return std::vector{
        m_chip.error_bits[Hash(core, 2, 0) % m_chip.error_bits.size()].code};
  }
  Error ReadRegisterCell(CoreId core, uint64_t address, Buffer bytes) override {
    return Hash(core, 3, address) % 50 ? Fill(core, address, 0, bytes)
                                       : Fail("refused");
  }
  Error ReadMemory(Viewpoint view, MemorySpace space, uint64_t address,
                   Buffer bytes) override {
    if (space == DCache || space == ICache)
      return Fail("only core files have caches");
    if (space == GM)
      return ReadGlobal(address, bytes);
    unsigned thread = space == Stack ? view.thread.value_or(0) : 0;
    return Fill(view.core, int(space) + 16 * thread, address, bytes);
  }
  Error ReadGlobal(uint64_t address, Buffer bytes) override {
    return address >> 44 ? Fill({}, 0, address, bytes) : Fail("not mapped");
  }

  CoreDescription description;

private:
  uint32_t Pick(uint32_t limit) { return m_random() % limit; }

  uint64_t Hash(CoreId core, uint64_t what, uint64_t where) const {
    return llvm::hash_combine(m_seed, core.type, core.index, what, where);
  }

  Error Fill(CoreId core, uint64_t what, uint64_t address, Buffer bytes) const {
    uint64_t key = Hash(core, what, 0) | 1;
    for (uint8_t &byte : bytes)
      byte = ++address * key >> 24;
    return Error::success();
  }

  void AddCore(CoreId id) {
    CoreState core{.id = id,
                   .status = CoreStatus(2 + Pick(3)),
                   .pc = Pick(1 << 30),
                   .stream = Pick(99),
                   .task = Pick(99),
                   .block = Pick(99)};
    Viewpoint view{id};
    if (m_chip.has_vector_functions && id.type == CoreType::AIV && Pick(3)) {
      core.position = Position::Simt;
      core.thread_dim = {uint16_t(1 + Pick(40)), uint16_t(1 + Pick(8)), 2};
      view.thread = Pick(CountThreads(core.thread_dim));
      description.thread_stacks.push_back({view, 0x10000 + Pick(99), 64});
    }
    m_cores.push_back(core);
    uint64_t stack = kStackWindow + kDefaultStackSize * m_cores.size();
    description.regions.push_back(
        {.kind = RegionKind::Stack,
         .address = core_format::ResolveStackAddress(stack),
         .size = 128,
         .core = id});
    description.live_stop->focus = view;
    description.live_stop->reasons[id] = "breakpoint " + GetName(id);
  }

  std::mt19937 m_random;
  const Chip &m_chip;
  unsigned m_seed;
  std::vector<CoreState> m_cores;
};

/// All that can be asked of a device, a line for each answer.
std::vector<std::string> Survey(Device &device, const CoreDescription &saved) {
  std::vector<std::string> lines;
  auto note = [&](const char *format, auto... values) {
    lines.push_back(llvm::formatv(format, values...));
  };
  note("{0} {1}", device.GetChip().name, device.GetId());
  for (const Fault &fault : cantFail(AnalyzeFaults(device))) {
    const CoreState &core = fault.core;
    note("{0} {1} {2} {3} {4} {5} {6}", GetName(core.id), int(core.status),
         core.pc, *core.stream, *core.task, *core.block,
         fault.bits.empty() ? "" : fault.bits[0]->mnemonic);
    for (const Warp &warp : cantFail(device.GetWarps(core.id)))
      note("warp {0} {1}", warp.pc, warp.active_lanes);
    Viewpoint view = ChooseViewpoint(device, fault);
    for (const Register &reg : device.GetChip().registers)
      if (Bytes value(reg.size);
          reg.access != Register::Access::Warp &&
          !errorToBool(device.ReadRegister(view, reg, value)))
        note("{0} = {1}", reg.name, llvm::toHex(value));
    for (MemorySpace space : {UB, L1, L0A, L0B, L0C, FB})
      if (uint64_t size = device.GetMemorySize(core.id, space))
        lines.push_back(Read(device, view, space, 0, size));
  }
  for (const Region &region : saved.regions)
    lines.push_back(region.core
                        ? Read(device, {{*region.core}}, Stack,
                               core_format::GetWindowAddress(region.address),
                               region.size)
                        : ReadGlobal(device, region.address, region.size));
  for (const ThreadStack &stack : saved.thread_stacks)
    lines.push_back(Read(device, stack.view, Stack, stack.address, stack.size));
  return lines;
}

/// $MSDEBUG_SEEDS asks for a longer run.
TEST(Writer, ACoreAnswersAsTheLiveDeviceDid) {
  const char *seeds = std::getenv("MSDEBUG_SEEDS");
  for (int seed = 0; seed < (seeds ? std::stoi(seeds) : 12); ++seed) {
    SCOPED_TRACE(seed);
    Folder folder;
    RandomDevice live(seed);
    const CoreDescription &saved = live.description;
    cantFail(WriteCore(live, saved, folder / "core"));
    std::unique_ptr<CoreFile> core = cantFail(CoreFile::Open(folder / "core"));
    for (auto [read, asked] :
         llvm::zip_longest(Survey(*core, saved), Survey(live, saved)))
      ASSERT_EQ(read, asked);
    const CoreDescription &found = core->GetDescription();
    EXPECT_EQ(core->GetFocus(), saved.live_stop->focus);
    EXPECT_EQ(found.live_stop->reasons, saved.live_stop->reasons);
    EXPECT_EQ(found.launch, saved.launch);
    EXPECT_EQ(found.kernel.name, saved.kernel.name);
    for (auto [read, written] : llvm::zip_equal(found.regions, saved.regions))
      EXPECT_EQ(std::tie(read.kind, read.size, read.shape, read.core,
                         read.is_excerpt),
                std::tie(written.kind, written.size, written.shape,
                         written.core, written.is_excerpt));
  }
}

TEST(Writer, LaysTheContainerOutAsTheRuntimeDoes) {
  Folder folder;
  for (const char *name : {"a2_mix_multicore", "a5_simt"}) {
    std::unique_ptr<CoreFile> core = OpenFixture(name);
    cantFail(TrimCore(*core, folder / name, kWholeTensors));
    EXPECT_TRUE(cantFail(SharedBytes::Open(folder / name)).bytes ==
                core->GetFile().bytes);
  }
}

TEST(Writer, WritesTheRuntimesSectionsInItsOrder) {
  Folder folder;
  std::unique_ptr<CoreFile> core = OpenFixture("a2_mix_multicore");
  cantFail(WriteCore(*core, core->GetDescription(), folder / "core"));
  SharedBytes written = cantFail(SharedBytes::Open(folder / "core"));
  std::vector<Section> ours = cantFail(ReadSections(written.bytes)),
                       theirs = cantFail(ReadSections(core->GetFile().bytes));
  ASSERT_EQ(ours.size(), theirs.size());
  for (auto [our, their] : llvm::zip(ours, theirs)) {
    SCOPED_TRACE(their.name.str());
    EXPECT_EQ(std::tie(our.name, our.type, our.address, our.link, our.info,
                       our.entry_size),
              std::tie(their.name, their.type, their.address, their.link,
                       their.info, their.entry_size));
    // We save only the registers that have names, and no junk in unions.
    if (our.type != core_format::SectionType::Registers &&
        our.type != core_format::SectionType::GlobalTable)
      EXPECT_TRUE(our.bytes == their.bytes);
  }
}

TEST(Writer, TrimmingDropsLargeTensorsAndNothingElse) {
  EditedCore original("a2_aiv_single");
  std::unique_ptr<CoreFile> core =
      cantFail(CoreFile::Open(original.folder.Write(
          "add.2.47.20260102030405006.core", original.bytes)));
  std::string path = original.folder / "trimmed";
  for (bool rewrite : {false, true}) {
    cantFail(rewrite ? WriteCore(*core, core->GetDescription(), path, 256)
                     : TrimCore(*core, path, 256));
    std::unique_ptr<CoreFile> trimmed = cantFail(CoreFile::Open(path));
    EXPECT_THAT(ReadGlobal(*trimmed, 0x12c0c0010000, 2), HasSubstr("left out"));
    EXPECT_EQ(
        llvm::toStringRef(trimmed->GetFile().bytes)
            .find(llvm::toStringRef(core->ViewGlobal(0x12c0c0010000, 4096))),
        llvm::StringRef::npos);
    EXPECT_EQ(ReadGlobal(*trimmed, 0x12c0c0013800, 2), "b50b");
    EXPECT_EQ(trimmed->GetDescription().regions[1].shape,
              (std::vector<uint64_t>{8, 256}));
    EXPECT_EQ(trimmed->GetFaults()[0].GetPc(), core->GetFaults()[0].GetPc());
    EXPECT_EQ(trimmed->GetFaults()[0].core.task, 47u);
    EXPECT_THAT(trimmed->GetWarnings(), IsEmpty());
  }
}

TEST(Writer, ACaptureHasMemoryAndAttachmentsButNoCores) {
  Folder folder;
  const Bytes before(1 << 20), after(1 << 20, 7), note{1};
  MemorySnapshot device(Chip::Ascend950(), 3);
  device.Add(0x1000, before);
  cantFail(
      WriteCore(device,
                {.regions = {{RegionKind::OutputTensor, 0x1000, before.size()}},
                 .attachments = {{"after", 0x1000, after}, {"note", 0, note}}},
                folder / "core"));
  std::unique_ptr<CoreFile> core = cantFail(CoreFile::Open(folder / "core"));
  EXPECT_FALSE(core->GetFocus());
  EXPECT_TRUE(core->ViewGlobal(0x1000, before.size()).equals(before));
  EXPECT_TRUE(core->GetDescription().attachments.at(0).bytes.equals(after));

  cantFail(TrimCore(*core, folder / "core", 0));
  core = cantFail(CoreFile::Open(folder / "core"));
  EXPECT_LT(core->GetFile().bytes.size(), 2000u);
  EXPECT_EQ(core->GetDescription().attachments.at(0).name, "note");
}

TEST(Writer, KeepsGapsAndNeverShowsTheirZeros) {
  using namespace core_format;
  constexpr uint64_t kStart = 0x1000, kPiece = 4 << 20;
  const Bytes bytes(kPiece + 8, 7);
  const Gaps gaps{{0, 1}, {kPiece - 2, 4}, {kPiece + 7, 1}};
  Folder folder;
  MemorySnapshot device(Chip::Ascend910B(), 0);
  device.Add(kStart, bytes, gaps);
  cantFail(
      WriteCore(device,
                {.regions = {{RegionKind::OutputTensor, kStart, bytes.size()}},
                 .attachments = {{"after", kStart, bytes, gaps}}},
                folder / "core"));
  std::unique_ptr<CoreFile> core = cantFail(CoreFile::Open(folder / "core"));
  for (Device *saved :
       {static_cast<Device *>(&*core), core->GetAfterLaunch()}) {
    Bytes read(bytes.size());
    EXPECT_EQ(cantFail(ReadAroundGaps(
                  std::bind_front(&Device::ReadGlobal, saved), kStart, read)),
              gaps);
    EXPECT_EQ(size_t(llvm::count(read, 7)), bytes.size() - 6);
  }

  // Without the lists, as the vendor's reader is, or with lists that are wrong.
  for (bool is_absent : {true, false}) {
    Bytes file = core->GetFile().bytes;
    const FileHeader &header = AsRecords<FileHeader>(file).front();
    for (SectionHeader &section : llvm::MutableArrayRef(
             reinterpret_cast<SectionHeader *>(&file[header.sections_offset]),
             header.section_count)) {
      if (section.type != llvm::to_underlying(SectionType::Gaps))
        continue;
      if (is_absent)
        section = {};
      else
        file[section.offset + 7] = 0xff;
    }
    auto damaged = cantFail(CoreFile::Create(SharedBytes::Own(file), "core"));
    EXPECT_THAT(ReadGlobal(*damaged, kStart, 1), HasSubstr("invalid"));
    EXPECT_EQ(damaged->GetAfterLaunch(), nullptr);
  }
}

TEST(Writer, ReplacesAFileWholeOrNotAtAllAndForItsOwnerAlone) {
  Folder folder;
  std::string path = folder.Write("core", "old");
  std::unique_ptr<CoreFile> core = OpenFixture("a2_aiv_single");

  rlimit usual, small;
  getrlimit(RLIMIT_FSIZE, &usual);
  small = {4096, usual.rlim_max};
  auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  std::string failure = toString(TrimCore(*core, path, kWholeTensors));
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(failure, HasSubstr("File too large"));
  EXPECT_EQ(cantFail(SharedBytes::Open(path)).bytes.size(), 3u);
  std::error_code code;
  EXPECT_EQ(fs::directory_iterator(folder / "", code).increment(code),
            fs::directory_iterator());

  cantFail(TrimCore(*core, path, kWholeTensors));
  EXPECT_EQ(*fs::getPermissions(path), fs::owner_read | fs::owner_write);
}

TEST(FileName, KeepsTheStreamAndTheTaskHoweverLongTheKernelsName) {
  std::string name = MakeCoreFileName(std::string(300, 'k') + "/.x", 2, 47);
  EXPECT_EQ(name.size(), 255u);
  EXPECT_EQ(ParseCoreFileName(name), (LaunchInfo{.stream = 2, .task = 47}));
  EXPECT_EQ(ParseCoreFileName("k.2.47.copy.core"), LaunchInfo());
}

} // namespace
} // namespace ascend
