// What is known about a failed launch. Logs, core files and live devices all
// fill in the same structures, each as far as it can, so most fields may be
// absent: an empty string or no value means "not known".
#pragma once

#include "libascend/binary/Symbolizer.h"
#include "libascend/device/Fault.h"

#include <map>
#include <string>

namespace ascend {

/// Who reported something, and when.
struct Origin {
  std::string file, host, program;
  std::optional<uint64_t> rank, pid;
  /// As logs print it, "2025-04-02-07:19:26.376.560", which sorts as text.
  std::string time;
  /// The pid is that of the process that printed the text, which may have been
  /// passing on another's error.
  bool relayed = false;
  bool from_plog = false;
};

/// The physical device. The ids that programs use often differ.
struct PhysicalDevice {
  uint64_t chip = 0;
  std::optional<uint64_t> die;
  auto operator<=>(const PhysicalDevice &) const = default;
};

struct CodeLine {
  uint64_t address;
  std::string text;
};

/// A PC, as a place in the kernel's binary.
struct CodePlace {
  /// The innermost frame that is not in the toolkit's headers, or null.
  const SourceFrame *FindUsersFrame() const;
  /// The user's "add.cpp:12", or else "symbol+0x40".
  std::string GetName() const;

  uint64_t address = 0;
  std::string symbol;
  uint64_t symbol_offset = 0;
  /// Innermost first, and as far out as the stack can be read. Empty without
  /// debug information.
  std::vector<SourceFrame> frames;
  /// The instructions around `address`.
  std::vector<CodeLine> listing;
};

/// What holds a core in a hang.
struct Wait {
  enum class Kind : uint8_t { PipeFlag, CrossCoreFlag, Barrier, Queue, Loop };
  Kind kind;
  std::string waits_for, never_came;
  /// Where to look, from the rest of the kernel's code. May be empty.
  std::string hint;
  /// Only another core can end it.
  bool is_for_cores = false;
};

/// One stopped core.
struct CoreFault {
  /// For a core of a device, which always has a type and an id.
  CoreId GetCoreId() const { return {*type, uint16_t(*id)}; }
  /// The guilty instruction as far as it is known: corrected, else raw.
  std::optional<uint64_t> GetPc() const;
  std::optional<uint64_t> GetCorrectedPc() const;
  std::vector<const ErrorBit *> GetBits() const;
  /// The bit that names the fault, or null.
  const ErrorBit *GetMainBit() const;
  /// Works out `corrections` and `fields` from `info`.
  void Correct(std::optional<llvm::AddressRange> code = {});

  /// Its place among everything read, for listing cores in the log's order.
  uint64_t sequence = 0;
  const Chip *chip = nullptr;
  std::optional<PhysicalDevice> device;
  std::optional<uint64_t> serial;
  std::optional<CoreType> type;
  std::optional<uint64_t> id, block, sub_block;
  /// The part of its record that tells which core it is was not seen.
  bool is_orphan = false;

  std::optional<uint64_t> entry_pc, raw_pc, argument_block;
  std::vector<uint16_t> error_codes;
  /// Whether no bit can be missing from `error_codes`.
  bool has_all_codes = false;
  /// The units' info words, by log field or register name.
  std::map<std::string, uint64_t, std::less<>> info;
  /// The log's `subErrType`.
  std::optional<uint64_t> sub_error;
  /// Why a logged PC was not used.
  std::string pc_damage;
  std::vector<PcCorrection> corrections;
  std::vector<FieldValue> fields;
  Position position = Position::Scalar;

  /// What a recent runtime worked out by itself.
  std::optional<uint64_t> logged_pc, image_offset, logged_symbol_offset;
  std::string logged_symbol, logged_source;

  std::optional<CodePlace> place;
  /// The other side of a conflict, by unit.
  std::map<llvm::StringRef, CodePlace> other_places;
  /// Sentences about the instruction's operands, and about a wait's state.
  std::vector<std::string> details;
  std::optional<Wait> wait;
  /// Its instruction is the one that ends a failed assertion.
  bool is_at_trap = false;
};

/// The binary that the places refer to.
struct BinaryUse {
  std::string path, sha256;
  bool has_debug_info = false;
  /// Its code is known to be the code that ran.
  bool verified = false;
};

struct Failure {
  enum class Source : uint8_t { Log, Core, Debugger };

  /// Whether more is known than that something failed.
  bool IsSpecific() const { return !cores.empty() || !kernel.empty(); }
  /// The logged one, or else the one in the kernel's name.
  std::optional<uint64_t> GetTilingKey() const;
  /// The return code that tells the most, or null.
  const AclCode *FindCode() const;
  /// Takes from `other` whatever this lacks.
  void FillFrom(const Failure &other);

  uint64_t sequence = 0;
  Source source = Source::Log;
  Origin origin;
  std::string kernel;
  /// In graph mode the kernel is named after its node, and this is the symbol.
  std::string function;
  /// Another name for the symbol, from `fault kernel info ext`.
  std::string kernel_alias;
  std::optional<uint64_t> device_id, stream, task, tiling_key, block_count;
  /// The runtime's hash of the code on the device.
  std::optional<uint64_t> code_hash;
  std::optional<uint64_t> error_code, ret_code;
  std::vector<CoreFault> cores;
  /// The cores were stopped because they did not finish.
  bool is_stuck = false;

  /// The argument block, by 64-bit word.
  std::map<uint64_t, uint64_t> arguments, arguments_before;
  std::string assertion, assertion_place, ras_event;
  /// The operator that the framework was submitting when it noticed.
  std::string blamed_operator;
  /// What the runtime saved.
  std::string dumped_binary, dumped_tensors;
  std::optional<BinaryUse> binary;
  /// For each binary that is not the one that ran, how that shows.
  std::vector<std::string> mismatches;
  /// What limits the answer, such as damage in a core file.
  std::vector<std::string> caveats;
};

/// Trouble that is no kernel fault.
struct Notice {
  enum class Kind : uint8_t {
    AiCpu,
    Hccl,
    Sdma,
    /// A stream waited too long for another, or a minor engine failed.
    OtherTask,
    KernelLookup,
    OutOfMemory,
    ExceptionDump,
    HostCore,
    HostSegfault,
    HostAbort,
    /// A return code of the runtime that says nothing of a kernel.
    OtherCode,
  };
  Kind kind;
  Origin origin;
  /// The line that shows it, if it is from a log.
  std::string text;
};

/// Everything that was found in the input.
struct Evidence {
  /// Adds what came from another file. Only the first notice of a kind is kept.
  void Add(Evidence other);
  void Add(Notice notice);
  bool Has(Notice::Kind kind) const;
  bool IsEmpty() const { return failures.empty() && notices.empty(); }
  /// Joins the failures that are one, drops those that are no kernel's, and
  /// puts the first real one in front.
  void Settle();

  std::vector<Failure> failures;
  std::vector<Notice> notices;
  /// The first in the text, whichever failure they belong to.
  std::optional<uint64_t> first_error_code, first_ret_code;
  /// Reading stopped at kMaxFailures.
  bool truncated = false;
  /// Files in a folder that could not be read, each with the reason.
  std::vector<std::string> unread;
};

constexpr size_t kMaxFailures = 4096;

/// Items with equal keys keep their order.
template <typename T, typename Key>
void SortBy(std::vector<T> &items, Key key) {
  if (std::ranges::is_sorted(items, {}, key))
    return;
  std::multimap<std::decay_t<std::invoke_result_t<Key, T &>>, T> sorted;
  for (T &item : items) {
    auto value = std::invoke(key, item);
    sorted.emplace(std::move(value), std::move(item));
  }
  llvm::move(llvm::make_second_range(sorted), items.begin());
}

/// Gives `mine` the value of `theirs`, if it has none.
template <typename T>
void FillIn(std::optional<T> &mine, const std::optional<T> &theirs) {
  if (!mine)
    mine = theirs;
}

template <typename T>
  requires requires(T value) { value.empty(); }
void FillIn(T &mine, const T &theirs) {
  if (mine.empty())
    mine = theirs;
}

/// These complete the first from a second report of the same thing.
void FillIn(Origin &mine, const Origin &theirs);
void FillIn(CoreFault &mine, const CoreFault &theirs);

/// Whether both are known, and differ.
template <typename T>
bool Conflict(const std::optional<T> &a, const std::optional<T> &b) {
  return a && b && *a != *b;
}

/// Whether the two cannot be the same process.
bool Conflict(const Origin &a, const Origin &b);

} // namespace ascend
