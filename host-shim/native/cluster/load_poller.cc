#include "cluster/load_poller.h"

#include <utility>

#include "log.h"
#include "runtime/embedding.h"

namespace muster::shim {

LoadPoller::LoadPoller(EventLoop& loop, Host& host, HttpClient& client, std::string path,
                       Millis interval)
    : host_(host), client_(client), path_(std::move(path)), interval_(interval), timer_(loop) {}

void LoadPoller::Poll() {
  client_.Start({.path = path_, .timeout = 55 * kSecond}, [this](const HttpResponse& response) {
    timer_.After(interval_, [this] { Poll(); });
    OnResponse(response);
  });
}

void LoadPoller::OnResponse(const HttpResponse& response) {
  if (!response.ok()) return Complain(response.Problem());
  const auto document = Embeddable(response.body);
  if (!document) return Complain(Concat("it is not JSON: ", document.error().Message()));
  const std::string previous = std::exchange(last_problem_, {});
  host_.Send(Operation("metrics", [&](json::Writer& out) { out.Key("data").Raw(*document); }), {},
             [this, previous](const OutputLine& error) {
               last_problem_ = previous;
               Complain(error.message);
             });
  if (!previous.empty() && last_problem_.empty()) Log(Level::kInfo, "reading node load again");
}

void LoadPoller::Complain(std::string_view problem) {
  const bool repeated = !std::exchange(last_problem_, problem).empty();
  Log(repeated ? Level::kDebug : Level::kWarn, "cannot read node load from ", path_, ": ", problem);
}

}  // namespace muster::shim
