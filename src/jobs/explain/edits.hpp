// What was done to a pod's spec between two events, as single steps of the model.
#pragma once

#include <array>
#include <map>
#include <set>

#include "kube/event.hpp"
#include "model/state.hpp"

namespace podproof::explain {

class Edits {
 public:
  /// What one step changes of the API object.
  struct Version {
    model::Placement placement;
    model::Spec spec;
  };

  /// Sets where the pod of `shape` starts.
  Edits(const kube::Event& first, model::PodShape& shape);

  /// The spec after each change that the event shows. `shape` has all its containers already.
  std::vector<Version> follow(const kube::Event& event, const model::PodShape& shape);
  const Version& now() const { return now_; }
  /// The model's number for the event's observedGeneration; 0 if it has none.
  int observedGeneration(const kube::Event& event) const;

  /// Those that the changes so far need.
  std::set<model::Fault> faults;

 private:
  /// The model's variants of a container's image, or size, and which it has.
  struct Ring {
    std::array<std::string, model::specVariants> values;
    std::size_t at = 0;

    /// False if it has that value already.
    bool turnTo(const std::string& value);
  };
  struct Known {
    Ring images;
    Ring sizes;
    kube::Resources resources;
  };

  void record(bool raisesGeneration);
  void followPlacement(const kube::Event& event);
  void followSize(const kube::Event& event, const kube::Container& spec, std::size_t i,
                  const model::ContainerShape& shape);

  Version now_;
  std::vector<Version> made_;
  std::vector<Known> known_;
  bool deleted_ = false;
  /// The model counts only the changes that it has.
  int generation_ = 1;
  std::map<int, int> generations_;
};

}  // namespace podproof::explain
