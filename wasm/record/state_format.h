// The names under which the module's state is stored. Recordings hold snapshots, and must open in
// every later release: a name may be added here, but one that changes needs a migration.
#pragma once

#include "engine/engine.h"

namespace muster {

// A friend of each class that has state. Groups are not stored, because the pods determine them.
struct StateFormat {
  // clang-format off
  static void Fields(ObjectName& s, auto&& f) { f("namespace", s.ns); f("name", s.name); }
  static void Fields(PodRef& s, auto&& f) { Fields(s.name, f); f("uid", s.uid); }
  static void Fields(Resources& s, auto&& f) {
    f("cpu", s.cpu); f("memory", s.memory); f("extended", s.extended);
  }
  static void Fields(TokenBucket& s, auto&& f) { f("spent", s.spent); f("asOf", s.as_of); }
  static void Fields(Histogram& s, auto&& f) { f("counts", s.counts); f("sum", s.sum); }
  static void Fields(DurationsByResult& s, auto&& f) {
    f("success", s.success); f("error", s.error);
  }

  // Pods.
  static void Fields(Demand& s, auto&& f) {
    f("requests", s.requests); f("limits", s.cpu_limits_and_overhead);
    f("unlimited", s.cpu_requests_without_limit); f("unsized", s.containers_without_cpu);
  }
  static void Fields(Condition& s, auto&& f) {
    f("type", s.type); f("status", s.status); f("reason", s.reason); f("message", s.message);
    f("since", s.last_transition); f("probed", s.last_probe);
    f("generation", s.observed_generation);
  }
  static void Fields(GroupKey& s, auto&& f) {
    f("namespace", s.ns); f("name", s.name); f("source", s.source); f("podGroup", s.pod_group);
    f("replicaKey", s.replica_key);
  }
  static void Fields(Pod& s, auto&& f) {
    Fields(s.ref, f);
    f("node", s.node); f("scheduler", s.scheduler_name); f("kueueGroup", s.kueue_group);
    f("version", s.version); f("created", s.created); f("demand", s.demand);
    f("conditions", s.status.conditions); f("nominated", s.status.nominated_node);
    f("group", s.membership.key); f("owner", s.membership.owner); f("count", s.membership.count);
    f("countOverrides", s.membership.count_overrides); f("staged", s.membership.staged);
    f("priority", s.priority); f("phase", s.phase); f("gated", s.gated);
    f("terminating", s.terminating); f("kueueFinalizer", s.has_kueue_finalizer);
    f("assumedNode", s.assumed_node); f("listing", s.last_listing); f("answer", s.answer);
  }

  // Groups and gangs.
  static void Fields(GroupObject::Size& s, auto&& f) {
    f("podGroup", s.pod_group); f("minimum", s.minimum);
  }
  static void Fields(GroupObject& s, auto&& f) {
    Fields(s.name, f);
    f("resource", s.resource); f("sizes", s.sizes); f("timeout", s.timeout);
    f("forPodGroup", s.for_pod_group); f("controllingPod", s.controlling_pod);
    f("listing", s.last_listing);
  }
  static void Fields(Progress& s, auto&& f) {
    f("placed", s.placed); f("unfit", s.unfit); f("unfitBecause", s.unfit_because);
  }
  static void Fields(Gang& s, auto&& f) {
    f("held", s.held); f("attemptBegan", s.attempt_began); f("deadline", s.deadline);
    f("priority", s.priority); f("created", s.created); f("minimum", s.minimum);
    f("expiries", s.expiries); f("atLastExpiry", s.at_last_expiry);
    f("backoffBegan", s.backoff_began); f("backoffUntil", s.backoff_until);
    f("beatenBy", s.beaten_by); f("owedSince", s.owed_since); f("wakes", s.wakes);
    f("hungUpAfter", s.hung_up_after); f("wasComplete", s.was_complete);
  }
  static void Fields(Gangs& s, auto&& f) {
    f("gangs", s.gangs_); f("attempting", s.attempting_); f("losers", s.losers_);
    f("awaitingNode", s.awaiting_node_); f("awaitingDeparture", s.awaiting_departure_);
    f("timers", s.timers_); f("wakes", s.wakes_);
  }
  static void Fields(ReportSchedule::Entry& s, auto&& f) {
    f("ready", s.report.ready); f("reason", s.report.reason); f("message", s.report.message);
    f("rounds", s.rounds);
  }
  static void Fields(Reservations::Reservation& s, auto&& f) {
    f("id", s.id); f("pod", s.pod); f("node", s.node); f("since", s.since); f("step", s.step);
    f("group", s.group);
  }

  // Load.
  static void Fields(Sample& s, auto&& f) {
    f("end", s.end); f("cpu", s.cpu); f("cpuAverage", s.cpu_average); f("cpuStd", s.cpu_deviation);
    f("memory", s.memory); f("memoryStd", s.memory_deviation); f("firstRead", s.first_read);
  }
  static void Fields(Node& s, auto&& f) {
    f("name", s.name); f("uid", s.uid); f("capacity", s.capacity); f("allocatable", s.allocatable);
    f("cordoned", s.cordoned); f("taints", s.taints); f("published", s.published);
    f("listing", s.last_listing);
  }
  static void Fields(RecentPod& s, auto&& f) {
    f("demand", s.demand); f("at", s.at); f("assumed", s.assumed);
  }
  static void Fields(LoadTracker::Entry& s, auto&& f) {
    f("node", s.node); f("polled", s.polled); f("pods", s.pods); f("capacity", s.load.capacity);
    f("allocatable", s.load.allocatable); f("sample", s.load.sample); f("recent", s.load.recent);
    f("requestedCpu", s.load.requested_cpu); f("requestedMemory", s.load.requested_memory);
    f("requestedExtended", s.load.requested_extended);
  }
  static void Fields(LoadTracker& s, auto&& f) {
    f("entries", s.entries_); f("cleanups", s.cleanups_); f("nodes", s.node_count_);
  }
  static void Fields(LoadPublisher::Written& s, auto&& f) {
    f("sample", s.sample); f("inFlight", s.in_flight);
  }
  static void Fields(LoadPublisher& s, auto&& f) {
    f("queue", s.queue_); f("written", s.written_); f("pausedUntil", s.paused_until_);
  }

  // Routing.
  static void Fields(ReconcileKey& s, auto&& f) { Fields(s.name, f); f("group", s.group); }
  static void Fields(WorkQueue::State& s, auto&& f) {
    f("dirty", s.dirty); f("running", s.running); f("failures", s.failures);
  }
  static void Fields(Router& s, auto&& f) {
    f("enabled", s.enabled_); f("limit", s.limit_);
    f("awaited", s.expectations_.awaited_); f("expectations", s.expectations_.size_);
    f("order", s.queue_.order_); f("keys", s.queue_.states_); f("retries", s.queue_.retries_);
    f("retryBudget", s.queue_.retry_budget_);
  }

  // Calls.
  static void Fields(StatusPatch& s, auto&& f) {
    f("conditions", s.conditions); f("nomination", s.nomination); f("wake", s.wake);
  }
  static void Fields(Retries& s, auto&& f) {
    f("failures", s.failures); f("throttles", s.throttles);
  }
  static void Fields(Ending& s, auto&& f) {
    f("outcome", s.outcome); f("code", s.code); f("message", s.message); f("status", s.status);
    f("by", s.by);
  }
  static void Fields(PodCalls::Call& s, auto&& f) {
    f("caller", s.ticket.caller); f("id", s.ticket.id); f("notBefore", s.not_before);
    f("firstSent", s.first_sent); f("retries", s.retries); f("maybeStored", s.maybe_stored);
  }
  static void Fields(PodCalls::Patch& s, auto&& f) {
    Fields(static_cast<PodCalls::Call&>(s), f);
    f("wanted", s.wanted); f("sent", s.sent); f("beforeBinding", s.before_binding);
  }
  static void Fields(PodCalls::Binding& s, auto&& f) {
    Fields(static_cast<PodCalls::Call&>(s), f);
    f("node", s.node); f("persistUntil", s.persist_until); f("unsettled", s.unsettled);
    f("readRetries", s.read_retries);
  }
  static void Fields(UnseenWrites& s, auto&& f) {
    f("stored", s.stored); f("version", s.version); f("boundTo", s.bound_to);
    f("boundAt", s.bound_at); f("inDoubt", s.in_doubt); f("expires", s.expires);
  }
  static void Fields(PodCalls& s, auto&& f) {
    f("pod", s.ref_); f("patch", s.patches_.started); f("nextPatch", s.patches_.waiting);
    f("binding", s.bindings_.started); f("nextBinding", s.bindings_.waiting);
    f("inFlight", s.in_flight_); f("unseen", s.unseen_); f("cancelled", s.cancelled_);
  }
  static void Fields(CallQueue& s, auto&& f) {
    f("timers", s.timers_); f("bindingsInARow", s.bindings_in_a_row_); f("pending", s.pending_);
    f("accepted", s.counters_.accepted); f("ended", s.counters_.ended);
    f("executions", s.counters_.executions); f("retries", s.counters_.retries);
  }
  static void Fields(Throttle::Flight& s, auto&& f) {
    f("subject", s.subject); f("forNode", s.for_node); f("sent", s.sent);
  }
  static void Fields(Throttle& s, auto&& f) {
    f("bucket", s.bucket_); f("flights", s.flights_); f("lastNumber", s.last_number_);
  }

  // The engine.
  static void Fields(Source& s, auto&& f) {
    f("next", s.next); f("resourceVersion", s.resource_version); f("continue", s.continue_token);
    f("notBefore", s.not_before); f("listing", s.listing); f("listed", s.listed);
    f("failing", s.failing); f("failures", s.failures); f("watchBegan", s.watch_began);
    f("lastHeard", s.last_heard);
  }
  static void Fields(Lease& s, auto&& f) {
    Fields(s.name, f);
    f("holder", s.holder); f("duration", s.duration); f("renewed", s.renewed);
    f("seen", s.seen); f("listing", s.last_listing);
  }
  static void Fields(Leadership& s, auto&& f) { f("lease", s.lease_); f("heard", s.heard_); }
  static void Fields(LeaseSettings& s, auto&& f) { Fields(s.name, f); f("holder", s.host); }
  static void Fields(ScoringSettings& s, auto&& f) {
    f("formula", s.formula); f("target", s.target_utilization);
    f("defaultCpu", s.default_cpu_request); f("multiplier", s.request_multiplier);
    f("margin", s.variance_margin); f("sensitivity", s.variance_sensitivity);
    f("maxSampleAge", s.max_sample_age); f("extendedResources", s.extended_resources);
  }
  static void Fields(Limits& s, auto&& f) {
    f("pods", s.pods); f("nodes", s.nodes); f("groupObjects", s.group_objects);
    f("pendingCalls", s.pending_calls); f("reservations", s.reservations);
    f("expectations", s.expectations); f("reconcileKeys", s.reconcile_keys);
  }
  static void Fields(Config& s, auto&& f) {
    f("qps", s.throttle.rate.per_second); f("burst", s.throttle.rate.burst);
    f("maxInFlight", s.throttle.max_in_flight); f("requestTimeout", s.throttle.timeout);
    f("seed", s.seed); f("reconcile", s.reconcile); f("gangTimeout", s.gang_timeout);
    f("schedulerNames", s.scheduler_names); f("sources", s.sources); f("lease", s.lease);
    f("publishLoad", s.publish_load); f("scoring", s.scoring); f("limits", s.limits);
  }
  static void Fields(Engine& s, auto&& f) {
    Cluster& c = s.cluster_;
    f("config", c.config); f("now", c.now); f("jitter", c.jitter.state); f("sources", c.sources);
    f("groupObjects", c.groups.objects_); f("gangs", c.gangs); f("load", c.load);
    f("publisher", c.publisher); f("router", c.router); f("calls", c.calls);
    f("throttle", s.throttle_); f("reservations", s.reservations_.by_uid_);
    f("podDeadlines", s.reservations_.pod_deadlines_); f("lostNodes", s.reservations_.lost_nodes_);
    f("reports", s.reporter_.schedule_.entries_); f("reportsDue", s.reporter_.schedule_.due_);
    f("liveIds", s.live_ids_); f("wasSynced", s.was_in_charge_); f("closed", s.closed_);
    f("leadership", c.leadership); f("gangWaits", s.reservations_.waits_);
  }
  // clang-format on

  // The whole state: the fields above, and the two stores whose elements point to one another.
  static void Save(json::Writer& out, const Engine& engine);
  static void Load(json::Reader& in, Engine& engine);
};

}  // namespace muster
