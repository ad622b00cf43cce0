#pragma once

#include "jobs/check/check.hpp"

namespace podproof::check {

/// What tells two states of the API object apart: the phase and deletion, then also Ready, then
/// all.
PODPROOF_ENUM(Detail, phase, ready, full)

/// Adds the changes of one job. Unless the result is `none`, some are missing.
ir::Cutoff addChanges(Lifecycle& lifecycle, const Job& job, Detail detail,
                      const ir::Limits& limits);

}  // namespace podproof::check
