#pragma once

#include <functional>
#include <set>

#include "base/timestamp.h"
#include "unit/planning_rig.h"

namespace muster::test {

inline Pods Lasting(const Pods& pods, const std::string& run_time) {
  return Annotated(pods, "muster.sched/run-time", run_time);
}
inline Pods In(const std::string& ns, const Pods& pods) {
  return With(pods, "/metadata/namespace", ns);
}
inline Pods AtPriority(int priority, const Pods& pods) {
  return With(pods, "/spec/priority", priority);
}
inline Pods Labelled(const Pods& pods, const std::string& key, const std::string& value) {
  return Each(pods, [&](const TestPod& pod) { return pod.Label(key, value); });
}
inline Pods OwnedBy(const std::string& kind, const std::string& name, const Pods& pods) {
  return Each(pods, [&](const TestPod& pod) {
    return pod.Owner(name).With("/metadata/ownerReferences/0/kind", kind);
  });
}
// They share no node with a pod that has the label.
inline Pods Repelling(const std::string& key, const std::string& value, const Pods& pods) {
  return With(pods,
              "/spec/affinity/podAntiAffinity/requiredDuringSchedulingIgnoredDuringExecution/0",
              {{"topologyKey", "kubernetes.io/hostname"},
               {"labelSelector", {{"matchLabels", {{key, value}}}}}});
}

// A queue for the namespace of its name. Its amounts are GPUs, and a limit of 0 is none.
inline Json Team(const std::string& name, int guaranteed, int limit = 0, double weight = 1) {
  Json queue = {{"name", name}, {"namespaces", {name}}, {"weight", weight}};
  if (guaranteed > 0) queue["guaranteed"][kGpu] = guaranteed;
  if (limit > 0) queue["limit"][kGpu] = limit;
  return queue;
}

// Plays the API server and the scheduler too: it keeps the pods, applies the module's writes to
// them, and takes each that has a plan to its node. Pods go by the start of their names.
struct Queueing : Planning {
  explicit Queueing(int node_count, Json settings = Json::object()) {
    settings["reconcile"] = "report";
    Configure(settings);
    AddNodes(node_count);
  }

  // They are bound as of now, to these nodes in turn.
  void Run(const Pods& job, const Texts& on) {
    for (std::size_t i = 0; i < job.size(); ++i) Store(Bound(Created(job[i]), on[i % on.size()]));
    Wait(0);
  }
  // A second passes first, so that jobs differ in age.
  void Submit(const Pods& job) {
    Wait(kSecond);
    for (const TestPod& pod : job) Store(Created(pod).Unschedulable());
    Wait(0);
  }
  void End(const std::string& prefix) {
    for (const TestPod& pod : Named(prefix)) {
      pods.erase(pod.name());
      Delete(pod);
    }
    Wait(0);
  }

  void Wait(Millis duration) {
    for (const Millis end = now() + duration; now() < end || wake() <= end;) {
      for (const Json& request : Tick(std::clamp(wake(), now(), end) - now())) Serve(request);
      SchedulePlanned();
    }
  }

  [[nodiscard]] Pods Named(const std::string& prefix) const {
    Pods named;
    for (const auto& [name, pod] : pods) {
      if (name.starts_with(prefix)) named.push_back(pod);
    }
    return named;
  }
  // Joined by spaces, with "-" for none.
  [[nodiscard]] std::string NodesOf(const std::string& prefix) const {
    std::string text;
    for (const TestPod& pod : Named(prefix))
      text += (text.empty() ? "" : " ") + pod.json["spec"].value("nodeName", "-");
    return text;
  }
  [[nodiscard]] bool Runs(const std::string& prefix) const {
    return !Named(prefix).empty() && !NodesOf(prefix).contains('-');
  }
  // The condition of the first such pod, or an empty object.
  [[nodiscard]] Json Shown(const std::string& prefix,
                           const std::string& type = "muster.sched/GroupReady") const {
    const Pods named = Named(prefix);
    for (const Json& each :
         named.at(0).json.value("/status/conditions"_json_pointer, Json::array())) {
      if (each["type"] == type) return each;
    }
    return Json::object();
  }

  Json List(const std::string& what) {
    return Ask({{"op", "query"}, {"what", what}, {"limit", 10'000}})["items"];
  }
  // Its item in the reply to `queue`.
  Json Waiting(const std::string& name) {
    for (const Json& job : List("queue")) {
      if (job["key"]["name"] == name) return job;
    }
    FAIL(name << " does not wait");
    return {};
  }
  std::string Says(const std::string& name) { return Waiting(name)["message"]; }
  std::string Order() {
    Json keys;
    for (const Json& job : List("queue")) keys.push_back(job["key"]);
    return NamesIn(keys);
  }
  // The names in the `job` lines with that event.
  [[nodiscard]] std::string NewsOf(const std::string& event) const {
    Json keys;
    for (const Json& line : news()) {
      if (line["event"] == event) keys.push_back(line["key"]);
    }
    return NamesIn(keys);
  }
  // The pods that the module has deleted. Each terminates until End.
  [[nodiscard]] std::string Evicted() const {
    std::string text;
    for (const std::string& name : evicted) text += (text.empty() ? "" : " ") + name;
    return text;
  }

  void Store(const TestPod& pod) {
    Update(pods.insert_or_assign(pod.name(), pod.Version(++version_)).first->second);
  }

  std::map<std::string, TestPod> pods;
  std::set<std::string> evicted;
  Lines requests;
  // Returns true if it has dealt with the request itself.
  std::function<bool(const Json& request)> intercept = [](const Json& /*request*/) {
    return false;
  };

 private:
  [[nodiscard]] TestPod Created(const TestPod& pod) const {
    return pod.With("/metadata/creationTimestamp", FormatTimestamp(now()));
  }
  [[nodiscard]] TestPod Bound(const TestPod& pod, const std::string& node) const {
    return Merged(pod.On(node), {{"type", "PodScheduled"},
                                 {"status", "True"},
                                 {"lastTransitionTime", FormatTimestamp(now())}});
  }
  static TestPod Merged(TestPod pod, const Json& condition) {
    for (Json& known : pod.json["status"]["conditions"]) {
      if (known["type"] != condition["type"]) continue;
      known.merge_patch(condition);
      return pod;
    }
    return pod.Condition(condition);
  }

  void Serve(const Json& request) {
    requests.push_back(request);
    if (intercept(request)) return;
    const Json& body = request["body"];
    if (body.value("kind", "") == "Event") {
      events.push_back(body);
      return Answer(request, 201);
    }
    const std::string path = request["path"];
    const std::string rest = path.substr(path.find("/pods/") + 6);
    const auto stored = pods.find(rest.substr(0, rest.find('/')));
    if (stored == pods.end()) return Answer(request, 404);
    TestPod pod = stored->second;
    if (request["method"] == "POST") {
      pod = Bound(pod, body["target"]["name"]);
    } else if (request["method"] == "PATCH") {
      for (const Json& condition : body.value("/status/conditions"_json_pointer, Json::array()))
        pod = Merged(pod, condition);
    } else if (!body.contains("dryRun")) {
      evicted.insert(pod.name());
      pod = pod.With("/metadata/deletionTimestamp", FormatTimestamp(now() + 30 * kSecond));
    }
    Answer(request, 200, pod.Version(version_ + 1).json);
    Store(pod);
  }

  void SchedulePlanned() {
    const auto is_starting = [](const Json& queue) { return !queue["held"].empty(); };
    if (std::ranges::none_of(List("queues"), is_starting)) return;
    for (const Json& view : List("pods")) {
      if (!view.contains("plannedNode")) continue;
      const TestPod& pod = pods.at(view["name"]);
      REQUIRE(Filter(pod, {view["plannedNode"]})["ok"] == true);
      Reserve(pod, view["plannedNode"]);
    }
  }

  int version_ = 0;
};

}  // namespace muster::test
