#include "plan/planner.h"

#include <algorithm>

#include "base/check.h"
#include "base/text.h"
#include "plan/explain.h"
#include "plan/search/place.h"
#include "plan/survey.h"

namespace muster {
namespace {

using plan::Problem;

// For one search, and for one survey. Each takes about a tenth of a second at most.
constexpr std::int64_t kMostSteps = 2'000'000;
constexpr std::int64_t kLargestSurvey = 1'000'000;

plan::Outcome Search(const Problem& problem, std::int64_t& steps) {
  std::int64_t left = kMostSteps;
  plan::Outcome outcome = plan::Place(problem, left);
  steps -= kMostSteps - left;
  return outcome;
}

// The problem of placing every member on the nodes that it likes best. Nothing if it likes all
// alike.
std::optional<Problem> OnFavouriteNodes(const Problem& problem) {
  std::optional<Problem> narrower;
  std::int32_t members = 0;
  for (std::size_t set = 0; set < problem.pod_sets.size(); ++set) {
    const std::vector<std::int32_t>& preferences = problem.pod_sets[set].preference;
    members += problem.pod_sets[set].count;
    if (preferences.empty()) continue;
    const std::int32_t best = std::ranges::max(preferences) / Survey::kPerLiking;
    for (std::size_t node = 0; node < preferences.size(); ++node) {
      if (preferences[node] < 0 || preferences[node] / Survey::kPerLiking == best) continue;
      if (!narrower) narrower = problem;
      narrower->pod_sets[set].preference[node] = Problem::PodSet::kBarred;
    }
  }
  if (narrower) narrower->needed = members;
  return narrower;
}

Plan Named(const plan::Placement& placement, const Survey& survey) {
  Plan plan;
  for (const std::vector<std::size_t>& nodes : placement.nodes_by_set) {
    std::vector<Symbol>& names = plan.emplace_back();
    for (const std::size_t node : nodes) names.push_back(Checked(survey.nodes[node]->node).name);
  }
  return plan;
}

}  // namespace

std::expected<Plan, Verdict> Planner::PlanFor(const Job& job, Millis now,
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
  Survey survey = SurveyFor(job, cache_, layout, load_, now);
  survey.TakeFreeRoom(claims_);

  const plan::Outcome outcome = Search(survey.problem, steps);
  if (const auto* placement = std::get_if<plan::Placement>(&outcome)) {
    const auto favourite =
        job.preferred_topology.empty() ? OnFavouriteNodes(survey.problem) : std::nullopt;
    const plan::Outcome better = favourite ? Search(*favourite, steps) : plan::Undecided{};
    const auto* liked = std::get_if<plan::Placement>(&better);
    return Named(liked != nullptr ? *liked : *placement, survey);
  }
  const auto* for_now = std::get_if<plan::Shortfall>(&outcome);
  if (for_now == nullptr) return std::unexpected(Verdict{kUnknown});
  Verdict verdict = Explain(kDoesNotFit, job, survey, *for_now, cache_);

  survey.TakeAllRoom();
  const plan::Outcome if_empty = Search(survey.problem, steps);
  if (const auto* for_ever = std::get_if<plan::Shortfall>(&if_empty))
    verdict = Explain(kNeverFits, job, survey, *for_ever, cache_);
  return std::unexpected(std::move(verdict));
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
