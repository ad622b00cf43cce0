// Keeps a real pod and its run of the model in step. Sightings go in, and requests come out.
#pragma once

#include "jobs/node/life.hpp"
#include "kube/client/connection.hpp"

namespace podproof::node {

class Resident {
 public:
  /// `real` is the same version as `seen`. A pod that has begun elsewhere is first caught up with.
  Resident(Life life, const Pod& real, const kube::Event& seen, bridge::Identity identity);

  /// Gives the model what clients have done. True if the pod has only now been deleted.
  bool see(const kube::Event& seen);
  /// Runs the model until it changes the pod. The request must be done before the next call.
  std::optional<client::HttpRequest> nextRequest(Clock::time_point now, Time time);
  /// `version` is the pod's after the request, or 0.
  void requestDone(std::uint64_t version) { ownVersion_ = std::max(ownVersion_, version); }
  /// When to ask again, if there was no request.
  std::optional<Clock::time_point> nextEvent() const;

  /// The trace that it plays needs the object to outlast its deletion, and has its own gate.
  void playsTrace() { playsTrace_ = true; }
  Life& life() { return life_; }
  const PodMetadata& metadata() const { return metadata_; }

 private:
  std::optional<client::HttpRequest> difference(Time time);
  /// The watch may not have said so yet. What the model did next would reach only the saved run.
  bool isGone() const {
    return realLife_ >= model::Life::expired && !showsFinalizer_ && !holdsFinalizer_;
  }

  Life life_;
  PodMetadata metadata_;
  bridge::Identity identity_;
  /// The model's object as a watcher last saw it, and what has been sent of that.
  model::Api shown_;
  bool statusIsSent_ = true;
  PodStatus written_;
  std::uint64_t ownVersion_ = 0;
  model::Life realLife_ = model::Life::live;
  /// It had ended before this node saw it, so only its removal is left to do.
  bool isOver_ = false;
  bool playsTrace_ = false;
  bool holdsFinalizer_ = false;
  bool showsFinalizer_ = false;
  std::optional<Clock::time_point> deadline_;
  std::optional<int> deadlineSeconds_;
};

}  // namespace podproof::node
