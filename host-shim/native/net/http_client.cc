#include "net/http_client.h"

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <map>
#include <set>
#include <utility>

#include "net/credentials.h"
#include "net/transfer.h"
#include "protocol/api_answer.h"
#include "support/failure.h"

namespace muster::shim {

using AsioSocket = boost::asio::posix::stream_descriptor;

// Runs libcurl's multi interface on the event loop.
class HttpClient::Multi {
 public:
  Multi(EventLoop& loop, Endpoint endpoint) : loop_(loop), route_(std::move(endpoint)) {
    curl_multi_setopt(multi_, CURLMOPT_SOCKETFUNCTION, &Multi::OnSocket);
    curl_multi_setopt(multi_, CURLMOPT_SOCKETDATA, this);
    curl_multi_setopt(multi_, CURLMOPT_TIMERFUNCTION, &Multi::OnTimeout);
    curl_multi_setopt(multi_, CURLMOPT_TIMERDATA, this);
    // By default idle connections are closed as the load falls, and each new one costs a handshake.
    curl_multi_setopt(multi_, CURLMOPT_MAXCONNECTS, 256L);
  }

  ~Multi() {
    while (!transfers_.empty()) Remove(transfers_.begin()->first);
    curl_multi_cleanup(multi_);
  }

  Id Start(HttpRequest request, Done done) {
    const Id id = ++last_id_;
    if (request.on_part) streams_.insert(id);
    const Millis deadline = loop_.Now() + request.timeout;
    auto transfer = std::make_shared<Transfer>(route_, std::move(request), std::move(done));
    ids_[transfer->handle()] = id;
    transfers_[id] = std::move(transfer);
    if (const auto identity = credentials_.Current()) Send(id, identity, deadline);
    else AwaitCredentials(id, deadline);
    return id;
  }

  std::shared_ptr<Transfer> Remove(Id id) {
    auto entry = transfers_.extract(id);
    if (!entry) return nullptr;
    streams_.erase(id);
    waiting_.erase(id);
    ids_.erase(entry.mapped()->handle());
    curl_multi_remove_handle(multi_, entry.mapped()->handle());
    return std::move(entry.mapped());
  }

  [[nodiscard]] const Url& url() const { return route_.url; }

 private:
  // A request that has no credentials yet. Its time runs meanwhile.
  struct Waiting {
    Waiting(EventLoop& loop, Millis until) : deadline(until), timer(loop) {}
    Millis deadline;
    Timer timer;
  };

  // A socket that libcurl owns, for as long as it wants the same events.
  struct Socket {
    Socket(EventLoop& loop, curl_socket_t socket) : descriptor(loop.context(), socket) {}
    ~Socket() { descriptor.release(); }  // NOLINT(bugprone-unused-return-value): libcurl closes it.
    AsioSocket descriptor;
  };

  void AwaitCredentials(Id id, Millis deadline) {
    waiting_.try_emplace(id, loop_, deadline).first->second.timer.At(deadline, [this, id] {
      Remove(id)->Finish({.error = credentials_.problem()});
    });
  }

  void SendWaiting() {
    const auto identity = credentials_.Current();
    if (!identity) return;
    for (const auto& [id, waiting] : waiting_) Send(id, identity, waiting.deadline);
    waiting_.clear();
  }

  // A load balancer may drop idle connections without a word, often after a minute. When one has
  // cost us a time-out, those that sat idle through it are not tried one by one.
  void Send(Id id, const Credentials::Ticket& identity, Millis deadline) {
    const Millis now = loop_.Now();
    Transfer& transfer = *transfers_.at(id);
    transfer.Prepare(identity, deadline - now,
                     std::clamp(now - last_timeout_, kSecond, 50 * kSecond));
    curl_multi_add_handle(multi_, transfer.handle());
  }

  static int OnSocket(CURL* /*handle*/, curl_socket_t socket, int events, void* self,
                      void* /*data*/) {
    auto& multi = *static_cast<Multi*>(self);
    multi.sockets_.erase(socket);
    if (events == CURL_POLL_REMOVE) return 0;
    const auto& added = multi.sockets_[socket] = std::make_shared<Socket>(multi.loop_, socket);
    if ((events & CURL_POLL_IN) != 0) multi.Await(added, CURL_CSELECT_IN);
    if ((events & CURL_POLL_OUT) != 0) multi.Await(added, CURL_CSELECT_OUT);
    return 0;
  }

  static int OnTimeout(CURLM* /*handle*/, long pause, void* self) {
    auto* multi = static_cast<Multi*>(self);
    if (pause < 0) {
      multi->timer_.Cancel();
    } else {
      multi->timer_.After(pause, [multi] { multi->Act(CURL_SOCKET_TIMEOUT, 0); });
    }
    return 0;
  }

  void Await(const std::weak_ptr<Socket>& watched, int event) {
    const auto socket = watched.lock();
    if (!socket) return;
    socket->descriptor.async_wait(
        event == CURL_CSELECT_IN ? AsioSocket::wait_read : AsioSocket::wait_write,
        [this, watched, event, number = socket->descriptor.native_handle()](auto /*error*/) {
          if (watched.expired()) return;
          Act(number, event);
          Await(watched, event);
        });
  }

  void Act(curl_socket_t socket, int event) {
    int count = 0;
    curl_multi_socket_action(multi_, socket, event, &count);
    for (const Id id : std::set(streams_)) {
      DeliverPart(id);  // The first part is empty.
      DeliverPart(id);
    }
    while (const CURLMsg* message = curl_multi_info_read(multi_, &count)) {
      const Id id = ids_.at(message->easy_handle);
      const CURLcode result = message->data.result;
      Transfer& transfer = *transfers_.at(id);
      HttpResponse response = transfer.TakeResponse(result);
      // The second is a certificate and a key that were read while they were being replaced.
      if (response.status == 401 || result == CURLE_SSL_CERTPROBLEM)
        credentials_.Distrust(transfer.identity());
      if (result == CURLE_OPERATION_TIMEDOUT) last_timeout_ = loop_.Now();
      Remove(id)->Finish(std::move(response));
    }
  }

  void DeliverPart(Id id) {
    // The copy keeps a transfer alive while its own callback cancels it.
    if (const auto found = transfers_.find(id); found != transfers_.end())
      std::shared_ptr(found->second)->DeliverPart();
  }

  EventLoop& loop_;
  Route route_;
  Credentials credentials_{loop_, route_.endpoint, [this] { SendWaiting(); }};
  Timer timer_{loop_};
  std::map<curl_socket_t, std::shared_ptr<Socket>> sockets_;
  std::map<Id, std::shared_ptr<Transfer>> transfers_;
  std::map<CURL*, Id> ids_;
  std::set<Id> streams_;
  std::map<Id, Waiting> waiting_;
  Millis last_timeout_ = 0;
  Id last_id_ = 0;
  CURLM* multi_ = curl_multi_init();
};

HttpClient::HttpClient(EventLoop& loop, const Endpoint& endpoint) {
  static const CURLcode initialised = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (initialised != CURLE_OK) throw Failure("libcurl: ", curl_easy_strerror(initialised));
  multi_ = std::make_unique<Multi>(loop, endpoint);
}

HttpClient::~HttpClient() = default;

HttpClient::Id HttpClient::Start(HttpRequest request, Done done) {
  return multi_->Start(std::move(request), std::move(done));
}
void HttpClient::Cancel(Id id) { multi_->Remove(id); }

std::string HttpClient::url() const {
  const Url& url = multi_->url();
  return Concat(url.scheme, "://", url.Authority(), url.path);
}

std::string HttpResponse::Problem() const {
  if (status == 0) return error;
  return Concat("HTTP ", status, ": ", ExplainAnswer(status, body));
}

std::string UrlEscape(std::string_view text) {
  const std::unique_ptr<char, decltype(&curl_free)> escaped(
      curl_easy_escape(nullptr, std::string(text).c_str(), 0), curl_free);
  return escaped.get();
}

}  // namespace muster::shim
