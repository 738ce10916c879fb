// How soon pods are bound on a real control plane: by Muster, by Volcano, and by kube-scheduler
// alone.
#include <algorithm>
#include <iostream>
#include <map>
#include <span>

#include "base/text.h"
#include "bench/arena.h"
#include "bench/rounds.h"
#include "cluster/jobs.h"

namespace muster::bench {
namespace {

using enum Scheduler;
using test::TestPod;

// Compares the time that `round` takes with each scheduler, and then shows where its CPU time went.
void CompareCosts(const std::string& work, const std::vector<Scheduler>& schedulers,
                  const std::function<Cost(Scheduler)>& round, int rounds, WarmUp warm_up) {
  std::map<Scheduler, std::vector<Cost>> costs;
  std::vector<Contender> contenders;
  contenders.reserve(schedulers.size());
  for (const Scheduler each : schedulers) {
    contenders.push_back(
        {NameOf(each), [&, each] { return 1e9 * costs[each].emplace_back(round(each)).elapsed; }});
  }
  Compare(work, contenders, rounds, warm_up);

  std::cout << "Its CPU time: in the API server and etcd, in the scheduler, and in Muster\n";
  for (const Scheduler each : schedulers) {
    std::vector<double> medians;
    for (const auto part : {&Cost::control_plane, &Cost::scheduler, &Cost::muster}) {
      const std::span timed = std::span(costs[each]).last(static_cast<std::size_t>(rounds));
      std::ranges::sort(timed, {}, part);
      medians.push_back(1e6 * timed[timed.size() / 2].*part);
    }
    PrintFigures(NameOf(each), medians, "us");
  }
}

std::vector<Scheduler> WithVolcano(std::vector<Scheduler> schedulers) {
  if (HasVolcano()) schedulers.insert(schedulers.begin(), kVolcano);
  else std::cout << "Volcano is left out: set MUSTER_VOLCANO and MUSTER_VOLCANO_CRDS\n";
  return schedulers;
}

// `job` makes the pods of the job of that name.
using JobMaker = std::function<std::vector<TestPod>(Arena&, const std::string& name)>;

void CompareBacklogs(const std::vector<Scheduler>& schedulers, int nodes, int jobs,
                     std::string_view kind, const JobMaker& job) {
  const auto round = [&](Scheduler scheduler) {
    Arena arena(scheduler, nodes);
    std::vector<TestPod> pods;
    for (int i = 0; i < jobs; ++i)
      std::ranges::copy(job(arena, Concat("job", 10'000 + i)), std::back_inserter(pods));
    return arena.TimeBacklog(pods);
  };
  CompareCosts(Concat("Each pod of ", jobs, " ", kind, " on ", nodes, " nodes"), schedulers, round,
               5, WarmUp::kNone);
}

void CompareGangs(const std::vector<Scheduler>& schedulers, int nodes, int gangs) {
  CompareBacklogs(schedulers, nodes, gangs, "gangs of 8",
                  [](Arena& arena, const std::string& name) { return arena.Gang(name, 8); });
}

TEST_CASE("backlog") { CompareGangs(WithVolcano({kMuster, kDirectBind, kStock}), 200, 200); }

TEST_CASE("singles") {
  CompareBacklogs({kStock, kMuster}, 500, 1600, "single pods, half of them with a GPU,",
                  [count = 0](Arena& /*arena*/, const std::string& name) mutable {
                    const TestPod pod = TestPod(name).Requests("cpu", "100m");
                    return std::vector{++count % 2 == 0 ? test::WithGpus(pod, 1) : pod};
                  });
}

TEST_CASE("members") {
  CompareGangs({kStock, kMuster, kDirectBind}, 500, 100);
  CompareGangs({kStock, kMuster, kDirectBind}, 5000, 25);
}

TEST_CASE("latency") {
  const std::vector<Scheduler> schedulers = WithVolcano({kMuster, kDirectBind});
  std::map<Scheduler, Arena> arenas;
  for (const Scheduler scheduler : schedulers) arenas.try_emplace(scheduler, scheduler, 200);
  for (const auto& [size, rounds] : {std::pair{8, 15}, {512, 3}}) {
    CompareCosts(
        Concat("From the last pod of a gang of ", size, " to its last binding, on 200 nodes"),
        schedulers, [&](Scheduler scheduler) { return arenas.at(scheduler).TimeGang(size); },
        rounds, WarmUp::kOneRound);
  }
  std::cout
      << "Pods of those gangs on which the scheduler reports a failure, though they are bound\n";
  PrintFigure(NameOf(kDirectBind), static_cast<double>(arenas.at(kDirectBind).FalseFailures()),
              "pods");
}

}  // namespace
}  // namespace muster::bench
