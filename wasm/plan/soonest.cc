#include "plan/soonest.h"

#include <algorithm>
#include <tuple>

#include "plan/shortest_prefix.h"

namespace muster {
namespace {

using enum Stay::Ending;

struct Departure {
  std::size_t node = 0;
  Stay stay;
};

class Searcher {
 public:
  Searcher(Survey survey, const Room& room, const SoonestRequest& request, Millis now,
           std::int64_t& steps)
      : survey_(std::move(survey)), request_(request), steps_(steps) {
    for (std::size_t node = 0; node < survey_.nodes.size(); ++node) {
      const Symbol& name = survey_.NameOf(node);
      if (request.barred.contains(name)) {
        survey_.Bar(node);
        continue;
      }
      for (const Stay& stay : room.StaysOn(name, now))
        (stay.ending == kNone ? endless_ : departures_).push_back({node, stay});
    }
    steps_ -= std::ssize(departures_) + std::ssize(endless_);
  }

  std::expected<Footprint, const Pod*> Run() {
    std::optional<Footprint> found;
    if (!request_.keeps_to_previous) found = AfterFewestOf(ByKnownEnd());
    if (!found) found = AfterFewestOf(ByLeastToWaitFor());
    if (found) return std::move(*found);
    return std::unexpected(LargestEndless());
  }

 private:
  // Departures that happen together, in order.
  using Batches = std::vector<std::vector<Departure>>;

  [[nodiscard]] Batches ByKnownEnd() const {
    std::map<Millis, std::vector<Departure>> by_end;
    for (const Departure& each : departures_) {
      if (each.stay.ending == kKnown) by_end[each.stay.end].push_back(each);
    }
    Batches batches;
    for (auto& [end, batch] : by_end) batches.push_back(std::move(batch));
    return batches;
  }

  // Keeping to the nodes that it has begun to drain bounds the wait by the pods that were there.
  [[nodiscard]] Batches ByLeastToWaitFor() const {
    struct Burden {
      bool is_new = true;
      bool has_old_pod = false;
      std::int64_t pods = 0;
      Amount devices = 0;
      std::size_t node = 0;

      auto operator<=>(const Burden&) const = default;
    };
    std::vector<Burden> burdens;
    burdens.reserve(survey_.nodes.size());
    for (std::size_t node = 0; node < survey_.nodes.size(); ++node)
      burdens.push_back(
          {.is_new = !request_.previous.contains(survey_.NameOf(node)), .node = node});
    for (const auto& [node, stay] : departures_) {
      if (!survey_.IsInTheWay(node, *stay.demand)) continue;
      Burden& burden = burdens[node];
      burden.has_old_pod |=
          stay.ending != kKnown && stay.pod->Started() < request_.shuns_pods_before;
      ++burden.pods;
      burden.devices = AddAmounts(burden.devices, stay.demand->requests.Extended());
    }
    std::vector<Departure> in_order = departures_;
    std::ranges::sort(in_order, [&](const Departure& one, const Departure& other) {
      return one.node == other.node ? EndsSooner(one.stay, other.stay)
                                    : burdens[one.node] < burdens[other.node];
    });
    Batches batches;
    for (const Departure& each : in_order) batches.push_back({each});
    return batches;
  }

  // Leaves the survey as it was.
  std::optional<Footprint> AfterFewestOf(const Batches& batches) {
    const auto take = [&](std::size_t batch, std::int32_t times) {
      for (const auto& [node, stay] : batches[batch]) survey_.Free(node, *stay.demand, times);
    };
    std::optional<plan::Placement> placement;
    const auto fits = [&] {
      auto found = survey_.Place(steps_);
      if (found) placement = found;
      return found.has_value();
    };
    const auto taken = ShortestPrefix(batches.size(), take, fits);
    for (std::size_t batch = 0; batch < taken.value_or(batches.size()); ++batch) take(batch, -1);
    if (!placement) return std::nullopt;
    return survey_.FootprintOf(*placement);
  }

  [[nodiscard]] const Pod* LargestEndless() const {
    const Stay* largest = nullptr;
    const auto size = [](const Stay& stay) {
      const ResourceList& requests = stay.demand->requests;
      return std::tuple(requests.Extended(), requests.cpu(), requests.memory(), stay.pod->ref.name);
    };
    for (const auto& [node, stay] : endless_) {
      if (survey_.IsInTheWay(node, *stay.demand) &&
          (largest == nullptr || size(*largest) < size(stay)))
        largest = &stay;
    }
    return largest != nullptr ? largest->pod : nullptr;
  }

  Survey survey_;
  const SoonestRequest& request_;
  std::int64_t& steps_;
  std::vector<Departure> departures_;
  std::vector<Departure> endless_;
};

}  // namespace

std::expected<Footprint, const Pod*> SoonestRoom(Survey survey, const Room& room,
                                                 const SoonestRequest& request, Millis now,
                                                 std::int64_t& steps) {
  return Searcher(std::move(survey), room, request, now, steps).Run();
}

}  // namespace muster
