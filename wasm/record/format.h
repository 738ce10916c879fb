// The names under which the module's facts are stored. Recordings hold snapshots, and must open in
// every later release: a name may be added here, but one that changes needs a new version and a
// step from the old one.
#pragma once

#include "engine/state.h"

namespace muster {

struct Format {
  static constexpr bool kAbsentMeansZero = false;

  // clang-format off
  static void Fields(ObjectName& s, auto&& f) { f("namespace", s.ns); f("name", s.name); }
  static void Fields(PodRef& s, auto&& f) { Fields(s.name, f); f("uid", s.uid); }
  static void Fields(TokenBucket& s, auto&& f) { f("spent", s.spent); f("asOf", s.as_of); }
  static void Fields(Histogram& s, auto&& f) { f("counts", s.counts); f("sum", s.sum); }
  static void Fields(DurationsByResult& s, auto&& f) {
    f("success", s.success); f("error", s.error);
  }

  // Pods.
  static void Fields(HostPort& s, auto&& f) {
    f("number", s.number); f("protocol", s.protocol); f("address", s.address);
  }
  static void CpuUse(Demand& s, auto&& f) {
    f("limits", s.cpu_limits_and_overhead); f("unlimited", s.cpu_requests_without_limit);
    f("unsized", s.containers_without_cpu);
  }
  static void Fields(Demand& s, auto&& f) {
    f("requests", s.requests); f("hostPorts", s.host_ports); f("claimsDevices", s.claims_devices);
    CpuUse(s, f);
  }
  static void Fields(Requirement& s, auto&& f) {
    f("key", s.key); f("operator", s.op); f("values", s.values);
  }
  static void Fields(NodeSelectorTerm& s, auto&& f) {
    f("labels", s.on_labels); f("name", s.on_name);
  }
  static void Fields(Toleration& s, auto&& f) {
    f("key", s.key); f("value", s.value); f("effect", s.effect); f("operator", s.op);
  }
  static void Fields(Constraints::Preference& s, auto&& f) {
    f("weight", s.weight); f("term", s.term);
  }
  static void Fields(PodAffinityTerm& s, auto&& f) {
    f("topologyKey", s.topology_key); f("selector", s.selector);
  }
  static void Fields(Constraints& s, auto&& f) {
    f("nodeSelector", s.node_selector); f("nodeAffinity", s.node_affinity);
    f("preferences", s.preferences); f("tolerations", s.tolerations);
    f("besidePeers", s.beside_peers); f("apartFromPeers", s.apart_from_peers);
    f("repelled", s.repelled);
    f("hasUncheckedRules", s.has_unchecked_rules); f("hasUncheckedWishes", s.has_unchecked_wishes);
  }
  static void Fields(TopologyRequest& s, auto&& f) {
    f("required", s.required); f("preferred", s.preferred); f("unsupported", s.unsupported);
  }
  static void Fields(Rank& s, auto&& f) { f("replica", s.replica); f("index", s.index); }
  static void Fields(Shape& s, auto&& f) { f("demand", s.demand); f("constraints", s.constraints); }
  static void Fields(Condition& s, auto&& f) {
    f("type", s.type); f("status", s.status); f("reason", s.reason); f("message", s.message);
    f("since", s.last_transition); f("probed", s.last_probe);
    f("generation", s.observed_generation);
  }
  static void Fields(GroupKey& s, auto&& f) {
    f("namespace", s.ns); f("name", s.name); f("source", s.source); f("podGroup", s.pod_group);
    f("replicaKey", s.replica_key);
  }
  static void Fields(RoleMinimum& s, auto&& f) { f("role", s.role); f("count", s.count); }
  static void Fields(Role& s, auto&& f) {
    f("name", s.name); f("leads", s.leads); f("rayCluster", s.ray_cluster);
    f("minimums", s.minimums);
  }
  static void Fields(Membership& s, auto&& f) {
    f("group", s.key); f("owner", s.incarnation.owner); f("revision", s.incarnation.revision);
    f("lineage", s.lineage); f("role", s.role); f("count", s.count);
    f("countOverrides", s.count_overrides); f("staged", s.staged); f("maker", s.maker);
    f("topology", s.topology);
  }
  static void Fields(Owner& s, auto&& f) {
    f("apiVersion", s.api_version); f("kind", s.kind); f("name", s.name); f("uid", s.uid);
  }
  static void Fields(QueueTerms& s, auto&& f) {
    f("queue", s.queue); f("peerQueue", s.peer_queue); f("runTime", s.run_time);
    f("badRunTime", s.bad_run_time); f("service", s.is_service); f("protected", s.is_protected);
    f("neverPreempts", s.never_preempts); f("owner", s.owner);
  }
  static void Fields(Pod& s, auto&& f) {
    AllButShape(s, f); Fields(s.shape, f); f("volumeClaims", s.volume_claims);
    f("terms", s.terms); f("labels", s.labels); f("goneBy", s.gone_by); f("marked", s.is_marked);
    f("chosen", s.is_chosen);
  }
  static void AllButShape(Pod& s, auto&& f) {
    Fields(s.ref, f);
    f("node", s.node); f("scheduler", s.scheduler_name); f("kueueGroup", s.kueue_group);
    f("version", s.version); f("created", s.created);
    f("conditions", s.status.conditions); f("nominated", s.status.nominated_node);
    Fields(s.membership, f); f("rank", s.rank);
    f("priority", s.priority); f("phase", s.phase); f("gated", s.gated);
    f("terminating", s.terminating); f("kueueFinalizer", s.has_kueue_finalizer);
    f("assumedNode", s.assumed_node); f("listing", s.last_listing); f("answer", s.answer);
  }

  // Claims and volumes.
  static void Fields(ObjectHead& s, auto&& f) {
    Fields(s.name, f); f("resource", s.resource); f("listing", s.last_listing);
  }
  static void Fields(ClaimNames& s, auto&& f) { f("names", s.names); f("hasDisk", s.has_disk); }
  static void Fields(VolumeClaim& s, auto&& f) {
    Fields(static_cast<ObjectHead&>(s), f);
    f("volume", s.volume); f("selectedNode", s.selected_node);
  }
  static void Fields(Volume& s, auto&& f) {
    Fields(static_cast<ObjectHead&>(s), f);
    f("claim", s.claim); f("nodeAffinity", s.node_affinity);
  }
  static void Fields(DeviceClaim& s, auto&& f) {
    Fields(static_cast<ObjectHead&>(s), f);
    f("uid", s.uid); f("version", s.version); f("owner", s.owner); f("use", s.use);
  }
  static void Fields(DisruptionBudget& s, auto&& f) {
    Fields(static_cast<ObjectHead&>(s), f);
    f("selector", s.selector); f("allowed", s.allowed); f("desiredHealthy", s.desired_healthy);
  }
  static constexpr auto Alternatives(const OtherObject&) {
    return Names("group", "volumeClaim", "volume", "deviceClaim", "disruptionBudget");
  }
  static void Fields(Reclaimer::Task& s, auto&& f) {
    f("version", s.version); f("step", s.step); f("inFlight", s.in_flight);
    f("mayBeFreed", s.may_be_freed); f("failures", s.failures);
  }
  static void Fields(Reclaimer::State& s, auto&& f) { f("tasks", s.tasks); f("due", s.due); }

  // Groups and gangs.
  static void Fields(GroupObject::Size& s, auto&& f) {
    f("podGroup", s.pod_group); f("minimum", s.minimum);
  }
  static void Fields(JobStatus& s, auto&& f) {
    Fields(s.membership, f); f("parallelism", s.parallelism); f("succeeded", s.succeeded);
  }
  static void Fields(GroupObject& s, auto&& f) {
    Fields(static_cast<ObjectHead&>(s), f);
    f("sizes", s.sizes); f("timeout", s.timeout);
    f("forPodGroup", s.for_pod_group); f("controllingPod", s.controlling_pod);
    f("roles", s.roles); f("job", s.job); f("topology", s.topology); f("queue", s.queue);
  }
  static void Fields(Progress& s, auto&& f) {
    f("placed", s.placed); f("unfit", s.unfit); f("unfitBecause", s.unfit_because);
    f("shortRole", s.short_role);
  }
  static void Fields(Turn& s, auto&& f) {
    f("job", s.job); f("split", s.is_split); f("priority", s.priority); f("created", s.created);
    f("since", s.since); f("runTime", s.run_time);
  }
  static void Fields(NodeSet& s, auto&& f) { f("names", s.names); }
  static void Fields(Exclusion& s, auto&& f) {
    f("shape", s.shape); f("volumeClaims", s.volume_claims); f("nodes", s.nodes);
  }
  static void Fields(Start& s, auto&& f) {
    f("topology", s.topology); f("requiredLevel", s.required_level); f("awaited", s.awaited);
    f("steered", s.steered); f("toRequeue", s.to_requeue); f("loose", s.is_loose);
    f("mayHaveRivals", s.may_have_rivals); f("overtakes", s.overtakes);
    f("nominates", s.nominates);
    f("plannedAt", s.planned_at); f("stallsAt", s.stalls_at); f("inVain", s.offered_in_vain);
  }
  static void History(Gang& s, auto&& f) {
    f("held", s.held); f("deadline", s.deadline); f("minimum", s.minimum);
    f("expiries", s.expiries); f("atLastExpiry", s.at_last_expiry);
    f("backoffBegan", s.backoff_began); f("backoffUntil", s.backoff_until);
    f("beatenBy", s.beaten_by); f("wakes", s.requeues); f("hungUpAfter", s.hung_up_after);
    f("wasComplete", s.was_complete);
  }
  static void Fields(Gang& s, auto&& f) {
    f("firstSeen", s.first_seen); f("hasHadPlan", s.has_had_plan);
    f("state", s.state); f("turn", s.turn); f("start", s.start); f("lastExpiry", s.last_expiry);
    f("exclusions", s.exclusions); History(s, f);
  }
  static void Fields(Gangs::State& s, auto&& f) {
    f("gangs", s.gangs); f("claims", s.claims); f("queue", s.lineup); f("requeues", s.requeues);
    f("awaitingNode", s.awaiting_node); f("awaitingDeparture", s.awaiting_departure);
    f("lastOffer", s.last_offer); f("lull", s.lull);
  }
  static void Fields(ReportSchedule::Entry& s, auto&& f) {
    f("ready", s.report.ready); f("reason", s.report.reason); f("message", s.report.message);
    f("passing", s.report.is_passing); f("rounds", s.rounds); f("due", s.due);
  }
  static void Fields(BindCall& s, auto&& f) {
    f("id", s.id); f("pod", s.pod); f("node", s.node); f("since", s.since); f("step", s.step);
    f("group", s.group); f("givesUpAt", s.gives_up_at); f("nodeIsLost", s.node_is_lost);
  }
  static void Fields(BindCalls::State& s, auto&& f) {
    f("calls", s.calls); f("lostNodes", s.lost_nodes); f("waits", s.waits);
  }

  // The queue, and preemption.
  static void Fields(Verdict& s, auto&& f) { f("kind", s.kind); f("why", s.why); f("pool", s.pool); }
  static void Fields(JobQueue::Line& s, auto&& f) {
    f("turns", s.turns); f("verdict", s.verdict); f("next", s.due); f("behind", s.behind);
    f("obstacle", s.obstacle); f("whyNoVictims", s.why_no_victims);
    f("nodesVersion", s.nodes_version);
  }
  static void Fields(Usage& s, auto&& f) {
    f("requests", s.requests); f("pods", s.pods); f("hostPorts", s.host_ports);
  }
  static void Fields(Reservation& s, auto&& f) {
    f("turn", s.turn); f("queue", s.queue); f("pool", s.pool); f("request", s.request);
    f("room", s.room); f("awaited", s.awaited); f("start", s.start); f("headroom", s.headroom);
    f("since", s.patience.since); f("lapses", s.patience.lapses);
    f("lapsed", s.patience.is_lapsed); f("firm", s.is_firm); f("due", s.review_at);
    f("restsUntil", s.rests_until); f("cap", s.cap);
  }
  static void Fields(Dispatcher::News& s, auto&& f) {
    f("freedNodes", s.freed_nodes); f("muchIsFreed", s.much_is_freed);
    f("nodes", s.nodes_have_changed); f("service", s.service_has_left);
    f("shares", s.shares_have_moved); f("reservations", s.reservations_have_changed);
  }
  static void Fields(Dispatcher::State& s, auto&& f) {
    f("lines", s.lines); f("reservations", s.reservations); f("news", s.news);
    f("due", s.retry_preemption_at); f("nodesVersion", s.nodes_version);
    f("unsettled", s.is_unsettled);
  }
  static void Fields(Bulletin::Answer& s, auto&& f) {
    f("reason", s.reason); f("message", s.message); f("at", s.told_at);
  }
  static void Fields(Bulletin::State& s, auto&& f) {
    f("answers", s.answers); f("writes", s.writes); f("nextGreeting", s.next_greeting);
    f("due", s.next_review); f("greetingsRestUntil", s.greetings_rest_until);
    f("reviewsRestUntil", s.reviews_rest_until);
  }
  static void Fields(Lineup::State& s, auto&& f) {
    f("dispatcher", s.dispatcher); f("bulletin", s.bulletin); f("waits", s.journal.waits);
    f("haveReserved", s.journal.have_reserved); f("unfiled", s.unfiled);
    f("backfilled", s.journal.backfilled);
  }
  static void Fields(Evictions::Eviction& s, auto&& f) {
    f("preemptor", s.preemptor); f("step", s.step); f("victims", s.victims);
    f("pending", s.pending);
  }
  static void Fields(Evictions::State& s, auto&& f) {
    f("evictions", s.evictions); f("due", s.due); f("strays", s.strays); f("spared", s.spared);
    f("lacksRight", s.lacks_right);
  }
  static void Fields(Events::Entry& s, auto&& f) {
    f("namespace", s.ns); f("about", s.about); f("warning", s.is_warning); f("reason", s.reason);
    f("message", s.message); f("at", s.at);
  }
  static void Fields(Queue& s, auto&& f) {
    f("name", s.name); f("namespaces", s.namespaces); f("guaranteed", s.guaranteed);
    f("limit", s.limit); f("weight", s.weight);
  }
  static void Fields(QueueSettings& s, auto&& f) {
    f("queues", s.queues); f("patience", s.patience); f("hides", s.hides_other_namespaces);
    f("preemption", s.preemption); f("minRunTime", s.min_run_time);
  }

  // Nodes and their load.
  static void Fields(Sample& s, auto&& f) {
    f("end", s.end); f("cpu", s.cpu); f("cpuAverage", s.cpu_average); f("cpuStd", s.cpu_deviation);
    f("memory", s.memory); f("memoryStd", s.memory_deviation); f("firstRead", s.first_read);
  }
  static void Fields(Taint& s, auto&& f) {
    f("key", s.key); f("value", s.value); f("effect", s.effect);
  }
  static void Fields(Node& s, auto&& f) {
    f("name", s.name); f("uid", s.uid); f("labels", s.labels); f("taints", s.taints);
    f("cordoned", s.cordoned); f("capacity", s.capacity); f("allocatable", s.allocatable);
    f("published", s.published); f("listing", s.last_listing);
  }
  static void Fields(LoadTracker::NodeState& s, auto&& f) {
    f("polled", s.polled); f("inUse", s.in_use); f("placedAt", s.placed_at);
    f("nextCleanup", s.next_cleanup);
  }
  static void Fields(LoadPublisher::Written& s, auto&& f) {
    f("sample", s.sample); f("inFlight", s.in_flight);
  }
  static void Fields(LoadPublisher::State& s, auto&& f) {
    f("queue", s.queue); f("written", s.written); f("pausedUntil", s.paused_until);
  }

  // Routing.
  static void Fields(ReconcileKey& s, auto&& f) { Fields(s.name, f); f("group", s.group); }
  static void Fields(WorkQueue::KeyState& s, auto&& f) {
    f("dirty", s.dirty); f("running", s.running); f("failures", s.failures);
  }
  static void Fields(WorkQueue::State& s, auto&& f) {
    f("order", s.order); f("keys", s.keys); f("retries", s.retries);
    f("retryBudget", s.retry_budget);
  }

  // Calls.
  static void Fields(StatusPatch& s, auto&& f) {
    f("conditions", s.conditions); f("nomination", s.nomination); f("wake", s.requeue);
    f("urgent", s.is_urgent);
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
  static void Fields(PodCalls::State& s, auto&& f) {
    f("pod", s.ref); f("patch", s.patches.started); f("nextPatch", s.patches.waiting);
    f("binding", s.bindings.started); f("nextBinding", s.bindings.waiting);
    f("inFlight", s.in_flight); f("unseen", s.unseen); f("cancelled", s.cancelled);
  }
  static void Fields(CallQueue::State& s, auto&& f) {
    f("pods", s.pods); f("ready", s.ready); f("bindingsInARow", s.bindings_in_a_row);
    f("accepted", s.counters.accepted); f("ended", s.counters.ended);
    f("executions", s.counters.executions); f("retries", s.counters.retries);
    f("heldPod", s.hold.uid); f("heldUntil", s.hold.until); f("lastLanding", s.last_landing);
  }
  static void Fields(Throttle::InFlight& s, auto&& f) {
    f("subject", s.subject); f("purpose", s.purpose); f("sent", s.sent);
    f("claimNamespace", s.claim_namespace);
  }
  static void Fields(Throttle::State& s, auto&& f) {
    f("bucket", s.bucket); f("flights", s.in_flight); f("lastNumber", s.last_number);
  }

  // The engine.
  static void Fields(WatchCursor& s, auto&& f) {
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
  static void Fields(Leadership::State& s, auto&& f) { f("lease", s.lease); f("heard", s.heard); }
  static void Fields(LeaseSettings& s, auto&& f) { Fields(s.name, f); f("holder", s.host); }
  static void Fields(ScoringSettings& s, auto&& f) {
    f("formula", s.formula); f("target", s.target_utilization);
    f("defaultCpu", s.default_cpu_request); f("multiplier", s.request_multiplier);
    f("margin", s.variance_margin); f("sensitivity", s.variance_sensitivity);
    f("maxSampleAge", s.max_sample_age); f("extendedResources", s.extended_resources);
  }
  static void Fields(Limits& s, auto&& f) {
    f("pods", s.pods); f("nodes", s.nodes); f("groupObjects", s.group_objects);
    f("pendingCalls", s.pending_calls); f("reservations", s.bind_calls);
    f("expectations", s.expectations); f("reconcileKeys", s.reconcile_keys);
    f("claimsAndVolumes", s.claims_and_volumes);
  }
  static void Fields(Config& s, auto&& f) {
    f("qps", s.throttle.rate.per_second); f("burst", s.throttle.rate.burst);
    f("maxInFlight", s.throttle.max_in_flight); f("requestTimeout", s.throttle.timeout);
    f("seed", s.seed); f("reconcile", s.reconcile); f("gangTimeout", s.gangs.timeout);
    f("schedulerNames", s.scheduler_names); f("sources", s.sources); f("lease", s.lease);
    f("publishLoad", s.publish_load); f("scoring", s.scoring); f("limits", s.limits);
    f("planning", s.gangs.planning); f("topology", s.gangs.topology); f("queue", s.gangs.queue);
    f("directBind", s.gangs.binds_directly);
  }
  static void Fields(EngineState& s, auto&& f) {
    f("config", s.config); f("now", s.now); f("jitter", s.jitter.state);
    f("wasInCharge", s.was_in_charge); f("closed", s.closed); f("cursors", s.cursors);
    f("leadership", s.leadership); f("pods", s.cache.pods); f("nodes", s.cache.nodes);
    f("objects", s.cache.objects); f("load", s.load); f("publisher", s.publisher);
    f("expectations", s.expectations); f("workQueue", s.work_queue); f("calls", s.calls);
    f("requests", s.requests); f("gangs", s.gangs); f("reports", s.reports);
    f("bindCalls", s.bind_calls); f("reclaimer", s.reclaimer); f("evictions", s.evictions);
    f("events", s.events);
  }
  // clang-format on
};

}  // namespace muster
