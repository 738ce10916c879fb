#include "plugin/node_cache.h"

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "plugin/host.h"
#include "plugin/objects.h"

namespace muster::plugin {
namespace {

constexpr std::size_t kReadsPerCycle = 2;
// Up to here, reading every node costs little, and one stale node would mislead most.
constexpr std::size_t kSmallCluster = 16;
constexpr Millis kLongestRound = 15 * kSecond;  // Half the usual interval between samples.
constexpr std::size_t kMostNodes = 16'384;

Millis SampleEnd(const NodeState& node) {
  return node.load().sample.transform([](const Sample& s) { return s.end; }).value_or(kNever);
}

}  // namespace

void NodeCache::BeginCycle(Moment now) {
  now_ = now;
  if (now.time - round_began_ >= kLongestRound) BeginRound();
  ReadNextFew();
}

NodeState* NodeCache::Get(std::string_view name) {
  Entry* entry = Find(entries_, name);
  return Use(entry != nullptr && entry->read_in_round == round_ ? entry : ReadEntry(Symbol(name)));
}

NodeState* NodeCache::Read(std::string_view name) { return Use(ReadEntry(Symbol(name))); }

NodeState* NodeCache::Peek(std::string_view name) { return Use(Find(entries_, name)); }

bool NodeCache::HasFreshSample(Millis now) const {
  return std::ranges::any_of(entries_, [&](const auto& entry) {
    return entry.second.state.load().FreshSample(now, max_sample_age_) != nullptr;
  });
}

// A node that is gone costs little and does not count. Erasing it moves another into its place.
void NodeCache::ReadNextFew() {
  const std::size_t reads = entries_.size() <= kSmallCluster ? kSmallCluster : kReadsPerCycle;
  for (std::size_t read = 0; read < std::min(reads, entries_.size());) {
    if (next_in_turn_ >= entries_.size()) next_in_turn_ = 0;
    const Symbol name = entries_.values()[next_in_turn_].first;
    if (ReadEntry(name) == nullptr) continue;
    ++next_in_turn_;
    ++read;
  }
}

NodeCache::Entry* NodeCache::ReadEntry(const Symbol& name) {
  const auto encoded = host::Node(name);
  if (!encoded) {
    entries_.erase(name);
    return nullptr;
  }
  if (entries_.size() == kMostNodes && !entries_.contains(name)) EvictLessUsedHalf();
  Entry& entry = entries_[name];
  const Millis previous_end = SampleEnd(entry.state);
  if (const Status status = entry.state.Update(DecodeNode(*encoded), now_.time); !status) {
    host::Log(Concat("muster: ignoring ", kLoadAnnotation, " of node ", name.view(), ": ",
                     status.error().Message()));
  }
  entry.state.Settle(now_, max_sample_age_);

  // If the first pod after an idle spell is an old one, only the samples show that time has passed.
  const Millis end = SampleEnd(entry.state);
  if (end != kNever && end > now_.time && end - previous_end > max_sample_age_) BeginRound();
  entry.read_in_round = round_;
  return &entry;
}

NodeState* NodeCache::Use(Entry* entry) {
  if (entry == nullptr) return nullptr;
  entry->last_use = ++uses_;
  return &entry->state;
}

void NodeCache::BeginRound() {
  ++round_;
  round_began_ = now_.time;
}

void NodeCache::EvictLessUsedHalf() {
  std::vector<std::int64_t> uses;
  uses.reserve(entries_.size());
  for (const auto& [name, entry] : entries_) uses.push_back(entry.last_use);
  const auto median = uses.begin() + std::ssize(uses) / 2;
  std::ranges::nth_element(uses, median);
  std::erase_if(entries_, [&](const auto& entry) { return entry.second.last_use < *median; });
}

}  // namespace muster::plugin
