#include "objects/group_object.h"

#include <utility>

#include "base/containers.h"
#include "kube/fields.h"
#include "objects/group_clues.h"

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

void ReadKaiTopology(json::Reader& in, TopologyRequest& topology) {
  in.Object([&](std::string_view key) {
    if (key == "requiredTopologyLevel") topology.required = ReadIdentifier(in);
    else if (key == "preferredTopologyLevel") topology.preferred = ReadIdentifier(in);
  });
}

// They form a tree, and only its leaves have pods.
void ReadKaiSubGroups(json::Reader& in, GroupObject& object) {
  HashSet<Symbol> parents;
  TopologyRequest topology;
  object.roles = in.List([&](json::Reader& /*list*/) {
    RoleMinimum subgroup;
    in.Object([&](std::string_view key) {
      if (key == "name") subgroup.role = ReadIdentifier(in);
      else if (key == "minMember") subgroup.count = in.Int32(0);
      else if (key == "parent") parents.insert(ReadIdentifier(in));
      else if (key == "topologyConstraint") ReadKaiTopology(in, topology);
    });
    return subgroup;
  });
  std::erase_if(object.roles, [&](const RoleMinimum& each) { return parents.contains(each.role); });
  if (topology.NamesLevel())
    object.topology.unsupported = Symbol("the topologyConstraint of a subgroup");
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
    } else if (key == "minTaskMember") {
      in.Object(
          [&](std::string_view task) { object.roles.push_back({Symbol(task), in.Int32(0)}); });
    } else if (key == "queue") {
      object.queue = ReadIdentifier(in);
    } else if (key == "subGroups") {
      ReadKaiSubGroups(in, object);
    } else if (key == "topologyConstraint") {
      ReadKaiTopology(in, object.topology);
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

void ReadTemplate(json::Reader& in, GroupClues& clues) {
  const auto read_clues = [&](auto slot_for) {
    in.Object([&](std::string_view key) {
      if (std::string_view* clue = (clues.*slot_for)(key)) *clue = in.String();
    });
  };
  const auto read_metadata = [&](std::string_view key) {
    if (key == "labels") read_clues(&GroupClues::Label);
    else if (key == "annotations") read_clues(&GroupClues::Annotation);
  };
  in.Object([&](std::string_view key) {
    if (key == "metadata") in.Object(read_metadata);
    else if (key == "spec") in.Object([&](std::string_view field) { clues.ReadSpec(in, field); });
  });
}

GroupObject ReadJob(json::Reader& in, std::string_view& resource_version) {
  GroupObject object{{ApiResource::kJobs}};
  GroupClues clues{.controller = {.kind = "Job"}};
  const auto read_metadata = [&](std::string_view key) {
    if (key == "uid") clues.controller.uid = in.String();
  };
  const auto read_spec = [&](std::string_view key) {
    if (key == "parallelism") object.job.parallelism = in.Int32(0);
    else if (key == "template") ReadTemplate(in, clues);
  };
  ReadWithHead(in, object, resource_version, read_metadata, [&](std::string_view key) {
    if (key == "spec") in.Object(read_spec);
    else if (key == "status") in.Member("succeeded", [&] { object.job.succeeded = in.Int32(0); });
  });
  clues.controller.name = object.name.name;
  object.job.membership = clues.Resolve(object.name.ns, object.name.name);
  return object;
}

}  // namespace

GroupObject ReadGroupObject(json::Reader& in, ApiResource resource,
                            std::string_view& resource_version) {
  if (resource == ApiResource::kJobs) return ReadJob(in, resource_version);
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
