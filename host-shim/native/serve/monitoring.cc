#include "serve/monitoring.h"

#include <tuple>
#include <utility>
#include <vector>

#include "serve/exposition.h"

namespace muster::shim {
namespace {

using protocol::RawJson;

void ServeMetrics(Host& host, const std::shared_ptr<Exchange>& call) {
  std::vector<protocol::QueueView> queues;
  // There are none while the module is down, or if it is of ABI 1.0.
  std::ignore = host.ForEachItem<protocol::QueueView>([&](protocol::QueueView queue) {
    queues.push_back(std::move(queue));
    return true;
  });
  host.Query<RawJson>("stats", [&host, call, queues](const Answer<RawJson>& first) {
    host.Query<RawJson>("metrics", [&host, call, queues, stats = first.value_or(RawJson{})](
                                       const Answer<RawJson>& second) {
      call->Respond(200, "text/plain; version=0.0.4; charset=utf-8",
                    Exposition({stats.text, second.value_or(RawJson{}).text, queues,
                                host.restarts(), host.MemoryBytes()}));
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
    host.Query<protocol::Stats>("stats", [call](const Answer<protocol::Stats>& stats) {
      if (stats && stats->ready) return call->RespondText(200, "ok");
      call->RespondText(503, "pods or nodes are not listed yet, or their watch is failing");
    });
  } else if (call->path() == "/metrics") {
    ServeMetrics(host, call);
  } else {
    call->RespondText(404, "the routes are /metrics, /healthz and /readyz");
  }
}

}  // namespace muster::shim
