// Where the objects of a manifest have their pod templates.
#pragma once

#include "kube/document.hpp"

namespace podproof::bridge {

struct Object {
  kube::Value value;
  /// Its own, or that of its typed list. Empty if there is neither.
  std::string kind;
};

/// With lists, watch events and OpenShift's Templates unpacked.
std::vector<Object> objectsOf(const std::vector<kube::Value>& documents);

struct PodTemplate {
  /// "Deployment/web", or "Job/mpi/worker" for one of several.
  std::string name;
  /// Empty unless it is Kubernetes' own kind of that name, whose rules are known.
  std::string builtInKind;
  kube::Value metadata;
  kube::Value spec;
  /// The maps that lead to `spec`, from the object on, each with the key that goes on from it.
  struct Step {
    kube::Value map;
    std::string key;
    /// "spec.template.", for the map's fields.
    std::string path;
  };
  std::vector<Step> way;

  std::string specPath() const;
  /// The spec of the Job that would make the pod; absent if there is none.
  kube::Value jobSpec() const;
};

/// Found by their shape, in any kind. A built-in workload that lacks its template is refused.
std::vector<PodTemplate> templatesIn(const Object& object);

}  // namespace podproof::bridge
