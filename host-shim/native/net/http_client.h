#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "net/endpoint.h"
#include "net/event_loop.h"

namespace muster::shim {

struct HttpRequest {
  std::string method = "GET";
  std::string path;
  std::string content_type;
  std::string body;
  Millis timeout = kMinute;  // With any wait for credentials.
  // If set, gets a successful response's body as it arrives, starting with an empty part.
  std::function<void(std::string_view)> on_part;
};

struct HttpResponse {
  std::int32_t status = 0;  // 0 unless the response came whole.
  std::string body;
  std::optional<Millis> retry_after;
  // Without a status: the cause, and whether the server may have got the request.
  std::string error;
  bool maybe_received = false;
  bool too_large = false;

  [[nodiscard]] bool ok() const { return status >= 200 && status < 300; }
  // One line on why it is not ok.
  [[nodiscard]] std::string Problem() const;
};

// Concurrent requests to one server, through libcurl. It follows no redirects, and sends no write
// twice. Callbacks run from the event loop, never from within Start, and may start and cancel
// requests.
class HttpClient {
 public:
  using Id = std::uint64_t;
  using Done = std::function<void(HttpResponse)>;

  // Waits for the first credentials. Throws a Failure if there are none, or a URL is not usable.
  HttpClient(EventLoop& loop, const Endpoint& endpoint);
  ~HttpClient();

  Id Start(HttpRequest request, Done done);
  // Its callbacks are not called again. An id that has ended is ignored.
  void Cancel(Id id);

  // Without any password, so that it can be shown.
  [[nodiscard]] std::string url() const;

 private:
  class Multi;
  std::unique_ptr<Multi> multi_;
};

// For a value in a query string.
std::string UrlEscape(std::string_view text);

}  // namespace muster::shim
