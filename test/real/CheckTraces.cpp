// check-traces KERNEL TRACE...: runs the words of the vendor's simulator's
// traces on our executor, and compares every logged operand, result, address
// and branch. KERNEL is any 910B image; only its layout is used.
//
// A trace is followed in program order, so a wrong result that is not logged,
// such as a flag, shows in a later line. Only what the core did not produce is
// taken from the trace: its arguments, and what it loads from GM. Where an
// excerpt has a gap, all state is forgotten and taken from the next lines.
#include "libascend/isa/AiCore.h"
#include "simulator/device/AiCore.h"
#include "simulator/device/Core.h"
#include "test/real/Trace.h"

#include "llvm/ADT/StringExtras.h"

#include <cstring>

using namespace ascend;
using namespace ascend::simulator;
using namespace ascend::test;
using llvm::StringRef;

namespace {

/// Holds all GM and code of the vendor's simulator.
constexpr DeviceMemory::Range kGlobal{0x10000000, 0x30000000};

struct Totals {
  unsigned traces = 0, lines = 0, gaps = 0, disagreements = 0;
  /// Lines whose effect was not computed, and so not compared.
  std::map<std::string, unsigned> uncompared;
  std::set<std::string> mnemonics;
};

class Follower {
public:
  Follower(const Chip &chip, const DeviceImage &image, StringRef path,
           Trace trace, Totals &totals)
      : m_path(path), m_trace(std::move(trace)), m_totals(totals),
        m_core(chip,
               {CoreType::AIV, uint16_t(2 * m_trace.core + m_trace.sub_core)},
               m_memory) {
    m_task.program = Load(image);
    m_task.kernel = &m_task.program->GetImage().GetKernels().front();
    m_task.ratio = {1, 2};
    m_task.blocks = UINT16_MAX;
    m_task.cross_flags = CrossFlags(m_task.ratio, m_task.blocks);
  }

  void Run() {
    uint64_t entry = m_trace.FindFirst()->pc;
    while (const TraceLine *first = m_trace.FindFirst()) {
      m_after_gap = first->pc != entry || !m_has_ended;
      m_totals.gaps += m_after_gap;
      Restart(first->pc);
      for (m_has_ended = false; !m_has_ended && !m_core.fault;) {
        std::deque<TraceLine> &left = m_trace.lines[GetContext().pc];
        if (left.empty())
          break;
        m_line = std::move(left.front());
        left.pop_front();
        CheckLine();
      }
    }
  }

private:
  Context &GetContext() { return m_core.GetScalar(); }
  NotComputed &GetUnknown() { return m_memory.not_computed; }
  bool Is(StringRef prefix) const {
    return StringRef(m_line.mnemonic).starts_with(prefix);
  }

  std::shared_ptr<Program> Load(const DeviceImage &image) {
    constexpr uint64_t kPage = 0x1000;
    uint64_t start = llvm::alignDown(m_trace.lines.begin()->first, kPage),
             end = llvm::alignTo(m_trace.lines.rbegin()->first + 1, kPage);
    uint64_t bounds[] = {kGlobal.address, start, end,
                         kGlobal.address + kGlobal.size};
    for (auto [from, to] : llvm::zip(bounds, llvm::drop_begin(bounds)))
      m_check(m_memory.Allocate(DeviceMemory::Use::Runtime, to - from, from));
    for (const auto &[pc, lines] : m_trace.lines)
      std::memcpy(m_memory.Locate(pc, kWordSize), &lines.front().word,
                  kWordSize);
    return std::make_shared<Program>(m_memory, image, TranslateAiCore,
                                     DeviceMemory::Range{start, end - start});
  }

  void Restart(uint64_t pc) {
    auto logged = [&](StringRef special) {
      const TraceLine *line = m_trace.FindFirst(special);
      return line ? line->Get("XD").value : 0;
    };
    m_task.arguments.address = logged("PARA_BASE");
    m_core.Start(
        m_task,
        {CoreType::AIV, uint8_t(m_trace.sub_core), uint32_t(logged("BLOCKID"))},
        nullptr);
    GetContext().pc = pc;
    m_core.tracker.Enter(GetContext());
    for (uint8_t number = 0; number < kZeroRegister; ++number)
      m_core.tracker.Set(number, m_unlogged);
    m_core.tracker.Set(kFlagRegister, m_unlogged);
    if (m_after_gap)
      m_core.tracker.Set(kControlRegister, m_unlogged);
    for (Window window : {GetContext().stack, m_core.GetRest(Memory::UB, 0)})
      GetUnknown().Set(window.bytes, window.size, m_unlogged);
  }

  void Expect(bool holds, const llvm::Twine &otherwise) {
    if (holds)
      return;
    ++m_totals.disagreements;
    llvm::outs() << m_path << ":" << m_line.number << ": " << m_line.mnemonic
                 << ": " << otherwise << "\n";
  }

  void Compare(const llvm::Twine &what, uint64_t ours, uint64_t logged) {
    Expect(ours == logged,
           what + llvm::formatv(" is {0:x}, but the trace has {1:x}", ours,
                                logged));
  }

  /// Compares a register if it is known, and then gives it the logged value.
  void Settle(const llvm::Twine &what, uint8_t number, uint64_t logged) {
    if (!m_core.tracker.Get(number))
      Compare(what, GetContext().x[number], logged);
    GetContext().x[number] = logged;
    m_core.tracker.Set(number, nullptr);
  }

  void Step() {
    Stop stop = m_core.Step(std::nullopt, {});
    m_has_ended = stop == Stop::End;
    Expect(stop == (Is("END") ? Stop::End : Stop::Paused),
           m_core.fault ? m_core.fault->text : "it does not go on as logged");
    if (stop == Stop::Blocked)
      GetContext().pc += kWordSize;
  }

  void CheckName() {
    aicore::Word word{m_line.word};
    const aicore::Row *row = aicore::FindRow(word, aicore::k910B);
    std::string ours =
        row ? GetText(*row, word, m_line.pc).mnemonic.str().str() : "unknown";
    Expect(StringRef(ours).starts_with(m_line.mnemonic), "we call it " + ours);
    std::erase(ours, '.');
    for (const char *part :
         {"dtype", "Dtype", "CMP_dtype", "cond_op", "Conv_type"})
      Expect(Is("MOV_XD_XN") || StringRef(ours).contains(m_line.Get(part).text),
             "we call it " + ours);
  }

  void CheckLine() {
    ++m_totals.lines;
    m_totals.mnemonics.insert(m_line.mnemonic);
    CheckName();
    bool is_unit = m_line.operands.contains("Src") || Is("V"),
         has_results = !is_unit && !Is("ST");
    auto is_result = [&](StringRef name) {
      return has_results && llvm::is_contained({"XD", "XI", "XJ"}, name);
    };
    for (const auto &[name, operand] : m_line.operands)
      if (operand.reg && !is_result(name))
        Settle(name, *operand.reg, operand.value);
    if (m_line.operands.contains("cond_flag"))
      Settle("the flag", kFlagRegister, m_line.Get("cond_flag").value);

    if (is_unit)
      CheckUnit();
    else if (Is("LD") || Is("ST"))
      CheckAccess();
    else if (Is("SET_FLAG") || Is("WAIT_FLAG"))
      CheckFlag();
    else
      Step();

    for (const auto &[name, operand] : m_line.operands)
      if (operand.reg && is_result(name)) {
        if (m_core.tracker.Get(*operand.reg))
          ++m_totals.uncompared[m_line.mnemonic];
        Settle(name, *operand.reg, operand.value);
      }
    if (m_line.operands.contains("Target PC"))
      Compare("the next PC", GetContext().pc, m_line.Get("Target PC").value);
    if (Is("MOVEMASK"))
      Compare("the mask",
              GetContext().x[kMaskRegisters + m_line.Get("Pos").value],
              m_line.Get("XN").value);
  }

  /// A tag on the bytes at the logged address shows whether those were used.
  void CheckAccess() {
    unsigned bits = 0;
    StringRef(m_line.Get("dtype").text).drop_front().getAsInteger(10, bits);
    bool is_pair = m_line.operands.contains("XI");
    uint64_t size = bits / 8, offset = m_line.Get("IMM").value,
             address = m_line.Get("XN").value + m_line.Get("XM").value * size +
                       llvm::SignExtend64(offset, is_pair ? 6 : 12);
    Expect(m_trace.MayAccess(m_line.pc, address),
           llvm::formatv("the cache's log lacks the address {0:x}", address));
    uint64_t whole = is_pair ? 2 * size : size;
    uint8_t *own = m_core.LocateWindow(GetContext(), address, whole),
            *bytes = own ? own : m_memory.Locate(address, whole);
    if (!bytes)
      return Step();

    std::vector<TraceLine::Operand> parts{m_line.Get(is_pair ? "XI" : "XD")};
    if (is_pair)
      parts.push_back(m_line.Get("XJ"));
    if (std::string constant = m_line.Get("#IMM_TYPE").text; !constant.empty())
      parts[0].value = constant == "ALL_ONE" ? -1 : constant == "ONE";
    auto compare_memory = [&] {
      for (auto [index, part] : llvm::enumerate(parts))
        if (uint8_t *at = bytes + index * size; !GetUnknown().Find(at, size))
          Expect(!std::memcmp(at, &part.value, size),
                 "memory has another value");
    };
    if (Is("LD") && own)
      compare_memory();
    for (auto [index, part] : llvm::enumerate(parts)) {
      uint64_t planted = Is("LD") ? part.value : ~part.value;
      std::memcpy(bytes + index * size, &planted, size);
    }
    GetUnknown().Set(bytes, whole, Is("LD") ? m_tag : nullptr);
    Step();
    GetUnknown().Set(bytes, whole, nullptr);
    if (Is("ST"))
      return compare_memory();
    for (const TraceLine::Operand &part : parts) {
      Expect(m_core.tracker.Get(*part.reg) == m_tag, "it reads other bytes");
      m_core.tracker.Set(*part.reg, nullptr);
    }
  }

  /// No trace has the data, so this only shows that what is at the logged
  /// source reaches the logged destination.
  void CheckUnit() {
    auto locate = [&](const char *memory, const char *operand) {
      uint64_t address = m_line.Get(operand).value;
      return m_line.Get(memory).text == "OUT"
                 ? m_memory.Locate(address, 1)
                 : m_core.LocateLocal(Memory::UB, address, 1);
    };
    const uint8_t *to = locate("Dst", "XD"), *from = locate("Src", "XN");
    if (!to || !from)
      return Expect(false, "there is no such memory");
    // Any mode will do for the first element.
    if (m_core.tracker.Get(kControlRegister))
      Settle("CTRL", kControlRegister, 0);
    GetUnknown().Set(to, 1, nullptr);
    GetUnknown().Set(from, sizeof(float), m_tag);
    Step();
    Expect(GetUnknown().Find(to, 1) == m_tag,
           "its source does not reach its destination");
  }

  void CheckFlag() {
    if (Is("WAIT_FLAG_DEV")) {
      // The cube core that sets it is not in the trace.
      m_task.cross_flags.Set({CoreType::AIC, 0, m_core.GetSeat().block},
                             native::CrossMode::Partners,
                             m_line.Get("XT").value + m_line.Get("UIMM").value);
      return Step();
    }
    auto pipe = [&](const char *name) {
      unsigned number = 0;
      while (number + 1 < Core::kPipes &&
             GetPipeName(number) != m_line.Get(name).text)
        ++number;
      return number;
    };
    uint64_t id = m_line.Get("FLAG ID").value % Core::kEvents;
    uint8_t &count = m_core.flags[pipe("PIPE")][pipe("TRIGGER PIPE")][id];
    if (FlagId flag = aicore::Word{m_line.word}.Flag(); flag.in_register)
      Settle("the flag's number", flag.value, id);
    count += m_after_gap && Is("WAIT");
    uint8_t expected = count + (Is("SET") ? 1 : -1);
    Step();
    Compare("the flag's count", count, expected);
  }

  llvm::ExitOnError m_check{"error: "};
  StringRef m_path;
  Trace m_trace;
  Totals &m_totals;
  DeviceMemory m_memory;
  Task m_task{};
  Core m_core;
  Cause m_unlogged = GetUnknown().MakeCause("the trace lacks it"),
        m_tag = GetUnknown().MakeCause("it is tagged");
  TraceLine m_line;
  bool m_has_ended = true, m_after_gap = false;
};

} // namespace

int main(int argc, char **argv) {
  llvm::ExitOnError check("error: ");
  if (argc < 3)
    check(Fail("usage: check-traces KERNEL TRACE..."));
  DeviceImage image =
      check(DeviceImage::Create(check(SharedBytes::Open(argv[1])), argv[1]));
  // The vendor's simulator numbers its vector cores right after its cube cores.
  Chip chip = Chip::Ascend910B();
  chip.core_file.first_aiv = chip.aic_count;

  Totals totals;
  for (StringRef path : llvm::ArrayRef(argv + 2, argv + argc)) {
    ++totals.traces;
    Follower(chip, image, path, check(Trace::Read(path)), totals).Run();
  }
  llvm::outs() << llvm::formatv("{0} traces, {1} lines, {2} gaps, {3} "
                                "disagreements\n{4} mnemonics: {5}\n",
                                totals.traces, totals.lines, totals.gaps,
                                totals.disagreements, totals.mnemonics.size(),
                                llvm::join(totals.mnemonics, " "));
  for (const auto &[mnemonic, count] : totals.uncompared)
    llvm::outs() << count << " results of " << mnemonic << " not computed\n";
  return totals.disagreements != 0;
}
