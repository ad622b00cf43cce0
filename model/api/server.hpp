// The API server: what it does with the requests of clients and of the kubelet.
#pragma once

#include "model/steps.hpp"

namespace podproof::model {

void addClientSteps(const Config& m, Steps& steps);
void addEvictionApiSteps(const Config& m, Steps& steps);

/// Store.Delete, with the grace period that CheckGracefulDelete gives a pod.
void deletePod(State& s, const Bool& forced);

/// Whether the kubelet's write has a resourceVersion as its precondition.
bool carriesVersion(const Config& m);
/// Applies the write that the status writer has in flight. It checks neither the phase nor exit
/// codes.
Sym<Reply> applyPatch(const Config& m, State& s);
/// The kubelet's DELETE, which always carries the UID.
Sym<Reply> applyDelete(State& s);

}  // namespace podproof::model
