#include "serve/exposition.h"

#include <array>
#include <nlohmann/json.hpp>

#include "base/text.h"

namespace muster::shim {
namespace {

using Json = nlohmann::json;

// Writes the lines of one series. Its labels are `name="value"` with commas between them.
using SeriesWriter = std::string (*)(const std::string& name, const std::string& labels,
                                     const Json& value);

std::string Sample(const std::string& name, const std::string& labels, const Json& value) {
  return Concat(name, labels.empty() ? "" : Concat("{", labels, "}"), " ", value.dump(), "\n");
}

std::string WithLabel(const std::string& labels, std::string_view name, const std::string& value) {
  return Concat(labels, labels.empty() ? "" : ",", name, "=", Json(value).dump());
}

Json InSeconds(const Json& millis) { return millis.get<double>() / kSecond; }

std::int64_t CountIn(const Json& histogram, std::size_t buckets = SIZE_MAX) {
  const Json& counts = histogram.at("counts");
  std::int64_t total = 0;
  for (std::size_t i = 0; i < std::min(buckets, counts.size()); ++i)
    total += counts[i].get<std::int64_t>();
  return total;
}

std::string Flag(const std::string& name, const std::string& labels, const Json& value) {
  return Sample(name, labels, value == true ? 1 : 0);
}

std::string Seconds(const std::string& name, const std::string& labels, const Json& millis) {
  return Sample(name, labels, InSeconds(millis));
}

std::string Count(const std::string& name, const std::string& labels, const Json& histogram) {
  return Sample(name, labels, CountIn(histogram));
}

// The bounds are 2^i ms, for i from kFirst and below kEnd.
template <std::size_t kEnd, std::size_t kFirst = 0>
std::string Buckets(const std::string& name, const std::string& labels, const Json& histogram) {
  std::string text;
  for (std::size_t i = kFirst; i < kEnd; ++i) {
    const std::string bound = InSeconds(Millis{1} << i).dump();
    text += Sample(name + "_bucket", WithLabel(labels, "le", bound), CountIn(histogram, i + 1));
  }
  return text + Count(name + "_bucket", WithLabel(labels, "le", "+Inf"), histogram) +
         Seconds(name + "_sum", labels, histogram.at("sumMs")) +
         Count(name + "_count", labels, histogram);
}

struct Metric {
  std::string name;
  std::string_view type;
  std::string field;
  std::vector<std::string_view> labels;  // One for each level of objects in the field.
  std::string_view help;
  SeriesWriter write = Sample;
};

// The first three are kube-scheduler's own, with its labels and buckets.
// clang-format off
const std::array kMetrics = std::to_array<Metric>({
    {"scheduler_pending_async_api_calls", "gauge", "pending", {"call_type"},
     "Calls waiting to be sent."},
    {"scheduler_async_api_call_execution_total", "counter", "executions", {"call_type", "result"},
     "Calls that were sent and have ended.", Count},
    {"scheduler_async_api_call_execution_duration_seconds", "histogram", "executions",
     {"call_type", "result"}, "From a call's first request to its end.", Buckets<15>},

    {"muster_calls_total", "counter", "calls", {"call_type"}, "Calls accepted."},
    {"muster_call_results_total", "counter", "results", {"result"}, "Calls ended."},
    {"muster_writes_saved_total", "counter", "writesSaved", {},
     "Calls that were merged into another, or had nothing to write."},
    {"muster_requests_total", "counter", "requests", {}, "Requests sent for the module."},
    {"muster_retries_total", "counter", "retries", {}, "Requests that were repeated."},
    {"muster_requests_in_flight", "gauge", "inFlightCalls", {}, "Requests awaiting their answer."},

    {"muster_gangs", "gauge", "gangs", {"reason"}, "Gangs, by the reason of their condition."},
    {"muster_gang_wait_seconds", "histogram", "gangWaits", {"result"},
     "How long members were held, until their gang started or was turned away.", Buckets<21>},
    {"muster_reservations", "gauge", "reservations", {}, "Bind calls being held or bound."},

    {"muster_queue_used", "gauge", "queueUsed", {"queue", "resource"},
     "Requests of the pods that are bound."},
    {"muster_queue_held", "gauge", "queueHeld", {"queue", "resource"},
     "Requests of the jobs that are starting."},
    {"muster_queue_asked", "gauge", "queueAsked", {"queue", "resource"},
     "Requests of the other pods that wait."},
    {"muster_queue_reserved", "gauge", "queueReserved", {"queue", "resource"},
     "Room that is kept for jobs that wait."},
    {"muster_queue_idle", "gauge", "queueIdle", {"queue", "resource"},
     "The part of the reserved room that stands empty."},
    {"muster_queue_guaranteed", "gauge", "queueGuaranteed", {"queue", "resource"},
     "The queue's guarantee, where it has one."},
    {"muster_queue_limit", "gauge", "queueLimit", {"queue", "resource"},
     "The queue's limit, where it has one."},
    {"muster_queue_waiting_jobs", "gauge", "queueWaitingJobs", {"queue"}, "Jobs that wait."},
    {"muster_queue_wait_seconds", "histogram", "queueWaits", {"queue"},
     "From the creation of a job to its start.", Buckets<30, 10>},

    {"muster_pods", "gauge", "pods", {}, "Pods known."},
    {"muster_nodes", "gauge", "nodes", {}, "Nodes known."},
    {"muster_groups", "gauge", "groups", {}, "Pod groups known."},
    {"muster_recent_pods", "gauge", "loadEntries", {},
     "Pods counted as load on top of the samples."},
    {"muster_watch_age_seconds", "gauge", "watchAgeMs", {"resource"},
     "Since the API server last answered for the resource.", Seconds},
    {"muster_leading", "gauge", "leading", {}, "Whether this replica may write.", Flag},

    {"muster_module_memory_bytes", "gauge", "memory", {}, "The module's linear memory."},
    {"muster_module_restarts_total", "counter", "restarts", {},
     "Instances of the module that were lost."},
});
// clang-format on

std::string AllSeries(const Metric& metric, const Json& value) {
  std::vector<std::pair<std::string, const Json*>> series = {{"", &value}};
  for (const std::string_view label : metric.labels) {
    for (const auto& [labels, object] : std::exchange(series, {})) {
      for (const auto& [key, member] : object->items())
        series.emplace_back(WithLabel(labels, label, key), &member);
    }
  }
  std::string text;
  for (const auto& [labels, leaf] : series) text += metric.write(metric.name, labels, *leaf);
  return text;
}

// CPU is in cores, as in kube-state-metrics.
Json ByResource(const protocol::Resources& resources, Json amounts = Json::object()) {
  for (const auto& [name, amount] : resources)
    amounts[std::string(name)] =
        name == "cpu" ? Json(static_cast<double>(amount) / 1000) : Json(amount);
  return amounts;
}

void AddQueue(const protocol::QueueView& queue, Json& fields) {
  // A resource that has one of these series has them all, so that they can be set against each
  // other.
  Json zeros = Json::object();
  for (const auto* resources :
       {&queue.guaranteed, &queue.limit, &queue.used, &queue.held, &queue.asked, &queue.reserved}) {
    for (const auto& [resource, amount] : *resources) zeros[std::string(resource)] = 0;
  }
  const std::string name(queue.name);
  fields["queueUsed"][name] = ByResource(queue.used, zeros);
  fields["queueHeld"][name] = ByResource(queue.held, zeros);
  fields["queueAsked"][name] = ByResource(queue.asked, zeros);
  fields["queueReserved"][name] = ByResource(queue.reserved, zeros);
  fields["queueIdle"][name] = ByResource(queue.idle, zeros);
  fields["queueGuaranteed"][name] = ByResource(queue.guaranteed);
  fields["queueLimit"][name] = ByResource(queue.limit);
  fields["queueWaitingJobs"][name] = queue.waiting_jobs;
  fields["queueWaits"][name] = {{"sumMs", queue.waits.sum}, {"counts", queue.waits.counts}};
}

}  // namespace

std::string Exposition(const Readings& readings) {
  Json fields = {{"restarts", readings.module_restarts}, {"memory", readings.module_memory_bytes}};
  for (const std::string_view reply : {readings.stats, readings.metrics}) {
    if (!reply.empty()) fields.update(Json::parse(reply));
  }
  for (const protocol::QueueView& queue : readings.queues) AddQueue(queue, fields);
  std::string text;
  for (const Metric& metric : kMetrics) {
    if (!fields.contains(metric.field)) continue;
    text += Concat("# HELP ", metric.name, " ", metric.help, "\n# TYPE ", metric.name, " ",
                   metric.type, "\n", AllSeries(metric, fields[metric.field]));
  }
  return text;
}

}  // namespace muster::shim
