#include <catch2/catch_test_macros.hpp>

#include "limits/backlog.h"
#include "limits/metered.h"

namespace muster::test {
namespace {

std::uint64_t FuelFor(int count, Backlog::Jobs jobs) {
  MeteredModule module;
  Backlog backlog([&](std::string_view input) { return module.Call(input); }, 100);
  backlog.FillCluster();
  const std::uint64_t before = module.cost().fuel;
  backlog.QueueJobs(count, jobs);
  return module.cost().fuel - before;
}

double CostOfTenTimesAsMany(Backlog::Jobs jobs) {
  const double ratio =
      static_cast<double>(FuelFor(10'000, jobs)) / static_cast<double>(FuelFor(1000, jobs));
  CHECK(ratio > 5);  // Or the jobs were not what it worked on.
  return ratio;
}

TEST_CASE("Ten times the waiting jobs cost about ten times the instructions") {
  CHECK(CostOfTenTimesAsMany(Backlog::Jobs::kAllDifferent) <= 12);
  // These share one plan, so keeping them in order weighs more. For that, n log n gives 13.3.
  CHECK(CostOfTenTimesAsMany(Backlog::Jobs::kAlike) <= 14);
}

}  // namespace
}  // namespace muster::test
