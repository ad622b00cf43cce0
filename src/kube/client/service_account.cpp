#include "kube/client/service_account.hpp"

#include <cstdlib>

#include "kube/client/cluster.hpp"

namespace podproof::client {
namespace {

constexpr const char* hostVariable = "KUBERNETES_SERVICE_HOST";
constexpr const char* portVariable = "KUBERNETES_SERVICE_PORT";

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

[[noreturn]] void refuseAccount(const std::string& place, const std::string& cause) {
  throw KubeconfigError(place + ": " + cause +
                        "; the pod's service account is used since there is no kubeconfig");
}

std::string readAccountFile(const std::string& file) {
  std::string cause;
  if (const auto content = readSmallFile(file, cause)) return *content;
  refuseAccount(file, "cannot read it: " + cause);
}

}  // namespace

bool runsInCluster() { return !variable(hostVariable).empty() && !variable(portVariable).empty(); }

Access readServiceAccount(const std::string& folder) {
  Endpoint endpoint{.host = hostInUrl(variable(hostVariable)),
                    .port = variable(portVariable),
                    .authority = {.file = folder + "/ca.crt"}};
  if (endpoint.host.empty()) refuseAccount(hostVariable, "expected a host name or an IP address");
  const std::int64_t port = fields::parseWhole(endpoint.port, false).value_or(0);
  if (port < 1 || port > 65535) refuseAccount(portVariable, "expected a number from 1 to 65535");

  User user{.tokenFile = folder + "/token"};
  user.identity.token = tokenIn(readAccountFile(user.tokenFile));
  if (user.identity.token.empty()) refuseAccount(user.tokenFile, expectedToken);
  if (!holdsPem(readAccountFile(endpoint.authority.file), "CERTIFICATE")) {
    refuseAccount(endpoint.authority.file, "holds no PEM CERTIFICATE");
  }
  return {std::move(endpoint), std::move(user)};
}

}  // namespace podproof::client
