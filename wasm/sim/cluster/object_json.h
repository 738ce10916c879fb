// The model's objects as the API server sends them.
#pragma once

#include <string>
#include <string_view>

#include "json/writer.h"
#include "sim/cluster/objects.h"

namespace muster::sim {

std::string ToJson(const Pod& pod);
std::string ToJson(const Node& node);
std::string ToJson(const GroupDocument& group);
// The Job as the module's watch shows it.
GroupDocument DocumentOfJob(Metadata meta, const Pod& pattern, std::int32_t parallelism,
                            std::int32_t succeeded);

// Leaves the member out if the list is empty.
void WriteResourcesIfAny(json::Writer& out, std::string_view key, const ResourceList& list);

// JSON text without the white space between its tokens.
std::string Compact(std::string_view json);

}  // namespace muster::sim
