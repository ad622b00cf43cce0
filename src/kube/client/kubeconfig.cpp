#include "kube/client/kubeconfig.hpp"

#include <curl/curl.h>
#include <yaml-cpp/binary.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <sstream>
#include <system_error>

#include "podproof/kube_client.hpp"
#include "support/fields/field.hpp"
#include "support/yaml/yaml.hpp"

namespace podproof::client {
namespace {

namespace fs = std::filesystem;

/// It has no `quote`, so no message shows a value: a credential may have been put into any field.
struct Kubeconfig : fields::Dialect {
  using Error = KubeconfigError;
  static constexpr bool emptyIsAbsent = true;
  /// kubectl would act as someone else.
  static constexpr bool refusesContestedKeys = true;
};

using Setting = fields::Field<Kubeconfig>;
using Files = std::vector<Setting>;

/// Nothing if the file cannot be read; then `cause` says why.
std::optional<std::string> readSmallFile(const fs::path& file, std::string& cause) {
  constexpr std::size_t limit = std::size_t{16} << 20;
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(file.c_str(), "rbe"),
                                                               std::fclose);
  std::string content;
  while (stream && !std::feof(stream.get()) && !std::ferror(stream.get())) {
    char buffer[4096];
    content.append(buffer, std::fread(buffer, 1, sizeof buffer, stream.get()));
    if (content.size() > limit) {
      cause = "it is larger than 16 MiB";
      return {};
    }
  }
  if (stream && !std::ferror(stream.get())) return content;
  cause = std::generic_category().message(errno);
  return {};
}

/// Like kubectl, this reads only the first document.
Setting load(const std::string& file) {
  std::string cause;
  const std::optional<std::string> text = readSmallFile(file, cause);
  if (!text) throw KubeconfigError(file + ": cannot read the kubeconfig: " + cause);
  const auto tree = yaml::parseFile(file, *text);
  const fields::Node* first = tree->documents().empty() ? nullptr : tree->documents()[0].value;
  if (const auto& fault = tree->fault; fault && (!first || first->open)) {
    // What follows a colon is quoted from the input.
    throw KubeconfigError(file + ":" + std::to_string(fault->line) +
                          ": not YAML or JSON: " + fault->cause.substr(0, fault->cause.find(':')));
  }
  return Setting(fields::Cursor(tree, {.value = first}));
}

/// libcurl and the file system would stop at a NUL.
std::string textOf(const Setting& setting) {
  std::string text = setting.text();
  if (text.find('\0') != std::string::npos) setting.fail("holds a NUL character");
  return text;
}

fs::path folderOf(const Setting& setting) {
  return fs::absolute(setting.source().file()).parent_path();
}

/// A relative path starts at the folder of the kubeconfig.
fs::path pathOf(const Setting& setting) { return folderOf(setting) / textOf(setting); }

std::string contentOf(const Setting& setting) {
  std::string cause;
  if (const auto content = readSmallFile(pathOf(setting), cause)) return *content;
  const bool relative = fs::path(textOf(setting)).is_relative();
  setting.fail("cannot read the file that it names" +
               (relative ? ", from " + folderOf(setting).string() : "") + ": " + cause);
}

Files loadFiles(const std::string& given) {
  if (!given.empty()) return {load(given)};
  const char* listed = std::getenv("KUBECONFIG");
  if (!listed || !*listed) {
    const char* home = std::getenv("HOME");
    if (!home) throw KubeconfigError("no kubeconfig is given, and KUBECONFIG and HOME are not set");
    return {load(fs::path(home) / ".kube" / "config")};
  }
  Files files;
  std::istringstream list(listed);
  for (std::string file; std::getline(list, file, ':');) {
    std::error_code error;
    if (fs::exists(file, error) || error) files.push_back(load(file));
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
  const Url url(textOf(server));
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
  const std::string name = textOf(setting);
  if (name.empty()) return {};
  const std::string host = name.find(':') == std::string::npos ? name : "[" + name + "]";
  std::string parsed = Url("https://" + host)[CURLUPART_HOST];
  if (parsed.empty() || name.find_first_of("/@?#") != std::string::npos) {
    setting.fail("expected a host name or an IP address");
  }
  return parsed;
}

std::string readProxy(const Setting& setting) {
  const std::string scheme = Url(textOf(setting))[CURLUPART_SCHEME];
  if (setting.present() && scheme != "http" && scheme != "https" && scheme != "socks5") {
    setting.fail("expected a URL that starts with http://, https:// or socks5://");
  }
  return textOf(setting);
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
    if (!hasLabel(contentOf(file))) file.fail("the file that it names holds no PEM " + label);
    return {.file = pathOf(file)};
  }
  if (!data.present()) return {};
  Pem pem{.data = decodeBase64(textOf(data))};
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
  if (file.present()) access.tokenFile = pathOf(file);
  access.token = tokenIn(file.present() ? contentOf(file) : textOf(source));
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
    if (kind.present() && textOf(kind) != "Config") kind.fail("expected Config");
  }
  const Setting chosen = findContext(files, context);
  const Setting cluster = chosen["cluster"];
  const Setting user = chosen["user"];
  if (!cluster.present()) cluster.fail("missing");

  Access access;
  readCluster(findNamed(files, "cluster", textOf(cluster), cluster), access);
  if (user.present()) readUser(findNamed(files, "user", textOf(user), user), access);
  return access;
}

void refreshToken(Access& access) {
  if (access.tokenFile.empty()) return;
  std::string cause;
  std::string token = tokenIn(readSmallFile(access.tokenFile, cause).value_or(""));
  if (!token.empty()) access.token = std::move(token);
}

}  // namespace podproof::client
