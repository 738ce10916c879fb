#include "objects/group_object.h"

#include "kube/fields.h"

namespace muster {
namespace {

// {"gang":{"minCount":N}} or {"basic":{}}.
std::int32_t ReadPolicy(json::Reader& in) {
  std::int32_t minimum = 0;
  in.Member("gang", [&] {
    in.Member("minCount", [&] { minimum = in.Int32(1); });
    in.Require(minimum > 0, "minCount");
  });
  return minimum;
}

GroupObject::Size ReadWorkloadEntry(json::Reader& in) {
  GroupObject::Size size;
  in.Object([&](std::string_view key) {
    if (key == "name") size.pod_group = Symbol(in.String());
    else if (key == "policy") size.minimum = ReadPolicy(in);
  });
  return size;
}

void ReadSpec(json::Reader& in, GroupObject& object) {
  if (object.resource == ApiResource::kKueueWorkloads) return;
  in.Object([&](std::string_view key) {
    if (object.resource == ApiResource::kWorkloads) {
      if (key == "podGroups") in.Array([&] { object.sizes.push_back(ReadWorkloadEntry(in)); });
    } else if (key == "schedulingPolicy") {
      object.sizes[0].minimum = ReadPolicy(in);
    } else if (key == "minMember") {
      object.sizes[0].minimum = in.Int32(0);
    } else if (key == "scheduleTimeoutSeconds") {
      object.timeout = in.Int32(0) * kSecond;
    } else if (key == "schedulingConstraints") {
      const auto read_key = [&] { object.topology.required = ReadIdentifier(in); };
      in.Member("topology", [&] { in.Array([&] { in.Member("key", read_key); }); });
    } else if (key == "networkTopology") {
      in.Object([](std::string_view /*field*/) {});
      object.topology.unsupported = Symbol("the PodGroup's networkTopology");
    }
  });
}

void ReadKueueMetadata(json::Reader& in, std::string_view key, GroupObject& object) {
  if (key == "annotations") {
    in.Member("kueue.x-k8s.io/is-group-workload",
              [&] { object.for_pod_group = in.String() == "true"; });
  } else if (key == "ownerReferences") {
    const Controller owner = ReadController(in);
    if (owner.kind == "Pod" && ApiGroupOf(owner.api_version).empty())
      object.controlling_pod = Symbol(owner.name);
  }
}

}  // namespace

GroupObject ReadGroupObject(json::Reader& in, ApiResource resource,
                            std::string_view& resource_version) {
  GroupObject object{{resource}};
  if (KindOf(resource) == "PodGroup") object.sizes.emplace_back();
  const auto read_metadata = [&](std::string_view key) {
    if (resource == ApiResource::kKueueWorkloads) ReadKueueMetadata(in, key, object);
  };
  ReadWithHead(in, object, resource_version, read_metadata, [&](std::string_view key) {
    if (key == "spec") ReadSpec(in, object);
  });
  return object;
}

}  // namespace muster
