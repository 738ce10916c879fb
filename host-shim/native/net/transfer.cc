#include "net/transfer.h"

#include <utility>

#include "files/text_file.h"
#include "net/proxy.h"
#include "protocol/limits.h"
#include "support/failure.h"
#include "support/log.h"

namespace muster::shim {
namespace {

// What the module can take, with room for the message around it.
constexpr std::size_t kLargestBody = kMaxInputBytes - (1 << 20);

Url ServerUrl(const std::string& text) {
  const auto url = ParseUrl(text, "http");
  if (!url || (url->scheme != "http" && url->scheme != "https"))
    throw Failure("the server's address is not an http or https URL");
  return *url;
}

}  // namespace

Route::Route(Endpoint to)
    : endpoint(std::move(to)),
      url(ServerUrl(endpoint.url)),
      proxy(ChooseProxy(url, endpoint.proxy_url)) {}

Transfer::Transfer(const Route& route, HttpRequest request, HttpClient::Done done)
    : request_(std::move(request)), done_(std::move(done)) {
  SetRoute(route);
  SetTrust(route.endpoint);
  // With HTTP/2, one dead connection would stall every watch and every write.
  SetOption(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
  SetOption(CURLOPT_CUSTOMREQUEST, request_.method.c_str());
  SetOption(CURLOPT_USERAGENT, "muster/" MUSTER_VERSION);
  SetOption(CURLOPT_NOSIGNAL, 1L);
  // Or giving up on a request would wait for its name lookup, and the whole event loop with it.
  SetOption(CURLOPT_QUICK_EXIT, 1L);
  SetOption(CURLOPT_TCP_KEEPALIVE, 1L);
  SetOption(CURLOPT_CONNECTTIMEOUT_MS, long{10 * kSecond});
  SetOption(CURLOPT_ERRORBUFFER, error_.data());
  SetOption(CURLOPT_PREREQFUNCTION, &Transfer::BeforeSending);
  SetOption(CURLOPT_PREREQDATA, this);
  SetOption(CURLOPT_WRITEFUNCTION, &Transfer::OnBytes);
  SetOption(CURLOPT_WRITEDATA, this);
  if (route.endpoint.compression) SetOption(CURLOPT_ACCEPT_ENCODING, "gzip");

  Add(headers_, "Accept: application/json");
  Add(headers_, "Expect:");
  if (!request_.body.empty()) {
    Add(headers_, "Content-Type: " + request_.content_type);
    SetOption(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.body.size()));
    SetOption(CURLOPT_POSTFIELDS, request_.body.data());
  }
}

// libcurl verifies the URL's host. So another name goes there, and all else is led back.
void Transfer::SetRoute(const Route& route) {
  Url url = route.url;
  if (!route.endpoint.tls_server_name.empty()) {
    Add(headers_, "Host: " + url.Authority());
    Add(connect_to_, Concat("::", url.host, ":", url.PortOrDefault()));
    SetOption(CURLOPT_CONNECT_TO, connect_to_.get());
    url.host = UrlHost(route.endpoint.tls_server_name);
  }
  SetOption(CURLOPT_URL,
            Concat(url.scheme, "://", url.login, url.Authority(), url.path, request_.path).c_str());
  // Empty strings keep libcurl from reading the environment.
  SetOption(CURLOPT_PROXY, route.proxy.c_str());
  SetOption(CURLOPT_NOPROXY, "");
}

// As in Go, an https proxy is trusted on the server's terms.
void Transfer::SetTrust(const Endpoint& endpoint) {
  SetOption(CURLOPT_SSLVERSION, long{CURL_SSLVERSION_TLSv1_2});
  if (endpoint.skip_verification) {
    for (const CURLoption check : {CURLOPT_SSL_VERIFYPEER, CURLOPT_SSL_VERIFYHOST,
                                   CURLOPT_PROXY_SSL_VERIFYPEER, CURLOPT_PROXY_SSL_VERIFYHOST}) {
      SetOption(check, 0L);
    }
  }
  if (!endpoint.certificate_authority.empty()) {
    // The cluster's authority replaces the system's.
    SetOption(CURLOPT_CAINFO, nullptr);
    SetOption(CURLOPT_CAPATH, nullptr);
    SetPem(CURLOPT_CAINFO_BLOB, endpoint.certificate_authority);
    SetPem(CURLOPT_PROXY_CAINFO_BLOB, endpoint.certificate_authority);
  } else if (const std::string bundle = Environment("SSL_CERT_FILE"); !bundle.empty()) {
    SetOption(CURLOPT_CAINFO, bundle.c_str());
    SetOption(CURLOPT_PROXY_CAINFO, bundle.c_str());
  }
}

void Transfer::Prepare(Credentials::Ticket identity, Millis timeout, Millis longest_idle) {
  identity_ = std::move(identity);
  SetPem(CURLOPT_SSLCERT_BLOB, identity_->certificate);
  SetPem(CURLOPT_SSLKEY_BLOB, identity_->key);
  if (!identity_->token.empty()) Add(headers_, "Authorization: Bearer " + identity_->token);
  SetOption(CURLOPT_HTTPHEADER, headers_.get());
  SetOption(CURLOPT_TIMEOUT_MS, long{std::max<Millis>(timeout, 1)});  // 0 would be for ever.
  SetOption(CURLOPT_MAXAGE_CONN, long{longest_idle / kSecond});
}

void Transfer::DeliverPart() {
  if (!Streaming() || (opened_ && response_.body.empty())) return;
  request_.on_part(std::exchange(opened_, true) ? std::exchange(response_.body, {})
                                                : std::string());
}

HttpResponse Transfer::TakeResponse(CURLcode result) {
  if (result != CURLE_OK)
    return {.error = Explain(result), .maybe_received = sent_, .too_large = response_.too_large};
  curl_off_t seconds = 0;
  curl_easy_getinfo(handle(), CURLINFO_RETRY_AFTER, &seconds);
  if (seconds > 0) response_.retry_after = std::min<Millis>(seconds, kHour / kSecond) * kSecond;
  response_.status = Status();
  if (response_.status < 100 || response_.status > 599)
    return {.error = "the response has no valid status", .maybe_received = true};
  // Some gateways quote the token that they refuse.
  if (!response_.ok()) Hide(identity_->token, response_.body);
  return std::move(response_);
}

std::string Transfer::Explain(CURLcode result) const {
  if (response_.too_large) return "the response is larger than 63 MiB";
  if (result == CURLE_ABORTED_BY_CALLBACK) return "the connection was closed before the answer";
  return error_[0] != 0 ? error_.data() : curl_easy_strerror(result);
}

// If a reused connection closes without an answer, libcurl sends the request again. The answer to
// that would hide that the first may have been carried out, so only reads are let through.
int Transfer::BeforeSending(void* self, char* /*server*/, char* /*client*/, int /*server_port*/,
                            int /*client_port*/) {
  auto& transfer = *static_cast<Transfer*>(self);
  const bool again = std::exchange(transfer.sent_, true);
  return again && transfer.request_.method != "GET" ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
}

std::size_t Transfer::OnBytes(char* bytes, std::size_t size, std::size_t count, void* self) {
  HttpResponse& response = static_cast<Transfer*>(self)->response_;
  response.too_large = response.body.size() + size * count > kLargestBody;
  if (response.too_large) return 0;
  response.body.append(bytes, size * count);
  return size * count;
}

void Transfer::SetPem(CURLoption option, const std::string& pem) {
  if (pem.empty()) return;
  curl_blob blob{const_cast<char*>(pem.data()), pem.size(), CURL_BLOB_COPY};
  SetOption(option, &blob);
}

void Transfer::Add(List& list, const std::string& item) {
  list.reset(curl_slist_append(list.release(), item.c_str()));
}

std::int32_t Transfer::Status() const {
  long status = 0;
  curl_easy_getinfo(handle(), CURLINFO_RESPONSE_CODE, &status);
  return static_cast<std::int32_t>(status);
}

}  // namespace muster::shim
