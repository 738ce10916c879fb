// How soon pods are bound on a real control plane: by Muster, by Volcano, and by kube-scheduler
// alone.
#include <iostream>

#include "base/text.h"
#include "bench/arena.h"
#include "bench/rounds.h"
#include "cluster/jobs.h"

namespace muster::bench {
namespace {

using enum Scheduler;
using test::TestPod;

constexpr double kNanos = 1e9;

std::vector<Scheduler> WithVolcano(std::vector<Scheduler> schedulers) {
  if (HasVolcano()) schedulers.insert(schedulers.begin(), kVolcano);
  else std::cout << "Volcano is left out: set MUSTER_VOLCANO and MUSTER_VOLCANO_CRDS\n";
  return schedulers;
}

// `size` is 1 for pods of no gang, which ask for CPU alone.
void CompareBacklogs(const std::vector<Scheduler>& schedulers, int nodes, int jobs, int size) {
  const auto round = [=](Scheduler scheduler) {
    Arena arena(scheduler, nodes);
    std::vector<TestPod> pods;
    for (int i = 0; i < jobs; ++i) {
      const std::string name = Concat("job", 10'000 + i);
      std::ranges::copy(
          size > 1 ? arena.Gang(name, size) : std::vector{TestPod(name).Requests("cpu", "100m")},
          std::back_inserter(pods));
    }
    return kNanos * arena.TimeBacklog(pods);
  };
  std::vector<Contender> contenders;
  contenders.reserve(schedulers.size());
  for (const Scheduler scheduler : schedulers)
    contenders.push_back({NameOf(scheduler), std::bind_front(round, scheduler)});
  Compare(Concat("Each pod of ", jobs, size > 1 ? Concat(" gangs of ", size) : " single pods",
                 " on ", nodes, " nodes"),
          contenders, 3, WarmUp::kNone);
}

TEST_CASE("backlog") { CompareBacklogs(WithVolcano({kMuster, kDirectBind, kStock}), 200, 200, 8); }

TEST_CASE("singles") { CompareBacklogs({kStock, kMuster}, 500, 1600, 1); }

TEST_CASE("members") {
  CompareBacklogs({kStock, kMuster, kDirectBind}, 500, 100, 8);
  CompareBacklogs({kStock, kMuster, kDirectBind}, 5000, 25, 8);
}

TEST_CASE("latency") {
  std::vector<std::pair<std::string, std::unique_ptr<Arena>>> arenas;
  for (const Scheduler scheduler : WithVolcano({kMuster, kDirectBind}))
    arenas.emplace_back(NameOf(scheduler), std::make_unique<Arena>(scheduler, 200));
  for (const auto& [size, rounds] : {std::pair{8, 15}, {512, 3}}) {
    std::vector<Contender> contenders;
    contenders.reserve(arenas.size());
    for (const auto& [name, arena] : arenas)
      contenders.push_back({name, [&] { return kNanos * arena->TimeGang(size); }});
    Compare(Concat("From the last pod of a gang of ", size, " to its last binding, on 200 nodes"),
            contenders, rounds);
  }
}

}  // namespace
}  // namespace muster::bench
