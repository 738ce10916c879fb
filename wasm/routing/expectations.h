#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "base/containers.h"
#include "base/names.h"

namespace muster {

// For each group, the pods whose deletion or lost finalizer its reconciler has caused and the
// watch has yet to show. Until then, the reconciler's view of the group is stale.
class Expectations {
 public:
  using State = std::map<ObjectName, std::vector<Symbol>>;

  void Expect(const ObjectName& group, std::span<const Symbol> uids) {
    for (const Symbol& uid : uids) size_ += awaited_[group].insert(uid).second ? 1 : 0;
  }

  // An observation that nobody expects is not remembered.
  void Observe(const ObjectName& group, const Symbol& uid) {
    HashSet<Symbol>* uids = Find(awaited_, group);
    if (uids == nullptr || uids->erase(uid) == 0) return;
    --size_;
    if (uids->empty()) awaited_.erase(group);
  }

  [[nodiscard]] bool Satisfied(const ObjectName& group) const { return !awaited_.contains(group); }
  [[nodiscard]] std::int64_t size() const { return size_; }

  [[nodiscard]] State Save() const {
    State state;
    for (const auto& [group, uids] : awaited_) {
      state[group].assign(uids.begin(), uids.end());
      std::ranges::sort(state[group]);
    }
    return state;
  }
  void Restore(const State& state) {
    for (const auto& [group, uids] : state) Expect(group, uids);
  }

 private:
  HashMap<ObjectName, HashSet<Symbol>> awaited_;
  std::int64_t size_ = 0;
};

}  // namespace muster
