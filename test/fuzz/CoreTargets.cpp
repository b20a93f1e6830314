#include "libascend/chip/Chip.h"
#include "libascend/core/KernelSearch.h"
#include "libascend/core/MemorySnapshot.h"
#include "libascend/diagnosis/Examine.h"
#include "libascend/report/Arguments.h"
#include "libascend/report/Listing.h"
#include "libascend/report/Story.h"
#include "libascend/unwind/CallStack.h"
#include "libascend/unwind/Location.h"
#include "test/fuzz/Target.h"

namespace ascend::fuzz {
namespace {

void List(CoreFile &core) {
  for (auto list : {ListDevices, ListCores, ListBlocks, ListTasks, ListStreams,
                    ListThreads, Summarize})
    if (std::optional<Listing> listing = Try(list(StopContext::Of(core)))) {
      Print(*listing, llvm::nulls());
      llvm::nulls() << ToJson(*listing);
    }
  const CoreDescription &launch = core.GetDescription();
  Print({ListArgumentWords(launch)}, launch, llvm::nulls());
}

void Read(CoreFile &core, const Fault &fault) {
  TellStory(core.GetFaults(), fault.core.id);
  Viewpoint view = ChooseViewpoint(core, fault);
  for (const char *name : {"GPR30", "MASK", "V3", "R1", "EXECMASK"})
    Try(core.ReadRegister(view, name));
  uint8_t bytes[40];
  for (const Region &region :
       llvm::ArrayRef(core.GetDescription().regions).take_front(8))
    for (uint8_t space = 0; space <= uint8_t(MemorySpace::ICache); ++space)
      for (uint64_t address : {region.address + region.size - 8, region.size})
        Try(core.ReadMemory(view, MemorySpace{space}, address, bytes));
  CallStack(core, view, {}, fault.GetPc(), fault.core.pc, fault.core.position)
      .GetFrame(2);
}

Target core("core", [](Bytes input) {
  auto file = Try(CoreFile::Create({nullptr, input}, "input"));
  if (!file)
    return;
  CoreFile &core = **file;
  List(core);
  for (const Fault &fault : core.GetFaults().take_front(4))
    Read(core, fault);
  KernelQuery query = MakeKernelQuery(core);
  query.folder.clear();
  query.trees.clear();
  SearchForKernel(query);
  Try(Examine(core, [](uint64_t) { return std::nullopt; }));
});

Target location("location", [](Bytes input) {
  MemorySnapshot device(Chip::Ascend950(), 0);
  device.Add(0, input);
  Frame frame{&device};
  for (auto [number, place] : llvm::enumerate(frame.registers))
    place = {RegisterPlace::Kind::Known, -number << number};
  Location location{.size = Take<uint8_t>(input),
                    .frame_base = input.take_back(3),
                    .get_address = std::identity(),
                    .get_type = [](uint64_t offset) {
                      return IntegerType{offset / 2, offset % 2 != 0};
                    }};
  location.expression = input;
  location.UsesWorkingRegister();
  location.GetSources();
  Try(location.Evaluate(&frame));
  Try(location.Evaluate(nullptr));
});

} // namespace
} // namespace ascend::fuzz
