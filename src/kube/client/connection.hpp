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
  /// Nothing was sent, since the credential plugin failed.
  bool noCredentials = false;
  std::string body;
  std::chrono::seconds retryAfter{};
};

/// HTTPS to one server, kept open between requests. For one thread at a time.
class Connection {
 public:
  Connection(Endpoint endpoint, std::chrono::milliseconds timeout,
             const Cancellation& cancellation);

  /// A connection that was made with another certificate is not used again.
  HttpResponse perform(const HttpRequest& request, const Identity& identity);

  /// The next request connects anew, and so reads the files of the certificates again.
  void close() { curl_.reset(); }

  /// A server or a proxy may repeat the token in what it answers.
  std::string withoutToken(std::string text) const;

 private:
  void open();
  void configureTls();

  Endpoint endpoint_;
  /// That of the last request.
  Identity identity_;
  std::chrono::milliseconds timeout_;
  const Cancellation& cancellation_;
  std::unique_ptr<void, void (*)(void*)> curl_;
};

/// Must precede all other use of libcurl.
void initializeCurl();

/// For a segment of a path, or a value in a query.
std::string urlEncoded(std::string_view text);

}  // namespace podproof::client
