// The plugin against an empty guest in the extension's real scheduler, by that scheduler's own
// metrics. Each guest is the only scoring plugin of its profile, and pods go to the two by turns.
#include <algorithm>
#include <ctime>
#include <iostream>

#include "base/text.h"
#include "base/timestamp.h"
#include "cluster/control_plane.h"
#include "support/wat.h"

namespace muster::test {
namespace {

constexpr int kNodes = 500;
constexpr int kPodsEachRound = 200;
constexpr int kRounds = 11;

constexpr std::string_view kEmptyGuest = R"((module (memory (export "memory") 1)
  (func (export "prescore") (result i32) (i32.const 0))
  (func (export "score") (result i64) (i64.const 0))
  (func (export "reserve") (result i32) (i32.const 0))
  (func (export "unreserve"))))";

Json Profile(const std::string& name, const std::string& guest) {
  const Json ours = {{"enabled", {{{"name", name}}}}};
  Json only_ours = ours;
  only_ours["disabled"] = {{{"name", "*"}}};
  return {{"schedulerName", name},
          {"percentageOfNodesToScore", 100},
          {"plugins", {{"multiPoint", ours}, {"preScore", only_ours}, {"score", only_ours}}},
          {"pluginConfig", {{{"name", name}, {"args", {{"guestURL", "file://" + guest}}}}}}};
}

// The seconds that a profile has spent in the three extension points.
double SecondsIn(const std::string& metrics, const std::string& profile) {
  double seconds = 0;
  for (const char* point : {"PreScore", "Score", "Reserve"}) {
    const std::string series =
        Concat("scheduler_framework_extension_point_duration_seconds_sum{extension_point=\"", point,
               "\",profile=\"", profile, R"(",status="Success"} )");
    REQUIRE(metrics.contains(series));
    seconds += std::stod(metrics.substr(metrics.find(series) + series.size(), 30));
  }
  return seconds;
}

void AddNodes(ControlPlane& cluster) {
  for (int i = 0; i < kNodes; ++i) {
    Json node = TestNode(Concat("node-", i), "16");
    node["metadata"]["annotations"]["muster.sched/load"] =
        Json({{"at", FormatTimestamp(std::time(nullptr) * kSecond)}, {"cpu", i % 60}}).dump();
    for (int image = 0; image < 25; ++image) {
      node["status"]["images"].push_back(
          {{"names", {Concat("example.com/app", image, "@sha256:", std::string(64, '0'))}}});
    }
    cluster.Post("/api/v1/nodes", node);
  }
}

TEST_CASE("The plugin's cost for each node", "[.extension-benchmark]") {
  ControlPlane cluster;
  AddNodes(cluster);
  const Scratch scratch;
  const Json profiles = {Profile("muster", ModulePath("muster-plugin.wasm")),
                         Profile("empty", scratch.Write("empty.wasm", Assemble(kEmptyGuest)))};
  const std::string port = "29259";
  const Process scheduler =
      StartExtensionScheduler(cluster, "/^profiles:/,$c profiles: " + profiles.dump(),
                              {"--bind-address=127.0.0.1", "--secure-port=" + port,
                               "--authorization-always-allow-paths=/metrics"});

  std::size_t created = 0;
  std::map<std::string, double> spent;
  std::vector<double> ratios;
  for (int round = 0; round < kRounds; ++round) {
    std::vector<TestPod> pods;
    for (int i = 0; i < kPodsEachRound; ++i) {
      for (const char* profile : {"muster", "empty"}) {
        pods.push_back(TestPod(Concat("p", ++created))
                           .Requests("cpu", "100m")
                           .With("/spec/schedulerName", profile));
      }
    }
    cluster.Create(pods);
    REQUIRE(Eventually([&] {
      return cluster.Get("/api/v1/pods?limit=1&fieldSelector=spec.nodeName%3D")["items"].empty();
    }));
    const std::string metrics = Run({"curl", "--silent", "--insecure", "--noproxy", "*",
                                     "https://127.0.0.1:" + port + "/metrics"})
                                    .out;
    const auto micros_a_node = [&](const std::string& profile) {
      const double total = SecondsIn(metrics, profile);
      return (total - std::exchange(spent[profile], total)) * 1e6 / kPodsEachRound / kNodes;
    };
    const double plugin = micros_a_node("muster");
    const double empty = micros_a_node("empty");
    std::cout << "round " << round << ": plugin " << plugin << " us a node, empty guest " << empty
              << ", ratio " << plugin / empty << '\n';
    ratios.push_back(plugin / empty);
  }
  std::ranges::sort(ratios);
  std::cout << "median ratio " << ratios[kRounds / 2] << '\n';
}

}  // namespace
}  // namespace muster::test
