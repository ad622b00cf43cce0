// A simulated node's own objects: its Node and its Lease.
#pragma once

#include "kube/client/channel.hpp"

namespace podproof::node_api {

/// The label of a simulated node, and the key of its taint.
constexpr const char* simulatedLabel = "podproof/simulated";

struct NodeInfo {
  std::string name;
  /// "1.37.2".
  std::string release;
  std::string address;
};

// These throw InputError.

/// "1.37.2", with any suffix that the build has.
std::string serverRelease(client::Channel& channel);
/// Creates the Node, or takes over one that is simulated. Any other is refused.
void join(client::Channel& channel, const NodeInfo& node);

/// Keeps the lease fresh and the node Ready, until the channel is cancelled.
void stayReady(client::Channel channel, const NodeInfo& node);

}  // namespace podproof::node_api
