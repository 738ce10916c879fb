#include "queue/job_queue.h"

#include <algorithm>
#include <utility>

#include "base/check.h"

namespace muster {
namespace {

void Announce(JobQueue::Line& line, std::vector<GroupKey>& jobs) {
  line.announced = Checked(line.verdict).why;
  for (const Turn& turn : line.turns) jobs.push_back(turn.job);
}

}  // namespace

void JobQueue::Edit(const Interned<Job>& job, auto&& edit) {
  Line& line = lines_[job];
  if (!line.turns.empty()) due_.erase(*line.turns.begin());
  edit(line);
  if (line.turns.empty()) lines_.erase(job);
  else if (line.is_due) due_.insert(*line.turns.begin());
}

void JobQueue::Add(const Turn& turn, const Interned<Job>& job) {
  Check(places_.try_emplace(turn.job, Head{turn, job}).second);
  Edit(job, [&](Line& line) { line.turns.insert(turn); });
}

std::optional<Turn> JobQueue::Remove(const GroupKey& key) {
  const auto place = places_.extract(key);
  if (!place) return std::nullopt;
  const auto& [turn, job] = place.mapped();
  Edit(job, [&](Line& line) { line.turns.erase(turn); });
  return turn;
}

void JobQueue::Reconsider(const std::function<bool(const Job&, const Verdict&)>& can_have_helped) {
  for (auto& [job, line] : lines_) {
    if (line.is_due || !can_have_helped(*job, Checked(line.verdict))) continue;
    line.is_due = true;
    due_.insert(*line.turns.begin());
  }
}

std::optional<JobQueue::Head> JobQueue::Next() const {
  if (due_.empty()) return std::nullopt;
  return Checked(Find(places_, due_.begin()->job));
}

std::vector<GroupKey> JobQueue::SetVerdict(const Interned<Job>& job, Verdict verdict) {
  std::vector<GroupKey> jobs;
  Edit(job, [&](Line& line) {
    const bool is_news = !line.verdict || line.verdict->kind != verdict.kind;
    line.verdict = std::move(verdict);
    line.is_due = false;
    if (is_news) Announce(line, jobs);
  });
  return jobs;
}

std::vector<GroupKey> JobQueue::AnnounceAll() {
  std::vector<GroupKey> jobs;
  for (auto& [job, line] : lines_) {
    if (line.verdict && line.verdict->why != line.announced) Announce(line, jobs);
  }
  return jobs;
}

const JobQueue::Line* JobQueue::LineOf(const GroupKey& key) const {
  const Head* place = Find(places_, key);
  return place != nullptr ? Find(lines_, place->job) : nullptr;
}

std::vector<JobQueue::Line> JobQueue::Save() const {
  std::vector<Line> lines;
  lines.reserve(lines_.size());
  for (const auto& [job, line] : lines_) lines.push_back(line);
  std::ranges::sort(lines, {}, [](const Line& line) -> const Turn& { return *line.turns.begin(); });
  return lines;
}

void JobQueue::RestoreVerdict(const Interned<Job>& job, const Line& line) {
  Edit(job, [&](Line& restored) {
    restored.verdict = line.verdict;
    restored.announced = line.announced;
    restored.is_due = line.is_due || !line.verdict;
  });
}

}  // namespace muster
