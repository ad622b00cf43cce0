// The language that models are written in: ordinary C++ over symbolic values. Running the code
// once builds the expressions for all states. With constant operands it simply computes.
#pragma once

#include <string>
#include <type_traits>
#include <vector>

#include "engine/ir/expressions.hpp"

namespace podproof::ir {

/// Stands in for the earlier items of every outermost `anyOf` and `allOf`, which lets code that
/// folds over a list be run on one item in the middle of any list.
struct Folds {
  /// What the nth fold starts from. One that is missing starts as usual.
  std::vector<NodeId> inputs;
  /// What each fold would have started from, and what it gave.
  std::vector<NodeId> usual;
  std::vector<NodeId> outputs;
  bool inside = false;
};

/// Where this thread's symbolic code is.
struct Tracer {
  /// The graph that new expressions go into.
  Expressions* expressions;
  /// The conditions of the enclosing `when` blocks.
  NodeId path = always;
  /// What `require` has demanded so far.
  NodeId guard = always;
  Folds* folds = nullptr;
};

Tracer& tracer();

/// Sends symbolic code to `expressions` while it lives.
class Tracing {
 public:
  explicit Tracing(Expressions& expressions) : outer_(tracer()) { tracer() = {&expressions}; }
  ~Tracing() { tracer() = outer_; }
  Tracing(const Tracing&) = delete;
  Tracing& operator=(const Tracing&) = delete;

 private:
  Tracer outer_;
};

/// An untyped symbolic value. Assigning to it inside `when` takes effect only under the condition.
class Term {
 public:
  explicit Term(NodeId id = 0) : id_(id), scope_(tracer().path) {}
  Term(const Term& other) : Term(other.id_) {}
  Term& operator=(const Term& other);  // NOLINT(bugprone-unhandled-self-assignment)

  NodeId id() const { return id_; }

 protected:
  /// Throws if the term is not a constant.
  Value constant() const;

 private:
  NodeId id_;
  NodeId scope_;
};

/// A symbolic bool, small int or enumeration. Its default is the value 0.
template <class T>
class Sym : public Term {
 public:
  Sym() = default;
  template <class U, std::enable_if_t<std::is_same_v<U, T>, int> = 0>
  Sym(U value) : Term(static_cast<NodeId>(value)) {}
  explicit Sym(const Term& term) : Term(term) {}

  T value() const { return static_cast<T>(constant()); }

  template <class... Values>
  Sym<bool> in(Values... values) const {
    return ((*this == Sym(values)) || ...);
  }
  friend Sym<bool> operator==(const Sym& a, const Sym& b) {
    return Sym<bool>(Term(tracer().expressions->equal(a.id(), b.id())));
  }
  friend Sym<bool> operator!=(const Sym& a, const Sym& b) {
    Expressions& graph = *tracer().expressions;
    return Sym<bool>(Term(graph.negation(graph.equal(a.id(), b.id()))));
  }
};

using Bool = Sym<bool>;
using Count = Sym<int>;

Bool operator!(const Bool& a);
Bool operator&&(const Bool& a, const Bool& b);
Bool operator||(const Bool& a, const Bool& b);
Bool operator<(const Count& a, const Count& b);
Bool implies(const Bool& premise, const Bool& conclusion);
/// One more, but at most `limit`.
Count incremented(const Count& count, int limit);

/// The enclosing action is enabled only where `condition` holds.
void require(const Bool& condition);

/// The first of a chain of branches whose condition holds takes effect.
class Branches {
 public:
  template <class Body>
  Branches& orWhen(const Bool& condition, Body body) {
    Tracer& here = tracer();
    Expressions& graph = *here.expressions;
    const NodeId outer = here.path;
    here.path = graph.both(outer, graph.both(untaken_, condition.id()));
    if (here.path != never) body();
    here.path = outer;
    untaken_ = graph.both(untaken_, graph.negation(condition.id()));
    return *this;
  }
  template <class Body>
  void otherwise(Body body) {
    orWhen(true, body);
  }

 private:
  NodeId untaken_ = always;
};

template <class Body>
Branches when(const Bool& condition, Body body) {
  return Branches().orWhen(condition, body);
}

template <class T>
struct Plain {
  using Type = T;
};
template <class T>
struct Plain<Sym<T>> {
  using Type = T;
};

/// `condition ? then : otherwise`.
template <class A, class B, class T = typename Plain<A>::Type>
Sym<T> pick(const Bool& condition, const A& then, const B& otherwise) {
  return Sym<T>(Term(
      tracer().expressions->choice(condition.id(), Sym<T>(then).id(), Sym<T>(otherwise).id())));
}

template <class Range, class Combine>
Bool fold(const Range& range, bool usual, Combine combine) {
  Folds* const folds = tracer().folds;
  const bool outermost = folds != nullptr && !folds->inside;
  Bool result = usual;
  if (outermost) {
    if (folds->usual.size() < folds->inputs.size())
      result = Bool(Term(folds->inputs[folds->usual.size()]));
    folds->usual.push_back(usual ? always : never);
    folds->inside = true;
  }
  for (const auto& item : range) result = combine(result, item);
  if (outermost) {
    folds->outputs.push_back(result.id());
    folds->inside = false;
  }
  return result;
}

template <class Range, class Test>
Bool anyOf(const Range& range, Test test) {
  return fold(range, false,
              [&](const Bool& found, const auto& item) { return found || test(item); });
}

template <class Range, class Test>
Bool allOf(const Range& range, Test test) {
  return fold(range, true, [&](const Bool& all, const auto& item) { return all && test(item); });
}

}  // namespace podproof::ir
