#pragma once

#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "support/objects.h"

namespace muster::test {

// A seeded stream of calls that wanders through every component, valid or not.
class Traffic {
 public:
  explicit Traffic(unsigned seed) : random_(seed) {}

  std::string Next() {
    switch (Below(9)) {
      case 0:
      case 1: return Watch();
      case 2: return Json({{"op", "tick"}, {"now", now_ += Pick({1, 20, 900, 16'000})}}).dump();
      case 3: return Response().dump();
      case 4: return Enqueue().dump();
      case 5:
      case 6: return Schedule().dump();
      case 7: return Load().dump();
      default: return Other().dump();
    }
  }

  void Observe(std::string_view output) {
    for (const Json& line : ParseLines(output)) {
      if (line["out"] == "request") requests_.push_back(line["request"]);
    }
  }

  static constexpr std::string_view kConfiguration =
      R"({"op":"configure","config":{"reconcile":"report","publishLoad":true,"qps":3.3,"burst":4,"gangTimeoutMs":30000,"seed":5}})";

 private:
  std::size_t Below(std::size_t bound) { return random_() % bound; }
  template <typename T>
  T Pick(std::initializer_list<T> choices) {
    return choices.begin()[Below(choices.size())];
  }
  std::string Id() { return Concat("id", ++ids_); }
  std::string NodeName() { return Concat("n", Below(3)); }

  TestPod AnyPod() {
    const std::size_t number = Below(9);
    const TestPod pod =
        TestPod(Concat("p", number))
            .Requests("cpu", "300m")
            .Version(++version_)
            .With("/spec/containers/0/env/0", {{"name", "KEY"}, {"value", "hunter2"}})
            .With("/spec/containers/0/args/0", "hunter2")
            .Annotation("note", "hunter2")
            .Label("note", "hunter2")
            .Label("app", "a");
    if (number == 7) return pod.Label("kueue.x-k8s.io/pod-group-name", "k");
    if (number == 6) return pod.Annotation("scheduling.k8s.io/group-name", "v");
    if (number == 8) return pod.Requests("cpu", "3");
    if (number < 3)
      return pod.Gang("a", 3)
          .Requests("cpu", "2")
          .Annotation("muster.sched/prefer-topology", "rack");
    return pod.Gang("b", 3).With(
        "/spec/affinity/podAntiAffinity/requiredDuringSchedulingIgnoredDuringExecution/0",
        R"({"topologyKey":"rack","labelSelector":{"matchLabels":{"app":"a"}}})"_json);
  }

  std::string Watch() {
    const TestPod pod = AnyPod();
    const std::string source = R"({"op":"source","resource":"pods","phase":")";
    if (Below(20) == 0) {
      const Json list = {
          {"kind", "PodList"},
          {"items", {pod.json, AnyPod().json, AnyPod().With("/spec", "hunter2").json}}};
      return source + "list\"}" + list.dump(1);
    }
    if (Below(20) == 0)
      return source + "watch\"}\n" +
             Pick({pod.json.dump().substr(0, 300), pod.With("/status", 1).json.dump()});
    const TestPod state =
        Pick({pod, pod, pod, pod.Unschedulable(), pod.Unschedulable(), pod.On(NodeName()),
              pod.With("/spec/schedulingGates/0/name", "hunter2")});
    return source + "watch\"}" +
           Json({{"type", Below(12) == 0 ? "DELETED" : "MODIFIED"}, {"object", state.json}}).dump();
  }

  Json Response() {
    const std::int64_t request = requests_.empty() ? 1 : requests_.back();
    if (!requests_.empty()) requests_.pop_back();
    const int status = Pick({200, 200, 200, 403, 409, 429, 503});
    const Json body =
        status == 200 ? AnyPod().json : Json({{"message", "refused"}, {"details", "hunter2"}});
    return {{"op", "response"}, {"request", request}, {"status", status}, {"body", body.dump()}};
  }

  Json Enqueue() {
    Json call = {{"type", "pod_binding"}, {"node", NodeName()}};
    if (Below(4) != 0) {
      call = {{"type", "pod_status_patch"},
              {"conditions", {ConditionOf(Pick({"PodScheduled", "Mine"}), "False", NodeName())}}};
      call["nominatedNodeName"] = Pick<Json>({nullptr, "", "n1"});
    }
    call["pod"] = AnyPod().Ref();
    return {{"op", "enqueue"}, {"id", Id()}, {"call", call}};
  }

  Json Schedule() {
    if (Below(8) == 0) return {{"op", "unreserve"}, {"pod", AnyPod().Ref()}, {"hungUp", true}};
    if (Below(8) == 0) return {{"op", "admit"}, {"id", Id()}, {"pod", AnyPod().json}};
    if (Below(3) == 0)
      return {{"op", "admit"}, {"id", Id()}, {"pod", AnyPod().json}, {"nodes", {NodeName(), "n2"}}};
    return {{"op", "reserve"}, {"id", Id()}, {"pod", AnyPod().Ref()}, {"node", NodeName()}};
  }

  Json Load() {
    if (Below(3) == 0) {
      Json node = TestNode(NodeName(), Pick({"4", "8"}));
      node["metadata"]["labels"]["rack"] = Concat(Below(4));
      return node;
    }
    if (Below(2) == 0)
      return {{"op", "metrics"},
              {"data", WatcherDocument(now_ / kSecond,
                                       {{NodeName(), static_cast<double>(Below(300)) / 3}})}};
    return {{"op", "score"},
            {"id", Id()},
            {"pod", AnyPod().json},
            {"nodes", {"n0", "n1"}},
            {"explain", true}};
  }

  Json Other() {
    return Pick<Json>({
        {{"op", "query"},
         {"id", Id()},
         {"what", Pick({"stats", "groups", "pods", "nodes", "calls"})}},
        {{"op", "configure"}, {"config", {{"reconcile", Pick({"host", "report"})}}}},
        {{"op", "configure"}, {"config", {{"planning", Below(4) != 0}}}},
        {{"op", "expect"}, {"namespace", "ml"}, {"name", "k"}, {"uids", {"uid-p7"}}},
        {{"op", "reconciled"},
         {"namespace", "ml"},
         {"name", Concat("p", Below(3))},
         {"ok", Below(2) == 0}},
        {{"apiVersion", "scheduling.volcano.sh/v1beta1"},
         {"kind", "PodGroup"},
         {"metadata", {{"namespace", "ml"}, {"name", "v"}}},
         {"spec", {{"minMember", Below(3)}}}},
    });
  }

  std::mt19937 random_;
  Millis now_ = 1'700'000'000'000;
  int ids_ = 0;
  int version_ = 0;
  std::vector<std::int64_t> requests_;
};

}  // namespace muster::test
