// Which guarantees a subject's differences can break: they are planted in the model, and searched.
#pragma once

#include "jobs/difftest/deviation.hpp"
#include "jobs/difftest/suites.hpp"
#include "results/difftest.hpp"

namespace podproof::difftest {

/// One for each of `effects`, which are all of one subject. A guarantee that breaks only with
/// several of them counts against each. `further` is what the subject does where they lead.
std::vector<Judgement> judge(const Suite& suite, const std::vector<Effect>& effects,
                             const Effect& further, const ir::Limits& limits);

}  // namespace podproof::difftest
