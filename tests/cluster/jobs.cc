#include "cluster/jobs.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"

namespace muster::test {
namespace {

std::string MessageIn(const Json& pod) {
  return ConditionIn(pod, kGroupReady).value("message", "");
}

}  // namespace

TestPod WithGpus(const TestPod& pod, int gpus) {
  return pod.With("/spec/containers/0/resources/limits/nvidia.com~1gpu", Concat(gpus));
}

std::vector<TestPod> Trainers(const std::string& name, int pods, int minimum, int gpus) {
  std::vector<TestPod> gang = GangOf(name, pods, minimum);
  for (TestPod& pod : gang) pod = WithGpus(pod, gpus);
  return gang;
}

std::vector<TestPod> TimedGang(const std::string& name, int pods, int gpus,
                               const std::string& run_time) {
  const std::vector<TestPod> gang = Trainers(name, pods, pods, gpus);
  return run_time.empty() ? gang
                          : AllWith(gang, "/metadata/annotations/muster.sched~1run-time", run_time);
}

std::vector<TestPod> Loners(const std::string& name, int pods) {
  return {static_cast<std::size_t>(pods),
          WithGpus(TestPod("").With("/metadata/generateName", name + "-"), 1)};
}

std::vector<TestPod> AllWith(std::vector<TestPod> pods, const std::string& pointer,
                             const Json& value) {
  for (TestPod& pod : pods) pod = pod.With(pointer, value);
  return pods;
}

std::vector<TestPod> Lasting(std::vector<TestPod> pods, const std::string& run_time) {
  return AllWith(std::move(pods), "/metadata/annotations/muster.sched~1run-time", run_time);
}

std::vector<TestPod> Placed(std::vector<TestPod> pods, const std::vector<std::string>& nodes) {
  for (std::size_t i = 0; i < pods.size(); ++i) pods[i] = pods[i].On(nodes[i % nodes.size()]);
  return pods;
}

Json JobOfNodes(const std::string& name, int nodes) {
  const Json pod = WithGpus(TestPod(""), 8).With("/spec/restartPolicy", "Never").json;
  const Json metadata = {{"annotations", {{"muster.sched/min-count", Concat(nodes)}}}};
  return {{"metadata", {{"name", name}}},
          {"spec",
           {{"completionMode", "Indexed"},
            {"completions", nodes},
            {"parallelism", nodes},
            {"template", {{"metadata", metadata}, {"spec", pod["spec"]}}}}}};
}

bool Says(ControlPlane& cluster, const std::string& prefix, const std::string& words) {
  std::string message;
  const bool said = Eventually([&] {
    const std::vector<Json> pods = cluster.Pods(prefix);
    message = pods.empty() ? "" : MessageIn(pods.front());
    return message.contains(words);
  });
  if (!said) UNSCOPED_INFO(message);
  return said;
}

std::size_t Saying(ControlPlane& cluster, const std::string& prefix, const std::string& message) {
  return static_cast<std::size_t>(std::ranges::count_if(
      cluster.Pods(prefix), [&](const Json& pod) { return MessageIn(pod).starts_with(message); }));
}

std::vector<std::string> OverbookedNodes(ControlPlane& cluster) {
  const auto gpus_in = [](const Json& object, const std::string& resources) {
    return std::stoi(object.value(Json::json_pointer(resources) / "nvidia.com/gpu", "0"));
  };
  std::map<std::string, int> needed;
  for (const Json& pod : cluster.Pods("")) {
    needed[pod["spec"].value("nodeName", "")] +=
        gpus_in(pod, "/spec/containers/0/resources/limits");
  }
  std::vector<std::string> overbooked;
  const Json nodes = cluster.Get("/api/v1/nodes");
  for (const Json& node : nodes["items"]) {
    const std::string name = node["metadata"]["name"];
    if (needed[name] > gpus_in(node, "/status/allocatable")) overbooked.push_back(name);
  }
  return overbooked;
}

std::string Terminating(ControlPlane& cluster) {
  std::string names;
  for (const Json& pod : cluster.Pods("")) {
    if (pod["metadata"].contains("deletionTimestamp"))
      names += Concat(names.empty() ? "" : " ", pod["metadata"].value("name", ""));
  }
  return names;
}

void BindPartOfGang(ControlPlane& cluster, Muster& muster, const Process& scheduler, int size) {
  constexpr double kHalted = 0.001;
  cluster.Create({TestPod("probe")});
  REQUIRE(Eventually([&] { return cluster.Bound("probe") == 1; }));
  muster.SetRate(kHalted, 1);
  {
    // It meets the gang whole, so that no member needs a write to be woken.
    const Paused paused(scheduler);
    cluster.Create(Trainers("train", size, size));
    REQUIRE(Eventually([&] { return muster.Stats()["pods"] == size + 1; }));
  }
  REQUIRE(Eventually([&] { return muster.Stats()["calls"]["pod_binding"] == size + 1; }));
  const auto quarter = static_cast<std::size_t>(size / 4);
  for (int burst = size / 4; cluster.Bound("train") < quarter; ++burst) {
    muster.SetRate(kHalted, burst);
    REQUIRE(Eventually([&] { return muster.Stats()["inFlightCalls"] == 0; }));
  }
  REQUIRE(cluster.Bound("train") < 2 * quarter);
}

void CreateUrgent(ControlPlane& cluster, const std::vector<TestPod>& pods) {
  cluster.Create(AllWith(pods, "/spec/priorityClassName", kUrgentClass));
}

}  // namespace muster::test
