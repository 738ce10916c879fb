#include "load/load_tracker.h"

#include <algorithm>
#include <utility>

#include "base/check.h"

namespace muster {
namespace {

// When a pod that is already bound at first sight was placed. Taking the present instead would
// count every running pod on top of the measured load after a restart.
std::optional<Millis> PlacedAt(const Pod& pod, Cause cause, Millis now) {
  const Condition* scheduled = pod.Scheduled();
  if (scheduled != nullptr && scheduled->status == "True" && scheduled->last_transition != 0) {
    return std::min(scheduled->last_transition, now);
  }
  if (pod.created != 0) return std::min(pod.created, now);
  return cause == Cause::kList ? std::nullopt : std::optional(now);
}

std::optional<double> Percent(std::int64_t used, std::int64_t capacity) {
  if (capacity <= 0) return std::nullopt;
  return std::min(100 * static_cast<double>(used) / static_cast<double>(capacity), kLargestPercent);
}

bool IsUnused(const LoadTracker::Entry& entry) {
  return !entry.load.sample && entry.load.recent.empty();
}

}  // namespace

void LoadTracker::OnPodChanged(const Pod* before, const Pod* after, Cause cause, Millis now) {
  const Symbol& from = before != nullptr ? before->OccupiedNode() : kNoSymbol;
  const Symbol& to = after != nullptr ? after->OccupiedNode() : kNoSymbol;
  const bool stays = !to.empty() && from == to && before->bound() == after->bound();
  if (stays && before->shape.demand == after->shape.demand) return;

  std::optional<Millis> placed_at = from.empty() ? std::nullopt : Remove(*before, from);
  if (to.empty()) return;
  if (!stays) placed_at = before != nullptr ? now : PlacedAt(*after, cause, now);
  if (placed_at) Add(*after, to, *placed_at, now);
}

void LoadTracker::Add(const Pod& pod, const Symbol& node, Millis placed_at, Millis now) {
  const Sample* fresh = LoadOf(node).FreshSample(now, settings_.max_sample_age);
  if (pod.bound() && placed_at <= SettledUntil(fresh, now)) return;
  NodeLoad& load = entries_[node].load;
  load.recent[pod.ref.uid] = {pod.shape.demand, placed_at, !pod.bound()};
  if (pod.bound()) ScheduleCleanup(node, load, placed_at, now);
}

std::optional<Millis> LoadTracker::Remove(const Pod& pod, const Symbol& node) {
  Entry* entry = Find(entries_, node);
  const auto recent = entry != nullptr ? entry->load.recent.extract(pod.ref.uid) : std::nullopt;
  if (!recent) return std::nullopt;
  if (entry->load.recent.empty()) cleanups_.Clear(node);
  FreeIfUnused(node);
  return recent->second.at;
}

void LoadTracker::OnNodeChanged(const Symbol& name, Millis now) {
  Entry& entry = entries_[name];
  if (cache_.FindNode(name) == nullptr) entry.polled.reset();
  ChooseSample(name, entry, now);
  FreeIfUnused(name);
}

void LoadTracker::SetMeasurements(std::span<const Measurement> measurements, Millis now) {
  HashMap<Symbol, Sample> samples;
  for (const Measurement& measurement : measurements) {
    Sample sample = measurement.sample;
    if (measurement.usage) {
      const Node* node = cache_.FindNode(measurement.node);
      if (node == nullptr) continue;
      sample.cpu = Percent(measurement.usage->cpu(), node->capacity.cpu());
      sample.memory = Percent(measurement.usage->memory(), node->capacity.memory());
    }
    samples[measurement.node] = sample;
    entries_.try_emplace(measurement.node);
  }
  for (auto& [name, entry] : entries_) {
    const Sample* sample = Find(samples, name);
    Refresh(entry.polled, sample != nullptr ? std::optional(*sample) : std::nullopt, now);
    ChooseSample(name, entry, now);
  }
  std::erase_if(entries_, [](const auto& entry) { return IsUnused(entry.second); });
}

void LoadTracker::RunDue(Millis now) {
  while (const auto name = cleanups_.PopDue(now)) {
    NodeLoad& load = entries_[*name].load;
    const Sample* fresh = load.FreshSample(now, settings_.max_sample_age);
    std::erase_if(load.recent,
                  [&](const auto& entry) { return HasSettled(entry.second, fresh, now); });
    if (load.recent.empty())
      load.recent = HashMap<Symbol, RecentPod>();  // Gives the capacity back.
    Millis oldest = kNever;
    for (const auto& [uid, pod] : load.recent) {
      if (!pod.assumed) oldest = std::min(oldest, pod.at);
    }
    if (oldest != kNever) ScheduleCleanup(*name, load, oldest, now);
    FreeIfUnused(*name);
  }
}

Score LoadTracker::ScoreFor(const Demand& pod, const Symbol& node, Millis now) const {
  const NodeInfo* info = IsNeutral(settings_, pod) ? nullptr : cache_.FindNodeInfo(node);
  if (info == nullptr || !info->node) return ScoreNode(settings_, pod, nullptr, now);
  const ScoredNode scored{info->node->capacity, info->node->allocatable, info->placed.requests,
                          LoadOf(node)};
  return ScoreNode(settings_, pod, &scored, now);
}

const NodeLoad& LoadTracker::LoadOf(const Symbol& node) const {
  static const auto* const none = new NodeLoad;
  const Entry* entry = Find(entries_, node);
  return entry != nullptr ? entry->load : *none;
}

LoadTracker::State LoadTracker::Save() const {
  State state;
  for (const auto& [name, entry] : entries_) {
    NodeState& node = state[name] = {entry.polled, entry.load.sample, {}, cleanups_.At(name)};
    for (const auto& [uid, pod] : entry.load.recent) node.placed_at[uid] = pod.at;
  }
  return state;
}

Status LoadTracker::Restore(const State& state) {
  for (const auto& [name, node] : state) {
    Entry& entry = entries_[name] = {node.polled, {node.in_use}};
    cleanups_.Set(name, node.next_cleanup);
    for (const auto& [uid, at] : node.placed_at) {
      const Pod* pod = cache_.FindPod(uid);
      if (pod == nullptr || pod->OccupiedNode() != name || name.empty())
        return Inconsistent("the recent pod ", Quote(uid), " is not on the node ", Quote(name));
      entry.load.recent[uid] = {pod->shape.demand, at, !pod->bound()};
    }
    FreeIfUnused(name);
  }
  return {};
}

void LoadTracker::ChooseSample(const Symbol& name, Entry& entry, Millis now) {
  const Node* node = cache_.FindNode(name);
  const std::optional<Sample> published = node != nullptr ? node->published : std::nullopt;
  const bool use_published =
      published && (!entry.polled || published->Dated(now) > entry.polled->Dated(now));
  const auto end_of = [](const std::optional<Sample>& sample) { return sample ? sample->end : -1; };
  const Millis previous_end = end_of(entry.load.sample);
  entry.load.sample = use_published ? published : entry.polled;
  if (end_of(entry.load.sample) != previous_end && !entry.load.recent.empty()) {
    cleanups_.Set(name, now);
  }
}

// While a sample is fresh, only a newer one settles a pod, and that sets a timer of its own.
void LoadTracker::ScheduleCleanup(const Symbol& name, const NodeLoad& load, Millis placed_at,
                                  Millis now) {
  Millis at = placed_at + kMeasuringLag;
  if (const Sample* fresh = load.FreshSample(now, settings_.max_sample_age)) {
    at = std::max(at, fresh->Dated(now) + settings_.max_sample_age + 1);
  }
  cleanups_.SetIfEarlier(name, at);
}

void LoadTracker::FreeIfUnused(const Symbol& name) {
  if (IsUnused(Checked(Find(entries_, name)))) entries_.erase(name);
}

}  // namespace muster
