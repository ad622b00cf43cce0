#pragma once

#include "bridge/pod_status.hpp"
#include "bridge/shape.hpp"
#include "kube/reader.hpp"
#include "podproof/pod_json.hpp"

namespace podproof::test {

/// A status of the model, written as JSON and read back as a stream is.
inline kube::Event asSeen(const model::Config& m, const model::Status& status) {
  const Pod pod{
      {"web", "default", "web"}, bridge::specOf(m), bridge::writeStatus(status, {m, "web"})};
  kube::Event seen;
  kube::readEventsFromBytes("pod", printPod(pod), [&](const kube::Event& event) { seen = event; });
  return seen;
}

}  // namespace podproof::test
