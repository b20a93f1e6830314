#include "libascend/diagnosis/Failure.h"

#include "libascend/binary/SymbolNames.h"
#include "libascend/chip/Chip.h"
#include "libascend/chip/PcCorrection.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Path.h"

namespace ascend {
namespace {

template <auto... members, typename T>
void FillMembers(T &mine, const T &theirs) {
  (FillIn(mine.*members, theirs.*members), ...);
}

bool Conflict(llvm::StringRef a, llvm::StringRef b) {
  return !a.empty() && !b.empty() && a != b;
}

bool IsSameCore(const CoreFault &a, const CoreFault &b) {
  return a.id && a.id == b.id && a.type == b.type && a.raw_pc == b.raw_pc &&
         !ascend::Conflict(a.serial, b.serial) &&
         !ascend::Conflict(a.device, b.device);
}

llvm::StringRef GetSecond(const Failure &failure) {
  return llvm::StringRef(failure.origin.time)
      .take_front(sizeof("2025-04-02-07:19:26") - 1);
}

/// Whether `part` tells of the same failure as `whole`: a second copy of it, a
/// core file, or lines that were printed apart from the rest.
bool IsPartOf(const Failure &part, const Failure &whole) {
  if (Conflict(part.origin, whole.origin) ||
      part.source != Failure::Source::Log)
    return false;
  if (part.cores.empty())
    return !Conflict(part.kernel, whole.kernel) &&
           !ascend::Conflict(part.stream, whole.stream) &&
           !ascend::Conflict(part.task, whole.task);

  // Hosts that run one program can agree in all else, even in their pids.
  const Origin &a = part.origin, &b = whole.origin;
  if ((a.from_plog && b.from_plog && a.time != b.time) ||
      Conflict(GetSecond(part), GetSecond(whole)))
    return false;
  // One failure takes a serial number for each kind of core, one after another.
  constexpr uint64_t kMostSerials = 8;
  if (const CoreFault *other = whole.cores.empty() ? nullptr : &whole.cores[0];
      other && other->serial && part.cores[0].serial &&
      llvm::AbsoluteDifference(*other->serial, *part.cores[0].serial) >
          kMostSerials)
    return false;
  return llvm::any_of(part.cores, [&](const CoreFault &core) {
    return llvm::any_of(whole.cores, [&](const CoreFault &other) {
      return IsSameCore(core, other);
    });
  });
}

/// Fills each whole from its parts, which must come after it, and drops those.
void JoinParts(std::vector<Failure> &failures) {
  // Records are compared only with those of the same second, or of none.
  llvm::StringMap<std::vector<Failure *>> by_second;
  Failure *const begin = failures.data(), *end = begin;
  for (Failure &part : failures) {
    // Of several that fit, the one from the same process, then the same file,
    // then the first.
    auto nearness = [&](const Failure &other) {
      return std::tuple(part.origin.pid && part.origin.pid == other.origin.pid,
                        part.origin.file == other.origin.file, end - &other);
    };
    Failure *whole = nullptr;
    auto consider = [&](Failure &other) {
      if (IsPartOf(part, other) &&
          (!whole || nearness(other) > nearness(*whole)))
        whole = &other;
    };
    if (part.cores.empty() || part.origin.time.empty())
      std::for_each(begin, end, consider);
    else
      for (llvm::StringRef second : {GetSecond(part), llvm::StringRef()})
        llvm::for_each(llvm::make_pointee_range(by_second[second]), consider);
    if (whole) {
      whole->FillFrom(part);
      continue;
    }
    by_second[GetSecond(part)].push_back(end);
    if (end != &part)
      *end = std::move(part);
    ++end;
  }
  failures.resize(end - begin);
}

/// The more a failure shows, the lower this is.
int RankByDetail(const Failure &failure) {
  if (failure.source != Failure::Source::Log)
    return 0;
  return !failure.cores.empty() ? 1 : !failure.kernel.empty() ? 2 : 3;
}

/// Whether a failure of which only a return code is known was a kernel's.
bool IsKernels(const Failure &failure, const Evidence &evidence) {
  const AclCode *code = failure.FindCode();
  if (!code || code->kind == "other")
    return !failure.assertion_place.empty() || !failure.ras_event.empty();
  // A graph or a wait fails with whatever it holds or waits for.
  bool is_vague = code->kind == "wrapper" || code->name.contains("FFTS_PLUS") ||
                  (code->kind == "timeout" && !code->ret_code);
  using enum Notice::Kind;
  return !is_vague || !(evidence.Has(AiCpu) || evidence.Has(Hccl) ||
                        evidence.Has(Sdma) || evidence.Has(OtherTask));
}

Notice NoticeCode(const Failure &failure) {
  const AclCode *code = failure.FindCode();
  if (!code)
    return {Notice::Kind::OtherCode, failure.origin,
            llvm::formatv("error code {0}", failure.error_code)};
  return {code->name.contains("AICPU")     ? Notice::Kind::AiCpu
          : code->name.contains("SYS_DMA") ? Notice::Kind::Sdma
                                           : Notice::Kind::OtherCode,
          failure.origin,
          llvm::formatv("error code {0}: {1}", code->code, code->meaning)};
}

} // namespace

const SourceFrame *CodePlace::FindUsersFrame() const {
  auto found = llvm::find_if(frames, [](const SourceFrame &frame) {
    return !frame.file.empty() && !IsLibrarySource(frame.file);
  });
  return found == frames.end() ? nullptr : &*found;
}

std::string CodePlace::GetName() const {
  const SourceFrame *frame = FindUsersFrame();
  if (!frame || !frame->line)
    return llvm::formatv("{0}+{1:x}", symbol, symbol_offset);
  return llvm::formatv("{0}:{1}", llvm::sys::path::filename(frame->file),
                       frame->line);
}

std::optional<uint64_t> CoreFault::GetCorrectedPc() const {
  if (!corrections.empty())
    return corrections.front().pc;
  return logged_pc != raw_pc ? logged_pc : std::nullopt;
}

std::optional<uint64_t> CoreFault::GetPc() const {
  std::optional<uint64_t> corrected = GetCorrectedPc();
  return corrected ? corrected : raw_pc;
}

std::vector<const ErrorBit *> CoreFault::GetBits() const {
  std::vector<const ErrorBit *> bits;
  for (uint16_t code : error_codes)
    if (const ErrorBit *bit = chip ? chip->FindErrorBit(code) : nullptr)
      bits.push_back(bit);
  return bits;
}

const ErrorBit *CoreFault::GetMainBit() const {
  std::vector<const ErrorBit *> bits = GetBits();
  auto main = std::ranges::min_element(bits, {}, &ErrorBit::rank);
  if (main == bits.end())
    return nullptr;
  return (*main)->pc_rule.empty() ? bits.front() : *main;
}

void CoreFault::Correct(std::optional<llvm::AddressRange> code) {
  if (!chip)
    return;
  auto read_info = [&](llvm::StringRef name) -> std::optional<uint64_t> {
    auto found = info.find(name);
    return found == info.end() ? std::nullopt : std::optional(found->second);
  };
  if (raw_pc)
    corrections =
        CorrectPc(*chip, {*raw_pc, error_codes, read_info, entry_pc, code});

  fields.clear();
  std::vector<const ErrorBit *> bits = GetBits();
  for (const InfoField &field : chip->info_fields) {
    std::optional<uint64_t> word = read_info(field.log_field);
    if (word && llvm::any_of(bits, [&](const ErrorBit *bit) {
          return field.AppliesTo(*bit);
        }))
      fields.push_back({&field, field.Extract(*word)});
  }
}

void FillIn(Origin &mine, const Origin &theirs) {
  FillMembers<&Origin::file, &Origin::host, &Origin::rank, &Origin::time>(
      mine, theirs);
  if (!mine.pid || (mine.relayed && theirs.pid && !theirs.relayed)) {
    mine.pid = theirs.pid;
    mine.relayed = theirs.relayed;
    mine.program.clear();
  }
  if (mine.pid == theirs.pid)
    FillIn(mine.program, theirs.program);
}

void FillIn(CoreFault &mine, const CoreFault &theirs) {
  using C = CoreFault;
  FillMembers<&C::device, &C::serial, &C::type, &C::block, &C::sub_block,
              &C::entry_pc, &C::raw_pc, &C::argument_block, &C::sub_error,
              &C::logged_pc, &C::image_offset, &C::logged_symbol,
              &C::logged_symbol_offset, &C::logged_source>(mine, theirs);
  if (!mine.chip)
    mine.chip = theirs.chip;
  mine.info.insert(theirs.info.begin(), theirs.info.end());
  if (!mine.has_all_codes) {
    llvm::append_range(mine.error_codes, theirs.error_codes);
    llvm::sort(mine.error_codes);
    mine.error_codes.erase(llvm::unique(mine.error_codes),
                           mine.error_codes.end());
    mine.has_all_codes = theirs.has_all_codes;
  }
}

bool Conflict(const Origin &a, const Origin &b) {
  bool both_own_pids = !a.relayed && !b.relayed;
  return Conflict(a.host, b.host) || Conflict(a.rank, b.rank) ||
         (both_own_pids && Conflict(a.pid, b.pid));
}

std::optional<uint64_t> Failure::GetTilingKey() const {
  // The number that ends the name of a graph's node is none.
  bool is_node = !llvm::StringRef(kernel).starts_with(function) ||
                 kernel.starts_with('-') || llvm::isDigit(kernel[0]);
  return tiling_key || is_node ? tiling_key : ParseTilingKey(kernel);
}

const AclCode *Failure::FindCode() const {
  const AclCode *task = ret_code ? FindAclCodeByRetCode(*ret_code) : nullptr;
  const AclCode *call = error_code ? FindAclCode(*error_code) : nullptr;
  return task && (task->kind != "wrapper" || !call) ? task : call;
}

void Failure::FillFrom(const Failure &other) {
  using F = Failure;
  FillMembers<&F::kernel, &F::function, &F::kernel_alias, &F::device_id,
              &F::stream, &F::task, &F::tiling_key, &F::block_count,
              &F::code_hash, &F::error_code, &F::ret_code, &F::arguments,
              &F::arguments_before, &F::assertion, &F::assertion_place,
              &F::ras_event, &F::blamed_operator, &F::dumped_binary,
              &F::dumped_tensors>(*this, other);
  FillIn(origin, other.origin);
  is_stuck |= other.is_stuck;
  for (const CoreFault &theirs : other.cores) {
    auto mine = llvm::find_if(
        cores, [&](const CoreFault &core) { return IsSameCore(core, theirs); });
    if (mine == cores.end())
      cores.push_back(theirs);
    else
      FillIn(*mine, theirs);
  }
}

void Evidence::Add(Notice notice) {
  if (!Has(notice.kind))
    notices.push_back(std::move(notice));
}

bool Evidence::Has(Notice::Kind kind) const {
  return std::ranges::count(notices, kind, &Notice::kind);
}

void Evidence::Add(Evidence other) {
  if (failures.empty())
    failures = std::move(other.failures);
  else
    llvm::move(other.failures, std::back_inserter(failures));
  if (failures.size() > kMaxFailures) {
    failures.resize(kMaxFailures);
    truncated = true;
  }
  for (Notice &notice : other.notices)
    Add(std::move(notice));
  FillIn(first_error_code, other.first_error_code);
  FillIn(first_ret_code, other.first_ret_code);
  truncated |= other.truncated;
  llvm::append_range(unread, other.unread);
}

void Evidence::Settle() {
  SortBy(failures, RankByDetail);
  JoinParts(failures);
  std::erase_if(failures, [&](const Failure &failure) {
    if (failure.IsSpecific() || IsKernels(failure, *this))
      return false;
    if (failure.error_code || failure.FindCode())
      Add(NoticeCode(failure));
    return true;
  });

  // One failure makes its peers fail, so time decides, where all have one.
  bool by_time = llvm::all_of(failures, [](const Failure &failure) {
    return !failure.IsSpecific() || !failure.origin.time.empty();
  });
  SortBy(failures, [&](const Failure &failure) {
    return std::tuple(!failure.IsSpecific(), by_time ? failure.origin.time : "",
                      failure.sequence);
  });
  SortBy(notices, &Notice::kind);
  if (notices.size() + failures.size() > 1 && Has(Notice::Kind::OtherCode))
    notices.pop_back();
}

} // namespace ascend
