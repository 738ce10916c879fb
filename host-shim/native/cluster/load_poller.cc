#include "cluster/load_poller.h"

#include <utility>

#include "log.h"
#include "runtime/embedding.h"

namespace muster::shim {
namespace {

constexpr std::int64_t kNodesInPage = 500;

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

struct NodesPage {
  std::int64_t total = 0;
  bool any_known = false;
  bool any_measured = false;
};

NodesPage ReadNodesPage(std::string_view text) {
  NodesPage page;
  json::Reader in(text);
  const auto read_node = [&] {
    bool known = false;
    bool fresh = false;
    in.Object([&](std::string_view key) {
      if (key == "known") known = in.Bool();
      else if (key == "fresh") fresh = in.Bool();
    });
    page.any_known |= known;
    page.any_measured |= known && fresh;
  };
  in.Object([&](std::string_view key) {
    if (key == "total") page.total = in.Int32(0);
    else if (key == "items") in.Array(read_node);
  });
  return page;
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
             [&](const OutputLine& error) { refusal = error.message; });
  if (!refusal.empty()) return Complain(refusal);
  CheckNodes(0, /*any_known=*/false);
}

void LoadPoller::CheckNodes(std::int64_t offset, bool any_known) {
  const auto fields = [&](json::Writer& out) {
    out.Field("what", "nodes");
    out.Field("offset", offset);
    out.Field("limit", kNodesInPage);
  };
  host_.Ask("query", fields, [this, offset, any_known](const OutputLine& reply) {
    const NodesPage page = ReadNodesPage(reply.value);
    if (page.any_measured) {
      if (std::exchange(failing_, false)) Log(Level::kInfo, "reading node load again");
    } else if (offset + kNodesInPage < page.total) {
      CheckNodes(offset + kNodesInPage, any_known || page.any_known);
    } else if (any_known || page.any_known) {
      Complain("it is empty or out of date, or its hosts are not named as the nodes are");
    }
  });
}

void LoadPoller::Complain(std::string_view problem) {
  Log(std::exchange(failing_, true) ? Level::kDebug : Level::kWarn, "cannot read node load from ",
      path_, ": ", problem);
}

}  // namespace muster::shim
