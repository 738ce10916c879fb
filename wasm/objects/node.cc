#include "objects/node.h"

#include "kube/fields.h"
#include "objects/pod_json.h"

namespace muster {

Node ReadNode(json::Reader& in, std::string_view& resource_version) {
  Node node;
  std::optional<Resources> capacity;
  std::optional<Resources> allocatable;
  const auto read_load = [&] {
    if (const auto sample = ParseLoadAnnotation(in.String())) node.published = *sample;
  };
  const auto read_metadata = [&](std::string_view key) {
    if (key == "name") node.name = ReadName(in);
    else if (key == "uid") node.uid = ReadIdentifier(in);
    else if (key == "resourceVersion") resource_version = in.StringOrNumber();
    else if (key == "annotations") in.Member(kLoadAnnotation, read_load);
  };
  const auto read_status = [&](std::string_view key) {
    if (key == "capacity") capacity = ReadResources(in);
    else if (key == "allocatable") allocatable = ReadResources(in);
  };
  const auto read_spec = [&](std::string_view key) {
    if (key == "unschedulable") node.cordoned = in.Bool();
    else if (key == "taints") in.Array([&] { ++node.taints; });
  };
  in.Object([&](std::string_view key) {
    if (key == "metadata") in.Object(read_metadata);
    else if (key == "spec") in.Object(read_spec);
    else if (key == "status") in.Object(read_status);
  });
  in.Require(!node.name.empty(), "metadata.name");
  node.capacity = capacity.value_or(Resources{});
  node.allocatable = allocatable.value_or(node.capacity);  // The API server's default.
  return node;
}

}  // namespace muster
