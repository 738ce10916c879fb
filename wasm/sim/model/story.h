#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/containers.h"
#include "sim/cluster/agenda.h"
#include "sim/cluster/objects.h"

namespace muster::sim {

// What happened, in few lines. Between two changes from outside, all that happens alike to the pods
// of one family is one line.
class Story {
 public:
  explicit Story(const Agenda& agenda) : agenda_(agenda) {}

  // A change from outside.
  void Tell(std::string text);
  // The same for an object. Those that come in a row share a line.
  void TellAdded(std::string_view kind, std::string_view name);
  // `what` follows the number of pods, and is followed by their nodes if they are given.
  void TellOfPod(const Pod& pod, std::string_view what, const Symbol& node = {});
  // Of a job as a whole. What it is told again before the next change is left out.
  void TellOfJob(std::string_view job, std::string_view what);

  // A long story is cut in the middle.
  [[nodiscard]] std::string Text() const;

 private:
  struct Added {
    std::string kind;
    std::string first_name;
    std::int64_t count = 0;
  };

  struct Line {
    Millis at = 0;
    std::string text;
    std::vector<Added> added;
    std::string family;
    HashMap<Symbol, std::int32_t> times_by_pod;
    Tally<Symbol> nodes;
    Millis last_at = 0;

    [[nodiscard]] std::string Text() const;
  };

  const Agenda& agenda_;
  std::vector<Line> lines_;
  std::map<std::string, std::size_t> open_lines_;
};

}  // namespace muster::sim
