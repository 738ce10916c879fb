// What a scenario is made of.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "json/reader.h"
#include "sim/cluster/objects.h"
#include "sim/model/faults.h"
#include "sim/model/settings.h"
#include "sim/scenario/selection.h"
#include "sim/workloads/workload.h"

namespace muster::sim {

// Up to kSucceeded these count the selected pods; the rest are about the whole cluster.
enum class Figure : std::uint8_t {
  kPods,
  kBound,
  kWaiting,
  kHeld,
  kUnschedulable,
  kSucceeded,
  kBindings,
  kPatches,
  kDeletions,
  kGangsThatFit,
  kLeftovers,
  kFouls,
};
constexpr auto EnumNames(Figure) {
  return Names("pods", "bound", "waiting", "held", "unschedulable", "succeeded", "bindings",
               "patches", "deletions", "gangsThatFit", "leftovers", "fouls");
}

// What must be true of each selected pod.
enum class Trait : std::uint8_t { kBoundTo, kReason, kWhy, kEvent };
constexpr auto EnumNames(Trait) { return Names("boundTo", "reason", "why", "event"); }

namespace step {

struct Advance {
  Millis duration = 0;
};
struct Settle {};
struct Note {
  std::string text;
};

struct Delete {
  Selection selection;
  Millis grace = 0;
};
struct Cordon {
  enum class Verb : std::uint8_t { kCordon, kUncordon, kDrain };

  Verb verb = Verb::kCordon;
  Selection selection;
  Millis grace = 0;
};
constexpr auto EnumNames(Cordon::Verb) { return Names("cordon", "uncordon", "drain"); }
struct Finish {
  Selection selection;
  bool failed = false;
};
struct Load {
  Symbol node;
  std::optional<double> cpu;
  std::optional<double> memory;
};
struct Force {
  ObjectName pod;
  Symbol node;
};
struct Patch {
  Selection selection;
  std::string members;  // Of the call, as JSON.
};

struct Restart {};
struct EndFaults {};

struct Assert {
  struct Range {
    std::int64_t least = 0;
    std::int64_t most = kNever;
  };

  Selection selection;
  std::vector<std::pair<Figure, Range>> figures;
  // For the key of a node label, how many values the nodes of the pods have.
  std::vector<std::pair<Symbol, Range>> spans;
  std::vector<std::pair<Trait, std::string>> traits;
};

}  // namespace step

using Action = std::variant<Pod, Node, Workload, PriorityClass, GroupDocument, Settings,
                            step::Advance, step::Settle, step::Note, step::Delete, step::Cordon,
                            step::Finish, step::Load, step::Force, step::Patch, RequestFault,
                            WatchFault, step::Restart, step::EndFaults, step::Assert>;

struct Step {
  Place place;
  Action action;
};

// Reads the value of the step `name`.
Action ReadAction(json::Reader& in, std::string_view name);
// Reads the module's settings, on top of those so far.
void ReadSettings(json::Reader& in, Settings& settings);

}  // namespace muster::sim
