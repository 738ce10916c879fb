#include "faults/proxy.h"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/write.hpp>
#include <deque>
#include <future>
#include <map>
#include <sstream>
#include <thread>
#include <utility>

#include "base/text.h"
#include "net/http_client.h"
#include "support/process.h"

namespace muster::test {
namespace {

namespace asio = boost::asio;
using Socket = asio::ip::tcp::socket;
using ErrorCode = boost::system::error_code;

constexpr std::string_view kBlankLine = "\r\n\r\n";
constexpr std::string_view kLastChunk = "0\r\n\r\n";

// libcurl is the only client, so its spelling is the only one.
std::string HeaderIn(std::string_view head, std::string_view name) {
  const std::size_t at = head.find(Concat("\r\n", name, ": "));
  if (at == std::string_view::npos) return "";
  head.remove_prefix(at + name.size() + 4);
  return std::string(head.substr(0, head.find('\r')));
}

std::string Head(std::int32_t status, std::optional<Millis> retry_after = {}) {
  return Concat("HTTP/1.1 ", status, " \r\nTransfer-Encoding: chunked",
                retry_after ? Concat("\r\nRetry-After: ", *retry_after / kSecond) : "", kBlankLine);
}

std::string Chunk(std::string_view bytes) {
  if (bytes.empty()) return "";
  return (std::ostringstream() << std::hex << bytes.size() << "\r\n" << bytes << "\r\n").str();
}

// What all connections share. Only the loop's thread touches it.
struct Traffic {
  // The rule that strikes now, among those for requests or those for replies.
  const Rule* Strike(const Passage& passage, bool reply) {
    for (Rule& rule : rules) {
      const bool for_replies = rule.fault > Fault::kAnswer;
      if (for_replies != reply || !passage.request.contains(rule.matching)) continue;
      if (rule.after-- > 0 || rule.times-- <= 0) continue;
      ++strikes[rule.fault];
      return &rule;
    }
    return nullptr;
  }

  shim::EventLoop& loop;
  shim::HttpClient server;
  std::vector<Rule> rules;
  std::map<Fault, int> strikes;
  std::map<Fault, std::vector<shim::Action>> held;
  std::deque<Passage> passages;
};

class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Socket socket, Traffic& traffic) : socket_(std::move(socket)), traffic_(traffic) {}

  // This goes on while a reply is under way, and so notices when the client hangs up.
  void Read() {
    asio::async_read_until(socket_, asio::dynamic_buffer(input_), kBlankLine,
                           [self = shared_from_this()](ErrorCode error, std::size_t size) {
                             error ? self->Close() : self->OnHead(size);
                           });
  }

 private:
  void OnHead(std::size_t size) {
    const std::string head = input_.substr(0, size);
    const std::size_t end = size + std::stoul("0" + HeaderIn(head, "Content-Length"));
    ErrorCode error;
    asio::read(socket_, asio::dynamic_buffer(input_), asio::transfer_exactly(end - input_.size()),
               error);
    if (error) return Close();
    shim::HttpRequest request{.content_type = HeaderIn(head, "Content-Type"),
                              .body = std::exchange(input_, {}).substr(size),
                              .timeout = kHour};
    std::istringstream(head) >> request.method >> request.path;
    passage_ = &traffic_.passages.emplace_back(
        Passage{head.substr(0, head.find('\r')), traffic_.loop.Now()});
    Read();
    OnRequest(request);
  }

  void OnRequest(const shim::HttpRequest& request) {
    const Rule* rule = traffic_.Strike(*passage_, /*reply=*/false);
    if (rule == nullptr) return Forward(request);
    if (rule->fault == Fault::kAnswer)
      return Write(Concat(Head(rule->status), Chunk(rule->body), kLastChunk));
    traffic_.held[rule->fault].emplace_back(
        [self = shared_from_this(), request] { self->Forward(request); });
  }

  void Forward(shim::HttpRequest request) {
    const auto self = shared_from_this();
    head_sent_ = false;
    if (request.path.contains("watch=true")) {
      request.on_part = [self](std::string_view bytes) {
        if (!std::exchange(self->head_sent_, true)) self->Write(Head(200));
        if (!bytes.empty()) self->Reply("", bytes, "");
      };
    }
    transfer_ =
        traffic_.server.Start(std::move(request), [self](const shim::HttpResponse& response) {
          if (response.status == 0) return self->Close();
          self->passage_->status = response.status;
          self->passage_->answered = self->traffic_.loop.Now();
          self->passage_->retry_after = response.retry_after;
          self->Reply(self->head_sent_ ? "" : Head(response.status, response.retry_after),
                      response.body, kLastChunk);
        });
  }

  void Reply(std::string_view head, std::string_view bytes, std::string_view end) {
    passage_->reply += bytes;
    const Rule* rule = withheld_ ? nullptr : traffic_.Strike(*passage_, /*reply=*/true);
    if (rule != nullptr)
      Break(rule->fault,
            Concat(head, Chunk(bytes.substr(0, bytes.substr(0, bytes.find('\n')).size() / 2))));
    Write(Concat(head, Chunk(bytes), end));
  }

  void Break(Fault fault, const std::string& half_a_line) {
    if (fault == Fault::kHoldReply || fault == Fault::kSilence) {
      withheld_.emplace();
      if (fault == Fault::kSilence) return;
      traffic_.held[fault].emplace_back([self = shared_from_this()] {
        self->Write(std::exchange(self->withheld_, std::nullopt).value_or(""));
      });
      return;
    }
    if (fault != Fault::kDropReply) Write(half_a_line);
    if (fault == Fault::kEndInLine) Write(kLastChunk);
    Close();
  }

  void Write(std::string_view bytes) {
    if (withheld_) return Append(*withheld_, bytes);
    ErrorCode ignored;
    asio::write(socket_, asio::buffer(bytes), ignored);
  }

  void Close() {
    traffic_.server.Cancel(transfer_);
    ErrorCode ignored;
    // Closing is not enough: a process that the test has started since holds the socket too.
    std::ignore = socket_.shutdown(Socket::shutdown_both, ignored);
    std::ignore = socket_.close(ignored);
  }

  Socket socket_;
  Traffic& traffic_;
  std::string input_;
  Passage* passage_ = nullptr;
  shim::HttpClient::Id transfer_ = 0;
  bool head_sent_ = false;
  std::optional<std::string> withheld_;
};

}  // namespace

class Proxy::Relay {
 public:
  explicit Relay(const shim::Endpoint& server) : traffic_{loop_, {loop_, server}} {
    Accept();
    thread_ = std::jthread([this] { loop_.Run(); });
  }
  ~Relay() {
    loop_.Post([this] { loop_.Stop(); });
  }

  // Runs `use` on the loop's thread, and waits for it.
  void With(const std::function<void(Traffic&)>& use) {
    const auto done = std::make_shared<std::promise<void>>();
    loop_.Post([&, done] {
      use(traffic_);
      done->set_value();
    });
    done->get_future().wait();
  }

  [[nodiscard]] std::uint16_t port() const { return acceptor_.local_endpoint().port(); }

 private:
  void Accept() {
    acceptor_.async_accept([this](ErrorCode error, Socket socket) {
      if (error) return;
      socket.set_option(asio::ip::tcp::no_delay(true));
      std::make_shared<Connection>(std::move(socket), traffic_)->Read();
      Accept();
    });
  }

  shim::EventLoop loop_;
  Traffic traffic_;
  asio::ip::tcp::acceptor acceptor_{loop_.context(), {asio::ip::address_v4::loopback(), 0}};
  std::jthread thread_;
};

Proxy::Proxy(const shim::Endpoint& server) : relay_(std::make_unique<Relay>(server)) {}
Proxy::~Proxy() = default;

void Proxy::Inject(Rule rule) {
  relay_->With([&](Traffic& traffic) { traffic.rules.push_back(std::move(rule)); });
}

void Proxy::Replace(Rule rule) {
  relay_->With([&](Traffic& traffic) { traffic.rules = {std::move(rule)}; });
}

void Proxy::Heal() {
  relay_->With([](Traffic& traffic) { traffic.rules.clear(); });
  Heal(Fault::kHoldRequest);
  Heal(Fault::kHoldReply);
}

void Proxy::Heal(Fault fault) {
  relay_->With([&](Traffic& traffic) {
    std::erase_if(traffic.rules, [&](const Rule& rule) { return rule.fault == fault; });
    for (const shim::Action& resume : std::exchange(traffic.held[fault], {})) resume();
  });
}

bool Proxy::Strikes(Fault fault, int times) const {
  return Eventually([&] {
    int strikes = 0;
    relay_->With([&](Traffic& traffic) { strikes = traffic.strikes[fault]; });
    return strikes >= times;
  });
}

std::vector<Passage> Proxy::Seen(const std::string& matching) const {
  std::vector<Passage> seen;
  relay_->With([&](const Traffic& traffic) {
    for (const Passage& passage : traffic.passages) {
      if (passage.request.contains(matching)) seen.push_back(passage);
    }
  });
  return seen;
}

std::string Proxy::url() const { return Concat("http://127.0.0.1:", relay_->port()); }

}  // namespace muster::test
