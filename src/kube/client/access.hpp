#pragma once

#include <string>

namespace podproof::client {

/// At most one of the two is set. A file is read for each new connection, so it can be rotated.
struct Pem {
  std::string file;
  std::string data;

  bool present() const { return !file.empty() || !data.empty(); }
};

/// How to reach an API server and who to be there.
struct Access {
  /// As in a URL: an IPv6 address is in brackets.
  std::string host;
  std::string port;
  /// Empty, or with a slash at its start and none at its end.
  std::string pathPrefix;
  /// The name that the server's certificate must have, if it is not `host`.
  std::string tlsServerName;
  std::string proxyUrl;
  /// If absent, the system's authorities are trusted.
  Pem authority;

  Pem certificate;
  Pem key;
  std::string token;
  /// Outranks `token`, which is what it held when it was last read.
  std::string tokenFile;
};

}  // namespace podproof::client
