#include "sim/model/scheduler.h"

#include <algorithm>

#include "base/check.h"
#include "gangs/report.h"
#include "groups/group.h"

namespace muster::sim {
namespace {

// kube-scheduler's defaults, and its pace as measured with Muster as its extender.
constexpr Millis kCycle = 2;
constexpr Millis kLongestParking = 5 * kMinute;
constexpr Backoff kBackoff{.first = kSecond, .factor = 2, .longest = 10 * kSecond};
constexpr Millis kBackoffPoll = kSecond;
constexpr Millis kPerWrite = 20;
constexpr Millis kWriteBurst = 100;
constexpr std::int64_t kExtenderWeight = 10;

// In a big cluster the search stops after a share of the nodes. By default that shrinks from 50 %
// to 5 %, and the configuration that is shipped with planning has 1 %.
std::size_t EnoughNodes(std::size_t nodes, bool is_as_shipped) {
  const std::size_t percent = is_as_shipped ? 1 : 50 - std::min<std::size_t>(nodes / 125, 45);
  return std::max<std::size_t>(nodes * percent / 100, 100);
}

// GPUs and the like are packed, with up to 100 points. For other pods, free CPU only breaks a tie
// between Muster's scores.
std::int64_t OwnScore(const ResourceList& pod, const ResourceList& allocatable,
                      const Account& used) {
  const auto percent_used = [&](std::string_view name) {
    const Amount all = std::max<Amount>(allocatable.Get(name), 1);
    return std::min(used.Of(name) + pod.Get(name), all) * 100 / all;
  };
  std::optional<std::int64_t> packing;
  pod.Each([&](std::string_view name, Amount /*amount*/) {
    if (!packing && IsExtendedResource(name)) packing = percent_used(name);
  });
  return packing.value_or((100 - percent_used(kCpu)) * (kExtenderWeight - 1) / 100);
}

std::string_view WithoutMark(std::string_view refusal) {
  return refusal.substr(refusal.starts_with(kRefusalMark) ? kRefusalMark.size() : 0);
}

}  // namespace

Scheduler::Scheduler(Agenda& agenda, ApiServer& server, Host& host, Story& story)
    : agenda_(agenda), server_(server), host_(host), story_(story) {
  server.AddWatcher(*this);
}

void Scheduler::Force(const ObjectName& pod, const Symbol& node) {
  forced_[pod] = node;
  WakeParked();
}

bool Scheduler::UsesMuster(const Pod& pod) const {
  return std::ranges::count(host_.settings().scheduler_names, pod.scheduler) != 0;
}

bool Scheduler::IsResponsibleFor(const Pod& pod) const {
  return pod.waiting() && !pod.spec->gated &&
         (UsesMuster(pod) || pod.scheduler == kDefaultScheduler);
}

bool Scheduler::IsHeld(const Pod& pod) const {
  return pod.waiting() && held_.contains(pod.meta.uid);
}

Millis Scheduler::LastExpiry(const GroupKey& group) const {
  const Millis* at = Find(expiries_, group);
  return at != nullptr ? *at : 0;
}

void Scheduler::OnPod(Change change, const Pod& pod) {
  const Symbol& uid = pod.meta.uid;
  const bool exists = change != Change::kDeleted;
  if (exists && pod.takes_room()) Occupy(pod, sites_[pod.node]);
  else if (pod.bound() || !held_.contains(uid)) Vacate(uid);

  Waiting* waiting = Find(waiting_, uid);
  if (waiting == nullptr) {
    if (!exists || !IsResponsibleFor(pod)) return;
    waiting_[uid] = {&pod, pod.meta.annotations};
    Activate(uid);
  } else if (!exists || !pod.waiting()) {
    if (pod.bound()) Tell(pod, "bound to", pod.node);
    Unpark(*waiting);
    waiting_.erase(uid);
  } else if (waiting->annotations != pod.meta.annotations) {
    waiting->annotations = pod.meta.annotations;
    if (Unpark(*waiting)) Activate(uid);
  }
}

void Scheduler::OnNode(Change change, const Node& node) {
  last_miss_.reset();
  Site& site = sites_[node.name];
  if (change == Change::kDeleted) {
    std::erase(nodes_, &site);
    site.node = nullptr;
    return;
  }
  if (change == Change::kAdded) nodes_.push_back(&site);
  site.node = &node;
  const muster::Node before = std::exchange(site.last_seen, node);
  if (change == Change::kAdded || node.OffersMoreThan(before) || before.OffersMoreThan(node))
    WakeParked();
}

void Scheduler::Tell(const Pod& pod, std::string_view what, const Symbol& node) {
  if (!hurries_) story_.TellOfPod(pod, what, node);
}

bool Scheduler::Unpark(const Waiting& waiting) {
  return parked_.erase(waiting.arrival) + left_to_muster_.erase(waiting.arrival) != 0;
}

void Scheduler::Activate(const Symbol& uid) {
  Waiting* waiting = Find(waiting_, uid);
  if (waiting == nullptr) return;
  waiting->arrival = ++arrivals_;
  active_.emplace(-std::int64_t{waiting->pod->priority.value_or(0)}, waiting->arrival, uid);
  PlanCycle();
}

void Scheduler::WakeParked() {
  for (const auto& [arrival, uid] : std::exchange(parked_, {})) Activate(uid);
}

void Scheduler::RetryAll() {
  parked_.merge(left_to_muster_);
  WakeParked();
}

void Scheduler::Park(const Waiting& waiting, std::string_view message) {
  const Pod& pod = *waiting.pod;
  if (hurries_ && host_.planning() && UsesMuster(pod) && pod.minimum != 0) {
    left_to_muster_[waiting.arrival] = pod.meta.uid;
  } else {
    parked_[waiting.arrival] = pod.meta.uid;
    agenda_.After(kLongestParking, [this, arrival = waiting.arrival] {
      if (const auto parked = parked_.extract(arrival)) Activate(parked.mapped());
    });
  }
  MarkUnscheduled(pod, "Unschedulable", message);
}

void Scheduler::PlanCycle() {
  if (active_.empty() || std::exchange(cycle_planned_, true)) return;
  agenda_.At(std::max(agenda_.now() + kCycle, next_write_), [this] { RunCycle(); });
}

void Scheduler::RunCycle() {
  const auto turn = active_.extract(active_.begin());
  if (Waiting* waiting = Find(waiting_, std::get<Symbol>(turn.value()))) Try(*waiting);
  cycle_planned_ = false;
  PlanCycle();
}

void Scheduler::Try(Waiting& waiting) {
  const Pod& pod = *waiting.pod;
  ++waiting.attempts;
  if (const auto nominated = NominatedSite(pod);
      !nominated.empty() && host_.planning() && UsesMuster(pod)) {
    if (host_.Admit(pod, NamesOf(nominated)).ok) return Hold(pod, *nominated.front());
  }
  const bool has_missed = last_miss_ && last_miss_->shape == pod.shape &&
                          last_miss_->scheduler == pod.scheduler && forced_.empty();
  std::vector<Site*> feasible = has_missed ? std::vector<Site*>() : FeasibleSites(pod);
  if (feasible.empty()) {
    const std::string message =
        has_missed ? last_miss_->message : NoNodeMessage(nodes_.size(), WhyNoSite(pod));
    last_miss_ = {pod.shape, pod.scheduler, message};
    Tell(pod, "found no node: " + CauseIn(message));
    return Park(waiting, message);
  }
  if (!UsesMuster(pod)) return server_.Bind(pod.meta.name, Choose(pod, feasible).node->name);

  const protocol::Admission admission = host_.Admit(pod, NamesOf(feasible));
  if (!admission.ok) {
    Tell(pod, Concat("refused: ", WithoutMark(admission.message)));
    Rejections why = WhyNoSite(pod);
    why.Of(admission.message) += static_cast<std::int32_t>(feasible.size());
    return Park(waiting, NoNodeMessage(nodes_.size(), why));
  }
  if (admission.nodes) {
    const HashSet<Symbol> kept(admission.nodes->begin(), admission.nodes->end());
    std::erase_if(feasible, [&](const Site* site) { return !kept.contains(site->node->name); });
    Check(!feasible.empty() && feasible.size() == kept.size());
  }
  Hold(pod, Choose(pod, feasible));
}

void Scheduler::Hold(const Pod& pod, Site& site) {
  Occupy(pod, site);
  held_.insert(pod.meta.uid);
  if (!pod.group.empty()) Tell(pod, "held");
  host_.Reserve(pod, site.node->name, [this, uid = pod.meta.uid](const protocol::Finished& result) {
    OnBindReturned(uid, result);
  });
}

const Account& Scheduler::UsedOn(const Site& site, const Pod& for_pod) const {
  return UsesMuster(for_pod) ? site.used : site.bound;
}

std::vector<Symbol> Scheduler::NamesOf(const std::vector<Site*>& sites) {
  std::vector<Symbol> names;
  names.reserve(sites.size());
  for (const Site* site : sites) names.push_back(site->node->name);
  return names;
}

// The nominated node by itself, if the pod fits there. Other pods may take its room, which
// kube-scheduler would keep; but a nomination comes with a claim, by which Muster keeps it.
std::vector<Scheduler::Site*> Scheduler::NominatedSite(const Pod& pod) {
  Site* site = Find(sites_, pod.status.nominated_node);
  if (site == nullptr || site->node == nullptr || forced_.contains(pod.meta.name) ||
      !Fits(pod.shape, *site->node, site->used))
    return {};
  return {site};
}

// Each search starts where the last one stopped.
std::vector<Scheduler::Site*> Scheduler::FeasibleSites(const Pod& pod) {
  const Symbol* forced = Find(forced_, pod.meta.name);
  const std::size_t enough = EnoughNodes(nodes_.size(), host_.planning() && UsesMuster(pod));
  std::vector<Site*> feasible;
  for (std::size_t tried = 0; tried < nodes_.size() && feasible.size() < enough; ++tried) {
    if (next_node_ >= nodes_.size()) next_node_ = 0;
    Site* site = nodes_[next_node_++];
    if (forced != nullptr && *forced != site->node->name) continue;
    if (Fits(pod.shape, *site->node, UsedOn(*site, pod))) feasible.push_back(site);
  }
  return feasible;
}

Rejections Scheduler::WhyNoSite(const Pod& pod) const {
  const Symbol* forced = Find(forced_, pod.meta.name);
  Rejections why;
  for (const Site* site : nodes_) {
    if (forced != nullptr && *forced != site->node->name)
      ++why.Of("node(s) were not the forced one");
    else Fits(pod.shape, *site->node, UsedOn(*site, pod), &why);
  }
  return why;
}

// Of equal nodes the first wins, where kube-scheduler draws lots.
Scheduler::Site& Scheduler::Choose(const Pod& pod, const std::vector<Site*>& feasible) {
  std::vector<std::int32_t> scores(feasible.size());
  if (feasible.size() > 1 && UsesMuster(pod)) scores = host_.Score(pod, NamesOf(feasible));
  std::size_t best = 0;
  std::int64_t best_total = -1;
  for (std::size_t i = 0; i < feasible.size(); ++i) {
    const std::int64_t total = kExtenderWeight * scores[i] +
                               OwnScore(pod.shape.demand->requests, feasible[i]->node->allocatable,
                                        UsedOn(*feasible[i], pod));
    if (total > best_total) std::tie(best, best_total) = std::pair(i, total);
  }
  return *feasible[best];
}

void Scheduler::OnBindReturned(const Symbol& uid, const protocol::Finished& result) {
  held_.erase(uid);
  const Waiting* waiting = Find(waiting_, uid);
  const Placement* placement = Find(placements_, uid);
  if (placement != nullptr && !placement->bound) Vacate(uid);
  if (waiting == nullptr) return;

  const Pod& pod = *waiting->pod;
  if (result.code == NameOf(Refusal::kDeadline)) expiries_[pod.group] = agenda_.now();
  Tell(pod, Concat("released: ", WithoutMark(result.message)));
  ++backing_off_;
  agenda_.After(kBackoff.After(waiting->attempts - 1) + kBackoffPoll, [this, uid] {
    --backing_off_;
    Activate(uid);
  });
  MarkUnscheduled(pod, "SchedulerError", result.message);
}

// A write that changes nothing is left out. The others use up the scheduler's rate limit.
void Scheduler::MarkUnscheduled(const Pod& pod, std::string_view reason, std::string_view message) {
  const Condition* shown = FindCondition(pod.status.conditions, kPodScheduled);
  if (shown != nullptr && shown->reason == reason && shown->message == message) return;
  next_write_ = std::max(next_write_, agenda_.now() - kWriteBurst * kPerWrite) + kPerWrite;
  server_.Update(pod.meta.name, [&](Pod& stored) {
    Condition& condition = ConditionOf(stored, kPodScheduled);
    if (condition.status != "False") condition.last_transition = agenda_.now();
    condition.status = Symbol("False");
    condition.reason = Symbol(reason);
    condition.message = Symbol(message);
  });
}

// A binding that was thought lost can put a pod elsewhere than where it is reserved by now.
void Scheduler::Occupy(const Pod& pod, Site& site) {
  last_miss_.reset();
  const Placement* earlier = Find(placements_, pod.meta.uid);
  const bool stays = earlier != nullptr && earlier->site == &site;
  if (pod.bound() && !(stays && earlier->bound)) site.bound.Add(*pod.shape.demand);
  if (!stays) {
    Vacate(pod.meta.uid);
    site.used.Add(*pod.shape.demand);
  }
  placements_[pod.meta.uid] = {&site, pod.shape.demand, pod.bound()};
}

void Scheduler::Vacate(const Symbol& uid) {
  const auto placement = placements_.extract(uid);
  if (!placement) return;
  last_miss_.reset();
  const auto& [site, demand, bound] = placement->second;
  site->used.Remove(*demand);
  if (bound) site->bound.Remove(*demand);
  WakeParked();
}

}  // namespace muster::sim
