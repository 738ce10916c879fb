#pragma once

#include <curl/curl.h>

#include <array>
#include <memory>
#include <string>
#include <string_view>

#include "net/http_client.h"

namespace muster::shim {

// One request, as a libcurl handle. It only gathers what arrives: libcurl forbids most of its own
// functions within a callback, so ours run afterwards.
class Transfer {
 public:
  Transfer(const Endpoint& endpoint, std::string_view token, HttpRequest request,
           HttpClient::Done done);
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  [[nodiscard]] CURL* handle() const { return handle_.get(); }
  // Hands a stream's new bytes to its reader.
  void DeliverPart();
  HttpResponse TakeResponse(CURLcode result);
  void Finish(HttpResponse response) const { done_(std::move(response)); }

 private:
  static std::size_t OnBytes(char* bytes, std::size_t size, std::size_t count, void* self);
  void SetOption(CURLoption option, auto value) { curl_easy_setopt(handle(), option, value); }
  void SetPem(CURLoption option, const std::string& pem);
  void AddHeader(const std::string& header);
  [[nodiscard]] std::int32_t Status() const;
  [[nodiscard]] bool Streaming() const { return request_.on_part && Status() / 100 == 2; }

  HttpRequest request_;
  HttpClient::Done done_;
  HttpResponse response_;
  bool opened_ = false;
  std::array<char, CURL_ERROR_SIZE> error_{};
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers_{nullptr,
                                                                       curl_slist_free_all};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_{curl_easy_init(), curl_easy_cleanup};
};

}  // namespace muster::shim
