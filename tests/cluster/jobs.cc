#include "cluster/jobs.h"

#include <algorithm>
#include <map>

#include "base/text.h"

namespace muster::test {

TestPod WithGpus(const TestPod& pod, int gpus) {
  return pod.With("/spec/containers/0/resources/limits/nvidia.com~1gpu", Concat(gpus));
}

std::vector<TestPod> Trainers(const std::string& name, int pods, int minimum, int gpus) {
  std::vector<TestPod> gang = GangOf(name, pods, minimum);
  for (TestPod& pod : gang) pod = WithGpus(pod, gpus);
  return gang;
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

std::size_t Saying(ControlPlane& cluster, const std::string& prefix, const std::string& message) {
  return static_cast<std::size_t>(std::ranges::count_if(cluster.Pods(prefix), [&](const Json& pod) {
    return ConditionIn(pod, "muster.sched/GroupReady").value("message", "") == message;
  }));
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
  // Every cluster has this class. The server would learn of a new one only after a while.
  cluster.Create(AllWith(pods, "/spec/priorityClassName", "system-cluster-critical"));
}

}  // namespace muster::test
