// Kubernetes objects for tests.
#pragma once

#include <string>
#include <vector>

#include "support/json.h"

namespace muster::test {

// A pod in the namespace "ml", whose UID is "uid-" and its name. Each step returns a changed copy.
struct TestPod {
  explicit TestPod(const std::string& name);

  // `pointer` is a JSON pointer such as "/spec/priority".
  [[nodiscard]] TestPod With(const std::string& pointer, const Json& value) const;
  [[nodiscard]] TestPod Uid(const std::string& uid) const { return With("/metadata/uid", uid); }
  [[nodiscard]] TestPod Version(int version) const {
    return With("/metadata/resourceVersion", std::to_string(version));
  }
  [[nodiscard]] TestPod On(const std::string& node) const { return With("/spec/nodeName", node); }
  [[nodiscard]] TestPod Phase(const std::string& phase) const {
    return With("/status/phase", phase);
  }
  [[nodiscard]] TestPod Nominated(const std::string& node) const {
    return With("/status/nominatedNodeName", node);
  }
  [[nodiscard]] TestPod Terminating() const {
    return With("/metadata/deletionTimestamp", "2023-11-14T22:13:20Z");
  }
  [[nodiscard]] TestPod Label(const std::string& key, const std::string& value) const;
  [[nodiscard]] TestPod Annotation(const std::string& key, const std::string& value) const;
  [[nodiscard]] TestPod Owner(const std::string& name) const;
  [[nodiscard]] TestPod Gang(const std::string& name, int minimum) const;
  [[nodiscard]] TestPod Requests(const std::string& resource, const std::string& amount) const;
  [[nodiscard]] TestPod Condition(const Json& condition) const;
  // As the scheduler marks a pod that it could not place.
  [[nodiscard]] TestPod Unschedulable(
      const std::string& cause = "Insufficient nvidia.com/gpu") const;

  [[nodiscard]] std::string name() const { return json["metadata"]["name"]; }
  [[nodiscard]] Json Ref() const;

  Json json;
};

// The pods "<name>-0" and so on, of a gang of that name.
std::vector<TestPod> GangOf(const std::string& name, int pods, int minimum);

Json TestNode(const std::string& name, const std::string& cpu = "4",
              const std::string& memory = "16Gi");
Json GpuNode(const std::string& name, int gpus, const std::string& cpu = "64",
             const Json& labels = Json::object());
Json ConditionOf(const std::string& type, const std::string& status, const std::string& reason = "",
                 const std::string& message = "");
// A load-watcher document, from the average CPU percentage of each node.
Json WatcherDocument(std::int64_t window_end_seconds, const Json& cpu_by_node);

}  // namespace muster::test
