// An earlier JSON report, as the findings that are known.
#pragma once

#include <set>

#include "results/audit.hpp"
#include "results/baseline.hpp"
#include "results/difftest.hpp"
#include "results/explain.hpp"

namespace podproof::baseline {

Identity identityOf(const check::Run& run, const check::Result& result);
/// Its first part is the rule.
Identity identityOf(const audit::Finding& finding);
/// Of a rejection.
Identity identityOf(const explain::Explanation& explanation);
/// The mismatch itself, and then one for each guarantee that it can break.
std::vector<Identity> identitiesOf(const difftest::SuiteResult& suite,
                                   const difftest::Mismatch& mismatch);

class Baseline {
 public:
  /// These throw InputError unless the file is a report of that command.
  static Baseline ofCheck(const std::string& path);
  static Baseline ofAudit(const std::string& path);
  static Baseline ofExplain(const std::string& path);
  static Baseline ofDifftest(const std::string& path);

  const std::set<Identity>& known() const { return known_; }
  bool knows(const Identity& identity) const { return known_.contains(identity); }
  /// This run has the finding.
  void found(const Identity& identity) { found_.insert(identity); }
  /// This run has looked for the finding to the end. It is fixed unless it is also found.
  void ruledOut(const Identity& identity) { ruledOut_.insert(identity); }
  /// These note all that the result has found and ruled out.
  void take(const difftest::SuiteResult& suite);
  void take(const check::Trace& trace, const difftest::Shadow& shadow);
  Changes changes() const;

 private:
  std::set<Identity> known_;
  std::set<Identity> found_;
  std::set<Identity> ruledOut_;
};

}  // namespace podproof::baseline
