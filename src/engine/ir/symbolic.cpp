#include "engine/ir/symbolic.hpp"

#include <stdexcept>

namespace podproof::ir {
namespace {

Expressions& graph() { return *tracer().expressions; }

}  // namespace

Tracer& tracer() {
  // Constants need no nodes, so this graph never grows.
  static Expressions constantsOnly;
  thread_local Tracer current{&constantsOnly};
  return current;
}

Term& Term::operator=(const Term& other) {  // NOLINT(bugprone-unhandled-self-assignment)
  const NodeId path = tracer().path;
  // A term that was made under this very condition is not looked at outside it.
  id_ = path == scope_ ? other.id_ : graph().choice(path, other.id_, id_);
  return *this;
}

Value Term::constant() const {
  if (!isConstant(id_)) throw std::logic_error("value: the term depends on the state");
  return static_cast<Value>(id_);
}

Bool operator!(const Bool& a) { return Bool(Term(graph().negation(a.id()))); }
Bool operator&&(const Bool& a, const Bool& b) { return Bool(Term(graph().both(a.id(), b.id()))); }
Bool operator||(const Bool& a, const Bool& b) { return Bool(Term(graph().either(a.id(), b.id()))); }
Bool operator<(const Count& a, const Count& b) { return Bool(Term(graph().less(a.id(), b.id()))); }
Bool implies(const Bool& premise, const Bool& conclusion) { return !premise || conclusion; }

Count incremented(const Count& count, int limit) {
  return Count(Term(graph().increment(count.id(), static_cast<NodeId>(limit))));
}

void require(const Bool& condition) {
  Tracer& here = tracer();
  here.guard = graph().both(here.guard, implies(Bool(Term(here.path)), condition).id());
}

}  // namespace podproof::ir
