#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/containers.h"
#include "base/symbol.h"
#include "plugin/clock.h"
#include "plugin/node_state.h"

namespace muster::plugin {

// Decides when a node is read from the host, which costs many times more than scoring it. The host
// reports neither changes nor deletions, so both are found by reading again.
//
// A returned node is null if the host cannot give it, and is valid until the next call.
class NodeCache {
 public:
  explicit NodeCache(Millis max_sample_age) : max_sample_age_(max_sample_age) {}

  // Reads the next few nodes in turn. If time has moved on, all others become due as well.
  void BeginCycle(Moment now);

  // The node, read first if it is new or due.
  NodeState* Get(std::string_view name);
  // The node as it is now.
  NodeState* Read(std::string_view name);
  // The node as it was last read. Never calls the host.
  NodeState* Peek(std::string_view name);

  [[nodiscard]] bool HasFreshSample(Millis now) const;

 private:
  struct Entry {
    NodeState state;
    std::int64_t read_in_round = 0;
    std::int64_t last_use = 0;
  };

  void ReadNextFew();
  Entry* ReadEntry(const Symbol& name);
  NodeState* Use(Entry* entry);
  void BeginRound();
  void EvictLessUsedHalf();

  Millis max_sample_age_;
  Moment now_;
  HashMap<Symbol, Entry> entries_;
  std::size_t next_in_turn_ = 0;
  std::int64_t uses_ = 0;
  // A node is due unless it has been read in the current round.
  std::int64_t round_ = 0;
  Millis round_began_ = 0;
};

}  // namespace muster::plugin
