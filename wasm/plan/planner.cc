#include "plan/planner.h"

#include <algorithm>

#include "base/check.h"
#include "base/text.h"
#include "plan/explain.h"
#include "plan/search/place.h"

namespace muster {
namespace {

using plan::Problem;

// About a tenth of a second.
constexpr std::int64_t kLargestSurvey = 1'000'000;
constexpr std::size_t kMostTerrains = 32;

// The survey for placing every member on the nodes that it likes best. Nothing if it likes all
// alike.
std::optional<Survey> OnFavouriteNodes(const Survey& survey) {
  std::optional<Survey> narrower;
  std::int32_t members = 0;
  for (std::size_t set = 0; set < survey.problem.pod_sets.size(); ++set) {
    const std::vector<std::int32_t>& preferences = survey.problem.pod_sets[set].preference;
    members += survey.problem.pod_sets[set].count;
    if (preferences.empty()) continue;
    const std::int32_t best = std::ranges::max(preferences) / kPerLiking;
    for (std::size_t node = 0; node < preferences.size(); ++node) {
      if (preferences[node] < 0 || preferences[node] / kPerLiking == best) continue;
      if (!narrower) narrower = survey;
      narrower->problem.pod_sets[set].preference[node] = Problem::PodSet::kBarred;
    }
  }
  if (narrower) narrower->problem.needed = members;
  return narrower;
}

Plan Named(const plan::Placement& placement, const Survey& survey) {
  Plan plan;
  for (const std::vector<std::size_t>& nodes : placement.nodes_by_set) {
    std::vector<Symbol>& names = plan.emplace_back();
    for (const std::size_t node : nodes) names.push_back(survey.NameOf(node));
  }
  return plan;
}

// For a job that does not fit beside `kept`, which the survey keeps.
Verdict WhyNot(const Job& job, Survey& survey, plan::Outcome outcome, const Footprint& kept,
               const Cache& cache, std::int64_t& steps) {
  using enum Verdict::Kind;
  if (std::holds_alternative<plan::Undecided>(outcome)) return {kUnknown};
  if (!kept.empty()) {
    survey.Keep(kept, -1);
    outcome = survey.Search(steps);
  }
  const auto* for_now = std::get_if<plan::Shortfall>(&outcome);
  if (for_now == nullptr) return {kReserved, "the room that it needs is reserved"};
  Verdict verdict = Explain(kDoesNotFit, job, survey, *for_now, cache);
  survey.TakeAllRoom();
  const plan::Outcome if_empty = survey.Search(steps);
  const auto* for_ever = std::get_if<plan::Shortfall>(&if_empty);
  return for_ever != nullptr ? Explain(kNeverFits, job, survey, *for_ever, cache) : verdict;
}

}  // namespace

std::expected<Plan, Verdict> Planner::PlanFor(const Job& job, const Room& room,
                                              const Footprint& kept, Millis now,
                                              std::int64_t& steps) const {
  auto survey = SurveyOf(job, room, now, steps);
  if (!survey) return std::unexpected(std::move(survey.error()));
  survey->Keep(kept, +1);
  plan::Outcome outcome = survey->Search(steps);
  if (const auto* placement = std::get_if<plan::Placement>(&outcome)) {
    const auto favourite =
        job.preferred_topology.empty() ? OnFavouriteNodes(*survey) : std::nullopt;
    const auto liked = favourite ? favourite->Place(steps) : std::nullopt;
    return Named(liked ? *liked : *placement, *survey);
  }
  Verdict verdict = WhyNot(job, *survey, std::move(outcome), kept, cache_, steps);
  verdict.pool = survey->Pool();
  return std::unexpected(std::move(verdict));
}

std::expected<Survey, Verdict> Planner::SurveyOf(const Job& job, const Room& room, Millis now,
                                                 std::int64_t& steps) const {
  using enum Verdict::Kind;
  const std::int64_t looks = cache_.node_count() * std::ssize(job.pod_sets);
  if (looks == 0 || looks > kLargestSurvey) return std::unexpected(Verdict{kUnknown});
  const Layout& layout = LayoutFor(job.required_topology, job.preferred_topology);
  if (!job.required_topology.empty() && !layout.LevelOf(job.required_topology)) {
    return std::unexpected(
        Verdict{kNeverFits, Concat("no node has the label ", Quote(job.required_topology),
                                   ", which its required topology names")});
  }
  steps -= looks;
  Survey survey(job, TerrainOf(job, layout), load_, now);
  survey.TakeFreeRoom(room);
  return survey;
}

std::shared_ptr<const Terrain> Planner::TerrainOf(const Job& job, const Layout& layout) const {
  if (std::exchange(nodes_version_, cache_.nodes_version()) != cache_.nodes_version())
    terrains_.clear();
  const Terrain::Key key = Terrain::Key::For(job, cache_);
  std::size_t size = 0;
  for (const auto& terrain : terrains_) {
    if (terrain->key == key) return terrain;
    size += terrain->size();
  }
  if (terrains_.size() == kMostTerrains || size > kLargestSurvey) terrains_.clear();
  return terrains_.emplace_back(std::make_shared<Terrain>(TerrainFor(key, cache_, layout)));
}

// A key that is not among the levels goes above them, or for a preferred one, just below the
// required level: there it splits none of the domains that it must be counted in.
const Layout& Planner::LayoutFor(const Symbol& required, const Symbol& preferred) const {
  std::vector<Symbol> keys = topology_ ? *topology_ : ProviderTopologyKeys();
  const auto is_new = [&](const Symbol& key) {
    return !key.empty() && std::ranges::count(keys, key) == 0;
  };
  if (is_new(required)) keys.insert(keys.begin(), required);
  if (is_new(preferred))
    keys.insert(required.empty() ? keys.begin() : std::ranges::find(keys, required) + 1, preferred);

  constexpr std::size_t kMostLayouts = 16;
  if (layouts_.size() == kMostLayouts && !layouts_.contains(keys)) layouts_.clear();
  return layouts_.try_emplace(keys, cache_, keys).first->second;
}

}  // namespace muster
