#include "sim/cluster/manifests.h"

#include <algorithm>
#include <limits>

#include "kube/fields.h"
#include "objects/group_clues.h"
#include "objects/group_object.h"
#include "objects/pod_json.h"
#include "objects/sample.h"
#include "sim/cluster/budget.h"
#include "sim/cluster/object_json.h"

namespace muster::sim {
namespace {

using json::Reader;

Millis ReadPastTime(Reader& in, Findings& findings) {
  const Millis time = ReadTimestamp(in);
  findings.newest_time = std::max(findings.newest_time, time);
  return time;
}

Owner ReadOwner(Reader& in) {
  const Controller owner = ReadController(in);
  return {Symbol(owner.api_version), Symbol(owner.kind), Symbol(owner.name), Symbol(owner.uid)};
}

// Long annotations, such as kubectl's copy of the whole object, would fill the memory.
Labels ReadAnnotations(Reader& in) {
  constexpr std::size_t kLongest = 512;
  std::vector<Labels::Entry> entries;
  in.Object([&](std::string_view key) {
    if (const std::string_view value = in.String(); value.size() <= kLongest || key == kTaskGroups)
      entries.push_back({Symbol(key), Symbol(value)});
  });
  return Labels(std::move(entries));
}

Symbol ReadNamePrefix(Reader& in) {
  const std::string_view prefix = in.String();
  if (!IsDnsSubdomain(Concat(prefix, "00000"))) in.Fail("cannot start a valid name");
  return Symbol(prefix);
}

void ReadPodStatus(Reader& in, Pod& pod, Findings& findings) {
  const auto read_condition = [&](Reader& /*list*/) {
    Condition condition;
    in.Object([&](std::string_view key) { ReadConditionField(in, key, condition); });
    findings.newest_time = std::max(findings.newest_time, condition.last_transition);
    return condition;
  };
  const std::string resize = json::ObjectText([&](json::Writer& out) {
    in.Object([&](std::string_view key) {
      if (key == "phase") pod.phase = in.OneOf<Phase>();
      else if (key == "conditions") pod.status.conditions = in.List(read_condition);
      else CopyResizeStatus(in, key, out);
    });
  });
  if (resize != "{}") pod.resize = Symbol(resize);
}

void ReadNodeStatus(Reader& in, Node& node, Findings& findings) {
  const auto read_times = [&](std::string_view key) {
    if (key == "lastHeartbeatTime" || key == "lastTransitionTime") ReadPastTime(in, findings);
  };
  in.Object([&](std::string_view key) {
    if (key == "capacity") node.capacity = ReadResourceList(in);
    else if (key == "allocatable") node.allocatable = ReadResourceList(in);
    else if (key == "conditions") in.Array([&] { in.Object(read_times); });
  });
}

}  // namespace

Metadata ReadMetadata(Reader& in, Findings& findings) {
  Metadata meta;
  in.Object([&](std::string_view key) {
    if (key == "name") meta.name.name = ReadName(in);
    else if (key == "generateName") meta.generate_name = ReadNamePrefix(in);
    else if (key == "namespace") meta.name.ns = ReadNamespace(in);
    else if (key == "uid") meta.uid = ReadIdentifier(in);
    else if (key == "creationTimestamp") meta.created = ReadPastTime(in, findings);
    else if (key == "deletionTimestamp") meta.deleted = ReadTimestamp(in);
    else if (key == "labels") meta.labels = ReadLabels(in);
    else if (key == "annotations") meta.annotations = ReadAnnotations(in);
    else if (key == "ownerReferences") meta.controller = ReadOwner(in);
  });
  return meta;
}

Metadata ReadObject(Reader& in, Findings& findings, bool may_generate_name,
                    const std::function<void(std::string_view)>& on_member) {
  Metadata meta;
  in.Object([&](std::string_view key) {
    if (key == "metadata") meta = ReadMetadata(in, findings);
    else on_member(key);
  });
  in.Require(!meta.name.name.empty() || (may_generate_name && !meta.generate_name.empty()),
             "metadata.name");
  if (meta.name.ns.empty()) meta.name.ns = findings.default_namespace;
  return meta;
}

Pod ReadPodManifest(Reader& in, Findings& findings) {
  Pod pod;
  pod.meta = ReadObject(in, findings, /*may_generate_name=*/true, [&](std::string_view key) {
    if (key == "spec") ReadPodSpec(in, pod, findings);
    else if (key == "status") ReadPodStatus(in, pod, findings);
  });
  in.Require(pod.spec != nullptr, "spec");
  return pod;
}

Node ReadNodeManifest(Reader& in, Findings& findings) {
  Node node;
  const auto read_spec = [&](std::string_view key) {
    if (key == "unschedulable") node.cordoned = in.Bool();
    else if (key == "taints")
      node.taints = in.List([](Reader& taint) { return ReadTaint(taint, Strictness::kAsTyped); });
  };
  Metadata meta = ReadObject(in, findings, /*may_generate_name=*/false, [&](std::string_view key) {
    if (key == "spec") in.Object(read_spec);
    else if (key == "status") ReadNodeStatus(in, node, findings);
  });
  if (node.taints.size() > Node::kMostTaints) in.Fail("a node may have 256 taints", "spec.taints");
  node.name = meta.name.name;
  node.load = meta.annotations.Get(kLoadAnnotation);
  if (const auto sample = ParseLoadAnnotation(node.load))
    findings.newest_time = std::max(findings.newest_time, sample->end);
  if (std::ranges::count(node.taints, Effect::kPreferNoSchedule, &Taint::effect) != 0)
    findings.NotModelled("the taint effect PreferNoSchedule");

  // What the API server and the kubelet would fill in.
  node.labels = std::move(meta.labels);
  if (node.labels.Get(kHostnameLabel).empty()) node.labels.Set(Symbol(kHostnameLabel), node.name);
  if (node.allocatable.empty()) node.allocatable = node.capacity;
  if (node.capacity.empty()) node.capacity = node.allocatable;
  in.Require(!node.capacity.empty(), "status.allocatable");
  if (!node.allocatable.Find(kPods)) node.allocatable.Set(kPods, kUsualPods);
  return node;
}

PriorityClass ReadPriorityClass(Reader& in, Findings& findings) {
  PriorityClass priority;
  const auto read_member = [&](std::string_view key) {
    if (key == "value") priority.value = in.Int32(std::numeric_limits<std::int32_t>::min());
    else if (key == "globalDefault") priority.is_default = in.Bool();
    else if (key == "preemptionPolicy") priority.never_preempts = ReadNeverPreempts(in);
  };
  priority.name = ReadObject(in, findings, /*may_generate_name=*/false, read_member).name.name;
  return priority;
}

GroupDocument ReadGroupDocument(Reader& in, ApiResource resource, Findings& findings) {
  GroupDocument group{.resource = resource};
  if (resource == ApiResource::kDisruptionBudgets) group.api_version = Symbol("policy/v1");
  group.meta = ReadObject(in, findings, /*may_generate_name=*/false, [&](std::string_view key) {
    if (key == "apiVersion") group.api_version = Symbol(in.String());
    if (key != "spec") return;
    const char* start = in.position();
    if (resource == ApiResource::kDisruptionBudgets) ReadBudgetSpec(in);
    else in.Skip();
    group.spec = Compact({start, in.position()});
  });
  if (!in.ok() || resource == ApiResource::kDisruptionBudgets) return group;

  // What the module would refuse is refused here, where the line is known.
  const std::string text = ToJson(group);
  Reader as_module(text);
  std::string_view version;
  ReadGroupObject(as_module, resource, version);
  if (as_module.failed()) in.Fail(as_module.error().cause, as_module.error().field);
  return group;
}

bool ReadNeverPreempts(Reader& in) {
  const std::string_view policy = in.String();
  if (policy != "Never" && policy != "PreemptLowerPriority")
    in.Fail(Concat(Quote(policy), " is neither Never nor PreemptLowerPriority"));
  return policy == "Never";
}

}  // namespace muster::sim
