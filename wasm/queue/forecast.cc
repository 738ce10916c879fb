#include "queue/forecast.h"

#include <algorithm>
#include <set>

namespace muster {
namespace {

class FutureRoom final : public Room {
 public:
  explicit FutureRoom(const Situation& present) {
    for (const auto& [name, info] : present.cache.nodes()) {
      nodes_[name].info.node = info.node;
      for (const Stay& stay : present.room.StaysOn(name, present.now)) Add(name, stay);
    }
  }

  [[nodiscard]] const NodeInfo& InfoOf(const Symbol& node) const override { return At(node).info; }
  [[nodiscard]] const NodeInfo& InfoOf(const NodeInfo* present) const override {
    return InfoOf(Checked(present->node).name);
  }
  [[nodiscard]] const Usage& ClaimedOn(const Symbol& /*node*/) const override {
    return none_.info.placed;
  }
  [[nodiscard]] std::vector<Stay> StaysOn(const Symbol& node, Millis /*now*/) const override {
    return At(node).stays;
  }

  void Add(const Symbol& node, const Stay& stay) {
    Occupied& occupied = nodes_[node];
    occupied.stays.push_back(stay);
    occupied.info.placed.Count(*stay.demand, +1);
    if (stay.end != kNever) ends_.emplace(stay.end, node);
  }

  [[nodiscard]] Millis NextEnd() const { return ends_.empty() ? kNever : ends_.begin()->first; }

  // Calls `on_end(node, stay)` for each.
  void EndUntil(Millis time, auto&& on_end) {
    while (NextEnd() <= time) {
      const Symbol node = ends_.extract(ends_.begin()).value().second;
      Occupied& occupied = nodes_[node];
      std::erase_if(occupied.stays, [&](const Stay& stay) {
        if (!stay.EndsBy(time)) return false;
        occupied.info.placed.Count(*stay.demand, -1);
        on_end(node, stay);
        return true;
      });
    }
  }

 private:
  struct Occupied {
    NodeInfo info;
    std::vector<Stay> stays;
  };

  [[nodiscard]] const Occupied& At(const Symbol& node) const {
    const Occupied* occupied = Find(nodes_, node);
    return occupied != nullptr ? *occupied : none_;
  }

  HashMap<Symbol, Occupied> nodes_;
  std::set<std::pair<Millis, Symbol>> ends_;
  Occupied none_;
};

class Player {
 public:
  Player(Dispatcher dispatcher, const Situation& present)
      : dispatcher_(std::move(dispatcher)),
        room_(present),
        shares_(present.shares),
        future_{present.cache,    present.groups, present.planner, present.accounts,
                present.settings, room_,          shares_,         present.now} {}

  Forecast Play(std::int64_t& steps) {
    std::vector<GroupKey> judged;
    for (;;) {
      while (const auto winner = dispatcher_.Next(future_, nullptr, judged, steps)) Start(*winner);
      if (dispatcher_.queue().empty() || room_.NextEnd() == kNever || steps <= 0) break;
      future_.now = std::max(future_.now, room_.NextEnd());
      room_.EndUntil(future_.now, [&](const Symbol& node, const Stay& stay) { End(node, stay); });
    }
    forecast_.is_cut_short = steps <= 0;
    for (const auto& [job, reservation] : dispatcher_.reservations().all()) {
      if (reservation.start == kNever && !reservation.awaited.empty())
        forecast_.depends_on[reservation.pool] = reservation.awaited.front();
    }
    return std::move(forecast_);
  }

 private:
  void Start(const Dispatcher::Winner& winner) {
    const auto& [turn, ask] = winner.entry;
    Stay stay = StayOf(AnyMemberOf(turn.job), future_.groups, future_.now);
    if (turn.run_time > 0)
      stay = {stay.pod, nullptr, Stay::Ending::kKnown, future_.now + turn.run_time};
    std::set<Symbol> nodes;
    for (std::size_t set = 0; set < winner.plan.size(); ++set) {
      // The live queue keeps the job, and so its demands, for as long as the forecast runs.
      stay.demand = &*ask->whole.job->pod_sets[set].kind.shape.demand;
      for (const Symbol& node : winner.plan[set]) {
        room_.Add(node, stay);
        shares_.UsedBy(ask->queue).Count(*stay.demand, +1);
        dispatcher_.OnRoomTaken(node, ask->queue, stay.end);
        nodes.insert(node);
      }
    }
    forecast_.starts[turn.job] = {future_.now, {nodes.begin(), nodes.end()}};
    dispatcher_.Remove(turn.job);
    NoteShares();
  }

  void End(const Symbol& node, const Stay& stay) {
    const Symbol queue = future_.accounts.QueueOf(stay.pod->ref.uid);
    if (!queue.empty()) shares_.UsedBy(queue).Count(*stay.demand, -1);
    dispatcher_.OnRoomFreed(node, /*keeps_starts=*/true);
    NoteShares();
  }

  void NoteShares() {
    if (!future_.settings.queues.empty()) dispatcher_.Note(&Dispatcher::News::shares_have_moved);
  }

  [[nodiscard]] const Pod& AnyMemberOf(const GroupKey& job) const {
    const Pod* first = nullptr;
    future_.groups.EachMember(Checked(future_.groups.FindGroup(job)), [&](const Pod& pod) {
      if (future_.groups.WaitsForUs(pod) && (first == nullptr || pod.ref.uid < first->ref.uid))
        first = &pod;
    });
    return Checked(first);
  }

  Dispatcher dispatcher_;
  FutureRoom room_;
  Shares shares_;
  Situation future_;
  Forecast forecast_;
};

}  // namespace

Forecast PlayForward(const Dispatcher& dispatcher, const Situation& present, std::int64_t& steps) {
  if (dispatcher.queue().empty()) return {};
  steps -= std::ssize(present.cache.nodes()) + std::ssize(present.cache.pods()) / 4;
  return Player(dispatcher, present).Play(steps);
}

}  // namespace muster
