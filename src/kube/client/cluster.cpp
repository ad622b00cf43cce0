#include "kube/client/cluster.hpp"

#include <curl/curl.h>

namespace podproof::client {
namespace {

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

void readServer(const Setting& server, Endpoint& endpoint) {
  if (!server.present()) server.fail("missing");
  const Url url(textOf(server));
  if (url[CURLUPART_SCHEME] != "https") server.fail("expected a URL such as https://HOST:6443");
  for (const CURLUPart part : {CURLUPART_USER, CURLUPART_PASSWORD, CURLUPART_QUERY}) {
    if (!url[part].empty()) server.fail("must not have a user, a password or a query");
  }
  endpoint.host = url[CURLUPART_HOST];
  endpoint.port = url[CURLUPART_PORT];
  endpoint.pathPrefix = url[CURLUPART_PATH];
  while (endpoint.pathPrefix.ends_with('/')) endpoint.pathPrefix.pop_back();
}

std::string readServerName(const Setting& setting) {
  if (!setting.present()) return {};
  std::string host = hostInUrl(textOf(setting));
  if (host.empty()) setting.fail("expected a host name or an IP address");
  return host;
}

std::string readProxy(const Setting& setting) {
  const std::string scheme = Url(textOf(setting))[CURLUPART_SCHEME];
  if (setting.present() && scheme != "http" && scheme != "https" && scheme != "socks5") {
    setting.fail("expected a URL that starts with http://, https:// or socks5://");
  }
  return textOf(setting);
}

}  // namespace

Endpoint readCluster(const Setting& cluster) {
  Endpoint endpoint;
  readServer(cluster["server"], endpoint);
  if (const Setting insecure = cluster["insecure-skip-tls-verify"]; insecure.flag()) {
    insecure.fail("not supported; give certificate-authority, and tls-server-name if need be");
  }
  endpoint.tlsServerName = readServerName(cluster["tls-server-name"]);
  endpoint.proxyUrl = readProxy(cluster["proxy-url"]);
  endpoint.authority = readPem(cluster, "certificate-authority", "CERTIFICATE");
  return endpoint;
}

std::string hostInUrl(const std::string& name) {
  if (name.empty() || name.find_first_of("/@?#") != std::string::npos) return {};
  const std::string host = name.find(':') == std::string::npos ? name : "[" + name + "]";
  return Url("https://" + host)[CURLUPART_HOST];
}

}  // namespace podproof::client
