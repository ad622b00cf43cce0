#include "kube/cel/pod.hpp"
#include "kube/cel/program.hpp"
#include "support/text.hpp"

namespace podproof::cel {

Verdict judge(const Rule& rule, const Pod& self, const Pod* oldSelf) {
  if (rule.usesOldSelf && oldSelf == nullptr) return {};
  // Most rules need no more memory than this.
  alignas(Value) std::byte scratch[2048];
  Heap heap(scratch, limits::cost);
  try {
    Value result = evaluate(*rule.program, self.document().root,
                            oldSelf != nullptr ? oldSelf->document().root : Value(), heap);
    if (result.kind == Kind::boolean) return {result.whole != 0};
    if (!result.failed()) result = noOverload();
    return {false, std::string(result.text())};
  } catch (const CostExceeded&) {
    return {false, "its cost is over the limit of " + withCommas(limits::cost)};
  }
}

}  // namespace podproof::cel
