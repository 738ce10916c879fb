#include "plan/search/choose.h"

#include <algorithm>
#include <compare>
#include <iterator>
#include <ranges>
#include <tuple>

namespace muster::plan {
namespace {

// All are of one depth.
using Domains = std::vector<const Domain*>;

// By their own room, and then by that of the domains around them.
std::strong_ordering CompareRoom(const Domain* a, const Domain* b) {
  for (; a != b; a = a->parent, b = b->parent) {
    if (a->room != b->room) return a->room <=> b->room;
  }
  return std::strong_ordering::equal;
}

// Between equals, the order of the topology makes neighbours of the domains that are taken.
bool HasBetterNodes(const Domain* a, const Domain* b) {
  const Spot* x = a->first_to_fill;
  const Spot* y = b->first_to_fill;
  if (!x || !y) return a < b;
  return std::tie(x->worth, y->preference, a) < std::tie(y->worth, x->preference, b);
}

// A domain, and at most how much room it adds to those that are chosen. The best is the greatest.
struct Offer {
  std::int64_t gain;
  const Domain* domain;

  bool operator<(const Offer& other) const {
    if (gain != other.gain) return gain < other.gain;
    if (domain->closeness != other.domain->closeness) {
      return domain->closeness < other.domain->closeness;
    }
    const auto room = CompareRoom(domain, other.domain);
    return room != 0 ? room < 0 : HasBetterNodes(other.domain, domain);
  }
};

Domains ChildrenWithRoom(const Domains& parents) {
  Domains children;
  for (const Domain* parent : parents) {
    for (const Domain& child : parent->children()) {
      if (child.room > 0) children.push_back(&child);
    }
  }
  return children;
}

Domains AncestorsAt(std::size_t depth, Domains domains) {
  for (const Domain*& domain : domains) {
    while (domain->depth > depth) domain = domain->parent;
  }
  std::ranges::sort(domains);
  domains.erase(std::unique(domains.begin(), domains.end()), domains.end());
  return domains;
}

class Chooser {
 public:
  Chooser(Ledger& ledger, std::size_t set, std::int64_t count, Fit fit)
      : ledger_(ledger),
        set_(set),
        count_(count),
        fit_(fit),
        preferred_depth_(DepthOf(ledger.problem().preferred_level)) {}

  Shares Place(std::span<const Domain> homes) {
    Domains chosen = {NarrowestHolder(BestHomes(homes))};
    const std::int64_t cost = Cost(chosen);
    while (!chosen.front()->children().empty()) {
      const Domains candidates = ChildrenWithRoom(chosen);
      chosen = Fewest(candidates);
      const std::size_t depth = chosen.front()->depth;
      if (depth < preferred_depth_ && Cost(chosen) > cost) {
        chosen = AncestorsAt(depth, FewestPreferred(candidates));
      }
    }
    return Fill(chosen);
  }

 private:
  // Those that hold all members, are the closest to the job's old ones, and cost the least.
  Domains BestHomes(std::span<const Domain> homes) {
    Domains best;
    std::pair<std::size_t, std::int64_t> best_rank;
    for (const Domain& home : homes) {
      if (home.room < count_) continue;
      const std::pair rank(home.closeness, -Cost(home));
      if (!best.empty() && rank < best_rank) continue;
      if (rank != best_rank) best.clear();
      best.push_back(&home);
      best_rank = rank;
    }
    return best;
  }

  // The tightest of the narrowest domains that hold all members at no more cost than `holders`.
  const Domain* NarrowestHolder(Domains holders) {
    const std::int64_t cost = Cost(*holders.front());
    while (fit_ == Fit::kTightest) {
      Domains narrower = ChildrenWithRoom(holders);
      if (std::ranges::any_of(narrower, &Domain::has_members)) break;  // Those must come first.
      std::erase_if(narrower, [&](const Domain* d) { return d->room < count_ || Cost(*d) > cost; });
      if (narrower.empty()) break;
      holders = std::move(narrower);
    }
    return std::ranges::min(holders, IsTighter);
  }

  // How many more domains of the preferred level the job has, if all members go within these.
  std::int64_t Cost(const Domains& domains) {
    if (domains.size() == 1) return Cost(*domains.front());
    return CountNew(FewestPreferred(domains));
  }

  std::int64_t Cost(const Domain& domain) {
    if (domain.depth >= preferred_depth_) return domain.closeness < preferred_depth_ ? 1 : 0;
    return CountNew(FewestPreferred({&domain}));
  }

  static std::int64_t CountNew(const Domains& domains) {
    return std::ranges::count(domains, false, &Domain::has_members);
  }

  Domains FewestPreferred(Domains within) {
    while (within.front()->depth < preferred_depth_) within = ChildrenWithRoom(within);
    return Fewest(within);
  }

  // The candidates that have members, and as few others as it takes, in the order to fill them.
  Domains Fewest(const Domains& candidates) {
    std::vector<Offer> with_members;
    std::vector<Offer> others;
    // Of equals the last comes first, so those of a uniform cluster are sorted already.
    for (const Domain* domain : candidates | std::views::reverse) {
      (domain->has_members() ? with_members : others).push_back({domain->room, domain});
    }
    Domains chosen;
    RoomCounter counter(ledger_, set_);
    std::int64_t left = count_;
    for (std::vector<Offer>* offers : {&with_members, &others}) {
      std::sort(offers->begin(), offers->end());
      while (left > 0) {
        const Domain* next = TakeNext(*offers, left);
        if (!next) break;
        chosen.push_back(next);
        left -= counter.Add(next->spots);
      }
    }
    std::ranges::sort(with_members, IsTighter, &Offer::domain);
    std::ranges::transform(with_members, std::back_inserter(chosen), &Offer::domain);
    return chosen;
  }

  // Takes out the roomiest of the sorted offers, or the tightest if one is enough for what is
  // `left`. Gains shrink when domains share seats, so each is counted again before it is believed.
  const Domain* TakeNext(std::vector<Offer>& offers, std::int64_t left) {
    while (!offers.empty()) {
      Offer best = offers.back();
      offers.pop_back();
      if (const std::int64_t gain = Gain(best.domain); gain < best.gain) {
        best.gain = gain;
        if (gain > 0) offers.insert(std::upper_bound(offers.begin(), offers.end(), best), best);
        continue;
      }
      if (best.gain < left || fit_ != Fit::kTightest) return best.domain;
      for (Offer& offer : offers) {
        if (offer.gain < left || !IsTighter(offer.domain, best.domain)) continue;
        if (Gain(offer.domain) >= left) std::swap(offer, best);
      }
      return best.domain;
    }
    return nullptr;
  }

  std::int64_t Gain(const Domain* domain) {
    return HasSeats(ledger_, set_) ? RoomCounter(ledger_, set_).Add(domain->spots) : domain->room;
  }

  Shares Fill(const Domains& domains) {
    const auto fills_later = [](const Spot& a, const Spot& b) { return FillsBefore(b, a); };
    Shares shares;
    std::int64_t left = count_;
    std::vector<Spot> heap;
    for (const Domain* domain : domains) {
      heap.assign(domain->spots.begin(), domain->spots.end());
      std::erase_if(heap, [](const Spot& spot) { return spot.room == 0; });
      for (std::ranges::make_heap(heap, fills_later); left > 0 && !heap.empty(); heap.pop_back()) {
        std::ranges::pop_heap(heap, fills_later);
        const Spot& spot = heap.back();
        if (!ledger_.seats().AreFree(set_, spot.node)) continue;
        const auto members = static_cast<std::int32_t>(std::min<std::int64_t>(left, spot.room));
        ledger_.Add(shares.emplace_back(Share{set_, spot.node, members}));
        left -= members;
      }
    }
    return shares;
  }

  Ledger& ledger_;
  std::size_t set_;
  std::int64_t count_;
  Fit fit_;
  std::size_t preferred_depth_;
};

}  // namespace

bool IsTighter(const Domain* a, const Domain* b) {
  if (a->closeness != b->closeness) return a->closeness > b->closeness;
  const auto room = CompareRoom(a, b);
  return room != 0 ? room < 0 : HasBetterNodes(a, b);
}

Shares Choose(Ledger& ledger, const RoomTree& tree, std::int32_t count, Fit fit) {
  const Domain* roomiest = tree.RoomiestHome();
  const std::int64_t members = roomiest ? std::min<std::int64_t>(count, roomiest->room) : 0;
  if (members == 0) return {};
  return Chooser(ledger, tree.set(), members, fit).Place(tree.homes());
}

}  // namespace muster::plan
