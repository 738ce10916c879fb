#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "cache/node_info.h"
#include "queue/settings.h"
#include "queue/turn.h"

namespace muster {

// The first resource of which `used` and `request` together have more than `cap`.
std::optional<std::string_view> FirstAbove(const ResourceList& cap, const Usage& used,
                                           const Usage& request);

// What each queue uses, beside what it is entitled to.
class Shares {
 public:
  struct Account {
    Queue queue;
    Usage used;  // By its pods that have a node or a claim, until they are gone.
  };

  // Forgets all use.
  void SetQueues(const std::vector<Queue>& queues);
  void CountCapacity(const ResourceList& allocatable, std::int32_t times) {
    capacity_.Count(allocatable, times);
  }
  Usage& UsedBy(const Symbol& queue) { return accounts_[queue].used; }

  [[nodiscard]] const Account& Of(const Symbol& queue) const;
  [[nodiscard]] const std::map<Symbol, Account>& accounts() const { return accounts_; }
  // The resources that some queue is guaranteed. Only those can be borrowed.
  [[nodiscard]] const std::set<Symbol>& owned() const { return owned_; }

  // The most that the queue may use with such a job. One that cannot be evicted may not borrow.
  [[nodiscard]] ResourceList CapOf(const Symbol& queue, bool is_protected) const;
  // Why the request does not fit under that cap beside `used`, or nothing.
  [[nodiscard]] std::optional<std::string> WhyAboveCap(const Symbol& queue, bool is_protected,
                                                       const Usage& used,
                                                       const Usage& request) const;
  // Whether the request draws on the queue's guarantee, and keeps within it beside `used`.
  [[nodiscard]] bool IsWithinGuarantee(const Symbol& queue, const Usage& used,
                                       const Usage& request) const;
  // `reserved` is what the queue's earlier jobs have reserved, which counts towards its share.
  [[nodiscard]] Precedence PrecedenceOf(const Turn& turn, const Symbol& queue, const Usage& request,
                                        const Usage& reserved = {}) const;

 private:
  [[nodiscard]] double ShareOf(const Account& account, const Usage& reserved) const;

  std::map<Symbol, Account> accounts_;
  std::set<Symbol> owned_;
  ResourceList capacity_;
};

}  // namespace muster
