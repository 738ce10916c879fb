#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/text.h"
#include "support/session.h"

namespace muster::test {

inline constexpr const char* kGpu = "nvidia.com/gpu";
inline constexpr const char* kBlock = "example.com/block";
inline constexpr const char* kRack = "example.com/rack";

using Pods = std::vector<TestPod>;
using Texts = std::vector<std::string>;

inline Pods Each(Pods pods, const auto& change) {
  for (TestPod& pod : pods) pod = change(pod);
  return pods;
}

inline Pods Annotated(const Pods& pods, const std::string& key, const std::string& value) {
  return Each(pods, [&](const TestPod& pod) { return pod.Annotation(key, value); });
}

inline Pods With(const Pods& pods, const std::string& pointer, const Json& value) {
  return Each(pods, [&](const TestPod& pod) { return pod.With(pointer, value); });
}

inline TestPod GpuPod(const std::string& name, int gpus = 8) {
  return TestPod(name).Requests(kGpu, Concat(gpus));
}

// `minimum` is the whole gang unless it is given.
inline Pods GpuGang(const std::string& name, int pods, int gpus = 8, int minimum = 0) {
  return Each(GangOf(name, pods, minimum != 0 ? minimum : pods),
              [&](const TestPod& pod) { return pod.Requests(kGpu, Concat(gpus)); });
}

// A module that plans, and a stand-in for the scheduler's part of the exchange.
struct Planning : Session {
  explicit Planning(bool planning = true)
      : Session({{"planning", planning}, {"topology", {kBlock, kRack}}, {"qps", 1e6}}) {}

  void Configure(const Json& settings) { Send({{"op", "configure"}, {"config", settings}}); }

  Json& AddNode(const std::string& name, int gpus = 8, const Json& labels = Json::object()) {
    Json& node = nodes[name] = TestNode(name, "64");
    node["status"]["allocatable"][kGpu] = Concat(gpus);
    node["metadata"]["labels"] = labels;
    node["metadata"]["labels"]["kubernetes.io/hostname"] = name;
    Send(node);
    return node;
  }
  // The nodes "n0" and so on.
  void AddNodes(int count, int gpus = 8) {
    for (int i = 0; i < count; ++i) AddNode(Concat("n", i), gpus);
  }
  // The nodes "<rack>-0" and so on.
  void AddRack(const std::string& rack, int count, const std::string& block = "b") {
    for (int i = 0; i < count; ++i)
      AddNode(Concat(rack, "-", i), 8, {{kBlock, block}, {kRack, rack}});
  }
  // A running pod of another scheduler.
  TestPod Fill(const std::string& node, int gpus = 8) {
    TestPod pod = GpuPod("on-" + node, gpus).With("/spec/schedulerName", "other").On(node);
    Add(pod);
    return pod;
  }

  Json Filter(const TestPod& pod, const Texts& offer) {
    return Ask({{"op", "admit"}, {"pod", pod.json}, {"nodes", offer}});
  }
  Json Filter(const TestPod& pod) {
    Texts all;
    for (const auto& [name, node] : nodes) all.push_back(name);
    return Filter(pod, all);
  }
  // Takes the pod through filter to its bind call, and returns the node.
  std::string Schedule(const TestPod& pod) {
    const Json answer = Filter(pod);
    REQUIRE(answer["ok"] == true);
    const std::string node = answer.value("/nodes/0"_json_pointer, nodes.begin()->first);
    Reserve(pod, node);
    return node;
  }

  // The members' planned nodes after a tick, joined by spaces, with "-" for none.
  std::string Plan(const Pods& pods) {
    Pass(0);
    std::string plan;
    for (const TestPod& pod : pods) {
      const Json view = Ask({{"op", "query"}, {"what", "pod"}, {"pod", pod.Ref()}});
      plan += (plan.empty() ? "" : " ") + view.value("plannedNode", "-");
    }
    return plan;
  }
  std::string Message(const Pods& gang) {
    Pass(0);
    return Group(gang[0])["message"];
  }
  // Lets time pass, and counts the requests.
  void Pass(Millis duration) {
    for (const Json& request : RunFor(duration)) {
      if (request["body"].contains("/status/nominatedNodeName"_json_pointer))
        nominations.push_back(request["body"]["status"]["nominatedNodeName"]);
      if (request["body"].value("kind", "") == "Event") events.push_back(request["body"]);
      else if (request["method"] == "POST") ++bindings;
      else if (request["body"]["metadata"].contains("annotations")) ++requeues;
      else ++reports;
    }
  }

  std::map<std::string, Json> nodes;
  Lines events;
  Json nominations = Json::array();  // Null for one that is ended.
  int bindings = 0;
  int requeues = 0;
  int reports = 0;
};

}  // namespace muster::test
