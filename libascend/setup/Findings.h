// What the checks of a set-up have found, for the user to read.
#pragma once

#include "libascend/support/Error.h"

#include "llvm/ADT/ArrayRef.h"

#include <vector>

namespace ascend {

struct Finding {
  enum class Level : uint8_t { Ok, Warning, Problem };

  Level level;
  std::string subject;
  /// Unless all is well, the cause and then the remedy.
  std::string text;
};

class Findings {
public:
  /// These take formatv's syntax.
  template <typename... Text> void Ok(llvm::StringRef subject, Text &&...text) {
    Add(Finding::Level::Ok, subject, Fail(text...));
  }
  template <typename... Text>
  void Warn(llvm::StringRef subject, Text &&...text) {
    Add(Finding::Level::Warning, subject, Fail(text...));
  }
  void Problem(llvm::StringRef subject, Error problem) {
    Add(Finding::Level::Problem, subject, std::move(problem));
  }

  llvm::ArrayRef<Finding> Get() const { return m_findings; }
  size_t CountProblems() const;
  /// As a table, with a verdict below it.
  void Print(llvm::raw_ostream &out) const;

private:
  void Add(Finding::Level level, llvm::StringRef subject, Error text);

  std::vector<Finding> m_findings;
};

/// Adds to a run's failure the problems that `check` finds beside it.
Error AddDiagnosis(Error failure,
                   llvm::function_ref<void(Findings &findings)> check);

} // namespace ascend
