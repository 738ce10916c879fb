#include "objects/pod_json.h"

#include <limits>
#include <utility>

#include "base/containers.h"
#include "base/timestamp.h"
#include "kube/fields.h"
#include "objects/demand_json.h"
#include "objects/group_clues.h"

namespace muster {
namespace {

// Fills a Pod from the members of its object, in whatever order they come.
class PodReader {
 public:
  explicit PodReader(json::Reader& in, PodLabels labels = PodLabels::kSkipped)
      : in_(in), demand_(in) {
    if (labels == PodLabels::kKept) pod_.labels.emplace();
  }

  void ReadMember(std::string_view key) {
    if (key == "metadata") in_.Object([&](std::string_view field) { ReadMetadata(field); });
    else if (key == "spec") in_.Object([&](std::string_view field) { ReadSpec(field); });
    else if (key == "status") in_.Object([&](std::string_view field) { ReadStatus(field); });
  }

  Pod Finish() {
    in_.Require(!pod_.ref.name.name.empty(), "metadata.name");
    in_.Require(!pod_.ref.name.ns.empty(), "metadata.namespace");
    pod_.shape.demand = Interned(demand_.Finish(pod_.status));
    if (!pod_.bound()) {
      if (!constraints_.beside_peers.empty() || !constraints_.apart_from_peers.empty())
        constraints_.KeepTermsThatSelect(LabelsThatTermsName());
      pod_.shape.constraints = Interned(std::move(constraints_));
      if (!volumes_text_.empty() && in_.ok()) ReadVolumes();
    } else if (pod_.labels && !constraints_.repelled.empty()) {
      pod_.shape.constraints = Interned(Constraints{.repelled = std::move(constraints_.repelled)});
    }
    clues_.is_bound = pod_.bound();
    clues_.lws_worker_index = placement_.lws_worker_index();
    pod_.membership = clues_.Resolve(pod_.ref.name.ns, pod_.ref.name.name);
    if (!pod_.membership.key.empty()) {
      pod_.membership.topology = placement_.ResolveTopology();
      pod_.rank = placement_.ResolveRank();
    }
    pod_.terms = Interned(queue_.Resolve(clues_.controller));
    pod_.kueue_group = Symbol(clues_.KueueGroup());
    pod_.version = ParseVersion(resource_version_);
    return std::move(pod_);
  }

  [[nodiscard]] std::string_view resource_version() const { return resource_version_; }

 private:
  void ReadMetadata(std::string_view key) {
    if (key == "name") pod_.ref.name.name = ReadName(in_);
    else if (key == "namespace") pod_.ref.name.ns = ReadNamespace(in_);
    else if (key == "uid") pod_.ref.uid = ReadIdentifier(in_);
    else if (key == "resourceVersion") resource_version_ = in_.StringOrNumber();
    else if (key == "generation") ReadGeneration();
    else if (key == "creationTimestamp") pod_.created = ReadTimestamp(in_);
    else if (key == "deletionTimestamp") ReadDeletion();
    else if (key == "labels") ReadLabelClues();
    else if (key == "annotations") ReadAnnotationClues();
    else if (key == "ownerReferences") clues_.controller = ReadController(in_);
    else if (key == "finalizers") ReadFinalizers();
  }

  void ReadSpec(std::string_view key) {
    if (demand_.ReadSpec(key) || clues_.ReadSpec(in_, key) || queue_.ReadSpec(in_, key)) return;
    if (key == "nodeName") pod_.node = ReadName(in_);
    else if (key == "schedulerName") pod_.scheduler_name = ReadIdentifier(in_);
    else if (key == "priority") pod_.priority = in_.Int32(std::numeric_limits<std::int32_t>::min());
    else if (key == "schedulingGates") in_.Array([&] { pod_.gated = true; });
    else if (key == "volumes") PutVolumesAside();
    else if (!pod_.bound() || (pod_.labels && key == "affinity"))
      ReadConstraint(in_, key, Strictness::kFromServer, constraints_);
  }

  void ReadStatus(std::string_view key) {
    if (key == "conditions") ReadConditions();
    else if (key == "nominatedNodeName") pod_.status.nominated_node = Symbol(in_.String());
    else if (key == "phase") pod_.phase = FromName<Phase>(in_.String()).value_or(Phase::kUnknown);
    else demand_.ReadStatus(key);
  }

  void ReadDeletion() {
    const std::string_view time = in_.String();
    pod_.terminating = !time.empty();
    pod_.gone_by = std::max<Millis>(ParseTimestamp(time).value_or(0), 0);
  }

  void ReadGeneration() {
    if (in_.StringOrNumber() == "1") demand_.IgnoreStatus();
  }

  std::string_view* LabelClue(std::string_view key) {
    std::string_view* clue = clues_.Label(key);
    if (clue == nullptr) clue = placement_.Label(key);
    return clue != nullptr ? clue : queue_.Label(key);
  }

  void ReadLabelClues() {
    const char* start = in_.position();
    std::vector<Labels::Entry> kept;
    in_.Object([&](std::string_view key) {
      std::string_view* clue = LabelClue(key);
      if (clue == nullptr && !pod_.labels) return;
      const std::string_view value = in_.String();
      if (clue != nullptr) *clue = value;
      if (pod_.labels) kept.push_back({Symbol(key), Symbol(value)});
    });
    if (pod_.labels) pod_.labels = Interned(Labels(std::move(kept)));
    labels_text_ = {start, in_.position()};
  }

  void ReadAnnotationClues() {
    in_.Object([&](std::string_view key) {
      std::string_view* clue = clues_.Annotation(key);
      if (clue == nullptr) clue = placement_.Annotation(key);
      if (clue == nullptr) clue = queue_.Annotation(key);
      if (clue != nullptr) *clue = in_.String();
    });
  }

  // Reads the labels a second time, now that it is known which count, and keeps those in a
  // recording.
  Labels LabelsThatTermsName() {
    if (pod_.labels) return **pod_.labels;
    if (labels_text_.empty() || !in_.ok()) return {};
    HashSet<Symbol> named;
    for (const auto* terms : {&constraints_.beside_peers, &constraints_.apart_from_peers}) {
      for (const PodAffinityTerm& term : *terms) {
        for (const Requirement& requirement : term.selector) named.insert(requirement.key);
      }
    }
    std::vector<Labels::Entry> entries;
    json::Reader in(labels_text_);
    in.Object([&](std::string_view key) {
      if (in.Peek() == '"' && (named.contains(Symbol(key)) || LabelClue(key) != nullptr))
        entries.push_back({Symbol(key), Symbol(in.String())});
    });
    Labels labels(std::move(entries));
    if (in_.reduction() != nullptr) {
      std::string reduced;
      json::Writer out(reduced);
      WriteLabels(out, labels);
      RecordAs(labels_text_, std::move(reduced));
    }
    return labels;
  }

  // They come before the node's name, and count only if there is none.
  void PutVolumesAside() {
    volumes_text_ = in_.Skip();
    if (in_.reduction() != nullptr) RecordAs(volumes_text_, "[]");
  }

  void ReadVolumes() {
    json::Reduction reduction;
    json::Reader in(volumes_text_, in_.reduction() != nullptr ? &reduction : nullptr);
    pod_.volume_claims = Interned(ReadClaimNames(in, pod_.ref.name.name));
    if (in.failed()) in_.Fail(in.error().cause, Concat("spec.volumes", in.error().field));
    else if (in_.reduction() != nullptr) RecordAs(volumes_text_, reduction.Apply(volumes_text_));
  }

  void RecordAs(std::string_view text, std::string reduced) {
    in_.reduction()->Replace(text.data(), text.data() + text.size(), std::move(reduced));
  }

  void ReadFinalizers() {
    in_.Array([&] { pod_.has_kueue_finalizer |= in_.String() == "kueue.x-k8s.io/managed"; });
  }

  void ReadConditions() {
    constexpr std::size_t kOfRunningPod = 5;
    constexpr std::size_t kMost = 256;
    auto& conditions = pod_.status.conditions;
    in_.Array([&] {
      if (conditions.size() == kMost)
        return in_.Fail("a pod may have 256 conditions", {}, ErrorCode::kLimit);
      conditions.reserve(kOfRunningPod);
      Condition& condition = conditions.emplace_back();
      in_.Object([&](std::string_view key) { ReadConditionField(in_, key, condition); });
      pod_.is_marked = pod_.is_marked || MarksVictim(condition);
    });
    conditions.shrink_to_fit();  // Spare capacity would be kept for each pod.
  }

  json::Reader& in_;
  Pod pod_;
  GroupClues clues_;
  PlacementClues placement_;
  QueueClues queue_;
  std::string_view labels_text_;
  std::string_view volumes_text_;
  DemandReader demand_;
  Constraints constraints_;
  std::string_view resource_version_;
};

}  // namespace

Pod ReadPod(json::Reader& in, std::string_view& resource_version, PodLabels labels) {
  PodReader pod(in, labels);
  in.Object([&](std::string_view key) { pod.ReadMember(key); });
  resource_version = pod.resource_version();
  return pod.Finish();
}

Pod ReadPodMetadata(json::Reader& in, std::string_view& resource_version) {
  PodReader pod(in);
  in.Member("metadata", [&] { pod.ReadMember("metadata"); });
  resource_version = pod.resource_version();
  return pod.Finish();
}

PodArgument ReadPodArgument(json::Reader& in) {
  PodArgument argument;
  std::optional<PodReader> whole;
  std::string_view stray;
  in.Object([&](std::string_view key) {
    if (key == "namespace") argument.ref.name.ns = ReadNamespace(in);
    else if (key == "name") argument.ref.name.name = ReadName(in);
    else if (key == "uid") argument.ref.uid = ReadIdentifier(in);
    else if (key == "metadata" || key == "spec" || key == "status")
      (whole ? *whole : whole.emplace(in)).ReadMember(key);
    else stray = key;
  });
  if (whole) {
    argument.ref = argument.whole.emplace(whole->Finish()).ref;
    in.Require(!argument.ref.uid.empty(), "metadata.uid");
    return argument;
  }
  if (!stray.empty()) in.Fail("unknown field", Shorten(stray, 80));
  in.Require(!argument.ref.name.ns.empty(), "namespace");
  in.Require(!argument.ref.name.name.empty(), "name");
  in.Require(!argument.ref.uid.empty(), "uid");
  return argument;
}

bool ReadConditionField(json::Reader& in, std::string_view key, Condition& condition) {
  constexpr auto kLargest = std::numeric_limits<std::int64_t>::max();
  if (key == "type") condition.type = Symbol(in.String());
  else if (key == "status") condition.status = Symbol(in.String());
  else if (key == "lastTransitionTime") condition.last_transition = ReadTimestamp(in);
  else if (key == "lastProbeTime") condition.last_probe = ReadTimestamp(in) / kSecond * kSecond;
  else if (key == "reason") condition.reason = Symbol(in.String());
  else if (key == "message") condition.message = Symbol(in.String());
  else if (key == "observedGeneration") condition.observed_generation = in.Integer(0, kLargest);
  else return false;
  return true;
}

void WriteTimeOrNull(json::Writer& out, Millis time) {
  if (time == 0) return out.Value(nullptr);
  out.Value(FormatTimestamp(time));
}

void WriteCondition(json::Writer& out, const Condition& condition) {
  out.Object([&] {
    WriteTimeOrNull(out.Key("lastProbeTime"), condition.last_probe);
    WriteTimeOrNull(out.Key("lastTransitionTime"), condition.last_transition);
    out.FieldIfSet("message", condition.message);
    if (condition.observed_generation != 0)
      out.Field("observedGeneration", condition.observed_generation);
    out.FieldIfSet("reason", condition.reason);
    out.Field("status", condition.status);
    out.Field("type", condition.type);
  });
}

void WriteStatus(json::Writer& out, const PodStatus& status) {
  out.Object([&] {
    out.Key("conditions").Array([&] {
      for (const Condition& condition : status.conditions) WriteCondition(out, condition);
    });
    out.FieldIfSet("nominatedNodeName", status.nominated_node);
  });
}

GroupKey ReadGroupKey(json::Reader& in) {
  GroupKey key;
  in.Object([&](std::string_view field) {
    if (field == "source") key.source = in.OneOf<GroupSource>();
    else if (field == "namespace") key.ns = ReadNamespace(in);
    else if (field == "name") key.name = Symbol(in.String());
    else if (field == "podGroup") key.pod_group = Symbol(in.String());
    else if (field == "replicaKey") key.replica_key = Symbol(in.String());
    else in.FailUnknownField();
  });
  in.Require(!key.empty(), "source");
  in.Require(!key.ns.empty(), "namespace");
  in.Require(!key.name.empty(), "name");
  return key;
}

}  // namespace muster
