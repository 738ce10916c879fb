#include "sim/cluster/api_server.h"

#include <algorithm>

#include "objects/pod_json.h"
#include "sim/cluster/object_json.h"

namespace muster::sim {
namespace {

std::string Padded(std::int64_t number, std::size_t width) {
  const std::string digits = Concat(number);
  return std::string(width - std::min(width, digits.size()), '0') + digits;
}

// The module's own reader says what the pod asks for, and which way to name a group counts.
void Interpret(Pod& pod) {
  const std::string text = ToJson(pod);
  json::Reader in(text);
  std::string_view version;
  const muster::Pod read = ReadPod(in, version);
  const Membership& membership = read.membership;
  pod.shape = read.shape;
  pod.terms = read.terms;
  pod.group = membership.key;
  pod.required_topology = membership.topology.required;
  if (membership.staged || pod.group.source == GroupSource::kPod) return;
  pod.minimum = std::max(ParseInteger<std::int32_t>(membership.count).value_or(0), 0);
}

}  // namespace

Symbol ApiServer::GenerateName(const Metadata& meta) {
  ObjectName name{meta.name.ns};
  while (name.name.empty() || pods_.contains(name))
    name.name = Symbol(Concat(meta.generate_name, Padded(++serial_, 5)));
  return name.name;
}

void ApiServer::Complete(Metadata& meta) {
  // A copy of a manifest may bring a UID that has been used.
  while (meta.uid.empty() || !uids_.insert(meta.uid).second)
    meta.uid = Symbol("00000000-0000-4000-8000-" + Padded(++serial_, 12));
  if (meta.created == 0) meta.created = agenda_.now();
}

void ApiServer::Create(Pod pod) {
  Complete(pod.meta);
  Interpret(pod);
  if (pod.bound() && pod.phase == Phase::kPending) pod.phase = Phase::kRunning;
  const ObjectName name = pod.meta.name;
  Announce(Change::kAdded, pods_[name] = std::move(pod));
}

void ApiServer::Update(const ObjectName& name, const std::function<void(Pod&)>& edit) {
  Pod* pod = Find(pods_, name);
  if (pod == nullptr) return;
  edit(*pod);
  Announce(Change::kModified, *pod);
}

// With no kubelet to wait for, the pod runs at once.
void ApiServer::Bind(const ObjectName& name, const Symbol& node) {
  Update(name, [&](Pod& pod) {
    pod.node = node;
    if (!pod.finished()) pod.phase = Phase::kRunning;
    pod.status.nominated_node = {};
    ConditionOf(pod, kPodScheduled) = {
        .type = Symbol(kPodScheduled), .status = Symbol("True"), .last_transition = agenda_.now()};
  });
}

void ApiServer::DeletePod(const ObjectName& name, Millis grace) {
  if (grace == 0) {
    if (const auto gone = pods_.extract(name)) Announce(Change::kDeleted, gone.mapped());
    return;
  }
  Update(name, [&](Pod& pod) {
    pod.meta.deleted = agenda_.now() + grace;
    agenda_.After(grace, [this, name, uid = pod.meta.uid] {
      const Pod* still = Find(pods_, name);
      if (still != nullptr && still->meta.uid == uid) DeletePod(name);
    });
  });
}

std::set<Symbol> ApiServer::EventsAbout(const Symbol& uid) const {
  const auto* reasons = Find(events_, uid);
  return reasons != nullptr ? *reasons : std::set<Symbol>();
}

void ApiServer::Set(Node node) {
  const Symbol name = node.name;
  const auto [stored, is_new] = nodes_.insert_or_assign(name, std::move(node));
  Announce(is_new ? Change::kAdded : Change::kModified, stored->second);
}

void ApiServer::Set(GroupDocument group) {
  const GroupName name{group.resource, group.meta.name};
  const auto [stored, is_new] = groups_.insert_or_assign(name, std::move(group));
  Announce(is_new ? Change::kAdded : Change::kModified, stored->second);
}

bool ApiServer::DeleteNode(const Symbol& name) {
  const auto gone = nodes_.extract(name);
  if (gone) Announce(Change::kDeleted, gone.mapped());
  return !gone.empty();
}

bool ApiServer::DeleteGroup(const GroupName& name) {
  const auto gone = groups_.extract(name);
  if (gone) Announce(Change::kDeleted, gone.mapped());
  return !gone.empty();
}

void ApiServer::List(ApiResource resource,
                     const std::function<void(std::string_view)>& on_item) const {
  if (resource == ApiResource::kPods) {
    for (const auto& [name, pod] : pods_) on_item(ToJson(pod));
  } else if (resource == ApiResource::kNodes) {
    for (const auto& [name, node] : nodes_) on_item(ToJson(node));
  }
  for (const auto& [name, group] : groups_) {
    if (group.resource == resource) on_item(ToJson(group));
  }
}

void ApiServer::Announce(Change change, Pod& pod) {
  pod.meta.version = ++version_;
  for (Watcher* watcher : watchers_) watcher->OnPod(change, pod);
}

void ApiServer::Announce(Change change, Node& node) {
  node.version = ++version_;
  for (Watcher* watcher : watchers_) watcher->OnNode(change, node);
}

void ApiServer::Announce(Change change, GroupDocument& group) {
  group.meta.version = ++version_;
  for (Watcher* watcher : watchers_) watcher->OnGroup(change, group);
}

Condition& ConditionOf(Pod& pod, std::string_view type) {
  Condition* condition = FindCondition(pod.status.conditions, type);
  if (condition != nullptr) return *condition;
  return pod.status.conditions.emplace_back(Symbol(type));
}

}  // namespace muster::sim
