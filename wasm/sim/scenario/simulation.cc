#include "sim/scenario/simulation.h"

#include <algorithm>

#include "base/check.h"
#include "gangs/gang_state.h"
#include "json/writer.h"
#include "objects/sample.h"
#include "protocol/duration.h"
#include "sim/checks/verdicts.h"
#include "sim/scenario/assertions.h"

namespace muster::sim {
namespace {

// Longer than Muster waits before it reports on a small gang.
constexpr Millis kQuiet = 2 * kSecond;
// By then the scheduler has tried each pod again, whatever its back-off.
constexpr Millis kFairChance = 15 * kSecond;
constexpr Millis kLongestSettling = kHour;

template <typename... Kinds>
bool IsOneOf(const Action& action) {
  return (std::holds_alternative<Kinds>(action) || ...);
}

}  // namespace

Simulation::Simulation(const Scenario& scenario, Hooks hooks)
    : progress_(std::move(hooks.progress)),
      model_(scenario.start, scenario.sources, std::move(hooks.trace)),
      notes_(scenario.notes),
      sources_(scenario.sources),
      priorities_{{Symbol("system-cluster-critical"), {.value = 2'000'000'000}},
                  {Symbol("system-node-critical"), {.value = 2'000'001'000}}} {
  if (scenario.asks_for_fouls) model_.referee.Start();
  if (scenario.planning) model_.host.Configure({.json = R"({"planning":true})", .planning = true});
  if (scenario.preemption) Check(Apply(Settings{.json = R"({"preemption":true})"}).has_value());
}

Status Simulation::Run(Step step) {
  if (broken()) return {};
  place_ = std::move(step.place);
  if (!IsOneOf<step::Advance, step::Settle, step::Note, step::Assert>(step.action))
    last_change_ = model_.agenda.now();
  Status status = std::visit([this](auto& action) { return Apply(action); }, step.action);
  NoteBrokenPromise();
  return status;
}

std::expected<void, std::string> Simulation::RunAll(std::list<Step>& steps) {
  for (; !steps.empty(); steps.pop_front()) {
    const Place place = steps.front().place;
    if (const Status status = Run(std::move(steps.front())); !status)
      return std::unexpected(Concat(place.ToString(), ": ", status.error().Message()));
    CountAction();
  }
  return {};
}

void Simulation::RunUntil(const std::function<Millis()>& end) {
  if (broken()) return;
  PassTime(end);
  NoteBrokenPromise();
}

void Simulation::Settle() { std::ignore = Run({place_, step::Settle{}}); }

void Simulation::NoteBrokenPromise() {
  if (const auto& failure = model_.checks.failure())
    failures_.push_back(Concat(place_.ToString(), ": ", *failure));
}

// No pod of the model ends by itself, so what waits for an initializer would never be tried.
void Simulation::CompleteEarlyStages() {
  constexpr std::int32_t kMostWaves = 100;
  for (std::int32_t wave = 0; wave < kMostWaves && !broken(); ++wave) {
    const std::vector<ObjectName> pods = model_.controllers.AwaitedToSucceed();
    if (pods.empty()) return;
    model_.story.Tell(
        Concat("taken to have succeeded, for a later stage: ", pods.front().ToString(),
               pods.size() > 1 ? Concat(" and ", pods.size() - 1, " more") : ""));
    for (const ObjectName& name : pods)
      model_.server.Update(name, [](Pod& pod) { pod.phase = Phase::kSucceeded; });
    last_change_ = model_.agenda.now();
    Settle();
  }
}

void Simulation::Conclude() {
  if (last_change_ == model_.agenda.now()) Settle();
  CompleteEarlyStages();
  std::set<Symbol> unmodelled = model_.controllers.Unmodelled();
  unmodelled.insert(model_.unseen_owners.unmodelled().begin(),
                    model_.unseen_owners.unmodelled().end());
  for (const Symbol& field : unmodelled)
    notes_.Add(place_,
               Concat(field, " is not modelled, and a snapshot's pod that was made again has it"));
  model_.network.NoteUnusedFaults(notes_);
  if (const std::string& limit = model_.host.limit_reached(); !limit.empty())
    notes_.Add(place_, "the module refused input: " + limit);
}

Status Simulation::Apply(const Settings& settings) {
  Settings all = model_.host.settings();
  json::Reader in(settings.json);
  ReadSettings(in, all);
  model_.host.Configure(all);
  return {};
}

Status Simulation::Apply(const step::Advance& advance) {
  RunFor(advance.duration);
  return {};
}

Status Simulation::Apply(const step::Settle& /*settle*/) {
  const Millis limit = model_.agenda.now() + kLongestSettling;
  while (model_.agenda.now() < limit) {
    const std::uint64_t version = model_.server.version();
    RunFor(kQuiet);
    if (broken() || (model_.server.version() == version && !IsUnderWay())) return {};
  }
  notes_.Add(place_, "the cluster had not settled after an hour");
  return {};
}

void Simulation::RunFor(Millis duration) {
  PassTime([end = model_.agenda.now() + duration] { return end; });
  Audit();
}

void Simulation::PassTime(const std::function<Millis()>& end) {
  Agenda& agenda = model_.agenda;
  while (!broken() && agenda.StepToward(std::max(end(), agenda.now()))) CountAction();
}

void Simulation::CountAction() {
  constexpr std::int64_t kActionsPerProgress = 256;
  if (++actions_ % kActionsPerProgress == 0 && progress_) progress_(model_);
}

void Simulation::Audit() {
  Host& host = model_.host;
  host.Audit();
  const auto is_ours = [&](const Pod& pod) {
    return model_.scheduler.IsResponsibleFor(pod) && model_.scheduler.UsesMuster(pod);
  };
  model_.referee.Audit(is_ours);
  const bool is_searchable = IsSmall(model_.server) && !host.settings().nests_domains;
  if (broken() || !host.planning() || host.watches().Lagging() || !is_searchable) return;
  // The checks hear of a direct binding only when it is sent.
  if (host.settings().binds_directly && host.Busy()) return;
  CheckVerdicts(host.Groups(), model_.server, is_ours, model_.checks);
}

// Without a verdict, a gang that does not fit tries for ever. It counts as settled once it has had
// a fair chance and missed its deadline.
bool Simulation::IsUnderWay() {
  if (model_.scheduler.Busy() || model_.host.Busy()) return true;
  return std::ranges::any_of(model_.host.Groups(), [&](const protocol::GroupView& group) {
    // It holds members, or will once a back-off or another gang has ended.
    const bool trying =
        group.deadline || group.backoff_until != 0 || group.reason == GroupReason::kWaitingForGang;
    if (group.state == NameOf(GangState::kClaimed)) return true;
    // A plan can fail with nothing held, which the scheduler never hears of.
    if (group.state == NameOf(GangState::kBackingOff) &&
        model_.agenda.now() >= last_change_ + kFairChance)
      return false;
    return trying && model_.scheduler.LastExpiry(group.key) < last_change_ + kFairChance;
  });
}

Status Simulation::Apply(const step::Note& note) {
  model_.story.Tell("# " + note.text);
  return {};
}

Status Simulation::Apply(const step::Finish& finish) {
  auto pods = finish.selection.Pods(model_.server);
  std::erase_if(pods, [](const Pod* pod) { return !pod->takes_room(); });
  if (pods.empty()) return Missing(finish.selection, "running pod in ");
  model_.story.Tell(Concat(finish.selection.ToString(), ": ", CountOf(std::ssize(pods), "pod"),
                           finish.failed ? " failed" : " succeeded"));
  const Phase phase = finish.failed ? Phase::kFailed : Phase::kSucceeded;
  for (const Pod* pod : pods)
    model_.server.Update(pod->meta.name, [phase](Pod& stored) { stored.phase = phase; });
  return {};
}

Status Simulation::Apply(const step::Load& load) {
  const Node* stored = Find(model_.server.nodes(), load.node);
  if (stored == nullptr) return Missing({Scope::kNode, {.name = load.node}});
  const auto percent = [](std::string_view what, std::optional<double> value) {
    return value ? Concat(", ", what, " ", json::FormatNumber(*value), " %") : "";
  };
  model_.story.Tell(Concat("measured node ", load.node, percent("CPU", load.cpu),
                           percent("memory", load.memory)));
  Node node = *stored;
  node.load = Symbol(
      FormatLoadAnnotation({.end = model_.agenda.now(), .cpu = load.cpu, .memory = load.memory}));
  model_.server.Set(std::move(node));
  return {};
}

Status Simulation::Apply(const step::Force& force) {
  if (!model_.server.nodes().contains(force.node))
    return Missing({Scope::kNode, {.name = force.node}});
  const Pod* pod = Find(model_.server.pods(), force.pod);
  if (pod == nullptr || !pod->waiting()) return Missing({Scope::kPod, force.pod}, "waiting ");
  model_.story.Tell(Concat("forced pod ", force.pod.ToString(), " onto ", force.node));
  model_.scheduler.Force(force.pod, force.node);
  return {};
}

Status Simulation::Apply(const step::Patch& patch) {
  const auto pods = patch.selection.Pods(model_.server);
  if (pods.empty()) return Missing(patch.selection);
  for (const Pod* pod : pods) {
    if (auto queued = model_.host.EnqueuePatch(*pod, patch.members); !queued) return queued;
  }
  model_.story.Tell("queued a status patch for " + patch.selection.ToString());
  return {};
}

Status Simulation::Apply(const RequestFault& fault) {
  model_.network.Inject(fault, place_);
  return {};
}

Status Simulation::Apply(const WatchFault& fault) {
  if (std::ranges::count(sources_, fault.resource) == 0)
    return Refuse(ErrorCode::kNotFound, Concat("the input has no ", NameOf(fault.resource)));
  model_.story.Tell(Concat("the watch of ", NameOf(fault.resource),
                           fault.late != 0 ? " lags by " + FormatDuration(fault.late) : " breaks",
                           fault.status != 0 ? Concat(" with ", fault.status) : "",
                           fault.lasts != 0 ? " for " + FormatDuration(fault.lasts) : ""));
  model_.host.watches().Inject(fault);
  return {};
}

Status Simulation::Apply(const step::Restart& /*restart*/) {
  model_.story.Tell("Muster restarts");
  model_.host.Restart();
  return {};
}

Status Simulation::Apply(const step::EndFaults& /*end*/) {
  model_.story.Tell("the faults end");
  model_.network.EndFaults();
  model_.host.watches().EndFaults();
  return {};
}

Status Simulation::Apply(const step::Assert& assertion) {
  ++assertions_;
  const bool too_early = last_change_ == model_.agenda.now();
  for (const std::string& failure : Verify(assertion, model_)) {
    failures_.push_back(Concat(place_.ToString(), ": ", failure,
                               too_early ? "; no time has passed since the last change" : ""));
  }
  return {};
}

}  // namespace muster::sim
