// What is compared between the model's outputs and an implementation's. docs/protocol.md lists it.
#pragma once

#include "results/difftest.hpp"
#include "status/protocol/messages.hpp"

namespace podproof::difftest {

/// Keeps the first difference that it is shown. Field names are joined only then. One in the mere
/// wording is kept apart, so that it hides no other.
class Comparison {
 public:
  void statuses(const std::string& place, const PodStatus& expected, const PodStatus& actual);
  void requests(const std::optional<protocol::Request>& expected,
                const std::optional<protocol::Request>& actual);
  void preconditions(const protocol::Request& expected, const protocol::Request& actual);
  /// The model has no clock. A time is that of `before` unless the value has changed, and then
  /// `now`.
  void times(const std::string& place, const PodStatus& before, const PodStatus& actual, Time now);
  /// A patch has the times of its snapshot, but for conditions that the merge itself sets.
  void patchTimes(const PodStatus& snapshot, const PodStatus& fetched, const PodStatus& actual,
                  Time now);
  void differ(std::string field, std::string expected, std::string actual);

  const std::optional<Difference>& difference() const { return difference_; }
  /// In a reason, a message, an image, an address or a time that came from the runtime.
  const std::optional<Difference>& wording() const { return wording_; }

 private:
  using Path = std::initializer_list<std::string_view>;

  template <class T>
  void values(Path path, const T& expected, const T& actual);
  template <class T>
  void words(Path path, const T& expected, const T& actual);
  void states(Path path, const ContainerState& expected, const ContainerState& actual);
  void copiedFields(Path path, const ContainerState& expected, const ContainerState& actual);
  void entries(const std::string& place, const std::vector<ContainerStatus>& expected,
               const std::vector<ContainerStatus>& actual);
  void conditions(const std::string& place, const PodStatus& expected, const PodStatus& actual);

  std::optional<Difference> difference_;
  std::optional<Difference> wording_;
};

}  // namespace podproof::difftest
