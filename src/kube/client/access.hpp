#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace podproof::client {

/// At most one of the two is set. A file is read for each new connection, so it can be rotated.
struct Pem {
  std::string file;
  std::string data;

  bool present() const { return !file.empty() || !data.empty(); }
  bool operator==(const Pem&) const = default;
};

/// How to reach an API server.
struct Endpoint {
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
};

/// What one request shows the server.
struct Identity {
  std::string token;
  Pem certificate;
  Pem key;
  std::optional<std::chrono::sys_seconds> expiry;
};

/// A program that prints an identity: a kubeconfig's `exec`.
struct Plugin {
  enum class Interactive : std::uint8_t { never, ifAvailable, always };

  /// Where the kubeconfig has it.
  std::string place;
  std::string apiVersion;
  /// The program, then its arguments.
  std::vector<std::string> command;
  std::map<std::string, std::string> environment;
  Interactive interactive = Interactive::ifAvailable;
  std::string installHint;
  /// What it is told about the cluster. Empty if it does not ask.
  std::string clusterJson;
};

/// Who to be at an API server.
struct User {
  Identity identity;
  /// Outranks the token of `identity`, which is what it held at the start.
  std::string tokenFile;
  /// Only if there is nothing else.
  std::optional<Plugin> plugin;
};

struct Access {
  Endpoint endpoint;
  User user;
};

}  // namespace podproof::client
