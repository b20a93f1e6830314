// The arguments of `ascend tensor`.
#pragma once

#include "libascend/tensor/Search.h"

namespace ascend {

struct RequestOption {
  llvm::StringRef name, argument, help;
};

struct Request {
  /// Options and the words of an expression may come in any order.
  static Expected<Request> Parse(llvm::ArrayRef<llvm::StringRef> words);
  static std::vector<RequestOption> GetOptions();

  bool HasAction() const {
    return stats || find || save || compare || plot || all_cores;
  }

  std::string what;

  std::optional<ElementType> type;
  std::optional<std::string> shape, slice;
  std::optional<AxisOrder> order;

  bool full = false, stats = false, all_cores = false, json = false;
  /// In a capture: the memory as the launch left it.
  bool after = false;
  std::optional<Condition> find;
  std::optional<std::string> save, compare;
  std::optional<double> rtol, atol;
  /// The picture's path, or empty for the terminal.
  std::optional<std::string> plot;
};

/// As --layout takes it.
llvm::StringRef GetName(AxisOrder order);

} // namespace ascend
