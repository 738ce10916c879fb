#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>
#include <fstream>
#include <set>

#include "base/text.h"
#include "cluster/control_plane.h"
#include "files/text_file.h"

namespace muster::test {
namespace {

std::vector<TestPod> PlainPods(int count) {
  std::vector<TestPod> pods;
  pods.reserve(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) pods.emplace_back(Concat("p", i));
  return pods;
}

Json Progress(const TestPod& pod, int step) {
  return {{"op", "enqueue"},
          {"id", Concat(pod.name(), "/", step)},
          {"call",
           {{"type", "pod_status_patch"},
            {"pod", pod.Ref()},
            {"conditions", {ConditionOf("example.com/Progress", "True", Concat("Step", step))}}}}};
}

Json Binding(const TestPod& pod, const std::string& node) {
  return {{"op", "enqueue"},
          {"call", {{"type", "pod_binding"}, {"pod", pod.Ref()}, {"node", node}}}};
}

// How many calls ended each way. No id may end twice.
std::map<std::string, int> Results(const std::string& output) {
  std::map<std::string, int> results;
  std::set<Json> ids;
  for (const Json& line : ParseLines(output)) {
    if (line["out"] == "reply") continue;
    if (!ids.insert(line["id"]).second) FAIL("a second result: " << line);
    ++results[line.value("result", "error")];
  }
  return results;
}

TEST_CASE("1,000 pods with 10 status changes each end in the right state, with few requests") {
  ControlPlane cluster;
  const auto pods = cluster.Create(PlainPods(1000));
  Muster muster(cluster, {"--stdio", "--drain-timeout", "2m"});
  CHECK(muster.Stats()["pods"] == 1000);
  std::string calls;
  for (int step = 1; step <= 10; ++step) {
    for (const TestPod& pod : pods) calls += Progress(pod, step).dump() + "\n";
  }
  muster.Write(calls);
  muster.CloseInput();
  CHECK(muster.Wait() == 0);

  auto results = Results(muster.Out());
  CHECK(results["success"] + results["overwritten"] == 10'000);
  CHECK(results["overwritten"] > 5000);
  const Ran kubectl = Run({SourcePath(".tools/cluster/bin/kubectl"), "--kubeconfig",
                           cluster.kubeconfig(), "--cache-dir", cluster.folder(), "get", "pods",
                           "-n", "ml", "-o", "jsonpath={.items[*].status.conditions[*].reason}"});
  std::string expected = "Step10";
  for (int i = 1; i < 1000; ++i) expected += " Step10";
  CHECK(kubectl.out == expected);
}

TEST_CASE("The real server takes our writes, and refuses them for another pod of that name") {
  ControlPlane cluster;
  const TestPod pod = cluster.Create({TestPod("a")})[0];
  cluster.Patch("/api/v1/namespaces/ml/pods/a/status",
                {{"status", {{"conditions", {ConditionOf("Ready", "False", "Kubelet")}}}}});
  Muster muster(cluster, {"--stdio", "--context", "certificate"});
  const auto patch = [&](const TestPod& target, Json call) {
    call.update({{"type", "pod_status_patch"}, {"pod", target.Ref()}});
    return muster.Ask({{"op", "enqueue"}, {"call", call}});
  };
  const Json failure = {
      {"conditions", {ConditionOf("PodScheduled", "False", "Unschedulable", "<é>")}},
      {"nominatedNodeName", "n1"}};
  CHECK(patch(pod, failure)["result"] == "success");
  CHECK(patch(pod, failure)["result"] == "skipped");
  CHECK(ConditionIn(cluster.Pods("a")[0], "PodScheduled")["message"] == "<é>");
  CHECK(patch(pod, {{"conditions", {ConditionOf("PodScheduled", "False")}},
                    {"nominatedNodeName", ""}})["result"] == "success");
  const Json stored = cluster.Pods("a")[0];
  CHECK_FALSE(stored["status"].contains("nominatedNodeName"));
  CHECK_FALSE(ConditionIn(stored, "PodScheduled").contains("message"));
  CHECK(ConditionIn(stored, "Ready")["reason"] == "Kubelet");

  CHECK(patch(pod.Uid("earlier"), failure)["status"] == 422);
  CHECK(muster.Ask(Binding(pod.Uid("earlier"), "n1"))["code"] == "not_found");
  CHECK(muster.Ask(Binding(pod, "n1"))["result"] == "success");
  CHECK(muster.Ask(Binding(pod, "n1"))["result"] == "success");
  CHECK(muster.Ask(Binding(pod, "n2"))["code"] == "already_bound");
  CHECK(patch(pod, failure)["code"] == "pod_bound");
  CHECK(cluster.Pods("a")[0]["spec"]["nodeName"] == "n1");
  CHECK(muster.Ask({{"op", "tick"}, {"now", kLatestTime}})["code"] == "unknown_op");
}

TEST_CASE("On SIGTERM every call gets its result, also past the drain deadline") {
  ControlPlane cluster;
  const auto pods = cluster.Create(PlainPods(50));
  Muster muster(cluster, {"--stdio", "--qps", "1", "--burst", "1", "--drain-timeout", "2s"});
  for (const TestPod& pod : pods) muster.Write(Progress(pod, 1).dump());
  REQUIRE(muster.Stats()["pendingCalls"] > 0);
  muster.Signal(SIGTERM);
  CHECK(muster.Wait() == 0);
  auto results = Results(muster.Out());
  CHECK(results["success"] > 0);
  CHECK(results["cancelled"] > 0);
  CHECK(results["success"] + results["cancelled"] + results["failed"] == 50);
}

TEST_CASE("A server that refuses us, or that we cannot trust, gives one line and a failure") {
  const ControlPlane cluster;
  const auto run = [&](const std::string& context, const std::string& from, const std::string& to) {
    std::string config = shim::ReadFile(cluster.kubeconfig());
    config.replace(config.find(from), from.size(), to);
    std::ofstream(cluster.folder() + "/changed") << config;
    const Ran ran = Run({ProgramPath(), "run", "--kubeconfig", cluster.folder() + "/changed",
                         "--context", context});
    CHECK(ran.exit_code == 1);
    CHECK(std::ranges::count(ran.err, '\n') == 1);
    return ran.err;
  };
  CHECK_THAT(run("nobody", "", ""), Catch::Matchers::ContainsSubstring("HTTP 403: ") &&
                                        Catch::Matchers::ContainsSubstring("is forbidden"));
  CHECK_THAT(run("admin", "token: \"", "token: \"wrong"),
             Catch::Matchers::ContainsSubstring("HTTP 401"));
  CHECK_THAT(run("admin", "authority: ca.crt", "authority: client.crt"),
             Catch::Matchers::ContainsSubstring("certificate"));
  CHECK_THAT(run("admin", "127.0.0.1", "localhost"),
             Catch::Matchers::ContainsSubstring("localhost"));
}

TEST_CASE("A group resource is watched when its CRD appears after the start") {
  ControlPlane cluster;
  const TestPod pod =
      cluster.Create({TestPod("a").Annotation("scheduling.k8s.io/group-name", "g")})[0];
  Muster muster(cluster, {"--stdio"});
  const auto minimum = [&] {
    return muster.Ask(
        {{"op", "query"}, {"what", "group"}, {"pod", pod.Ref()}})["value"]["minCount"];
  };
  CHECK(minimum().is_null());
  cluster.DefineResource("scheduling.volcano.sh", "v1beta1", "podgroups", "PodGroup", true);
  const std::string groups = "/apis/scheduling.volcano.sh/v1beta1/namespaces/ml/podgroups";
  cluster.Post(
      groups,
      R"({"apiVersion":"scheduling.volcano.sh/v1beta1","kind":"PodGroup","metadata":{"name":"g"},"spec":{"minMember":3}})"_json);
  CHECK(Eventually([&] { return minimum() == 3; }));
  cluster.Patch(groups + "/g", {{"spec", {{"minMember", 4}}}});
  CHECK(Eventually([&] { return minimum() == 4; }));
}

TEST_CASE("Load from metrics.k8s.io is published on the node") {
  ControlPlane cluster;
  cluster.AddNode("n1", 0, "4");
  cluster.DefineResource("metrics.k8s.io", "v1beta1", "nodes", "NodeMetrics", false);
  const Json node = cluster.Get("/api/v1/nodes/n1");
  const Json now = node["metadata"]["creationTimestamp"];
  cluster.Post("/apis/metrics.k8s.io/v1beta1/nodes",
               {{"apiVersion", "metrics.k8s.io/v1beta1"},
                {"kind", "NodeMetrics"},
                {"metadata", {{"name", "n1"}}},
                {"timestamp", now},
                {"usage", {{"cpu", "1500000000n"}, {"memory", "4Gi"}}}});
  const Muster muster(cluster, {"--metrics-server", "--publish-load"});
  std::string annotation;
  REQUIRE(Eventually([&] {
    annotation = cluster.Get("/api/v1/nodes/n1")
                     .value("/metadata/annotations/muster.sched~1load"_json_pointer, "");
    return !annotation.empty();
  }));
  CHECK(Json::parse(annotation) == Json({{"at", now}, {"cpu", 37.5}, {"memory", 25}}));
}

}  // namespace
}  // namespace muster::test
