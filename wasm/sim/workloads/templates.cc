#include "sim/workloads/templates.h"

#include "protocol/digest.h"
#include "sim/workloads/json_merge.h"

namespace muster::sim {

std::string HashText(std::string_view text) { return Digest().Add(text).Hex().substr(6); }

void ReadTemplate(json::Reader& in, PodSet& set, Findings& findings) {
  set.revision = Symbol(HashText(SortedJson(in.Fork().Skip())));
  in.Object([&](std::string_view key) {
    if (key == "metadata") set.pattern.meta = ReadMetadata(in, findings);
    else if (key == "spec") ReadPodSpec(in, set.pattern, findings);
    else in.FailUnknownField();
  });
}

void RequireTemplate(json::Reader& in, const PodSet& set, std::string_view field) {
  in.Require(set.pattern.spec != nullptr, field);
}

Result<PodSet> SetFromTemplate(std::string_view text, std::string_view addition) {
  const std::string merged = MergeJson(text, addition);
  json::Reader in(merged);
  Findings known_already;
  PodSet set;
  ReadTemplate(in, set, known_already);
  if (in.failed()) return std::unexpected(in.error());
  return set;
}

Status CheckSize(std::int64_t count) {
  if (count <= kMostPods) return {};
  return Refuse(ErrorCode::kLimit, Concat("the model cluster may have ", kMostPods, " pods"));
}

PodSet ReadJobSpec(json::Reader& in, Findings& findings, bool is_indexed) {
  PodSet set;
  in.Object([&](std::string_view key) {
    if (key == "template") ReadTemplate(in, set, findings);
    else if (key == "parallelism") set.replicas = ReadReplicas(in);
    else if (key == "completions") set.completions = in.Int32(0);
    else if (key == "completionMode") is_indexed = in.String() == "Indexed";
    else if (key == "replicas") in.Fail("a Job counts its pods with parallelism");
  });
  RequireTemplate(in, set);
  if (!is_indexed) return set;
  set.mark = [](Metadata& meta, std::int32_t slot) {
    for (Labels* labels : {&meta.labels, &meta.annotations})
      labels->Set(Symbol(kJobIndex), Symbol(Concat(slot)));
  };
  return set;
}

void GiveToJob(PodSet& set, std::string_view name) {
  set.owner = {Symbol("batch/v1"), Symbol("Job"), Symbol(name)};
  set.prefix = set.owner.name;
  set.ends = true;
  set.Label("batch.kubernetes.io/job-name", name);
  set.Label("job-name", name);
}

void GiveToStatefulSet(PodSet& set, std::string_view name) {
  set.owner = {Symbol("apps/v1"), Symbol("StatefulSet"), Symbol(name)};
  set.prefix = set.owner.name;
  set.has_stable_names = true;
  set.Label("controller-revision-hash", Concat(name, "-", set.revision));
  set.mark = [](Metadata& meta, std::int32_t slot) {
    meta.labels.Set(Symbol("statefulset.kubernetes.io/pod-name"), meta.name.name);
    meta.labels.Set(Symbol("apps.kubernetes.io/pod-index"), Symbol(Concat(slot)));
  };
}

}  // namespace muster::sim
