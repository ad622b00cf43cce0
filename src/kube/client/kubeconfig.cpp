#include "kube/client/kubeconfig.hpp"

#include <cstdlib>
#include <sstream>

#include "kube/client/cluster.hpp"
#include "kube/client/plugin_config.hpp"
#include "kube/client/service_account.hpp"

namespace podproof::client {
namespace {

using Files = std::vector<Setting>;

Setting load(const std::string& file) {
  std::string cause;
  const std::optional<std::string> text = readSmallFile(file, cause);
  if (!text) throw KubeconfigError(file + ": cannot read the kubeconfig: " + cause);
  Setting loaded = parseSettings(file, *text);
  const Setting kind = loaded["kind"];
  if (kind.present() && textOf(kind) != "Config") kind.fail("expected Config");
  return loaded;
}

/// One that cannot be examined is not absent: to pass over it might be to act as someone else.
bool isAbsent(const std::string& file) {
  std::error_code error;
  return !std::filesystem::exists(file, error) && !error;
}

Files loadList(const std::string& listed) {
  Files files;
  std::istringstream list(listed);
  for (std::string file; std::getline(list, file, ':');) {
    if (!isAbsent(file)) files.push_back(load(file));
  }
  if (files.empty()) throw KubeconfigError("KUBECONFIG: no such file: " + listed);
  return files;
}

/// None if `optional`, and the file is absent or names no cluster.
Files loadDefault(bool optional) {
  const char* home = std::getenv("HOME");
  if (!home || !*home) {
    if (optional) return {};
    throw KubeconfigError("no kubeconfig is given, and KUBECONFIG and HOME are not set");
  }
  const std::string file = std::filesystem::path(home) / ".kube" / "config";
  if (optional && isAbsent(file)) return {};
  const Setting loaded = load(file);
  const bool blank = !loaded["clusters"].present() && !loaded["current-context"].present();
  return optional && blank ? Files{} : Files{loaded};
}

/// None if the service account is to be used. It never stands in for something that was asked for,
/// since a slip in a name would then reach another cluster.
Files loadFiles(const KubeOptions& options) {
  if (!options.kubeconfig.empty()) return {load(options.kubeconfig)};
  if (const char* listed = std::getenv("KUBECONFIG"); listed && *listed) return loadList(listed);
  return loadDefault(options.context.empty() && runsInCluster());
}

/// The cluster, user or context of that name, from the first file that has one.
/// `reference` takes the blame if none does.
Setting findNamed(const Files& files, const std::string& kind, const std::string& name,
                  const Setting& reference) {
  std::string names;
  for (const Setting& file : files) {
    std::optional<Setting> found;
    for (const Setting& item : file[kind + "s"].items()) {
      const std::string itemName = textOf(item["name"]);
      names.append(names.empty() ? "" : ", ").append(itemName);
      if (itemName != name) continue;
      if (found) item["name"].fail("another " + kind + " has this name");
      found.emplace(item[kind]);
    }
    if (found) return *found;
  }
  reference.fail("no " + kind + " has the name asked for; there " +
                 (names.empty() ? "are none" : "are: " + names));
}

Setting findContext(const Files& files, const std::string& name) {
  if (!name.empty()) return findNamed(files, "context", name, files.front()["contexts"]);
  for (const Setting& file : files) {
    const Setting current = file["current-context"];
    if (current.present()) return findNamed(files, "context", textOf(current), current);
  }
  files.front()["current-context"].fail("missing, and no context was asked for");
}

void readToken(const Setting& user, User& read) {
  const Setting file = user["tokenFile"];
  const Setting source = file.present() ? file : user["token"];
  if (!source.present()) return;
  if (file.present()) read.tokenFile = pathOf(file);
  read.identity.token = tokenIn(file.present() ? contentOf(file) : textOf(source));
  if (read.identity.token.empty()) source.fail(expectedToken);
}

User readUser(const Setting& user, const Setting& cluster) {
  // To pass over one of these would be to act as someone else.
  for (const char* key : {"auth-provider", "username", "password"}) {
    if (!user[key].present()) continue;
    user[key].fail("not supported; use exec, token, tokenFile or a client certificate");
  }
  for (const char* key : {"as", "as-uid", "as-groups", "as-user-extra"}) {
    if (user[key].present()) user[key].fail("impersonation is not supported");
  }
  User read;
  readToken(user, read);
  read.identity.certificate = readPem(user, "client-certificate", "CERTIFICATE");
  read.identity.key = readPem(user, "client-key", "PRIVATE KEY");
  if (read.identity.certificate.present() != read.identity.key.present()) {
    user[read.identity.key.present() ? "client-certificate" : "client-key"].fail(
        "missing; a client certificate and its key go together");
  }
  // As in client-go, a credential that is given outranks a plugin.
  if (user["exec"].present() && read.identity.token.empty() && !read.identity.key.present()) {
    read.plugin = readPlugin(user["exec"], cluster);
  }
  return read;
}

}  // namespace

Access findAccess(const KubeOptions& options, const std::string& serviceAccountFolder) {
  const Files files = loadFiles(options);
  if (files.empty()) return readServiceAccount(serviceAccountFolder);
  const Setting chosen = findContext(files, options.context);
  const Setting clusterName = chosen["cluster"].required();
  const Setting userName = chosen["user"];

  const Setting cluster = findNamed(files, "cluster", textOf(clusterName), clusterName);
  Access access{.endpoint = readCluster(cluster)};
  if (userName.present()) {
    access.user = readUser(findNamed(files, "user", textOf(userName), userName), cluster);
  }
  return access;
}

}  // namespace podproof::client
