// pleg/generic.go: the kubelet's cache of what the runtime has.
#pragma once

#include "model/steps.hpp"

namespace podproof::model {

inline void addRelistStep(Steps& steps) {
  steps.must({"pleg.relist", actor::kubelet, "lists the runtime into its cache",
              "pkg/kubelet/pleg/generic.go:Relist"},
             [](State& s) {
               Worker& worker = s.kubelet.worker;
               require(!worker.stage.in(Stage::none, Stage::finished));
               require(worker.round.in(Round::idle, Round::taken));
               worker.fresh = true;
               worker.seen = s.node.runtime;
             });
}

}  // namespace podproof::model
