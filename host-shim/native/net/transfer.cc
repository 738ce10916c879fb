#include "net/transfer.h"

#include <utility>

#include "base/text.h"
#include "engine/instance.h"

namespace muster::shim {
namespace {

// What the module can take, with room for the message around it.
constexpr std::size_t kLargestBody = kMaxInputBytes - (1 << 20);

}  // namespace

Transfer::Transfer(const Endpoint& endpoint, std::string_view token, HttpRequest request,
                   HttpClient::Done done)
    : request_(std::move(request)), done_(std::move(done)) {
  SetOption(CURLOPT_URL, (endpoint.url + request_.path).c_str());
  SetOption(CURLOPT_PROTOCOLS_STR, "http,https");
  // With HTTP/2, one dead connection would stall every watch and every write.
  SetOption(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
  SetOption(CURLOPT_CUSTOMREQUEST, request_.method.c_str());
  SetOption(CURLOPT_USERAGENT, "muster/" MUSTER_VERSION);
  SetOption(CURLOPT_NOSIGNAL, 1L);
  SetOption(CURLOPT_TCP_KEEPALIVE, 1L);
  SetOption(CURLOPT_CONNECTTIMEOUT_MS, long{10 * kSecond});
  SetOption(CURLOPT_TIMEOUT_MS, long{request_.timeout});
  SetOption(CURLOPT_ERRORBUFFER, error_.data());
  SetOption(CURLOPT_WRITEFUNCTION, &Transfer::OnBytes);
  SetOption(CURLOPT_WRITEDATA, this);
  if (!endpoint.proxy_url.empty()) SetOption(CURLOPT_PROXY, endpoint.proxy_url.c_str());

  SetOption(CURLOPT_SSLVERSION, long{CURL_SSLVERSION_TLSv1_2});
  SetOption(CURLOPT_SSL_VERIFYPEER, endpoint.skip_verification ? 0L : 1L);
  SetOption(CURLOPT_SSL_VERIFYHOST, endpoint.skip_verification ? 0L : 2L);
  if (!endpoint.certificate_authority.empty()) {
    // The cluster's authority replaces the system's.
    SetOption(CURLOPT_CAINFO, nullptr);
    SetOption(CURLOPT_CAPATH, nullptr);
  }
  SetPem(CURLOPT_CAINFO_BLOB, endpoint.certificate_authority);
  SetPem(CURLOPT_SSLCERT_BLOB, endpoint.client_certificate);
  SetPem(CURLOPT_SSLKEY_BLOB, endpoint.client_key);

  AddHeader("Accept: application/json");
  AddHeader("Expect:");
  if (!token.empty()) AddHeader(Concat("Authorization: Bearer ", token));
  if (!request_.body.empty()) {
    AddHeader("Content-Type: " + request_.content_type);
    SetOption(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.body.size()));
    SetOption(CURLOPT_POSTFIELDS, request_.body.data());
  }
  SetOption(CURLOPT_HTTPHEADER, headers_.get());
}

void Transfer::DeliverPart() {
  if (!Streaming() || (opened_ && response_.body.empty())) return;
  request_.on_part(std::exchange(opened_, true) ? std::exchange(response_.body, {})
                                                : std::string());
}

HttpResponse Transfer::TakeResponse(CURLcode result) {
  if (result != CURLE_OK) {
    long sent = 0;
    curl_easy_getinfo(handle(), CURLINFO_REQUEST_SIZE, &sent);
    return {.error = response_.too_large ? "the response is larger than 63 MiB"
                     : error_[0] != 0    ? error_.data()
                                         : curl_easy_strerror(result),
            .maybe_received = sent > 0,
            .too_large = response_.too_large};
  }
  curl_off_t seconds = 0;
  curl_easy_getinfo(handle(), CURLINFO_RETRY_AFTER, &seconds);
  if (seconds > 0) response_.retry_after = std::min<Millis>(seconds, kHour / kSecond) * kSecond;
  response_.status = Status();
  if (response_.status < 100 || response_.status > 599)
    return {.error = "the response has no valid status", .maybe_received = true};
  return std::move(response_);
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

void Transfer::AddHeader(const std::string& header) {
  headers_.reset(curl_slist_append(headers_.release(), header.c_str()));
}

std::int32_t Transfer::Status() const {
  long status = 0;
  curl_easy_getinfo(handle(), CURLINFO_RESPONSE_CODE, &status);
  return static_cast<std::int32_t>(status);
}

}  // namespace muster::shim
