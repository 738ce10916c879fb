#include "queue/shares.h"

#include <algorithm>

namespace muster {

std::optional<std::string_view> FirstAbove(const ResourceList& cap, const Usage& used,
                                           const Usage& request) {
  std::optional<std::string_view> first;
  cap.Each([&](std::string_view resource, Amount most) {
    const Amount more = request.Of(resource);
    if (!first && more > 0 && used.Of(resource) + more > most) first = resource;
  });
  return first;
}

void Shares::SetQueues(const std::vector<Queue>& queues) {
  const Symbol usual(kDefaultQueue);
  accounts_ = {{usual, {{usual}}}};
  owned_.clear();
  for (const Queue& queue : queues) {
    accounts_[queue.name] = {queue};
    queue.guaranteed.Each([&](std::string_view resource, Amount amount) {
      if (amount > 0) owned_.emplace(resource);
    });
  }
}

const Shares::Account& Shares::Of(const Symbol& queue) const {
  static const auto* const none = new Account;
  const Account* account = Find(accounts_, queue);
  return account != nullptr ? *account : *none;
}

ResourceList Shares::CapOf(const Symbol& queue, bool is_protected) const {
  const Queue& own = Of(queue).queue;
  ResourceList cap = own.limit;
  if (!is_protected) return cap;
  for (const Symbol& resource : owned_) cap.Set(resource, own.guaranteed.Get(resource));
  return cap;
}

std::optional<std::string> Shares::WhyAboveCap(const Symbol& queue, bool is_protected,
                                               const Usage& used, const Usage& request) const {
  const ResourceList cap = CapOf(queue, is_protected);
  const auto resource = FirstAbove(cap, used, request);
  if (!resource) return std::nullopt;
  const Amount most = cap.Get(*resource);
  const bool is_limit = Of(queue).queue.limit.Find(*resource) == most;
  return Concat("asks for ", FormatAmount(*resource, request.Of(*resource)), " ", *resource,
                used.Of(*resource) > 0 ? ", which would take its queue above its "
                                       : ", which is more than its queue's ",
                is_limit ? "limit" : "guarantee", " of ", FormatAmount(*resource, most),
                is_limit ? "" : ", and a job that is not preemptible cannot borrow");
}

bool Shares::IsWithinGuarantee(const Symbol& queue, const Usage& used, const Usage& request) const {
  const ResourceList& guaranteed = Of(queue).queue.guaranteed;
  bool draws = false;
  for (const Symbol& resource : owned_) {
    if (request.Of(resource) == 0) continue;
    if (used.Of(resource) + request.Of(resource) > guaranteed.Get(resource)) return false;
    draws = true;
  }
  return draws;
}

Precedence Shares::PrecedenceOf(const Turn& turn, const Symbol& queue, const Usage& request,
                                const Usage& reserved) const {
  if (accounts_.size() <= 1) return {turn, queue};
  const Account& account = Of(queue);
  if (IsWithinGuarantee(queue, account.used, request)) return {turn, queue};
  return {turn, queue, true, ShareOf(account, reserved)};
}

// Where GPUs are owned, the CPU that comes with a queue's own GPUs must not count as borrowed.
double Shares::ShareOf(const Account& account, const Usage& reserved) const {
  double share = 0;
  capacity_.Each([&](std::string_view resource, Amount all) {
    const bool counts = owned_.empty() ? resource != kPods : owned_.contains(Symbol(resource));
    if (!counts || all <= 0) return;
    const Amount borrowed =
        account.used.Of(resource) + reserved.Of(resource) - account.queue.guaranteed.Get(resource);
    share = std::max(share, static_cast<double>(borrowed) / static_cast<double>(all));
  });
  return share / std::max(account.queue.weight, Queue::kLeastWeight);
}

}  // namespace muster
