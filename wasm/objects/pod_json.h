#pragma once

#include <string_view>

#include "json/reader.h"
#include "json/writer.h"
#include "objects/pod.h"

namespace muster {

// With the labels goes the anti-affinity of bound pods, which selects by them.
enum class PodLabels : std::uint8_t { kSkipped, kKept };

// Reads a v1 Pod, and requires its namespace and name.
Pod ReadPod(json::Reader& in, std::string_view& resource_version,
            PodLabels labels = PodLabels::kSkipped);

// The same for a pod that is gone, whose spec and status are of no more use. It may lack its UID.
Pod ReadPodMetadata(json::Reader& in, std::string_view& resource_version);

// Reads a whole Pod, or {"namespace","name","uid"}.
PodArgument ReadPodArgument(json::Reader& in);

// Reads the value of `key` if that is a field of a condition, and returns whether it is.
bool ReadConditionField(json::Reader& in, std::string_view key, Condition& condition);

// As Kubernetes serialises it.
void WriteCondition(json::Writer& out, const Condition& condition);
void WriteTimeOrNull(json::Writer& out, Millis time);
void WriteStatus(json::Writer& out, const PodStatus& status);

GroupKey ReadGroupKey(json::Reader& in);

}  // namespace muster
