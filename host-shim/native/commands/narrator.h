#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "commands/story.h"

namespace muster::shim {

// Follows a replay, and keeps the story of each job that goes by one name.
class Narrator {
 public:
  // Gives the module a buffer, and returns its output.
  using Call = std::function<std::string_view(std::string_view)>;

  // `name` is `[SOURCE:][NAMESPACE/]NAME`.
  Narrator(std::string name, Call call) : name_(std::move(name)), call_(std::move(call)) {}

  void OnRestored(Millis now);
  // It reads the output before it calls the module again.
  void OnEntry(std::string_view input, std::string_view output);

  // Throws a Failure that names the candidates, unless exactly one job has the name.
  [[nodiscard]] std::string Text() const;

 private:
  void FindPods(json::Reader& in, std::map<Symbol, PodRef>& pods);
  void Look(const PodRef& ref);
  void See(const protocol::PodView& pod);
  template <typename Value>
  Result<Value> Query(const std::function<void(json::Writer&)>& write_fields);
  [[nodiscard]] std::string Candidates() const;

  std::string name_;
  Call call_;
  Millis now_ = 0;
  std::set<GroupKey> jobs_;  // All that have come up.
  std::map<GroupKey, Story> stories_;
  std::map<Symbol, std::pair<PodRef, GroupKey>> members_;  // Of those, by UID.
};

}  // namespace muster::shim
