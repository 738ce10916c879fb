#include "support/objects.h"

namespace muster::test {

TestPod::TestPod(const std::string& name)
    : json(R"({"apiVersion":"v1","kind":"Pod","metadata":{"namespace":"ml"},
               "spec":{"schedulerName":"muster","containers":[{"name":"main","image":"trainer"}]}})"_json) {
  json["metadata"]["name"] = name;
  json["metadata"]["uid"] = "uid-" + name;
}

TestPod TestPod::With(const std::string& pointer, const Json& value) const {
  TestPod pod = *this;
  pod.json[Json::json_pointer(pointer)] = value;
  return pod;
}

TestPod TestPod::Label(const std::string& key, const std::string& value) const {
  return With((Json::json_pointer("/metadata/labels") / key).to_string(), value);
}

TestPod TestPod::Annotation(const std::string& key, const std::string& value) const {
  return With((Json::json_pointer("/metadata/annotations") / key).to_string(), value);
}

TestPod TestPod::Owner(const std::string& name) const {
  return With("/metadata/ownerReferences/0", {{"apiVersion", "batch/v1"},
                                              {"kind", "Job"},
                                              {"name", name},
                                              {"uid", "uid-" + name},
                                              {"controller", true}});
}

TestPod TestPod::Gang(const std::string& name, int minimum) const {
  return Label("muster.sched/group", name)
      .Annotation("muster.sched/min-count", std::to_string(minimum));
}

TestPod TestPod::Requests(const std::string& resource, const std::string& amount) const {
  return With((Json::json_pointer("/spec/containers/0/resources/requests") / resource).to_string(),
              amount);
}

TestPod TestPod::Condition(const Json& condition) const {
  return With("/status/conditions/-", condition);
}

TestPod TestPod::Unschedulable(const std::string& cause) const {
  return Condition(
      ConditionOf("PodScheduled", "False", "Unschedulable",
                  "0/3 nodes are available: 3 " + cause + ". no new claims to deallocate"));
}

Json TestPod::Ref() const {
  const Json& metadata = json["metadata"];
  return {
      {"namespace", metadata["namespace"]}, {"name", metadata["name"]}, {"uid", metadata["uid"]}};
}

std::vector<TestPod> GangOf(const std::string& name, int pods, int minimum) {
  std::vector<TestPod> gang;
  gang.reserve(static_cast<std::size_t>(pods));
  for (int i = 0; i < pods; ++i)
    gang.push_back(TestPod(name + "-" + std::to_string(i)).Gang(name, minimum));
  return gang;
}

Json TestNode(const std::string& name, const std::string& cpu, const std::string& memory) {
  const Json resources = {{"cpu", cpu}, {"memory", memory}, {"pods", "1000"}};
  return {{"apiVersion", "v1"},
          {"kind", "Node"},
          {"metadata", {{"name", name}}},
          {"status", {{"capacity", resources}, {"allocatable", resources}}}};
}

Json GpuNode(const std::string& name, int gpus, const std::string& cpu, const Json& labels) {
  Json node = TestNode(name, cpu);
  node["metadata"]["labels"] = labels;
  node["metadata"]["labels"]["kubernetes.io/hostname"] = name;
  for (const char* list : {"capacity", "allocatable"})
    node["status"][list]["nvidia.com/gpu"] = gpus;
  return node;
}

Json ConditionOf(const std::string& type, const std::string& status, const std::string& reason,
                 const std::string& message) {
  Json condition = {{"type", type}, {"status", status}};
  if (!reason.empty()) condition["reason"] = reason;
  if (!message.empty()) condition["message"] = message;
  return condition;
}

Json WatcherDocument(std::int64_t window_end_seconds, const Json& cpu_by_node) {
  Json document = {{"window", {{"end", window_end_seconds}}}};
  for (const auto& [node, cpu] : cpu_by_node.items()) {
    document["data"]["NodeMetricsMap"][node]["metrics"].push_back(
        {{"type", "CPU"}, {"operator", "AVG"}, {"value", cpu}});
  }
  return document;
}

}  // namespace muster::test
