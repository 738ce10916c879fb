#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "base/containers.h"
#include "sim/history/history.h"

namespace muster::sim {

// Makes a history of pods and nodes as they come and go. A job is a group of pods, or a pod that is
// in none, from the arrival of the first until the last has ended. Its size is that of its first
// wave: pods that come after one has ended are replacements, and only prolong it.
class Chronicle {
 public:
  void AdvanceTo(Millis time);

  // What a list leaves out is gone.
  void BeginList(ApiResource resource);
  void EndList(ApiResource resource);

  void See(const muster::Pod& pod, bool is_ours);
  void See(const muster::Node& node);
  void LosePod(const Symbol& uid);
  void LoseNode(const Symbol& name);

  History Finish(const Place& end);

 private:
  struct Member {
    Shape shape;
    bool was_bound = false;
  };

  struct Draft {
    PastJob job;
    GroupKey group;
    Millis created = 0;
    std::vector<Member> first_wave;
    std::int32_t alive = 0;
    bool has_lost_one = false;
    std::optional<Millis> start;
    std::optional<Millis> end;
  };

  // Indexes of what a live pod is part of.
  struct Part {
    std::optional<std::size_t> resident;
    std::optional<std::size_t> draft;
    std::optional<std::size_t> member;
  };

  Part Enrol(const muster::Pod& pod);
  PastJob JobOf(Draft draft);

  History history_;
  Millis now_ = 0;
  std::vector<Draft> drafts_;
  std::map<GroupKey, std::size_t> open_drafts_;
  HashMap<Symbol, Part> pods_;  // By UID.
  std::map<Symbol, Node> nodes_;
  EnumArray<ApiResource, std::set<Symbol>> unlisted_;
  Tally<std::string_view> jobs_by_remark_;
};

}  // namespace muster::sim
