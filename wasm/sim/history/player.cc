#include "sim/history/player.h"

#include <algorithm>

#include "sim/history/shape_json.h"
#include "sim/report/waiting.h"

namespace muster::sim {
namespace {

// After anything has happened, the next job has started by then if it can.
constexpr Millis kAftermath = kMinute;

// A name for a job's group that reminds of the job's own, and that no other job has.
std::string GroupName(const PastJob& job, std::size_t number) {
  constexpr std::size_t kLongest = 40;
  std::string name;
  for (const char c : job.name.substr(0, kLongest)) {
    if (IsAlphanumeric(c)) name += static_cast<char>(c | ' ');
    else if (!name.empty() && !name.ends_with('-')) name += '-';
  }
  if (name.ends_with('-')) name.pop_back();
  // Muster takes jobs of the same second by name, and they are to keep the order of the history.
  const std::string digits = Concat(number);
  return Concat(std::string(7 - std::min<std::size_t>(digits.size(), 7), '0'), digits,
                name.empty() ? "" : "-", name);
}

// One that the queue may be used from, for a job that names none.
Symbol NamespaceOf(const PastJob& job, const Queue* queue) {
  if (!job.ns.empty() || queue == nullptr || queue->namespaces.empty()) return job.Namespace();
  std::string name(queue->namespaces.front());
  std::ranges::replace(name, '*', 'x');
  return IsDnsLabel(name) ? Symbol(name) : job.Namespace();
}

}  // namespace

Player::Player(Model& model, const History& history)
    : model_(model),
      history_(history),
      offset_(model.agenda.now() - history.start),
      runs_(history.jobs.size()),
      played_{.fates = std::vector<Fate>(history.jobs.size()), .gpus = {{history.start}}} {
  model.server.AddWatcher(*this);
  for (const NodeChange& change : history.nodes) At(change.at, [this, &change] { Apply(change); });
  for (std::size_t i = 0; i < history.residents.size(); ++i)
    At(history.residents[i].from, [this, i] { House(history_.residents[i], i); });
  for (std::size_t job = 0; job < runs_.size(); ++job) {
    runs_[job].group = Symbol(GroupName(history.jobs[job], job + 1));
    At(history.jobs[job].submit, [this, job] { Submit(job); });
  }
}

void Player::At(Millis time, std::function<void()> action) {
  model_.agenda.At(time + offset_, std::move(action));
  busy_until_ = std::max(busy_until_, time + offset_ + kAftermath);
}

void Player::Apply(const NodeChange& change) {
  ApiServer& server = model_.server;
  if (!change.is_deletion) return server.Set(change.node);
  server.DeleteNode(change.node.name);
  const auto is_on_it = [&](const Pod& pod) { return pod.node == change.node.name; };
  for (const ObjectName& name : SortedKeys(server.pods(), is_on_it)) server.DeletePod(name);
}

void Player::House(const Resident& resident, std::size_t number) {
  if (!model_.server.nodes().contains(resident.node)) return;
  const ObjectName name{Symbol("recorded"), Symbol(Concat("resident-", number))};
  model_.server.Create({.meta = {name},
                        .spec = SpecOf(resident.shape),
                        .scheduler = Symbol(kDefaultScheduler),
                        .node = resident.node});
  At(resident.until, [this, name] { model_.server.DeletePod(name); });
}

// A policy that lacks the job's queue would never run it, and so could not be compared.
const Queue* Player::FindQueue(const PastJob& job) {
  const std::vector<Queue>& queues = model_.host.settings().queue.queues;
  const auto queue = std::ranges::find(queues, job.queue, &Queue::name);
  if (queue != queues.end()) return &*queue;
  if (!queues.empty() && !job.queue.empty() && job.queue != kDefaultQueue)
    unknown_queues_.insert(job.queue);
  return nullptr;
}

Pod Player::PatternOf(std::size_t job) {
  const PastJob& past = history_.jobs[job];
  Pod pod{.scheduler = model_.host.settings().scheduler_names.front(), .priority = past.priority};
  const auto set = [](Labels& labels, std::string_view key, std::string_view value) {
    if (!value.empty()) labels.Set(Symbol(key), Symbol(value));
  };
  set(pod.meta.labels, "muster.sched/group", runs_[job].group);
  const Queue* queue = FindQueue(past);
  pod.meta.name.ns = NamespaceOf(past, queue);
  if (queue != nullptr) set(pod.meta.labels, kQueueLabel, queue->name);
  Labels& annotations = pod.meta.annotations;
  set(annotations, "muster.sched/min-count", Concat(past.Pods()));
  if (past.run_time != 0) set(annotations, kRunTimeAnnotation, FormatDuration(past.run_time));
  set(annotations, "muster.sched/require-topology", past.topology.required);
  set(annotations, "muster.sched/prefer-topology", past.topology.preferred);
  return pod;
}

void Player::Submit(std::size_t job) {
  const PastJob& past = history_.jobs[job];
  if (std::ssize(model_.server.pods()) + past.Pods() > kMostPods) overflowed_ = true;
  if (overflowed_) return;
  Run& run = runs_[job];
  run = {.group = run.group,
         .present = past.Pods(),
         .unbound = past.Pods(),
         .attempt = run.attempt + 1};
  Pod pod = PatternOf(job);
  for (const PastJob::Part& part : past.parts) {
    pod.spec = SpecOf(part.shape);
    for (std::int32_t i = 0; i < part.pods; ++i) {
      pod.meta.name.name = Symbol(Concat(run.group, "-", run.pods.size()));
      run.pods.push_back(pod.meta.name);
      members_[pod.meta.name] = {job};
      model_.server.Create(pod);
    }
  }
}

void Player::OnPod(Change change, const Pod& pod) {
  const bool exists = change != Change::kDeleted;
  if (pod.bound()) {
    const bool holds = exists && pod.takes_room();
    CountGpus(gpus_of_pods_, pod.meta.uid, holds ? GpusIn(pod.shape.demand->requests) : 0,
              &GpuCount::used);
  }
  Member* member = Find(members_, pod.meta.name);
  if (member == nullptr) return;
  const std::size_t job = member->job;
  if (!exists || pod.terminating() || pod.finished()) OnLeaving(job);
  else if (pod.bound() && !std::exchange(member->bound, true)) OnBound(job, pod.node);
  if (exists) return;
  members_.erase(pod.meta.name);
  if (--runs_[job].present == 0 && !played_.fates[job].finished)
    At(Now() + kLatency, [this, job] { Submit(job); });
}

void Player::OnNode(Change change, const Node& node) {
  CountGpus(gpus_of_nodes_, node.name, change == Change::kDeleted ? 0 : GpusIn(node.allocatable),
            &GpuCount::total);
}

void Player::OnBound(std::size_t job, const Symbol& node) {
  Run& run = runs_[job];
  ++run.stint.nodes[node];
  if (run.is_leaving || --run.unbound > 0) return;
  run.stint.start = Now();
  At(Now() + history_.jobs[job].duration, [this, job, attempt = run.attempt] {
    Run& ending = runs_[job];
    if (ending.attempt != attempt || std::exchange(ending.is_leaving, true)) return;
    ending.stint.end = Now();
    played_.fates[job].finished = std::move(ending.stint);
    ++ended_;
    DeletePods(job);
  });
}

void Player::OnLeaving(std::size_t job) {
  Run& run = runs_[job];
  if (std::exchange(run.is_leaving, true)) return;
  run.stint.end = Now();
  if (run.unbound == 0) played_.fates[job].evicted.push_back(run.stint);
  // Whoever evicts a gang has had the time to do all of it by then.
  At(Now() + kSecond, [this, job, attempt = run.attempt] {
    if (runs_[job].attempt == attempt) DeletePods(job);
  });
}

// One that is terminating goes when its grace period ends.
void Player::DeletePods(std::size_t job) {
  for (const ObjectName& name : std::exchange(runs_[job].pods, {})) {
    const Pod* pod = Find(model_.server.pods(), name);
    if (pod != nullptr && !pod->terminating()) model_.server.DeletePod(name);
  }
}

void Player::CountGpus(HashMap<Symbol, Amount>& holders, const Symbol& holder, Amount gpus,
                       Amount GpuCount::* sum) {
  const Amount more = gpus - std::exchange(holders[holder], gpus);
  if (gpus == 0) holders.erase(holder);
  if (more == 0) return;
  std::vector<GpuCount>& counts = played_.gpus;
  if (const GpuCount last = counts.back(); last.at != Now())
    counts.push_back({Now(), last.used, last.total});
  counts.back().*sum += more;
}

Played Player::Finish() {
  const Reasons reasons(model_);
  for (std::size_t job = 0; job < runs_.size(); ++job) {
    std::string& why = played_.fates[job].why_not;
    for (const ObjectName& name : runs_[job].pods) {
      const Pod* pod = Find(model_.server.pods(), name);
      if (pod != nullptr && why.empty()) why = reasons.Why(*pod);
    }
  }
  return std::move(played_);
}

}  // namespace muster::sim
