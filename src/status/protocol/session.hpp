#pragma once

#include "status/protocol/messages.hpp"

namespace podproof::protocol {

/// Our status manager behind the protocol. It is `reference`, whichever release a reset names.
/// A copy goes on independently.
class Session {
 public:
  /// A call that throws changes nothing: InputError for another version or a missing pod,
  /// std::logic_error for a reply that StatusCore refuses.
  Response handle(const Call& call);

 private:
  std::optional<ApiRequest> apply(const Call& call);

  StatusCore core_;
};

}  // namespace podproof::protocol
