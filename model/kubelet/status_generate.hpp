// status/generate.go: a pod's conditions, from its containers' entries and its phase.
#pragma once

#include "model/api/status.hpp"

namespace podproof::model {

/// GeneratePodInitializedCondition.
Sym<Condition> generatePodInitializedCondition(const Config& m, const Status& status,
                                               const Status& previous);
/// GenerateAllContainersRestartingCondition.
Sym<Condition> generateAllContainersRestartingCondition(const Config& m, const Status& status,
                                                        const Status& previous,
                                                        const Runtime& runtime);
/// GenerateContainersReadyCondition and GeneratePodReadyCondition.
void updateReadiness(const Config& m, Status& status);

}  // namespace podproof::model
