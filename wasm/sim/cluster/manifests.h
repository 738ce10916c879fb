// Reads Kubernetes objects as people write them and as kubectl prints them.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "json/reader.h"
#include "sim/cluster/objects.h"

namespace muster::sim {

// What else reading an object brings to light.
struct Findings {
  Symbol default_namespace{"default"};  // This one is given.
  Millis newest_time = 0;
  std::vector<std::string> remarks;

  static std::string RemarkOn(std::string_view what) { return Concat(what, " is not modelled"); }
  void NotModelled(std::string_view what) { remarks.push_back(RemarkOn(what)); }
};

Metadata ReadMetadata(json::Reader& in, Findings& findings);
// Reads the object's metadata, and gives its other members to `on_member`.
Metadata ReadObject(json::Reader& in, Findings& findings, bool may_generate_name,
                    const std::function<void(std::string_view)>& on_member);

Pod ReadPodManifest(json::Reader& in, Findings& findings);
Node ReadNodeManifest(json::Reader& in, Findings& findings);
PriorityClass ReadPriorityClass(json::Reader& in, Findings& findings);
GroupDocument ReadGroupDocument(json::Reader& in, ApiResource resource, Findings& findings);
// Reads a `preemptionPolicy`.
bool ReadNeverPreempts(json::Reader& in);

// The parts of a pod that pod_spec.cc reads.
void ReadPodSpec(json::Reader& in, Pod& pod, Findings& findings);
// Writes what a member of a pod's status tells of a resize, if anything.
void CopyResizeStatus(json::Reader& in, std::string_view key, json::Writer& out);

}  // namespace muster::sim
