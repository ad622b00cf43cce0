#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "kube/client/access.hpp"
#include "kube/client/cancellation.hpp"

namespace podproof::client {

struct HttpRequest {
  std::string method = "GET";
  /// With its query.
  std::string path;
  std::string contentType;
  std::string body;
  /// Zero is that of the options.
  std::chrono::milliseconds timeout{};
  /// If set, it gets each line of a successful response as it arrives. False hangs up.
  std::function<bool(std::string_view)> onLine;
};

struct HttpResponse {
  /// 0 if no whole response came; then `problem` says why.
  long code = 0;
  std::string problem;
  /// The problem lies in the certificates, so trying again at once is of no use.
  bool badCertificates = false;
  std::string body;
  std::chrono::seconds retryAfter{};
};

/// HTTPS to one server, kept open between requests. For one thread at a time.
class Connection {
 public:
  Connection(Access access, std::chrono::milliseconds timeout, const Cancellation& cancellation);

  HttpResponse perform(const HttpRequest& request);

  /// A server or a proxy may repeat the token in what it answers.
  std::string withoutToken(std::string text) const;

 private:
  void configureTls();

  Access access_;
  std::chrono::milliseconds timeout_;
  const Cancellation& cancellation_;
  std::unique_ptr<void, void (*)(void*)> curl_;
};

/// Must precede all other use of libcurl.
void initializeCurl();

/// For a segment of a path, or a value in a query.
std::string urlEncoded(std::string_view text);

}  // namespace podproof::client
