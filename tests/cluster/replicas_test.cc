#include <catch2/generators/catch_generators.hpp>
#include <csignal>
#include <ctime>

#include "base/timestamp.h"
#include "cluster/control_plane.h"
#include "cluster/jobs.h"

namespace muster::test {
namespace {

// A scheduler with a hostname of its own, standing for election, and the Muster beside it.
struct Pair {
  Pair(const ControlPlane& cluster, const std::string& hostname, std::vector<std::string> flags)
      : muster(cluster,
               [&] {
                 flags.insert(flags.end(), {"--listen", "127.0.0.1:0", "--metrics-listen",
                                            "127.0.0.1:0", "--stdio", "--lease",
                                            "kube-system/muster", "--lease-holder", hostname});
                 return flags;
               }()),
        scheduler({"env", "LEADER_ELECT=true", "unshare", "--user", "--map-root-user", "--uts",
                   "sh", "-c", R"(hostname "$0" && exec "$@")", hostname,
                   SourcePath("scripts/scheduler.sh"), cluster.folder(),
                   muster.Address("/extender")}) {}

  [[nodiscard]] bool Shows(const std::string& line) const {
    return muster.Metrics().contains("\n" + line + "\n");
  }

  Muster muster;
  Process scheduler;
};

TEST_CASE("When the leading pair is killed while it holds a gang, the other finishes it") {
  ControlPlane cluster;
  Pair first(cluster, "replica-a", {kNoPlanning});
  const bool elected = Eventually([&] { return first.Shows("muster_leading 1"); });
  INFO(first.scheduler.Err());
  REQUIRE(elected);
  Pair second(cluster, "replica-b", {kNoPlanning});

  cluster.AddNode("n1", 3);
  cluster.Create(Trainers("train", 4, 4));
  REQUIRE(Eventually([&] { return first.Shows("muster_reservations 3"); }));
  REQUIRE(Eventually(
      [&] { return cluster.Showing("train", "muster.sched/GroupReady", "DoesNotFit") == 4; }));
  CHECK(second.Shows("muster_leading 0"));
  CHECK(second.Shows("muster_pods 4"));
  CHECK(second.Shows("muster_requests_total 0"));

  first.scheduler.Signal(SIGKILL);
  first.muster.Signal(SIGKILL);
  CHECK(cluster.Bound("train") == 0);
  cluster.AddNode("n2", 1);
  REQUIRE(Eventually([&] { return cluster.Bound("train") == 4; }, 3 * kMinute));
  CHECK(Eventually(
      [&] { return cluster.Showing("train", "muster.sched/GroupReady", "Complete") == 4; }));
  CHECK(second.Shows(
      R"(scheduler_async_api_call_execution_total{call_type="pod_binding",result="success"} 4)"));

  const std::string metrics = second.muster.Metrics();
  CHECK(metrics.contains("\nmuster_module_memory_bytes "));
  CHECK_FALSE(metrics.contains("\nmuster_module_memory_bytes 0"));
  const Ran check =
      Run({SourcePath(".tools/cluster/usr/bin/promtool"), "check", "metrics"}, metrics);
  INFO(check.out << check.err);
  CHECK(check.exit_code == 0);
}

TEST_CASE("When the leading pair is killed while a gang binds, the other makes that whole first") {
  const std::vector<std::string> flags = PlanningFlags(GENERATE(true, false));
  CAPTURE(flags);
  ControlPlane cluster;
  cluster.AddNode("n1", 24);
  Pair first(cluster, "replica-a", flags);
  REQUIRE(Eventually([&] { return first.Shows("muster_leading 1"); }));
  const Pair second(cluster, "replica-b", flags);
  BindPartOfGang(cluster, first.muster, first.scheduler, 24);
  CreateUrgent(cluster, Trainers("rival", 8, 8));

  first.scheduler.Signal(SIGKILL);
  first.muster.Signal(SIGKILL);
  CHECK(Eventually([&] { return cluster.Bound("train") == 24; }, 3 * kMinute));
  CHECK(cluster.Bound("rival") == 0);
}

TEST_CASE("Without --lease-holder, Muster follows the scheduler of its own host") {
  ControlPlane cluster;
  Muster muster(cluster, {"--stdio", "--lease", "ml/muster"});
  const auto leads = [&] {
    return muster.Ask({{"op", "query"}, {"what", "metrics"}})["value"]["leading"] == true;
  };
  const std::string leases = "/apis/coordination.k8s.io/v1/namespaces/ml/leases";
  std::string hostname = Run({"uname", "-n"}).out;
  hostname.pop_back();
  cluster.Post(leases, {{"metadata", {{"name", "muster"}}},
                        {"spec", {{"holderIdentity", "other_1"}, {"leaseDurationSeconds", 600}}}});
  CHECK_FALSE(leads());
  const std::string now = FormatTimestamp(std::time(nullptr) * kSecond).insert(19, ".000000");
  cluster.Patch(leases + "/muster",
                {{"spec", {{"holderIdentity", hostname + "_1"}, {"renewTime", now}}}});
  CHECK(Eventually(leads));
  cluster.Patch(leases + "/muster", {{"spec", {{"holderIdentity", "other_2"}}}});
  CHECK(Eventually([&] { return !leads(); }));
}

}  // namespace
}  // namespace muster::test
