// Gangs on a real control plane, as deployed, with planning and without.
#include <algorithm>
#include <deque>
#include <iostream>
#include <map>
#include <sstream>
#include <thread>

#include "base/text.h"
#include "bench/cluster.h"
#include "bench/rounds.h"
#include "cluster/jobs.h"

namespace muster::bench {
namespace {

using namespace std::chrono_literals;
using test::Json;
using test::TestPod;
using test::Trainers;

Cluster StartCluster(const std::string& flag, int gpus) {
  std::cout << (flag.empty() ? " As shipped" : " With " + flag) << '\n';
  return Cluster(gpus, flag.empty() ? std::vector<std::string>() : std::vector{flag});
}

void PrintPatchesForEachBinding(Cluster& cluster) {
  const Json stats = cluster.muster->Stats();
  const double own = stats["requests"].get<double>() - stats["calls"]["pod_binding"].get<double>();
  double all = 0;
  std::istringstream metrics(cluster.Kubectl({"get", "--raw=/metrics"}).out);
  for (std::string line; std::getline(metrics, line);) {
    if (line.starts_with("apiserver_request_total{") && line.contains(R"(resource="pods")") &&
        line.contains(R"(verb="PATCH")"))
      all += std::stod(line.substr(line.rfind(' ')));
  }
  const auto bindings = static_cast<double>(cluster.bindings());
  PrintFigure("Muster's patches", own / bindings, "for each binding");
  PrintFigure("The scheduler's", (all - own) / bindings, "for each binding");
}

TEST_CASE("blocked") {
  std::cout << "The wait of a gang of 4, from its creation, behind a gang of 20 on 16 GPUs\n";
  for (const char* flag : {"", "--no-planning"}) {
    constexpr double kLimit = 10;
    Cluster cluster = StartCluster(flag, 16);
    cluster.Create(Trainers("huge", 20, 20));
    std::this_thread::sleep_for(3s);
    std::vector<double> waits;
    while (waits.size() < 9 && (waits.empty() || waits.back() < kLimit)) {
      const std::string name = Concat("small", waits.size());
      const double start = Now();
      cluster.Create(Trainers(name, 4, 4));
      cluster.AwaitBindings(4, kLimit);
      waits.push_back(Now() - start);
      cluster.DeletePods("labelSelector=muster.sched/group%3D" + name);
      std::this_thread::sleep_for(500ms);
    }
    std::ranges::sort(waits);
    PrintFigure("Median", waits[waits.size() / 2], "s");
    PrintFigure("Longest", waits.back(), waits.back() < kLimit ? "s" : "s, and still waiting");
  }
}

// Creates gangs of 8 as fast as it can, and ends each when it has been whole for 10 s. Returns the
// share of the GPUs' time, from now until the last one ends or `limit` is up, in which they ran a
// whole gang.
double RunGangs(Cluster& cluster, int gangs, int gpus, double limit) {
  constexpr int kSize = 8;
  constexpr double kRunTime = 10;
  std::map<std::string, int> bound;
  std::deque<std::pair<double, std::string>> running;  // Since when.
  int created = 0;
  int ended = 0;
  const double start = Now();
  while (ended < gangs && Now() < start + limit) {
    if (created < gangs) cluster.Create(Trainers(Concat("job", created++), kSize, kSize));
    for (const std::string& pod : cluster.NewlyBound()) {
      const std::string gang = pod.substr(0, pod.find('-'));
      if (++bound[gang] == kSize) running.emplace_back(Now(), gang);
    }
    if (running.empty() || Now() < running.front().first + kRunTime) continue;
    cluster.Remove(test::GangOf(running.front().second, kSize, kSize));
    running.pop_front();
    ++ended;
  }
  double used = ended * kRunTime;
  for (const auto& [since, gang] : running) used += std::min(Now() - since, kRunTime);
  return used * kSize / (gpus * (Now() - start));
}

TEST_CASE("turnover") {
  constexpr int kGangs = 100;
  constexpr int kGpus = 200;
  std::cout << "100 gangs of 8 that run for 10 s each, on 200 GPUs\n";
  for (const char* flag : {"", "--direct-bind", "--no-planning"}) {
    Cluster cluster = StartCluster(flag, kGpus);
    PrintFigure("GPU use", 100 * RunGangs(cluster, kGangs, kGpus, 50), "%");
    PrintPatchesForEachBinding(cluster);
  }
}

TEST_CASE("contest") {
  constexpr int kGangs = 2000;
  constexpr int kQps = 100;
  std::cout << "2,000 gangs of 2 on 1,000 GPUs, with Muster at 100 requests a second\n";
  // The scheduler meets the first member of every gang before any second one.
  std::vector<TestPod> pods;
  for (std::size_t member = 0; member < 2; ++member) {
    for (int i = 0; i < kGangs; ++i) pods.push_back(Trainers(Concat("job", i), 2, 2)[member]);
  }
  for (const char* flag : {"", "--no-planning"}) {
    constexpr double kLimit = 40;
    Cluster cluster = StartCluster(flag, 1000);
    // With no burst, each late tick would cost a request.
    cluster.muster->SetRate(kQps, kQps / 10);
    {
      const test::Paused paused(cluster.scheduler);
      cluster.Create(pods);
    }
    const double first = cluster.AwaitBindings(1, kLimit);
    PrintFigure("The first binding", first, first < kLimit ? "s" : "s, and still waiting");
    if (first >= kLimit) continue;
    const std::size_t before = cluster.bindings();
    const double seconds = cluster.AwaitBindings(1001 - before, kLimit);
    PrintFigure("Bindings from then on",
                100 * static_cast<double>(cluster.bindings() - before) / seconds / kQps,
                "% of the limit");
    PrintPatchesForEachBinding(cluster);
  }
}

}  // namespace
}  // namespace muster::bench
