#include "sim/history/play.h"

#include <algorithm>

#include "sim/history/job_table.h"
#include "sim/history/player.h"
#include "sim/history/recording.h"
#include "stream/text_form.h"

namespace muster::sim {
namespace {

// The kind of GPU that the scenario's nodes have most of. Nothing if it has no nodes.
std::optional<std::string> GpuOf(const Scenario& scenario) {
  std::map<std::string, Amount> totals;
  for (const Step& step : scenario.steps) {
    const auto* node = std::get_if<Node>(&step.action);
    if (node == nullptr) continue;
    totals.emplace(kUsualGpu, 0);
    node->allocatable.Each([&](std::string_view name, Amount amount) {
      if (IsGpu(name)) totals[std::string(name)] += amount;
    });
  }
  if (totals.empty()) return std::nullopt;
  return std::ranges::max_element(totals, {}, [](const auto& each) { return each.second; })->first;
}

void NoteLodgers(Scenario& scenario) {
  for (const Step& step : scenario.steps) {
    const auto* pod = std::get_if<Pod>(&step.action);
    const bool has_gpus = pod != nullptr && pod->spec->json.view().contains("/gpu\"");
    if (has_gpus && !pod->finished())
      scenario.notes.Add(step.place, "a pod that is not of the history keeps its GPUs throughout");
  }
}

}  // namespace

std::expected<History, std::string> ReadHistory(std::string_view text, const Symbol& file,
                                                const Scenario& scenario) {
  const auto gpu = GpuOf(scenario);
  auto history = StartsWithObject(text) ? ReadRecordedJobs(text, file)
                                        : ReadJobTable(text, file, gpu.value_or(Concat(kUsualGpu)));
  if (!history) return history;
  if (gpu) history->nodes.clear();
  else if (history->nodes.empty())
    return std::unexpected("there are no nodes to play the jobs on; give a file that has them");
  return history;
}

std::expected<Played, std::string> Play(Scenario scenario, const History& history,
                                        const PlayHooks& hooks) {
  NoteLodgers(scenario);
  const Place policy = scenario.steps.empty() ? Place{} : scenario.steps.front().place;
  std::optional<Player> player;
  const auto show_progress = [&](const Model& model) {
    if (hooks.progress && player) hooks.progress(model.agenda.elapsed(), player->ended());
  };
  Simulation simulation(scenario, {hooks.trace, show_progress});
  Model& model = simulation.model();
  // Nobody reads the pods' conditions.
  std::ignore = simulation.Run({.action = Settings{.json = R"({"reconcile":"off"})"}});
  model.scheduler.Hurry();
  Player& playing = player.emplace(model, history);

  if (auto ran = simulation.RunAll(scenario.steps); !ran) return std::unexpected(ran.error());
  do {
    simulation.RunUntil([&] { return playing.overflowed() ? 0 : playing.busy_until(); });
    if (playing.overflowed())
      return std::unexpected(Concat("the model cluster may have ", kMostPods, " pods at a time"));
    model.scheduler.RetryAll();
    simulation.Settle();
  } while (!simulation.broken() && playing.busy_until() > model.agenda.now());
  simulation.Conclude();

  Played played = playing.Finish();
  played.notes = simulation.notes();
  for (const Symbol& queue : playing.unknown_queues()) {
    played.notes.Add(policy, Concat("there is no queue ", Quote(queue),
                                    ", so its jobs are in their namespace's usual one"));
  }
  played.failures = simulation.failures();
  return played;
}

}  // namespace muster::sim
