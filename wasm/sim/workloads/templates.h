// What the readers of all kinds of workload share.
#pragma once

#include <string>
#include <string_view>

#include "sim/cluster/manifests.h"
#include "sim/cluster/words.h"
#include "sim/workloads/workload.h"

namespace muster::sim {

inline constexpr std::string_view kJobIndex = "batch.kubernetes.io/job-completion-index";

// Stands in for an operator's hashes and random suffixes.
std::string HashText(std::string_view text);

// Sets the pattern and the revision.
void ReadTemplate(json::Reader& in, PodSet& set, Findings& findings);
void RequireTemplate(json::Reader& in, const PodSet& set, std::string_view field = "template.spec");
// The same for a template that the operator adds to: a JSON object that is merged in.
Result<PodSet> SetFromTemplate(std::string_view text, std::string_view addition);

inline std::int32_t ReadReplicas(json::Reader& in) { return in.Int32(0, kMostPods); }
// An error if a workload would have more pods, or sets of them, than the model can hold.
Status CheckSize(std::int64_t count);

// A Job's spec, but for `suspend`.
PodSet ReadJobSpec(json::Reader& in, Findings& findings, bool is_indexed = false);
// Makes the set that of a Job, or of a StatefulSet, of this name.
void GiveToJob(PodSet& set, std::string_view name);
void GiveToStatefulSet(PodSet& set, std::string_view name);

}  // namespace muster::sim
