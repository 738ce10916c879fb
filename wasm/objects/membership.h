#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "base/enum_names.h"
#include "base/interned.h"
#include "base/symbol.h"
#include "objects/topology_request.h"
#include "protocol/group_key.h"

namespace muster {

// How many members of one role a gang cannot start without.
struct RoleMinimum {
  Symbol role;
  std::int32_t count = 0;

  [[nodiscard]] std::uint32_t hash() const { return HashAll(role, count); }
  bool operator==(const RoleMinimum&) const = default;
  std::strong_ordering operator<=>(const RoleMinimum&) const = default;
};

inline std::int64_t SumOf(const std::vector<RoleMinimum>& minimums) {
  std::int64_t sum = 0;
  for (const RoleMinimum& minimum : minimums) sum += minimum.count;
  return sum;
}

// The part that a pod plays in its workload. Most have none.
struct Role {
  Symbol name;
  bool leads = false;                 // It is a head, leader, master or launcher.
  Symbol ray_cluster;                 // The one that it is the head of, in a gang or not.
  std::vector<RoleMinimum> minimums;  // Those of its gang, if the pod states them.

  [[nodiscard]] std::uint32_t hash() const { return HashAll(name, leads, ray_cluster, minimums); }
  bool operator==(const Role&) const = default;
};

// One run of a workload.
struct Incarnation {
  Symbol owner;     // Changes when the workload is made again. Empty for a plain pod.
  Symbol revision;  // Changes when its operator replaces all its pods.

  bool operator==(const Incarnation&) const = default;
  std::strong_ordering operator<=>(const Incarnation&) const = default;
};

// What made a pod, where that says something about the members that are still to come.
enum class Maker : std::uint8_t {
  kOther,
  kStatefulSet,
  kLeaderOfSet,
  kJobSet,
  kExclusiveJobSet,
  kMpiWorker,
  kRayWorker,
};
constexpr auto EnumNames(Maker) {
  return Names("other", "statefulSet", "leaderOfSet", "jobSet", "exclusiveJobSet", "mpiWorker",
               "rayWorker");
}

// What a pod itself says about its group.
struct Membership {
  GroupKey key;
  Incarnation incarnation;
  // A hash of its workload's kind and name, which all incarnations share. 0 for a plain pod.
  std::uint32_t lineage = 0;
  Interned<Role> role;
  // The minimum as the pod spells it, and whether that is Muster's annotation, which overrides.
  Symbol count;
  bool count_overrides = false;
  // The others are created only once this one runs, so the group is no gang.
  bool staged = false;
  Maker maker = Maker::kOther;
  TopologyRequest topology;

  bool operator==(const Membership&) const = default;
};

}  // namespace muster
