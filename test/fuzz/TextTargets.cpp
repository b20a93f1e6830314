#include "libascend/diagnosis/Report.h"
#include "libascend/diagnosis/log/LogReader.h"
#include "libascend/tensor/Npy.h"
#include "msdebug-mi/protocol/Request.h"
#include "test/fuzz/Target.h"

#include "llvm/Support/JSON.h"

namespace ascend::fuzz {
namespace {

Target log("log", [](Bytes input) {
  auto read = [&](llvm::MutableArrayRef<char> buffer) {
    Bytes piece = input.take_front(buffer.size());
    input = input.drop_front(piece.size());
    llvm::copy(piece, buffer.begin());
    return piece.size();
  };
  uint64_t sequence = 0;
  if (std::optional<Evidence> evidence =
          Try(ReadLog("input", read, sequence))) {
    PrintReport(*evidence, Detail::All, llvm::nulls());
    llvm::nulls() << ToJson(*evidence);
  }
});

Target npy("npy", [](Bytes input) {
  if (std::optional<NpyFile> file = Try(NpyFile::Create({nullptr, input})))
    file->GetPlainBytes();
});

/// A letter for the order, and then "SHAPE;SLICE".
Target slice("slice", [](Bytes input) {
  AxisOrder order{uint8_t(Take<uint8_t>(input) % 5)};
  auto [extents, subscript] = llvm::toStringRef(input).split(';');
  std::optional<Shape> shape = Try(ParseShape(extents, 4096));
  auto whole = shape ? Try(Layout::Create(*shape, order)) : std::nullopt;
  auto part = whole ? Try(whole->Slice(subscript)) : std::nullopt;
  if (!part || part->GetCount() == 0)
    return;
  part->FormatBox(0, part->GetCount() - 1);
  uint64_t count = std::min<uint64_t>(part->GetCount(), 100);
  part->ForEachRun(part->GetCount() - count, count,
                   [&](uint64_t offset, uint64_t length) {
                     if (offset + length > whole->GetFootprint())
                       llvm::report_fatal_error("a slice leaves its tensor");
                   });
});

Target mi_input("mi", [](Bytes input) {
  mi::Request request = mi::Request::Split(llvm::toStringRef(input));
  for (const char *syntax :
       {"[-t] [-c=CONDITION] [-i=#COUNT] [--line=#LINE] [LOCATION]",
        "PRINT-VALUES [#LOW] [#HIGH]", "NAME *EXPRESSION", "NUMBER..."})
    Try(mi::Arguments::Parse(request.arguments, syntax));
  mi::Unquote(request.arguments);
  Try(mi::SplitShellWords(request.arguments));
});

} // namespace
} // namespace ascend::fuzz
