#include "objects/volumes.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace muster {
namespace {

// The scheduler rewrites the affinity of these for their CSI drivers before it checks it.
constexpr auto kMigratedSources = std::to_array<std::string_view>(
    {"awsElasticBlockStore", "azureDisk", "cinder", "gcePersistentDisk", "vsphereVolume"});

// The scheduler matches a volume's terms with a node's labels only, and passes over their fields.
std::optional<NodeSelector> ReadVolumeAffinity(json::Reader& in) {
  NodeSelector terms = ReadNodeSelector(in, Strictness::kFromServer);
  for (NodeSelectorTerm& term : terms) {
    if (term.on_labels.empty() && !term.on_name.empty()) return std::nullopt;
    term.on_name.clear();
  }
  return terms;
}

ObjectName ReadClaimReference(json::Reader& in) {
  ObjectName claim;
  in.Object([&](std::string_view key) {
    if (key == "namespace") claim.ns = Symbol(in.String());
    else if (key == "name") claim.name = Symbol(in.String());
  });
  return claim;
}

}  // namespace

VolumeClaim ReadVolumeClaim(json::Reader& in, std::string_view& resource_version) {
  VolumeClaim claim{{ApiResource::kVolumeClaims}};
  const auto read_metadata = [&](std::string_view key) {
    if (key != "annotations") return;
    in.Member("volume.kubernetes.io/selected-node",
              [&] { claim.selected_node = Symbol(in.String()); });
  };
  ReadWithHead(in, claim, resource_version, read_metadata, [&](std::string_view key) {
    if (key == "spec") in.Member("volumeName", [&] { claim.volume = Symbol(in.String()); });
  });
  if (!claim.volume.empty()) claim.selected_node = {};
  return claim;
}

Volume ReadVolume(json::Reader& in, std::string_view& resource_version) {
  Volume volume{{ApiResource::kVolumes}};
  bool is_migrated = false;
  const auto read_spec = [&](std::string_view key) {
    if (key == "claimRef") {
      volume.claim = ReadClaimReference(in);
    } else if (key == "nodeAffinity") {
      in.Member("required", [&] { volume.node_affinity = ReadVolumeAffinity(in); });
    } else if (std::ranges::count(kMigratedSources, key) != 0) {
      in.Object([](std::string_view /*field*/) {});
      is_migrated = true;
    }
  };
  ReadWithHead(
      in, volume, resource_version, [](std::string_view /*key*/) {},
      [&](std::string_view key) {
        if (key == "spec") in.Object(read_spec);
      });
  if (is_migrated) volume.node_affinity.reset();
  return volume;
}

ClaimNames ReadClaimNames(json::Reader& in, const Symbol& pod_name) {
  ClaimNames claims;
  in.Array([&] {
    std::string_view name;
    bool is_ephemeral = false;
    in.Object([&](std::string_view key) {
      if (key == "name") {
        name = in.String();
      } else if (key == "persistentVolumeClaim") {
        in.Member("claimName", [&] { claims.names.emplace_back(in.String()); });
      } else if (key == "ephemeral") {
        in.Object([](std::string_view /*field*/) {});
        is_ephemeral = true;
      } else if (key == "iscsi" || key == "rbd" || key == "azureFile" || key == "portworxVolume" ||
                 std::ranges::count(kMigratedSources, key) != 0) {
        in.Object([](std::string_view /*field*/) {});
        claims.has_disk = true;
      }
    });
    if (is_ephemeral) claims.names.emplace_back(Concat(pod_name, "-", name));
  });
  return claims;
}

}  // namespace muster
