#include "objects/node.h"

#include <algorithm>
#include <utility>

#include "kube/fields.h"

namespace muster {

Amount Node::Allocatable(std::string_view resource) const {
  if (const auto amount = allocatable.Find(resource)) return *amount;
  if (resource == kPods || resource == kUnnamedResources) return kLargestAmount;
  return IsExtendedResource(resource) ? allocatable.Get(kUnnamedResources) : 0;
}

bool Node::OffersMoreThan(const Node& before) const {
  bool grew = allocatable.Extended() > before.allocatable.Extended();
  allocatable.Each([&](std::string_view resource, Amount amount) {
    grew = grew || amount > before.Allocatable(resource);
  });
  const bool lost_taint =
      taints.size() < before.taints.size() ||
      (taints != before.taints &&
       std::ranges::any_of(
           before.taints,
           [&](const Taint& taint) { return std::ranges::count(taints, taint) == 0; }));
  return grew || lost_taint || labels != before.labels || (before.cordoned && !cordoned);
}

Node ReadNode(json::Reader& in, std::string_view& resource_version) {
  Node node;
  std::optional<ResourceList> allocatable;
  const auto read_load = [&] {
    if (const auto sample = ParseLoadAnnotation(in.String())) node.published = *sample;
  };
  const auto read_metadata = [&](std::string_view key) {
    if (key == "name") node.name = ReadName(in);
    else if (key == "uid") node.uid = ReadIdentifier(in);
    else if (key == "resourceVersion") resource_version = in.StringOrNumber();
    else if (key == "labels") node.labels = ReadLabels(in);
    else if (key == "annotations") in.Member(kLoadAnnotation, read_load);
  };
  const auto read_status = [&](std::string_view key) {
    if (key == "capacity") node.capacity = ReadResourceList(in);
    else if (key == "allocatable") allocatable = ReadResourceList(in);
  };
  const auto read_taint = [&] {
    if (node.taints.size() == Node::kMostTaints)
      return in.Fail("a node may have 256 taints", {}, ErrorCode::kLimit);
    node.taints.push_back(ReadTaint(in, Strictness::kFromServer));
  };
  const auto read_spec = [&](std::string_view key) {
    if (key == "unschedulable") node.cordoned = in.Bool();
    else if (key == "taints") in.Array(read_taint);
  };
  in.Object([&](std::string_view key) {
    if (key == "metadata") in.Object(read_metadata);
    else if (key == "spec") in.Object(read_spec);
    else if (key == "status") in.Object(read_status);
  });
  in.Require(!node.name.empty(), "metadata.name");
  node.allocatable = std::move(allocatable).value_or(node.capacity);  // The API server's default.
  return node;
}

}  // namespace muster
