#include "engine/config.h"

#include <algorithm>
#include <limits>

#include "base/text.h"
#include "kube/fields.h"

namespace muster {
namespace {

void ReadLimits(json::Reader& in, Limits& limits) {
  in.Object([&](std::string_view key) {
    if (key == "pods") limits.pods = in.Int32(1);
    else if (key == "nodes") limits.nodes = in.Int32(1);
    else if (key == "groupObjects") limits.group_objects = in.Int32(1);
    else if (key == "claimsAndVolumes") limits.claims_and_volumes = in.Int32(1);
    else if (key == "pendingCalls") limits.pending_calls = in.Int32(1);
    else if (key == "reservations") limits.bind_calls = in.Int32(1);
    else if (key == "expectations") limits.expectations = in.Int32(1);
    else if (key == "reconcileKeys") limits.reconcile_keys = in.Int32(1);
    else in.FailUnknownField();
  });
}

std::vector<Symbol> ReadTopology(json::Reader& in) {
  constexpr std::size_t kMostLevels = 16;
  std::vector<Symbol> keys;
  in.Array([&] {
    const Symbol key(in.String());
    if (!IsQualifiedName(key))
      in.Fail(Concat(Quote(key), " is not a label such as example.com/rack"));
    else if (std::ranges::count(keys, key) != 0) in.Fail(Concat(Quote(key), " is there twice"));
    else if (keys.size() == kMostLevels)
      in.Fail("a topology may have 16 levels", {}, ErrorCode::kLimit);
    keys.push_back(key);
  });
  return keys;
}

// An empty object ends the following of an election.
LeaseSettings ReadLeaseSettings(json::Reader& in) {
  LeaseSettings lease;
  in.Object([&](std::string_view key) {
    if (key == "namespace") lease.name.ns = ReadNamespace(in);
    else if (key == "name") lease.name.name = ReadName(in);
    else if (key == "holder") lease.host = ReadIdentifier(in);
    else in.FailUnknownField();
  });
  if (lease == LeaseSettings{}) return lease;
  in.Require(!lease.name.ns.empty(), "namespace");
  in.Require(!lease.name.name.empty(), "name");
  in.Require(!lease.host.empty(), "holder");
  return lease;
}

}  // namespace

void ReadConfig(json::Reader& in, Config& config) {
  const auto duration = [&] { return in.Integer(1, 24 * kHour); };
  constexpr Millis kLongestSetting = 30 * kDay;
  ThrottleSettings& throttle = config.throttle;
  QueueSettings& queue = config.gangs.queue;
  in.Object([&](std::string_view key) {
    if (key == "qps") throttle.rate.per_second = in.Number(0.001, 1e9);
    else if (key == "burst") throttle.rate.burst = in.Int32(1);
    else if (key == "maxInFlight") throttle.max_in_flight = in.Int32(1);
    else if (key == "requestTimeoutMs") throttle.timeout = duration();
    else if (key == "seed") config.seed = in.Integer(0, std::numeric_limits<std::int64_t>::max());
    else if (key == "reconcile") config.reconcile = in.OneOf<ReconcileMode>();
    else if (key == "gangTimeoutMs") config.gangs.timeout = duration();
    else if (key == "planning") config.gangs.planning = in.Bool();
    else if (key == "directBind") config.gangs.binds_directly = in.Bool();
    else if (key == "topology") config.gangs.topology = ReadTopology(in);
    else if (key == "queues") queue.queues = ReadQueues(in);
    else if (key == "reservationPatienceMs") queue.patience = in.Integer(kSecond, kLongestSetting);
    else if (key == "hideOtherNamespaces") queue.hides_other_namespaces = in.Bool();
    else if (key == "preemption") queue.preemption = in.Bool();
    else if (key == "minRunTimeMs") queue.min_run_time = in.Integer(0, kLongestSetting);
    else if (key == "schedulerNames") config.scheduler_names = in.List(ReadIdentifier);
    else if (key == "sources") config.sources = in.List(&json::Reader::OneOf<ApiResource>);
    else if (key == "lease") config.lease = ReadLeaseSettings(in);
    else if (key == "publishLoad") config.publish_load = in.Bool();
    else if (key == "scoring") ReadScoringSettings(in, config.scoring);
    else if (key == "limits") ReadLimits(in, config.limits);
    else in.FailUnknownField();
  });
}

}  // namespace muster
