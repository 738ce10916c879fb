#include "sim/model/story.h"

#include <algorithm>

namespace muster::sim {
namespace {

std::string ListOfNodes(const Tally<Symbol>& nodes) {
  constexpr std::int64_t kMostShown = 8;
  std::string text;
  std::int64_t shown = 0;
  for (const auto& [node, pods] : nodes) {
    if (shown == kMostShown)
      return Concat(text, " and ", CountOf(std::ssize(nodes) - shown, "more node"));
    text += Concat(shown++ == 0 ? " " : ", ", node);
    if (pods > 1 && nodes.size() > 1) text += Concat(" (", pods, ")");
  }
  return text;
}

}  // namespace

void Story::Tell(std::string text) {
  open_lines_.clear();
  lines_.push_back({agenda_.elapsed(), std::move(text)});
}

void Story::TellAdded(std::string_view kind, std::string_view name) {
  if (lines_.empty() || lines_.back().added.empty() || lines_.back().at != agenda_.elapsed())
    Tell("applied");
  std::vector<Added>& added = lines_.back().added;
  auto same = std::ranges::find(added, kind, &Added::kind);
  if (same == added.end()) same = added.insert(same, {std::string(kind), std::string(name)});
  ++same->count;
}

void Story::TellOfPod(const Pod& pod, std::string_view what, const Symbol& node) {
  std::string family = pod.Family();
  const auto [open, is_new] = open_lines_.try_emplace(Concat(family, " ", what), lines_.size());
  // A pod that gets its node well after its siblings is news.
  const Millis now = agenda_.elapsed();
  if (is_new || (!node.empty() && now - lines_[open->second].last_at > kSecond)) {
    open->second = lines_.size();
    lines_.push_back({.at = now, .text = std::string(what), .family = std::move(family)});
  }
  Line& line = lines_[open->second];
  line.last_at = now;
  if (++line.times_by_pod[pod.meta.uid] == 1 && !node.empty()) ++line.nodes[node];
}

void Story::TellOfJob(std::string_view job, std::string_view what) {
  std::string text = Concat(job, ": ", what);
  if (open_lines_.try_emplace(text, lines_.size()).second)
    lines_.push_back({agenda_.elapsed(), std::move(text)});
}

std::string Story::Line::Text() const {
  if (family.empty()) {
    std::string list;
    for (const auto& [kind, name, count] : added) {
      list += list.empty() ? " " : ", ";
      list += count == 1 ? Concat(kind, " ", name) : CountOf(count, kind);
    }
    return text + list;
  }
  std::int32_t most_times = 0;
  for (const auto& [uid, times] : times_by_pod) most_times = std::max(most_times, times);
  return Concat(family, ": ", CountOf(std::ssize(times_by_pod), "pod"), " ", text,
                ListOfNodes(nodes), most_times > 1 ? Concat(" (", most_times, " times)") : "");
}

std::string Story::Text() const {
  constexpr std::size_t kShownAtEachEnd = 50;
  constexpr std::size_t kTimeWidth = 7;
  std::string text;
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    if (i == kShownAtEachEnd && lines_.size() > 2 * kShownAtEachEnd + 1) {
      text += Concat("    ...  ", lines_.size() - 2 * kShownAtEachEnd, " lines left out\n");
      i = lines_.size() - kShownAtEachEnd;
    }
    const std::string time = FormatElapsed(lines_[i].at);
    text.append(kTimeWidth - std::min(time.size(), kTimeWidth), ' ');
    text += Concat(time, "  ", lines_[i].Text(), "\n");
  }
  return text;
}

}  // namespace muster::sim
