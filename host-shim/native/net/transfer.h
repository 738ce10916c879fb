#pragma once

#include <curl/curl.h>

#include <array>
#include <memory>
#include <string>
#include <string_view>

#include "net/credentials.h"
#include "net/http_client.h"
#include "net/url.h"

namespace muster::shim {

// An endpoint, and the way to it. The constructor throws a Failure if a URL is not usable.
struct Route {
  explicit Route(Endpoint to);

  Endpoint endpoint;
  Url url;
  std::string proxy;
};

// One request, as a libcurl handle. It only gathers what arrives: libcurl forbids most of its own
// functions within a callback, so ours run afterwards.
class Transfer {
 public:
  Transfer(const Route& route, HttpRequest request, HttpClient::Done done);
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  // Sets what is only known as the request leaves. It takes no connection idle for longer.
  void Prepare(Credentials::Ticket identity, Millis timeout, Millis longest_idle);

  [[nodiscard]] CURL* handle() const { return handle_.get(); }
  [[nodiscard]] const Credentials::Ticket& identity() const { return identity_; }
  // Hands a stream's new bytes to its reader.
  void DeliverPart();
  HttpResponse TakeResponse(CURLcode result);
  void Finish(HttpResponse response) const { done_(std::move(response)); }

 private:
  using List = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

  static int BeforeSending(void* self, char* /*server*/, char* /*client*/, int /*server_port*/,
                           int /*client_port*/);
  static std::size_t OnBytes(char* bytes, std::size_t size, std::size_t count, void* self);
  static void Add(List& list, const std::string& item);
  void SetOption(CURLoption option, auto value) { curl_easy_setopt(handle(), option, value); }
  void SetPem(CURLoption option, const std::string& pem);
  void SetRoute(const Route& route);
  void SetTrust(const Endpoint& endpoint);
  [[nodiscard]] std::string Explain(CURLcode result) const;
  [[nodiscard]] std::int32_t Status() const;
  [[nodiscard]] bool Streaming() const { return request_.on_part && Status() / 100 == 2; }

  HttpRequest request_;
  HttpClient::Done done_;
  Credentials::Ticket identity_;
  HttpResponse response_;
  bool sent_ = false;
  bool opened_ = false;
  std::array<char, CURL_ERROR_SIZE> error_{};
  List headers_{nullptr, curl_slist_free_all};
  List connect_to_{nullptr, curl_slist_free_all};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_{curl_easy_init(), curl_easy_cleanup};
};

}  // namespace muster::shim
