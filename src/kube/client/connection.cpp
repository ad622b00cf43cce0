#include "kube/client/connection.hpp"

#include <curl/curl.h>

#include <algorithm>
#include <exception>
#include <stdexcept>

namespace podproof::client {
namespace {

constexpr std::size_t bodyLimit = std::size_t{256} << 20;

/// An option that libcurl lacks must not go unnoticed: it may be one that guards the connection.
template <class Value>
void setOption(CURL* curl, CURLoption option, Value value) {
  const CURLcode result = curl_easy_setopt(curl, option, value);
  if (result == CURLE_OK) return;
  throw std::runtime_error("libcurl refuses its option " + std::to_string(option) + ": " +
                           curl_easy_strerror(result));
}

void setPem(CURL* curl, CURLoption fileOption, CURLoption dataOption, Pem& pem) {
  if (!pem.file.empty()) setOption(curl, fileOption, pem.file.c_str());
  if (pem.data.empty()) return;
  curl_blob blob{pem.data.data(), pem.data.size(), CURL_BLOB_COPY};
  setOption(curl, dataOption, &blob);
}

class StringList {
 public:
  void add(const std::string& text) {
    curl_slist* head = curl_slist_append(list_.get(), text.c_str());
    if (!head) throw std::bad_alloc();
    if (!list_) list_.reset(head);
  }
  curl_slist* get() const { return list_.get(); }

 private:
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> list_{nullptr, curl_slist_free_all};
};

long responseCode(CURL* curl) {
  long code = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &code);
  return code;
}

/// Collects a body, or hands it on line by line.
struct Receiver {
  CURL* curl;
  const HttpRequest& request;
  std::string body;
  bool hungUp = false;
  std::exception_ptr thrown;

  bool take(std::string_view bytes) {
    std::size_t unsearched = body.size();
    body += bytes;
    if (request.onLine && responseCode(curl) == 200) {
      for (std::size_t end = 0; (end = body.find('\n', unsearched)) != std::string::npos;) {
        hungUp = !request.onLine(std::string_view(body).substr(0, end));
        if (hungUp) return false;
        body.erase(0, end + 1);
        unsearched = 0;
      }
    }
    return body.size() <= bodyLimit;
  }

  static std::size_t write(char* bytes, std::size_t /*one*/, std::size_t count, void* self) {
    auto& receiver = *static_cast<Receiver*>(self);
    try {
      return receiver.take({bytes, count}) ? count : 0;
    } catch (...) {  // it must not unwind through C
      receiver.thrown = std::current_exception();
      return 0;
    }
  }
};

int abortIfCancelled(void* cancellation, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
  return static_cast<const Cancellation*>(cancellation)->requested() ? 1 : 0;
}

}  // namespace

void initializeCurl() {
  static const CURLcode result = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (result != CURLE_OK) {
    throw std::runtime_error(std::string("libcurl does not start: ") + curl_easy_strerror(result));
  }
}

Connection::Connection(Endpoint endpoint, std::chrono::milliseconds timeout,
                       const Cancellation& cancellation)
    : endpoint_(std::move(endpoint)),
      timeout_(timeout),
      cancellation_(cancellation),
      curl_(nullptr, curl_easy_cleanup) {
  open();
}

void Connection::open() {
  curl_.reset(curl_easy_init());
  CURL* curl = curl_.get();
  if (!curl) throw std::bad_alloc();
  setOption(curl, CURLOPT_USERAGENT, "podproof/" PODPROOF_VERSION);
  setOption(curl, CURLOPT_NOSIGNAL, 1L);
  // After a time-out HTTP/2 would keep its connection, which may be dead.
  setOption(curl, CURLOPT_HTTP_VERSION, static_cast<long>(CURL_HTTP_VERSION_1_1));
  setOption(curl, CURLOPT_CONNECTTIMEOUT_MS, static_cast<long>(timeout_.count()));
  setOption(curl, CURLOPT_TCP_KEEPALIVE, 1L);
  setOption(curl, CURLOPT_TCP_KEEPIDLE, 30L);
  setOption(curl, CURLOPT_TCP_KEEPINTVL, 5L);
  // Empty also turns off the proxies of the environment.
  setOption(curl, CURLOPT_PROXY, endpoint_.proxyUrl.c_str());
  setOption(curl, CURLOPT_NOPROXY, "");
  setOption(curl, CURLOPT_WRITEFUNCTION, Receiver::write);
  setOption(curl, CURLOPT_NOPROGRESS, 0L);
  setOption(curl, CURLOPT_XFERINFOFUNCTION, abortIfCancelled);
  setOption(curl, CURLOPT_XFERINFODATA, &cancellation_);
  configureTls();
}

void Connection::configureTls() {
  CURL* curl = curl_.get();
  setOption(curl, CURLOPT_SSLVERSION, static_cast<long>(CURL_SSLVERSION_TLSv1_2));
  setOption(curl, CURLOPT_SSL_VERIFYPEER, 1L);
  setOption(curl, CURLOPT_SSL_VERIFYHOST, 2L);
  // A resumed session would keep a client certificate that has been rotated since.
  setOption(curl, CURLOPT_SSL_SESSIONID_CACHE, 0L);
  if (endpoint_.authority.present()) {
    // The cluster's authority replaces those of the system.
    setOption(curl, CURLOPT_CAINFO, nullptr);
    setOption(curl, CURLOPT_CAPATH, nullptr);
  }
  setPem(curl, CURLOPT_CAINFO, CURLOPT_CAINFO_BLOB, endpoint_.authority);
  setPem(curl, CURLOPT_SSLCERT, CURLOPT_SSLCERT_BLOB, identity_.certificate);
  setPem(curl, CURLOPT_SSLKEY, CURLOPT_SSLKEY_BLOB, identity_.key);
  // Else an encrypted key makes OpenSSL ask on the terminal.
  setOption(curl, CURLOPT_KEYPASSWD, "");
}

HttpResponse Connection::perform(const HttpRequest& request, const Identity& identity) {
  if (identity.certificate != identity_.certificate || identity.key != identity_.key) close();
  identity_ = identity;
  if (!curl_) open();
  CURL* curl = curl_.get();
  const std::string address = endpoint_.host + ":" + endpoint_.port;
  StringList headers;
  headers.add("Host: " + address);
  headers.add("Accept: application/json");
  headers.add("Expect:");
  if (!request.contentType.empty()) headers.add("Content-Type: " + request.contentType);
  if (!identity_.token.empty()) headers.add("Authorization: Bearer " + identity_.token);

  // libcurl verifies the name in the URL, so the URL has that name and the route has the address.
  const std::string& name =
      endpoint_.tlsServerName.empty() ? endpoint_.host : endpoint_.tlsServerName;
  const std::string url =
      "https://" + name + ":" + endpoint_.port + endpoint_.pathPrefix + request.path;
  StringList route;
  if (name != endpoint_.host) route.add("::" + address);

  Receiver receiver{.curl = curl, .request = request};
  char problem[CURL_ERROR_SIZE] = "";
  setOption(curl, CURLOPT_URL, url.c_str());
  setOption(curl, CURLOPT_CONNECT_TO, route.get());
  setOption(curl, CURLOPT_HTTPHEADER, headers.get());
  if (request.body.empty()) {
    setOption(curl, CURLOPT_HTTPGET, 1L);
  } else {
    setOption(curl, CURLOPT_POSTFIELDS, request.body.c_str());
  }
  setOption(curl, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  const auto timeout = request.timeout.count() > 0 ? request.timeout : timeout_;
  setOption(curl, CURLOPT_TIMEOUT_MS, static_cast<long>(timeout.count()));
  setOption(curl, CURLOPT_WRITEDATA, &receiver);
  setOption(curl, CURLOPT_ERRORBUFFER, problem);
  const CURLcode result = curl_easy_perform(curl);
  setOption(curl, CURLOPT_ERRORBUFFER, nullptr);

  if (receiver.thrown) std::rethrow_exception(receiver.thrown);
  if (receiver.body.size() > bodyLimit) return {.problem = "the answer is larger than 256 MiB"};
  if (result != CURLE_OK && !receiver.hungUp) {
    return {.problem = *problem ? problem : curl_easy_strerror(result),
            .badCertificates = result == CURLE_PEER_FAILED_VERIFICATION ||
                               result == CURLE_SSL_CERTPROBLEM ||
                               result == CURLE_SSL_CACERT_BADFILE};
  }
  curl_off_t retryAfter = 0;
  curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &retryAfter);
  return {.code = responseCode(curl),
          .body = std::move(receiver.body),
          .retryAfter = std::chrono::seconds(retryAfter)};
}

std::string Connection::withoutToken(std::string text) const {
  constexpr std::string_view mask = "***";
  if (identity_.token.empty()) return text;
  for (std::size_t at = 0; (at = text.find(identity_.token, at)) != std::string::npos;) {
    text.replace(at, identity_.token.size(), mask);
    at += mask.size();
  }
  return text;
}

std::string urlEncoded(std::string_view text) {
  if (text.empty()) return {};
  const std::unique_ptr<char, void (*)(void*)> encoded(
      curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())), curl_free);
  if (!encoded) throw std::bad_alloc();
  return encoded.get();
}

}  // namespace podproof::client
