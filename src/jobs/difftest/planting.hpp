// The model, with a status manager that does what a subject did.
#pragma once

#include <memory>

#include "jobs/difftest/deviation.hpp"

namespace podproof::difftest {

/// Leaves out what the model has no values for.
Effect plantableIn(const model::Model& model, Effect effect);

std::shared_ptr<const model::Model> modelWith(model::Config config, const Effect& effect);

}  // namespace podproof::difftest
