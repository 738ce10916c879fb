#include "load/load_tracker.h"

#include <algorithm>
#include <utility>

namespace muster {
namespace {

// When a pod that is already bound at first sight was placed. Taking the present instead would
// count every running pod on top of the measured load after a restart.
std::optional<Millis> PlacedAt(const Pod& pod, bool listed, Millis now) {
  const Condition* scheduled = pod.Scheduled();
  if (scheduled != nullptr && scheduled->status == "True" && scheduled->last_transition != 0) {
    return std::min(scheduled->last_transition, now);
  }
  if (pod.created != 0) return std::min(pod.created, now);
  return listed ? std::nullopt : std::optional(now);
}

std::optional<double> Percent(std::int64_t used, std::int64_t capacity) {
  if (capacity <= 0) return std::nullopt;
  return std::min(100 * static_cast<double>(used) / static_cast<double>(capacity), kLargestPercent);
}

}  // namespace

void LoadTracker::OnPodChanged(const Pod* before, const Pod* after, bool listed, Millis now) {
  const Symbol from = before != nullptr ? before->OccupiedNode() : Symbol();
  const Symbol to = after != nullptr ? after->OccupiedNode() : Symbol();
  const bool stays = !to.empty() && from == to && before->bound() == after->bound();
  if (stays && before->demand == after->demand) return;

  const auto recent = from.empty() ? std::nullopt : Remove(*before, from);
  if (stays) {
    Add(*after, to, recent.transform([](const RecentPod& pod) { return pod.at; }), now);
  } else if (!to.empty()) {
    Add(*after, to, before != nullptr ? now : PlacedAt(*after, listed, now), now);
  }
  if (!from.empty()) FreeIfUnused(from);
}

void LoadTracker::Add(const Pod& pod, const Symbol& node, std::optional<Millis> placed_at,
                      Millis now) {
  Entry& entry = entries_[node];
  ++entry.pods;
  entry.load.AddRequests(pod.demand.requests, +1);
  if (!placed_at) return;
  const Sample* fresh = entry.load.FreshSample(now, settings_.max_sample_age);
  if (pod.bound() && *placed_at <= SettledUntil(fresh, now)) return;
  entry.load.recent[pod.ref.uid] = {pod.demand, *placed_at, !pod.bound()};
  if (pod.bound()) ScheduleCleanup(node, entry.load, *placed_at, now);
}

std::optional<RecentPod> LoadTracker::Remove(const Pod& pod, const Symbol& node) {
  Entry& entry = entries_[node];
  --entry.pods;
  entry.load.AddRequests(pod.demand.requests, -1);
  auto recent = entry.load.recent.extract(pod.ref.uid);
  if (!recent) return std::nullopt;
  if (entry.load.recent.empty()) cleanups_.Clear(node);
  return std::move(recent->second);
}

void LoadTracker::SetNode(Node node, Millis now) {
  const Symbol name = node.name;
  Entry& entry = entries_[name];
  std::optional<Sample> published = entry.node ? entry.node->published : std::nullopt;
  Refresh(published, node.published, now);
  node.published = published;
  if (!entry.node) ++node_count_;
  entry.load.capacity = node.capacity;
  entry.load.allocatable = node.allocatable;
  entry.node = std::move(node);
  ChooseSample(name, entry, now);
}

void LoadTracker::RemoveNode(const Symbol& name, Millis now) {
  if (FindNode(name) == nullptr) return;
  Entry& entry = entries_[name];
  --node_count_;
  entry.node.reset();
  entry.polled.reset();
  ChooseSample(name, entry, now);
  FreeIfUnused(name);
}

void LoadTracker::SetMeasurements(std::span<const Measurement> measurements, Millis now) {
  HashMap<Symbol, Sample> samples;
  for (const Measurement& measurement : measurements) {
    Sample sample = measurement.sample;
    if (measurement.usage) {
      const Node* node = FindNode(measurement.node);
      if (node == nullptr) continue;
      sample.cpu = Percent(measurement.usage->cpu, node->capacity.cpu);
      sample.memory = Percent(measurement.usage->memory, node->capacity.memory);
    }
    samples[measurement.node] = sample;
    entries_.try_emplace(measurement.node);
  }
  for (auto& [name, entry] : entries_) {
    const Sample* sample = Find(samples, name);
    Refresh(entry.polled, sample != nullptr ? std::optional(*sample) : std::nullopt, now);
    ChooseSample(name, entry, now);
  }
  const auto unmeasured = [](const Entry& entry) { return !entry.polled && !entry.node; };
  for (const Symbol& name : SortedKeys(entries_, unmeasured)) FreeIfUnused(name);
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
  }
}

const Node* LoadTracker::FindNode(const Symbol& name) const {
  const Entry* entry = FindEntry(name);
  return entry != nullptr && entry->node ? &*entry->node : nullptr;
}

void LoadTracker::ChooseSample(const Symbol& name, Entry& entry, Millis now) {
  const std::optional<Sample> published = entry.node ? entry.node->published : std::nullopt;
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
  const Entry* entry = FindEntry(name);
  if (entry != nullptr && !entry->node && !entry->polled && entry->pods == 0) entries_.erase(name);
}

}  // namespace muster
