#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "net/event_loop.h"

namespace muster::shim {

// One request, which may be answered at any later time. Meanwhile it costs a socket, not a thread.
class Exchange {
 public:
  virtual ~Exchange() = default;

  [[nodiscard]] virtual std::string_view method() const = 0;
  [[nodiscard]] virtual std::string_view path() const = 0;
  [[nodiscard]] virtual std::string_view Header(std::string_view name) const = 0;
  [[nodiscard]] virtual bool HasHeader(std::string_view name) const = 0;
  [[nodiscard]] virtual std::string_view body() const = 0;

  // Call it once. The request's parts are not valid after it.
  virtual void Respond(std::int32_t status, std::string_view content_type, std::string body) = 0;
  // Runs if the client goes away before the response.
  virtual void OnHangUp(Action action) = 0;

  void RespondText(std::int32_t status, std::string_view line) {
    Respond(status, "text/plain; charset=utf-8", std::string(line) + "\n");
  }
};

class HttpServer {
 public:
  using Handler = std::function<void(const std::shared_ptr<Exchange>&)>;

  struct Options {
    std::string address;  // "host:port", or ":port".
    bool loopback_only;
    std::size_t largest_body;
  };

  // Throws a Failure if it cannot listen.
  HttpServer(EventLoop& loop, const Options& options, Handler handler);
  ~HttpServer();

  // With the port that was chosen, if 0 was asked for.
  [[nodiscard]] std::string address() const;
  // Whether a response is still on its way out.
  [[nodiscard]] bool Writing() const;

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

// Whether "host" or "host:port" names this machine in a way that DNS cannot change.
bool IsLoopbackHost(std::string_view authority);
inline constexpr std::string_view kForeignHost =
    "the Host header must be localhost or a loopback address";

}  // namespace muster::shim
