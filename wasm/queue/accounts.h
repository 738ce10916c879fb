#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "groups/group_manager.h"
#include "plan/claims.h"
#include "queue/shares.h"

namespace muster {

// What a pod has of its queue's resources.
enum class Use : std::uint8_t { kAsked, kHeld, kRunning, kLeaving };
constexpr auto EnumNames(Use) { return Names("asked", "held", "running", "leaving"); }

// Charges each pod of our scheduler to its queue. It all follows from the cache, the claims and the
// settings, so it is the same after a restart.
class Accounts {
 public:
  struct Totals {
    EnumArray<Use, Usage> by_use;
    Tally<std::int32_t> priorities;  // Of the running pods.
  };
  // A pod that names a queue which it may not use is charged to its namespace's usual one.
  struct Assignment {
    Symbol queue;
    std::string problem;
  };

  Accounts(const Cache& cache, const GroupManager& groups, const Claims& claims,
           const QueueSettings& settings)
      : cache_(cache), groups_(groups), claims_(claims), settings_(settings) {}

  // While it is not `on`, nobody is charged.
  void Rebuild(bool on);
  // After any change to the pod or its claim. Returns whether what a queue uses has changed.
  bool Update(const Symbol& uid);
  void OnNodeChanged(const Node* before, const Node* after);

  [[nodiscard]] Assignment Assign(const Pod& pod) const;
  // Empty unless the pod is charged.
  [[nodiscard]] Symbol QueueOf(const Symbol& uid) const;
  [[nodiscard]] std::optional<Use> UseOf(const Symbol& uid) const;
  [[nodiscard]] const Totals& TotalsOf(const Symbol& queue) const;
  [[nodiscard]] const Shares& shares() const { return shares_; }

 private:
  struct Charge {
    Symbol queue;
    Interned<Demand> demand;
    std::int32_t priority = 0;
    Use use = Use::kAsked;

    bool operator==(const Charge&) const = default;
  };

  [[nodiscard]] std::optional<Charge> ChargeFor(const Pod* pod) const;
  void Count(const Charge& charge, std::int32_t times);

  const Cache& cache_;
  const GroupManager& groups_;
  const Claims& claims_;
  const QueueSettings& settings_;
  bool is_on_ = false;
  HashMap<Symbol, Charge> charges_;  // By UID.
  std::map<Symbol, Totals> totals_;
  Shares shares_;
};

}  // namespace muster
