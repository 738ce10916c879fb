// The module while it plans: against the time that the scheduler gives a filter call, and against
// Kueue.
#include <algorithm>
#include <iostream>

#include "bench/guest.h"
#include "bench/rounds.h"
#include "cluster/jobs.h"
#include "limits/backlog.h"
#include "limits/messages.h"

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

// The tick that plans a gang whose members have all arrived, each of which needs a whole node.
TEST_CASE("topology") {
  constexpr int kNodes = 5000;
  constexpr int kMembers = 1000;
  Guest guest(R"({"planning":true,"reconcile":"report","topology":["block","rack"]})"_json);
  for (int i = 0; i < kNodes; ++i) {
    const Json labels = {{"block", Concat("b", i / 500)}, {"rack", Concat("r", i / 20)}};
    guest.Send(test::GpuNode(Concat("n", i), 8, "64", labels).dump());
  }
  Messages arrivals;
  Messages departures;
  for (const test::TestPod& member : test::Trainers("gang", kMembers, kMembers, 8)) {
    const test::TestPod pod =
        member.Requests("cpu", "1m").Annotation("muster.sched/prefer-topology", "rack");
    arrivals.push_back(pod.json.dump() + "\n");
    departures.push_back(test::DeletionLine(arrivals.back()));
  }
  const std::string query =
      Json({{"op", "query"}, {"id", "1"}, {"what", "pod"}, {"pod", test::TestPod("gang-0").Ref()}})
          .dump();
  Millis now = Guest::kNow;
  const auto plan = [&] {
    guest.Send(arrivals);
    const std::string tick = test::TickLine(Concat(now += kSecond));
    const double nanos = Time([&] { guest.Send(tick); });
    REQUIRE(guest.Send(query).contains("plannedNode"));
    guest.Send(departures);
    return nanos;
  };
  Compare("Placing 1,000 members in few racks of 5,000 nodes",
          {{"Muster", plan},
           InGo("Kueue", "place", kMembers, Concat(kNodes), "kueue"),
           InGo("Kueue, with its snapshot", "cycle", kMembers, Concat(kNodes), "kueue")});
}

}  // namespace
}  // namespace muster::bench
