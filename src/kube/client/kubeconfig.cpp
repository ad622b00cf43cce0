#include "kube/client/kubeconfig.hpp"

#include <curl/curl.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <sstream>

#include "kube/client/setting.hpp"
#include "podproof/kube_client.hpp"

namespace podproof::client {
namespace {

using Files = std::vector<Setting>;

Files loadFiles(const std::string& given) {
  if (!given.empty()) return {Setting::load(given)};
  const char* listed = std::getenv("KUBECONFIG");
  if (!listed || !*listed) {
    const char* home = std::getenv("HOME");
    if (!home) throw KubeconfigError("no kubeconfig is given, and KUBECONFIG and HOME are not set");
    return {Setting::load(std::filesystem::path(home) / ".kube" / "config")};
  }
  Files files;
  std::istringstream list(listed);
  for (std::string file; std::getline(list, file, ':');) {
    std::error_code error;
    if (std::filesystem::exists(file, error) || error) files.push_back(Setting::load(file));
  }
  if (files.empty()) throw KubeconfigError(std::string("KUBECONFIG: no such file: ") + listed);
  return files;
}

/// The cluster, user or context of that name, from the first file that has one.
/// `reference` takes the blame if none does.
Setting findNamed(const Files& files, const std::string& kind, const std::string& name,
                  const Setting& reference) {
  std::string names;
  for (const Setting& file : files) {
    std::optional<Setting> found;
    for (const Setting& item : file[kind + "s"].items()) {
      const std::string itemName = item["name"].text();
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
    if (current.present()) return findNamed(files, "context", current.text(), current);
  }
  files.front()["current-context"].fail("missing, and no context was asked for");
}

class Url {
 public:
  explicit Url(const std::string& text)
      : valid_(curl_url_set(url_.get(), CURLUPART_URL, text.c_str(), CURLU_NON_SUPPORT_SCHEME) ==
               CURLUE_OK) {}

  std::string operator[](CURLUPart part) const {
    char* text = nullptr;
    if (!valid_ || curl_url_get(url_.get(), part, &text, CURLU_DEFAULT_PORT) != CURLUE_OK)
      return {};
    return std::unique_ptr<char, void (*)(void*)>(text, curl_free).get();
  }

 private:
  std::unique_ptr<CURLU, void (*)(CURLU*)> url_{curl_url(), curl_url_cleanup};
  bool valid_;
};

void readServer(const Setting& server, Access& access) {
  if (!server.present()) server.fail("missing");
  const Url url(server.text());
  if (url[CURLUPART_SCHEME] != "https") server.fail("expected a URL such as https://HOST:6443");
  for (const CURLUPart part : {CURLUPART_USER, CURLUPART_PASSWORD, CURLUPART_QUERY}) {
    if (!url[part].empty()) server.fail("must not have a user, a password or a query");
  }
  access.host = url[CURLUPART_HOST];
  access.port = url[CURLUPART_PORT];
  access.pathPrefix = url[CURLUPART_PATH];
  while (access.pathPrefix.ends_with('/')) access.pathPrefix.pop_back();
}

std::string readServerName(const Setting& setting) {
  const std::string name = setting.text();
  if (name.empty()) return {};
  const std::string host = name.find(':') == std::string::npos ? name : "[" + name + "]";
  std::string parsed = Url("https://" + host)[CURLUPART_HOST];
  if (parsed.empty() || name.find_first_of("/@?#") != std::string::npos) {
    setting.fail("expected a host name or an IP address");
  }
  return parsed;
}

std::string readProxy(const Setting& setting) {
  const std::string scheme = Url(setting.text())[CURLUPART_SCHEME];
  if (setting.present() && scheme != "http" && scheme != "https" && scheme != "socks5") {
    setting.fail("expected a URL that starts with http://, https:// or socks5://");
  }
  return setting.text();
}

/// Empty if it is not base64.
std::string decodeBase64(const std::string& text) {
  // yaml-cpp would read outside its table.
  if (std::ranges::any_of(text, [](unsigned char c) { return c > 0x7f; })) return {};
  const std::vector<unsigned char> bytes = YAML::DecodeBase64(text);
  return {bytes.begin(), bytes.end()};
}

/// From the field `key`, which names a file, or from `key`-data.
Pem readPem(const Setting& parent, const std::string& key, const std::string& label) {
  const Setting file = parent[key];
  const Setting data = parent[key + "-data"];
  const auto hasLabel = [&](const std::string& text) {
    return text.find(label + "-----") != std::string::npos;
  };
  if (file.present() && data.present()) data.fail(key + " is given too; keep one of them");
  if (file.present()) {
    if (!hasLabel(file.content())) file.fail("the file that it names holds no PEM " + label);
    return {.file = file.path()};
  }
  if (!data.present()) return {};
  Pem pem{.data = decodeBase64(data.text())};
  if (!hasLabel(pem.data)) data.fail("expected a PEM " + label + ", encoded in base64");
  return pem;
}

void readCluster(const Setting& cluster, Access& access) {
  readServer(cluster["server"], access);
  if (const Setting insecure = cluster["insecure-skip-tls-verify"]; insecure.flag()) {
    insecure.fail("not supported; give certificate-authority, and tls-server-name if need be");
  }
  access.tlsServerName = readServerName(cluster["tls-server-name"]);
  access.proxyUrl = readProxy(cluster["proxy-url"]);
  access.authority = readPem(cluster, "certificate-authority", "CERTIFICATE");
}

/// Without the white space around it. Empty if it would not be safe in a header.
std::string tokenIn(const std::string& text) {
  std::istringstream words(text);
  std::string token;
  std::string more;
  words >> token >> more;
  const bool visible = std::ranges::all_of(token, [](char c) { return c > ' ' && c < '\x7f'; });
  return visible && more.empty() ? token : "";
}

void readToken(const Setting& user, Access& access) {
  const Setting file = user["tokenFile"];
  const Setting source = file.present() ? file : user["token"];
  if (!source.present()) return;
  if (file.present()) access.tokenFile = file.path();
  access.token = tokenIn(file.present() ? file.content() : source.text());
  if (access.token.empty()) source.fail("expected a token: one word of printable ASCII");
}

void readUser(const Setting& user, Access& access) {
  // To pass over one of these would be to act as someone else.
  for (const char* key : {"exec", "auth-provider", "username", "password"}) {
    if (!user[key].present()) continue;
    user[key].fail("not supported; use token, tokenFile or a client certificate");
  }
  for (const char* key : {"as", "as-uid", "as-groups", "as-user-extra"}) {
    if (user[key].present()) user[key].fail("impersonation is not supported");
  }
  readToken(user, access);
  access.certificate = readPem(user, "client-certificate", "CERTIFICATE");
  access.key = readPem(user, "client-key", "PRIVATE KEY");
  if (access.certificate.present() != access.key.present()) {
    user[access.key.present() ? "client-certificate" : "client-key"].fail(
        "missing; a client certificate and its key go together");
  }
}

}  // namespace

Access readKubeconfig(const std::string& file, const std::string& context) {
  const Files files = loadFiles(file);
  for (const Setting& each : files) {
    const Setting kind = each["kind"];
    if (kind.present() && kind.text() != "Config") kind.fail("expected Config");
  }
  const Setting chosen = findContext(files, context);
  const Setting cluster = chosen["cluster"];
  const Setting user = chosen["user"];
  if (!cluster.present()) cluster.fail("missing");

  Access access;
  readCluster(findNamed(files, "cluster", cluster.text(), cluster), access);
  if (user.present()) readUser(findNamed(files, "user", user.text(), user), access);
  return access;
}

void refreshToken(Access& access) {
  if (access.tokenFile.empty()) return;
  std::string cause;
  std::string token = tokenIn(readSmallFile(access.tokenFile, cause).value_or(""));
  if (!token.empty()) access.token = std::move(token);
}

}  // namespace podproof::client
