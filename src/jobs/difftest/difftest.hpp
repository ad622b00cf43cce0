#pragma once

#include "jobs/difftest/walker.hpp"

namespace podproof::difftest {

SuiteResult runSuite(const Suite& suite, Subject& subject, const ir::Limits& limits);

}  // namespace podproof::difftest
