#include "serve/monitoring.h"

#include <array>

#include "base/text.h"
#include "serve/stats.h"

namespace muster::shim {
namespace {

struct Metric {
  std::string_view name;
  std::string_view field;
  std::string_view label;  // If the field is an object of counts.
  std::string_view help;
};

constexpr std::array kMetrics = std::to_array<Metric>({
    {"scheduler_pending_async_api_calls", "pending", "call_type", "Calls waiting to be sent."},
    {"muster_calls_total", "calls", "call_type", "Calls accepted."},
    {"muster_call_results_total", "results", "result", "Calls ended."},
    {"muster_requests_total", "requests", "", "Requests sent for the module."},
    {"muster_retries_total", "retries", "", "Requests that were repeated."},
    {"muster_requests_in_flight", "inFlightCalls", "", "Requests awaiting their answer."},
    {"muster_reservations", "reservations", "", "Bind calls being held or bound."},
    {"muster_pods", "pods", "", "Pods known."},
    {"muster_nodes", "nodes", "", "Nodes known."},
    {"muster_groups", "groups", "", "Pod groups known."},
    {"muster_recent_pods", "loadEntries", "", "Pods counted as load on top of the samples."},
    {"muster_module_restarts_total", "restarts", "", "Instances of the module that were lost."},
});

std::string Exposition(const Stats& stats) {
  std::string text;
  for (const Metric& metric : kMetrics) {
    text += Concat("# HELP ", metric.name, " ", metric.help, "\n# TYPE ", metric.name,
                   metric.name.ends_with("_total") ? " counter\n" : " gauge\n");
    const std::string prefix = Concat(metric.field, ".");
    for (const auto& [field, value] : stats.numbers) {
      if (field == metric.field) {
        text += Concat(metric.name, " ", value, "\n");
      } else if (field.starts_with(prefix)) {
        text += Concat(metric.name, "{", metric.label, "=\"", field.substr(prefix.size()), "\"} ",
                       value, "\n");
      }
    }
  }
  return text;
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
    AskStats(host, [call, restarts = host.restarts()](Stats stats) {
      stats.numbers["restarts"] = restarts;
      call->Respond(200, "text/plain; version=0.0.4; charset=utf-8", Exposition(stats));
    });
  } else {
    call->RespondText(404, "the routes are /metrics, /healthz and /readyz");
  }
}

}  // namespace muster::shim
