#pragma once

#include <list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/cluster/manifests.h"
#include "sim/scenario/steps.h"
#include "sim/workloads/kinds.h"
#include "stream/splitter.h"

namespace muster::sim {

struct Scenario {
  std::list<Step> steps;
  Millis start = 0;  // The newest timestamp in the input.
  std::vector<ApiResource> sources = {ApiResource::kPods, ApiResource::kNodes};
  bool planning = true;  // Until a step configures it.
  bool preemption = false;
  bool asks_for_fouls = false;
  Notes notes;
};

// Reads JSON as it arrives, and keeps little of it, so the input may be larger than the memory.
class ScenarioReader {
 public:
  ScenarioReader();
  ScenarioReader(const ScenarioReader&) = delete;
  ScenarioReader& operator=(const ScenarioReader&) = delete;

  // For the objects from here on that name none.
  void SetNamespace(const Symbol& ns) { blank_findings_.default_namespace = ns; }
  // Ends one file and starts the next, at line 1.
  void StartFile(std::string_view name);
  void Feed(std::string_view bytes);
  // The error is the first one, with its place.
  std::expected<Scenario, std::string> Finish(bool may_be_empty = false);

  [[nodiscard]] std::size_t steps() const { return scenario_.steps.size(); }

 private:
  // How an object reached the input.
  enum class Arrival : std::uint8_t { kManifest, kEvent, kDeletion };

  void OnPiece(const Splitter::Piece& piece);
  void ReadDocument(json::Reader& in);
  void ReadWatchEvent(json::Reader& in);
  void ReadEntry(json::Reader& in);
  void ReadSteps(json::Reader& in, const std::function<void()>& read_list);
  void ReadObject(json::Reader& in, std::string_view kind_in_list, Arrival arrival);
  void EndInstant();
  void AddStep(Step step);
  void AddObject(Step object, Arrival arrival);
  Place PlaceOf(const char* at);

  Splitter splitter_;
  WorkloadReader workload_reader_;
  Findings blank_findings_;
  Scenario scenario_;
  // The objects since the last step. No time passes between them, so only their last state counts.
  std::map<std::pair<ApiResource, ObjectName>, std::list<Step>::iterator> latest_;
  std::vector<std::list<Step>::iterator> workloads_;  // Likewise.
  bool has_late_pod_ = false;  // One that has an owner, and came after a workload.
  bool had_step_ = false;
  bool had_json_ = false;  // In this file.
  std::optional<std::string> error_;
  Place place_;
  const char* counted_to_ = nullptr;  // Where `place_` is, within the piece being read.
};

}  // namespace muster::sim
