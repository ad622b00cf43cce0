#include "engine/smt/watch.hpp"

namespace podproof::smt {

std::jthread watch(z3::context& context, const ir::Limits& limits) {
  return std::jthread([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const bool full = limits.memory != 0 && Z3_get_estimated_alloc_size() > limits.memory;
      if (full || limits.expired() != ir::Cutoff::none) context.interrupt();
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  });
}

ir::Cutoff causeOfFailure(const ir::Limits& limits) {
  if (const ir::Cutoff cutoff = limits.expired(); cutoff != ir::Cutoff::none) return cutoff;
  if (limits.memory == 0) throw;
  return ir::Cutoff::memory;
}

bool isSatisfiable(z3::solver& solver, const z3::expr_vector& assumptions) {
  const z3::check_result answer = solver.check(assumptions);
  if (answer == z3::unknown) throw z3::exception(solver.reason_unknown().c_str());
  return answer == z3::sat;
}

}  // namespace podproof::smt
