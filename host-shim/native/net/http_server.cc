#include "net/http_server.h"

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <charconv>
#include <optional>
#include <sstream>
#include <utility>

#include "support/failure.h"
#include "support/log.h"

namespace muster::shim {
namespace {

namespace http = boost::beast::http;
namespace ip = boost::asio::ip;
using ErrorCode = boost::system::error_code;

// Longer than the 90 s after which Go closes an idle connection, so that the two never race.
constexpr Millis kIdleTimeout = 3 * kMinute;

// The visualizer needs WebAssembly and inline styles, and nothing from anywhere else.
constexpr std::string_view kContentPolicy =
    "default-src 'self' blob: data:; script-src 'self' 'wasm-unsafe-eval'; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";

struct Authority {
  std::optional<ip::address> host;
  std::string_view port;
};

Authority SplitAuthority(std::string_view text) {
  const auto colon = text.ends_with(']') ? std::string_view::npos : text.rfind(':');
  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  ErrorCode error;
  const ip::address address = ip::make_address(host == "localhost" ? "127.0.0.1" : host, error);
  return {error ? std::nullopt : std::optional(address),
          colon == std::string_view::npos ? "" : text.substr(colon + 1)};
}

ip::tcp::endpoint ParseEndpoint(const HttpServer::Options& options) {
  const std::string_view default_host = options.loopback_only ? "127.0.0.1" : "0.0.0.0";
  const std::string text =
      Concat(options.address.starts_with(':') ? default_host : "", options.address);
  const auto [host, port_text] = SplitAuthority(text);
  std::uint16_t port = 0;
  const auto parsed = std::from_chars(port_text.begin(), port_text.end(), port);
  if (!host || parsed.ec != std::errc{} || parsed.ptr != port_text.end()) {
    throw Failure(Quote(options.address), " is not an address such as 127.0.0.1:8484");
  }
  if (options.loopback_only && !host->is_loopback()) {
    throw Failure(options.address,
                  " is not a loopback address, and these routes have no authentication");
  }
  return {*host, port};
}

// What connections share with their listener, which they may outlive.
struct Shared {
  HttpServer::Handler handler;
  std::size_t largest_body;
  std::int32_t writing = 0;
};

// One client: each step starts an operation whose completion leads to the next.
class Connection final : public Exchange, public std::enable_shared_from_this<Connection> {
 public:
  Connection(EventLoop& loop, ip::tcp::socket socket, std::shared_ptr<Shared> shared)
      : socket_(std::move(socket)), shared_(std::move(shared)), timer_(loop) {}

  void Read() {
    CloseAfter(kIdleTimeout);
    parser_ = std::make_unique<http::request_parser<http::string_body>>();
    parser_->body_limit(shared_->largest_body);
    http::async_read(
        socket_, buffer_, *parser_,
        [self = shared_from_this()](ErrorCode error, std::size_t) { self->OnRead(error); });
  }

  [[nodiscard]] std::string_view method() const override { return request_.method_string(); }
  [[nodiscard]] std::string_view path() const override {
    return request_.target().substr(0, request_.target().find('?'));
  }
  [[nodiscard]] std::string_view Header(std::string_view name) const override {
    return request_[name];
  }
  [[nodiscard]] bool HasHeader(std::string_view name) const override {
    return request_.contains(name);
  }
  [[nodiscard]] std::string_view body() const override { return request_.body(); }
  void OnHangUp(Action action) override { on_hang_up_ = std::move(action); }

  void Respond(std::int32_t status, std::string_view content_type, std::string body) override {
    unanswered_ = false;
    on_hang_up_ = nullptr;
    if (!socket_.is_open()) return;
    socket_.cancel();
    response_ = {static_cast<http::status>(status), 11, std::move(body)};
    response_.set(http::field::content_type, content_type);
    response_.set(http::field::cache_control, "no-store");
    response_.set("X-Content-Type-Options", "nosniff");
    response_.set("Content-Security-Policy", kContentPolicy);
    response_.keep_alive(keep_alive_);
    response_.prepare_payload();
    request_ = {};
    ++shared_->writing;
    CloseAfter(kIdleTimeout);
    http::async_write(
        socket_, response_,
        [self = shared_from_this()](ErrorCode error, std::size_t) { self->OnWritten(error); });
  }

 private:
  void OnRead(ErrorCode error) {
    timer_.Cancel();
    keep_alive_ = !error && parser_->keep_alive();
    if (error == http::error::body_limit) {
      RespondText(413, Concat("the body is larger than ", shared_->largest_body, " bytes"));
    } else if (error == http::error::header_limit) {
      RespondText(431, "the headers are larger than 8 KiB");
    } else if (error && error != http::error::end_of_stream &&
               error.category() == make_error_code(http::error::bad_method).category()) {
      RespondText(400, "malformed HTTP: " + error.message());
    } else if (!error) {
      request_ = parser_->release();
      unanswered_ = true;
      WatchForHangUp();
      shared_->handler(shared_from_this());
    }
  }

  void WatchForHangUp() {
    socket_.async_receive(
        boost::asio::buffer(scratch_, 1), ip::tcp::socket::message_peek,
        [self = shared_from_this()](ErrorCode error, std::size_t) {
          if (!error || error == boost::asio::error::operation_aborted || !self->unanswered_)
            return;
          self->Close();
          if (const Action action = std::exchange(self->on_hang_up_, nullptr)) action();
        });
  }

  void OnWritten(ErrorCode error) {
    --shared_->writing;
    response_ = {};
    if (error) return;
    if (keep_alive_) return Read();
    // Closing with input unread would reset the connection, and the client might miss the answer.
    std::ignore = socket_.shutdown(ip::tcp::socket::shutdown_send, error);
    CloseAfter(5 * kSecond);
    Discard();
  }

  void Discard() {
    socket_.async_read_some(boost::asio::buffer(scratch_),
                            [self = shared_from_this()](ErrorCode error, std::size_t) {
                              if (!error) self->Discard();
                            });
  }

  void CloseAfter(Millis pause) {
    timer_.After(pause, [this] { Close(); });
  }

  void Close() {
    ErrorCode ignored;
    std::ignore = socket_.close(ignored);
  }

  ip::tcp::socket socket_;
  std::shared_ptr<Shared> shared_;
  Timer timer_;
  boost::beast::flat_buffer buffer_;
  std::unique_ptr<http::request_parser<http::string_body>> parser_;
  http::request<http::string_body> request_;
  http::response<http::string_body> response_;
  std::array<char, 2048> scratch_{};
  Action on_hang_up_;
  bool keep_alive_ = false;
  bool unanswered_ = false;
};

}  // namespace

class HttpServer::Listener {
 public:
  Listener(EventLoop& loop, const Options& options, Handler handler)
      : loop_(loop),
        acceptor_(loop.context(), ParseEndpoint(options)),
        shared_(std::make_shared<Shared>(std::move(handler), options.largest_body)) {
    Accept();
  }

  [[nodiscard]] std::string address() const {
    return (std::ostringstream() << acceptor_.local_endpoint()).str();
  }
  [[nodiscard]] bool Writing() const { return shared_->writing > 0; }

 private:
  void Accept() {
    acceptor_.async_accept([this](ErrorCode error, ip::tcp::socket socket) {
      if (error == boost::asio::error::operation_aborted) return;
      if (error) {
        Log(Level::kWarn, "cannot accept a connection: ", error.message());
        return pause_.After(kSecond, [this] { Accept(); });
      }
      std::ignore = socket.set_option(ip::tcp::no_delay(true), error);
      std::make_shared<Connection>(loop_, std::move(socket), shared_)->Read();
      Accept();
    });
  }

  EventLoop& loop_;
  ip::tcp::acceptor acceptor_;
  std::shared_ptr<Shared> shared_;
  Timer pause_{loop_};
};

HttpServer::HttpServer(EventLoop& loop, const Options& options, Handler handler) {
  try {
    listener_ = std::make_unique<Listener>(loop, options, std::move(handler));
  } catch (const boost::system::system_error& error) {
    throw Failure("cannot listen on ", options.address, ": ", error.code().message());
  }
}

HttpServer::~HttpServer() = default;
std::string HttpServer::address() const { return listener_->address(); }
bool HttpServer::Writing() const { return listener_->Writing(); }

bool IsLoopbackHost(std::string_view authority) {
  const auto host = SplitAuthority(authority).host;
  return host && host->is_loopback();
}

}  // namespace muster::shim
