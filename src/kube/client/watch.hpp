#pragma once

#include "kube/client/channel.hpp"

namespace podproof::client {

struct ObjectListener {
  virtual ~ObjectListener() = default;
  /// A new object, or a newer version of one. An item of a list may lack `kind` and `apiVersion`.
  virtual void changed(std::string_view uid, std::string_view json) = 0;
  /// Comes before any other object of the same name.
  virtual void removed(std::string_view uid) = 0;
  /// A whole list has been delivered: an object that was not announced does not exist.
  virtual void listed() {}
};

struct Collection {
  /// With its query, if it has one.
  std::string path;
  /// Its name in the log.
  std::string subject;
  /// Nothing of a list is delivered before its last page has come, so all of it is in memory.
  bool wholeLists = false;
};

/// Lists, then watches through every failure until it is cancelled or the listener throws.
void watchCollection(Channel& channel, const Collection& collection, ObjectListener& listener);

/// The same, with only one page of a list in memory at a time.
inline void watchObjects(Channel channel, const std::string& path, ObjectListener& listener) {
  watchCollection(channel, {.path = path, .subject = path}, listener);
}

}  // namespace podproof::client
