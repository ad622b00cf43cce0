// The API object of the model as whole Pods, as a watcher would get them.
#pragma once

#include <memory>

#include "bridge/succession.hpp"

namespace podproof::bridge {

/// The object after a step, with the status that it last had if it is gone.
model::Api lastSeen(const model::Api& before, const model::Api& after);

/// The versions of one example pod, in order. It can be copied, to go on in several ways.
class Versions {
 public:
  /// `deadline` is the pod's activeDeadlineSeconds.
  explicit Versions(const model::Config& m, std::optional<int> deadline = {});

  /// One line of JSON. `actor` made the change, that many seconds after the pod was created.
  std::string next(const model::Api& api, std::string_view actor, int seconds, Choices& choices);
  /// The next version has another value in an annotation.
  void touch() { ++touches_; }

 private:
  struct Template;

  const model::Config* m_;
  std::shared_ptr<const Template> template_;
  PodStatus status_;
  std::string_view statusWriter_;
  Time statusWrittenAt_;
  std::optional<Time> deletedAt_;
  int version_ = 0;
  int touches_ = 0;
};

}  // namespace podproof::bridge
