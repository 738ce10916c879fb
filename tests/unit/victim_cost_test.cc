// The victims on small random clusters, beside those of an exhaustive search. -s prints the
// figures.
#include <algorithm>
#include <array>
#include <numeric>

#include "base/jitter.h"
#include "unit/queue_rig.h"

namespace muster::test {
namespace {

constexpr std::size_t kNodes = 6;  // In two racks.
using Free = std::array<int, kNodes>;

struct Running {
  int priority = 0;
  int gpus = 0;  // For each member.
  std::vector<std::size_t> nodes;
  int minutes = 0;

  [[nodiscard]] double Cost() const {
    return static_cast<double>(gpus * std::ssize(nodes) * (minutes + 5));
  }
};

struct Case {
  explicit Case(std::uint64_t seed) {
    Jitter random{seed};
    const auto below = [&](std::uint64_t bound) { return static_cast<int>(random.Next() % bound); };
    free.fill(8);
    for (int tries = 0; tries < 40 && jobs.size() < 12; ++tries) {
      Running job{.priority = below(4) / 3, .gpus = 1 << below(4), .minutes = below(120)};
      for (int left = 1 + below(3); left > 0; --left) {
        const auto node = static_cast<std::size_t>(below(kNodes));
        if (free[node] < job.gpus) continue;
        free[node] -= job.gpus;
        job.nodes.push_back(node);
      }
      if (!job.nodes.empty()) jobs.push_back(job);
    }
    members = 1 + below(3);
    gpus = 4 << below(2);
    needs_rack = below(3) == 0;
  }

  // `victims` has a bit for each job.
  [[nodiscard]] bool FitsWithout(unsigned victims) const {
    Free left = free;
    EachOf(victims, [&](const Running& job) {
      for (const std::size_t node : job.nodes) left[node] += job.gpus;
    });
    std::array<int, 2> by_rack{};
    for (std::size_t node = 0; node < kNodes; ++node) by_rack[node / 3] += left[node] / gpus;
    return (needs_rack ? std::ranges::max(by_rack) : by_rack[0] + by_rack[1]) >= members;
  }
  // The highest priority, and the work that is lost.
  [[nodiscard]] std::pair<int, double> CostOf(unsigned victims) const {
    std::pair cost(0, 0.0);
    EachOf(victims, [&](const Running& job) {
      cost = {std::max(cost.first, job.priority), cost.second + job.Cost()};
    });
    return cost;
  }
  void EachOf(unsigned victims, auto&& visit) const {
    for (std::size_t job = 0; job < jobs.size(); ++job) {
      if ((victims >> job & 1U) != 0) visit(jobs[job]);
    }
  }

  Free free{};
  std::vector<Running> jobs;
  int members = 0;
  int gpus = 0;
  bool needs_rack = false;
};

unsigned VictimsOfModule(const Case& test) {
  Queueing s(0, {{"preemption", true}});
  s.SkipSchemas();
  for (std::size_t node = 0; node < kNodes; ++node)
    s.AddNode(Concat("n", node), 8, {{kRack, Concat("r", node / 3)}});
  for (std::size_t index = 0; index < test.jobs.size(); ++index) {
    const Running& job = test.jobs[index];
    const Pods pods = AtPriority(
        job.priority, GpuGang(Concat(index), static_cast<int>(job.nodes.size()), job.gpus));
    for (std::size_t i = 0; i < pods.size(); ++i) {
      s.Store(pods[i]
                  .On(Concat("n", job.nodes[i]))
                  .With("/metadata/creationTimestamp",
                        FormatTimestamp(kStart + kSecond - job.minutes * kMinute)));
    }
  }
  const Pods urgent = AtPriority(100, GpuGang("urgent", test.members, test.gpus));
  s.Submit(test.needs_rack ? Annotated(urgent, "muster.sched/require-topology", kRack) : urgent);
  unsigned victims = 0;
  for (const std::string& pod : s.evicted) victims |= 1U << std::stoul(pod);
  return victims;
}

TEST_CASE("Victims are enough, none is needless, and they cost little more than the cheapest") {
  constexpr int kCases = 80;
  std::vector<double> ratios;
  for (std::uint64_t seed = 1; ratios.size() < kCases; ++seed) {
    const Case test(seed);
    if (test.FitsWithout(0)) continue;
    auto least = test.CostOf(~0U);
    for (unsigned victims = 0; victims < 1U << test.jobs.size(); ++victims) {
      if (test.FitsWithout(victims)) least = std::min(least, test.CostOf(victims));
    }
    CAPTURE(seed);
    const unsigned victims = VictimsOfModule(test);
    REQUIRE(test.FitsWithout(victims));
    for (unsigned job = 1; job <= victims; job <<= 1U)
      REQUIRE(((victims & job) == 0 || !test.FitsWithout(victims & ~job)));
    REQUIRE(test.CostOf(victims).first == least.first);
    ratios.push_back(test.CostOf(victims).second / least.second);
  }
  const auto cheapest = std::ranges::count(ratios, 1.0);
  const double mean = std::accumulate(ratios.begin(), ratios.end(), 0.0) / kCases;
  CAPTURE(cheapest, mean, std::ranges::max(ratios));
  CHECK(cheapest >= kCases * 4 / 5);
  CHECK(mean < 1.05);
  CHECK(std::ranges::max(ratios) < 2);
}

}  // namespace
}  // namespace muster::test
