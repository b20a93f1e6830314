#include "libascend/tensor/Request.h"

#include "libascend/support/Text.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace ascend {
namespace {

using llvm::StringRef;

template <auto flag> Error SetFlag(Request &request, StringRef) {
  request.*flag = true;
  return Error::success();
}

template <auto field> Error SetText(Request &request, StringRef text) {
  request.*field = text.str();
  return Error::success();
}

template <auto field> Error SetPath(Request &request, StringRef text) {
  llvm::SmallString<128> path;
  llvm::sys::fs::expand_tilde(text, path);
  return SetText<field>(request, path);
}

template <auto field> Error SetTolerance(Request &request, StringRef text) {
  double value = 0;
  if (text.getAsDouble(value) || !std::isfinite(value) || value < 0)
    return Fail("'{0}' is not a tolerance; give a number such as 1e-3",
                Printable(text));
  request.*field = value;
  return Error::success();
}

Error SetType(Request &request, StringRef text) {
  return ElementType::Parse(text).moveInto(request.type);
}

Error SetCondition(Request &request, StringRef text) {
  return Condition::Parse(text).moveInto(request.find);
}

Error SetOrder(Request &request, StringRef text) {
  for (AxisOrder order :
       {AxisOrder::ND, AxisOrder::NZ, AxisOrder::ZZ, AxisOrder::ZN})
    if (text.equals_insensitive(GetName(order))) {
      request.order = order;
      return Error::success();
    }
  return Fail("unknown layout '{0}'; choose from nd, nz, zz, zn",
              Printable(text));
}

bool IsPicture(StringRef path) { return path.ends_with_insensitive(".png"); }

Error SetPlot(Request &request, StringRef text) {
  if (!text.empty() && !IsPicture(text))
    return Fail("--plot writes PNG, so '{0}' must end in .png",
                Printable(text));
  return SetPath<&Request::plot>(request, text);
}

struct Option : RequestOption {
  Error (*apply)(Request &, StringRef);
};

constexpr Option kOptions[] = {
    {{"--dtype", "TYPE", "The element type."}, SetType},
    {{"--shape", "A,B", "The extents. One may be -1."},
     SetText<&Request::shape>},
    {{"--layout", "nd|nz|zz|zn", "The order of the last two axes in memory."},
     SetOrder},
    {{"--slice", "SLICE", "Only these elements, in NumPy's syntax."},
     SetText<&Request::slice>},
    {{"--full", "", "Print every element."}, SetFlag<&Request::full>},
    {{"--stats", "", "Count, minimum, maximum, mean, NaN, Inf and zeros."},
     SetFlag<&Request::stats>},
    {{"--find", "TEST", "nan, inf, nonfinite, or such as >100 or abs<=1e-3."},
     SetCondition},
    {{"--save", "F.npy", "Write the elements to a file."},
     SetPath<&Request::save>},
    {{"--compare", "F.npy", "Show where the elements differ from a file's."},
     SetPath<&Request::compare>},
    {{"--rtol", "R", "The relative tolerance: 1e-5, or 0 for integers."},
     SetTolerance<&Request::rtol>},
    {{"--atol", "A", "The absolute tolerance: 1e-8, or 0 for integers."},
     SetTolerance<&Request::atol>},
    {{"--plot", "[F.png]", "Draw a heat map, here or in a file."}, SetPlot},
    {{"--all-cores", "", "One row of figures for each core, outliers marked."},
     SetFlag<&Request::all_cores>},
    {{"--after", "", "In a capture, the elements as the launch left them."},
     SetFlag<&Request::after>},
    {{"--json", "", "Print the result as JSON."}, SetFlag<&Request::json>},
};

bool IsOption(StringRef word) {
  return word.size() > 2 && word.starts_with("--");
}

/// Blanks may split a list or a comparison, as in `--slice 1 : 3` and
/// `--find > 5`. Before the tensor's name, only an open end says that they do.
std::string TakeValue(const Option &option, llvm::ArrayRef<StringRef> &words,
                      bool is_named) {
  std::string value = words.consume_front().str();
  if (!llvm::is_contained({"--shape", "--slice", "--find"}, option.name))
    return value;
  while (
      !words.empty() && !IsOption(words[0]) &&
      (is_named || value == "abs" || StringRef(value).rtrim(",<>=") != value))
    value += " " + words.consume_front().str();
  return value;
}

Error CheckCombination(const Request &request) {
  if (request.what.empty())
    return Fail("name a tensor, a pointer, an array, a place such as UB:0x600, "
                "or #ID from `ascend info summary`");
  if ((request.rtol || request.atol) && !request.compare)
    return Fail("--rtol and --atol need --compare");
  if (request.all_cores && (request.save || request.plot || request.full))
    return Fail("--all-cores goes with --stats, --find and --compare only; for "
                "the rest, pick a core with `ascend aiv` or `ascend aic`");
  return Error::success();
}

} // namespace

StringRef GetName(AxisOrder order) {
  constexpr StringRef kNames[] = {"nd", "nz", "zz", "zn", "fortran"};
  return kNames[size_t(order)];
}

std::vector<RequestOption> Request::GetOptions() {
  return {std::begin(kOptions), std::end(kOptions)};
}

Expected<Request> Request::Parse(llvm::ArrayRef<StringRef> words) {
  Request request;
  std::vector<StringRef> what, given;
  bool is_named = false;
  while (!words.empty()) {
    const StringRef word = words.consume_front();
    if (!IsOption(word)) {
      if (is_named)
        return Fail("'{0}' is not expected after {1}; quote a value that has "
                    "blanks",
                    Printable(word), given.back());
      if (word != "--")
        what.push_back(word);
      continue;
    }
    auto [name, attached] = word.split('=');
    const Option *option = std::ranges::find(kOptions, name, &Option::name);
    if (option == std::end(kOptions))
      return Fail("unknown option '{0}'; `help ascend tensor` lists them",
                  Printable(name));
    if (!option->argument.empty() && llvm::is_contained(given, name))
      return Fail("{0} is given twice; use one command for each", name);
    given.push_back(name);
    is_named = !what.empty();
    std::string value = attached.str();
    const bool optional = option->apply == SetPlot;
    if (option->argument.empty() && name != word)
      return Fail("{0} takes no value", name);
    if (!option->argument.empty() && name == word && !words.empty() &&
        !IsOption(words[0]) && (!optional || IsPicture(words[0]) || is_named))
      value = TakeValue(*option, words, is_named);
    if (!option->argument.empty() && value.empty() && !optional)
      return Fail("{0} needs a value: {0} {1}", name, option->argument);
    if (Error error = option->apply(request, value))
      return error;
  }
  request.what = llvm::join(what, " ");
  if (Error error = CheckCombination(request))
    return error;
  return request;
}

} // namespace ascend
