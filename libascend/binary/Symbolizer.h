// From an address in a device image to the user's source, with no debugger.
#pragma once

#include "libascend/binary/DeviceImage.h"

namespace ascend {

struct SourceLine {
  bool operator==(const SourceLine &) const = default;

  /// As the compiler saw it. Empty if not known.
  std::string file;
  /// 0 if not known, or in code that belongs to no line.
  uint32_t line = 0, column = 0;
};

/// Whether a file belongs to the Ascend C library, the vendor's or ours, or to
/// the compiler, and not to the user.
bool IsLibrarySource(llvm::StringRef path);

struct SourceFrame : SourceLine {
  /// With no scope or parameters, such as "DataCopy<half>". Without debug
  /// information, the demangled symbol.
  std::string function;
  /// With its namespaces and classes, such as "AscendC::TPipe::Init".
  std::string qualified_function;
};

/// Parses debug information as it is needed, so it is for one thread at a time.
class Symbolizer {
public:
  static Expected<Symbolizer> Create(DeviceImage image);
  Symbolizer(Symbolizer &&);
  Symbolizer &operator=(Symbolizer &&);
  ~Symbolizer();

  /// The chain of inlined functions, innermost first, up to the real function.
  /// Without debug information there is one frame, from the symbol. Outside any
  /// function there is none.
  std::vector<SourceFrame> Symbolize(uint64_t address);

  /// The place in the innermost frame, found faster than the whole chain.
  SourceLine FindLine(uint64_t address);

  /// The first fault met so far in the debug information, if any. Answers
  /// around it are then missing.
  Error TakeDamage();

private:
  class Impl;
  explicit Symbolizer(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> m_impl;
};

} // namespace ascend
