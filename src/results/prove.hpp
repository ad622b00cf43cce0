// What induction established.
#pragma once

#include "results/check.hpp"

namespace podproof::prove {

/// `inconclusive`: the induction failed or was cut off, and no run was found that breaks the
/// property.
PODPROOF_ENUM(Verdict, proved, violated, inconclusive)

struct Field {
  std::string name;
  std::string before;
  std::string after;
  /// The lemma reads it.
  bool read = false;
};

/// A step that breaks a lemma, from a state that satisfies all that were left.
struct Failure {
  std::string subject;
  std::string lemma;
  std::string meaning;
  /// Empty if the lemma is false at first.
  std::string action;
  std::vector<Field> fields;
};

struct Result {
  std::string name;
  std::string meaning;
  /// It is about pods of any size.
  bool anySize = false;
  Verdict verdict = Verdict::proved;
  std::optional<Failure> failure;
  std::optional<check::Result> violation;
};

/// The induction for one pod.
struct Part {
  std::string subject;
  /// The lemmas that are inductive, and the names of those from proofs/ that are not.
  std::size_t written = 0;
  std::size_t inferred = 0;
  std::vector<std::string> unused;
  /// An SMT-LIB script for what was proved, if it was asked for.
  std::string certificate;
};

struct Proof {
  std::vector<Result> results;
  std::vector<Part> parts;
  /// The safety guarantees that a request for all leaves out.
  std::vector<std::string> leftOut;
  reduce::Reductions reductions{reduce::Reduction::slimCopies};
  ir::Cutoff cutoff = ir::Cutoff::none;
};

}  // namespace podproof::prove
