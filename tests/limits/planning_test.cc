#include <catch2/catch_test_macros.hpp>
#include <functional>

#include "limits/backlog.h"
#include "limits/metered.h"

namespace muster::test {
namespace {

double CostOfTenTimesAsMany(const std::function<void(Backlog&, int count)>& queue) {
  const auto fuel_for = [&](int count) {
    MeteredModule module;
    Backlog backlog([&](std::string_view input) { return module.Call(input); }, 100);
    backlog.FillCluster();
    const std::uint64_t before = module.cost().fuel;
    queue(backlog, count);
    return static_cast<double>(module.cost().fuel - before);
  };
  const double ratio = fuel_for(10'000) / fuel_for(1000);
  CHECK(ratio > 5);  // Or the jobs were not what it worked on.
  return ratio;
}

TEST_CASE("Ten times the waiting jobs cost at most 12 times the instructions") {
  for (const auto jobs : {Backlog::Jobs::kAlike, Backlog::Jobs::kAllDifferent})
    CHECK(CostOfTenTimesAsMany(
              [&](Backlog& backlog, int count) { backlog.QueueJobs(count, jobs); }) <= 12);
}

// Each round of answers sorts the queue, and the rest between rounds grows only from 400 jobs on.
TEST_CASE("They cost at most 15 times as much if they come one by one, and each gets answers") {
  CHECK(CostOfTenTimesAsMany(&Backlog::TrickleJobs) <= 15);
}

}  // namespace
}  // namespace muster::test
