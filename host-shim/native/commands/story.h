#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "protocol/queue.h"
#include "protocol/replies.h"

namespace muster::shim {

// What happened to one job, from the views of its pods as they change and the module's news.
class Story {
 public:
  explicit Story(GroupKey job) : job_(std::move(job)) {}

  void See(const protocol::PodView& pod, Millis now);
  void Lose(const Symbol& uid, Millis now);
  // Of this job, or of another that it had a part in.
  void Hear(const protocol::JobNews& news, Millis now);

  // A table, and how things stand at `end`.
  [[nodiscard]] std::string Text(Millis end) const;

 private:
  // Either a message, or something that happened to some pods.
  struct Event {
    std::string what;
    std::string message;
    std::set<Symbol> pods;
    std::set<Symbol> nodes;
  };

  struct Member {
    Symbol name;
    Stage stage = Stage::kPending;
    bool is_bound = false;
    bool is_disrupted = false;
    std::string cause;  // The last that it has shown.
  };

  void TellOfPod(Millis time, std::string_view what, const Symbol& pod, const Symbol& node = {});
  void TellOfCause(const protocol::PodView& pod, Member& member, Millis now);

  GroupKey job_;
  std::multimap<Millis, Event> events_;
  std::map<Symbol, Member> members_;  // By UID.
  std::string cause_;                 // The last that was told.
};

}  // namespace muster::shim
