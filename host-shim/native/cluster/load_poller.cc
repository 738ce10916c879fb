#include "cluster/load_poller.h"

#include <utility>

#include "runtime/embedding.h"
#include "support/log.h"

namespace muster::shim {
namespace {

constexpr std::int32_t kNodesInPage = 500;

// load-watcher prints a value as Go does even where JSON has no such number, as for a host whose
// average is over no points. That host must not cost all the others their samples.
std::string WithFiniteValues(std::string document) {
  constexpr std::string_view kKey = R"("value":)";
  for (auto at = document.find(kKey); at != std::string::npos; at = document.find(kKey, at)) {
    at += kKey.size();
    for (const std::string_view word : {"NaN", "+Inf", "-Inf"}) {
      if (document.compare(at, word.size(), word) == 0) document.replace(at, word.size(), "null");
    }
  }
  return document;
}

// Neither source says what is wrong in these, its most common failures.
std::string ProblemWith(std::string_view path, const HttpResponse& response) {
  const bool from_api_server = path.starts_with("/apis/");
  if (from_api_server && response.status == 404) return "HTTP 404: metrics-server is not installed";
  if (from_api_server || response.status == 0 || !response.body.empty()) return response.Problem();
  return Concat("HTTP ", response.status,
                response.status == 500 ? ": load-watcher has had no data from its provider" : "");
}

}  // namespace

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
  if (!response.ok()) return Complain(ProblemWith(path_, response));
  const auto document = Embeddable(WithFiniteValues(response.body));
  if (!document) return Complain(Concat("it is not JSON: ", document.error().Message()));
  // This runs from the loop, never from a handler, so an error comes before Send returns.
  std::string refusal;
  host_.Send(Operation("metrics", [&](json::Writer& out) { out.Key("data").Raw(*document); }), {},
             [&](const protocol::Error& error) { refusal = error.message; });
  if (!refusal.empty()) return Complain(refusal);
  CheckNodes();
}

void LoadPoller::CheckNodes() {
  bool any_known = false;
  bool any_measured = false;
  const auto look_at = [&](const protocol::NodeView& node) {
    any_known = any_known || node.known;
    any_measured = node.known && node.fresh == true;
    return !any_measured;
  };
  if (!host_.ForEachItem<protocol::NodeView>(look_at, kNodesInPage)) return;
  if (any_measured) {
    if (std::exchange(failing_, false)) Log(Level::kInfo, "reading node load again");
  } else if (any_known) {
    Complain("it is empty or out of date, or its hosts are not named as the nodes are");
  }
}

void LoadPoller::Complain(std::string_view problem) {
  Log(std::exchange(failing_, true) ? Level::kDebug : Level::kWarn, "cannot read node load from ",
      path_, ": ", problem);
}

}  // namespace muster::shim
