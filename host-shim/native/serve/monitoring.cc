#include "serve/monitoring.h"

#include <utility>

#include "serve/exposition.h"
#include "serve/stats.h"

namespace muster::shim {
namespace {

void Query(Host& host, std::string_view what, Host::Handler on_answer) {
  host.Ask("query", [&](json::Writer& out) { out.Field("what", what); }, std::move(on_answer));
}

void ServeMetrics(Host& host, const std::shared_ptr<Exchange>& call) {
  Query(host, "stats", [&host, call](const OutputLine& first) {
    Query(host, "metrics", [&host, call, stats = first.value](const OutputLine& second) {
      call->Respond(200, "text/plain; version=0.0.4; charset=utf-8",
                    Exposition({stats, second.value, host.restarts(), host.MemoryBytes()}));
    });
  });
}

}  // namespace

void ServeMonitoring(Host& host, const std::shared_ptr<Exchange>& call) {
  if (call->method() != "GET") {
    call->RespondText(405, "the method must be GET");
  } else if (call->path() == "/healthz") {
    call->RespondText(200, "ok");
  } else if (call->path() == "/readyz") {
    AskStats(host, [call](const Stats& stats) {
      if (stats.ready) return call->RespondText(200, "ok");
      call->RespondText(503, "pods or nodes are not listed yet, or their watch is failing");
    });
  } else if (call->path() == "/metrics") {
    ServeMetrics(host, call);
  } else {
    call->RespondText(404, "the routes are /metrics, /healthz and /readyz");
  }
}

}  // namespace muster::shim
