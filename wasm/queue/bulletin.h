#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/token_bucket.h"
#include "queue/prospects.h"

namespace muster {

// What the pods of each waiting job are told. A job gets its first answer at once. Every start
// moves all the others up, so later answers share a few writes a second, most of which go to the
// front.
class Bulletin {
 public:
  struct Answer {
    GroupReason reason = GroupReason::kPlacing;
    std::string message;
    Millis told_at = 0;
  };
  struct State {
    std::map<GroupKey, Answer> answers;
    TokenBucket writes;
    // When a job that has no answer gets one, and when all answers are looked over.
    Millis next_greeting = kNever;
    Millis next_review = kNever;
    // Each rests after its work, for a time that grows with that.
    Millis greetings_rest_until = 0;
    Millis reviews_rest_until = 0;
  };

  void OnNewJob(Millis now);
  void OnChange(Millis now);
  void Forget(const GroupKey& job) { state_.answers.erase(job); }

  // Returns the jobs that have a new answer.
  std::vector<GroupKey> RunDue(const Dispatcher& dispatcher, const Situation& situation);
  [[nodiscard]] Millis NextDue() const {
    return std::min(state_.next_greeting, state_.next_review);
  }
  [[nodiscard]] const Answer* AnswerOf(const GroupKey& job) const {
    return Find(state_.answers, job);
  }

  // The forecast that reviews and queries use. It takes a few tenths of a second at most.
  static Forecast Foresee(const Dispatcher& dispatcher, const Situation& situation,
                          std::int64_t& steps);

  [[nodiscard]] const State& Save() const { return state_; }
  void Restore(State state) { state_ = std::move(state); }

 private:
  void Tell(const protocol::WaitingJob& job, Millis now, std::vector<GroupKey>& told);
  void Refresh(const std::vector<protocol::WaitingJob>& jobs, Millis now,
               std::vector<GroupKey>& told);

  State state_;
};

}  // namespace muster
