#include "queue/bulletin.h"

#include <algorithm>

namespace muster {
namespace {

constexpr Rate kWrites{.per_second = 3, .burst = 60};
// A job that starts within this is never told anything.
constexpr Millis kShortestWait = 500;
constexpr Millis kShortestRest = 2 * kSecond;
// So a long queue takes no more of our time than a short one.
constexpr Millis kRestPerJob = 5;
constexpr std::int64_t kStepsOfForecast = 600'000;
constexpr std::int64_t kStepsPerMilliOfRest = 20;

}  // namespace

void Bulletin::OnNewJob(Millis now) {
  state_.next_greeting =
      std::min(state_.next_greeting, std::max(now + kShortestWait, state_.greetings_rest_until));
  OnChange(now);
}

void Bulletin::OnChange(Millis now) {
  state_.next_review =
      std::min(state_.next_review, std::max(now + kShortestWait, state_.reviews_rest_until));
}

Forecast Bulletin::Foresee(const Dispatcher& dispatcher, const Situation& situation,
                           std::int64_t& steps) {
  std::int64_t left = kStepsOfForecast;
  Forecast forecast = PlayForward(dispatcher, situation, left);
  steps += kStepsOfForecast - left;
  return forecast;
}

std::vector<GroupKey> Bulletin::RunDue(const Dispatcher& dispatcher, const Situation& situation) {
  const Millis now = situation.now;
  if (NextDue() > now) return {};
  const bool reviews = state_.next_review <= now;
  std::int64_t steps = 0;
  const Forecast forecast = reviews ? Foresee(dispatcher, situation, steps) : Forecast();
  auto jobs = Prospects(dispatcher, situation, reviews ? &forecast : nullptr);
  std::erase_if(jobs, [](const auto& job) { return job.reason == GroupReason::kPlacing; });

  std::vector<GroupKey> told;
  for (const protocol::WaitingJob& job : jobs) {
    if (AnswerOf(job.key) == nullptr) Tell(job, now, told);
  }
  const Millis rest = kRestPerJob * std::ssize(jobs);
  state_.next_greeting = kNever;
  state_.greetings_rest_until = now + rest;
  if (!reviews) return told;
  state_.next_review = kNever;
  state_.reviews_rest_until = now + std::max(kShortestRest, rest + steps / kStepsPerMilliOfRest);
  // A start that passes must not stay on the pods, though nothing else may change.
  for (const protocol::WaitingJob& job : jobs) {
    if (job.expected_start && *job.expected_start + Stay::kTolerance >= now)
      OnChange(*job.expected_start + Stay::kTolerance);
  }
  Refresh(jobs, now, told);
  return told;
}

// An answer grows stale with its age, and more slowly the more pods there are before it.
void Bulletin::Refresh(const std::vector<protocol::WaitingJob>& jobs, Millis now,
                       std::vector<GroupKey>& told) {
  std::vector<std::pair<double, const protocol::WaitingJob*>> by_freshness;
  double pods_so_far = 0;
  for (const protocol::WaitingJob& job : jobs) {
    pods_so_far += std::max(job.pods, 1);
    const Answer& answer = Checked(AnswerOf(job.key));
    if (answer.message != job.message)
      by_freshness.emplace_back(static_cast<double>(answer.told_at - now) / pods_so_far, &job);
  }
  std::ranges::sort(by_freshness);
  for (const auto& [freshness, job] : by_freshness) {
    if (const Millis opening = state_.writes.NextToken(kWrites); opening > now) {
      state_.next_review =
          std::min(state_.next_review, std::max(opening, state_.reviews_rest_until));
      return;
    }
    // One for each pod, and one for the Event.
    for (std::int32_t write = 0; write <= job->pods; ++write) state_.writes.Take(kWrites, now);
    Tell(*job, now, told);
  }
}

void Bulletin::Tell(const protocol::WaitingJob& job, Millis now, std::vector<GroupKey>& told) {
  state_.answers[job.key] = {job.reason, job.message, now};
  told.push_back(job.key);
}

}  // namespace muster
