#include "libascend/setup/Findings.h"

#include "libascend/support/Text.h"

namespace ascend {

void Findings::Add(Finding::Level level, llvm::StringRef subject, Error text) {
  m_findings.push_back(
      {level, subject.str(), Printable(toString(std::move(text)))});
}

size_t Findings::CountProblems() const {
  return std::ranges::count(m_findings, Finding::Level::Problem,
                            &Finding::level);
}

void Findings::Print(llvm::raw_ostream &out) const {
  static constexpr const char *kLevels[] = {"ok", "warning", "PROBLEM"};
  for (const Finding &finding : m_findings)
    out << llvm::formatv("{0,-8} {1,-15} {2}\n", kLevels[size_t(finding.level)],
                         finding.subject, finding.text);
  if (size_t count = CountProblems())
    out << llvm::formatv("\n{0} {1} live debugging. Core files can be opened "
                         "all the same.\n",
                         count, count == 1 ? "problem stops" : "problems stop");
  else
    out << "\nNothing was found that stops live debugging.\n";
}

Error AddDiagnosis(Error failure,
                   llvm::function_ref<void(Findings &findings)> check) {
  std::string text = toString(std::move(failure));
  Findings findings;
  check(findings);
  for (const Finding &finding : findings.Get())
    if (finding.level != Finding::Level::Ok &&
        !llvm::StringRef(text).contains(finding.text))
      text += "\nnote: " + finding.text;
  return Fail("{0}", text);
}

} // namespace ascend
