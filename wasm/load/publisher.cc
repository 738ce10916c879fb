#include "load/publisher.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/check.h"
#include "json/writer.h"

namespace muster {
namespace {

constexpr double kRealMove = 5;  // Percentage points.

bool HasMoved(const Sample& from, const Sample& to) {
  constexpr std::array kFigures = {&Sample::cpu, &Sample::cpu_deviation, &Sample::memory,
                                   &Sample::memory_deviation};
  const auto average = [](const Sample& s) { return s.cpu_average.value_or(s.cpu.value_or(0)); };
  return std::abs(average(from) - average(to)) >= kRealMove ||
         std::ranges::any_of(kFigures, [&](auto figure) {
           return (from.*figure).has_value() != (to.*figure).has_value() ||
                  std::abs((from.*figure).value_or(0) - (to.*figure).value_or(0)) >= kRealMove;
         });
}

std::string AnnotationPatch(const Node& node, const Sample& sample) {
  return json::ObjectText([&](json::Writer& out) {
    out.Key("metadata").Object([&] {
      out.Key("annotations").Object([&] {
        out.Field(kLoadAnnotation, FormatLoadAnnotation(sample));
      });
      out.FieldIfSet("uid", node.uid);
    });
  });
}

}  // namespace

bool IsWorthPublishing(const Sample& sample, const std::optional<Sample>& published, Millis max_age,
                       Millis now) {
  if (now - sample.Dated(now) > max_age) return false;
  if (!published) return true;
  if (sample.end / kSecond == published->end / kSecond) return HasMoved(*published, sample);
  if (sample.Dated(now) < published->Dated(now)) return false;
  return HasMoved(*published, sample) || now - published->Dated(now) >= max_age / 2;
}

void LoadPublisher::Review(Millis now) {
  // Nodes keep their turn, so that all are reached even if a poll comes before the queue is empty.
  const HashSet<Symbol> queued(state_.queue.begin(), state_.queue.end());
  for (const Symbol& name : SortedKeys(load_.entries())) {
    if (!queued.contains(name) && SampleToWrite(name, now) != nullptr) state_.queue.push_back(name);
  }
}

std::optional<LoadPublisher::Write> LoadPublisher::TakeNext(Millis now) {
  while (NextDue() <= now) {
    const Symbol name = std::move(state_.queue.front());
    state_.queue.pop_front();
    if (const Sample* sample = SampleToWrite(name, now)) {
      state_.written[name] = {*sample};
      return Write{name, AnnotationPatch(Checked(cache_.FindNode(name)), *sample)};
    }
  }
  return std::nullopt;
}

void LoadPublisher::OnWritten(const Symbol& node, bool stored, Millis pause_until) {
  state_.paused_until = std::max(state_.paused_until, pause_until);
  if (stored) {
    state_.written[node].in_flight = false;
    OnNodeChanged(node);
  } else {
    state_.written.erase(node);
  }
}

void LoadPublisher::OnNodeChanged(const Symbol& name) {
  const Written* written = Find(state_.written, name);
  if (written == nullptr || written->in_flight) return;
  const Node* node = cache_.FindNode(name);
  if (node == nullptr ||
      (node->published && node->published->end / kSecond >= written->sample.end / kSecond)) {
    state_.written.erase(name);
  }
}

const Sample* LoadPublisher::SampleToWrite(const Symbol& name, Millis now) const {
  const LoadTracker::Entry* entry = Find(load_.entries(), name);
  const Node* node = cache_.FindNode(name);
  const Written* written = Find(state_.written, name);
  if (entry == nullptr || node == nullptr || !entry->polled) return nullptr;
  if (written != nullptr && written->in_flight) return nullptr;
  const auto published = written != nullptr ? written->sample : node->published;
  const bool worth = IsWorthPublishing(*entry->polled, published, settings_.max_sample_age, now);
  return worth ? &*entry->polled : nullptr;
}

}  // namespace muster
