// The module's longest call while it plans, against the time that the scheduler gives a filter
// call.
#include <algorithm>
#include <iostream>

#include "bench/guest.h"
#include "bench/rounds.h"
#include "limits/backlog.h"

namespace muster::bench {
namespace {

using test::Backlog;

void PrintLongestCall(std::string_view work, int nodes, const std::function<void(Backlog&)>& play) {
  constexpr double kFilterTimeout = 2e9;
  Guest guest;
  double longest = 0;
  double total = 0;
  Backlog backlog(
      [&](std::string_view input) {
        std::string_view output;
        const double nanos = Time([&] { output = guest.Send(input); });
        longest = std::max(longest, nanos);
        total += nanos;
        return output;
      },
      nodes);
  play(backlog);
  std::cout << work << '\n';
  PrintFigure("The longest call", longest / 1e6, "ms");
  PrintFigure("Of a filter call's 2 s", 100 * longest / kFilterTimeout, "%");
  PrintFigure("All calls", total / 1e9, "s");
}

TEST_CASE("planner") {
  PrintLongestCall("A gang of 1,000 on 5,000 nodes", 5000,
                   [](Backlog& backlog) { backlog.StartGang(1000); });
  const auto queue = [](Backlog::Jobs jobs) {
    return [jobs](Backlog& backlog) {
      backlog.FillCluster();
      backlog.QueueJobs(10'000, jobs);
    };
  };
  PrintLongestCall("10,000 waiting jobs on 500 nodes, alike", 500, queue(Backlog::Jobs::kAlike));
  PrintLongestCall("The same, all different", 500, queue(Backlog::Jobs::kAllDifferent));
  PrintLongestCall("704 victims among 16,000 jobs on 2,000 nodes", 2000,
                   [](Backlog& backlog) { REQUIRE(backlog.Preempt(88) == 704); });
}

}  // namespace
}  // namespace muster::bench
