// The `muster` program: its start, and what it costs a real kube-scheduler.
#include <thread>

#include "base/text.h"
#include "bench/rounds.h"
#include "cluster/control_plane.h"

namespace muster::bench {
namespace {

using test::ControlPlane;
using namespace std::chrono_literals;

// Unlike Eventually, at a steady pace, which keeps the error of a timing small.
void PollEvery(std::chrono::microseconds pause, const std::function<bool()>& condition) {
  const auto poll = [&] {
    for (int i = 0; i < 10'000; ++i) {
      if (condition()) return true;
      std::this_thread::sleep_for(pause);
    }
    return false;
  };
  REQUIRE(test::Eventually(poll));
}

TEST_CASE("start") {
  const test::Scratch scratch;
  const std::string query =
      scratch.Write("query.json", R"({"op":"query","id":"1","what":"stats"})");
  const auto start_with = [&](const std::string& cache) {
    return Time([&] {
      test::Process eval({test::ProgramPath(), "eval", query},
                         {"XDG_CACHE_HOME=" + scratch.Path(cache)});
      PollEvery(100us, [&] { return !eval.Running(); });
      REQUIRE(eval.Wait() == 0);
    });
  };
  int starts = 0;
  Compare("The start of muster eval",
          {{"From the cache", [&] { return start_with("kept"); }},
           {"Compiling", [&] { return start_with(Concat("new-", ++starts)); }}},
          9);
}

// Nanoseconds for each pod of a backlog. The first ones are not counted, for they show the
// scheduler's start and its burst.
double TimeForEachPod(ControlPlane& cluster, bool with_muster, int qps, int counted) {
  constexpr int kUncounted = 200;
  const auto name = [](int number) { return Concat("pod-", 10'000 + number); };
  std::vector<test::TestPod> pods;
  for (int i = 0; i <= kUncounted + counted; ++i)
    pods.push_back(test::TestPod(name(i)).Requests("cpu", "100m"));
  cluster.Create(pods);

  std::optional<test::Muster> muster;
  if (with_muster) {
    muster.emplace(cluster, std::vector<std::string>{"--listen", "127.0.0.1:0", "--qps",
                                                     Concat(qps), "--burst", "100"});
  }
  const test::Process scheduler({test::SourcePath("scripts/scheduler.sh"), cluster.folder(),
                                 muster ? muster->Address("/extender") : "", "-e",
                                 Concat("s/qps: .*/qps: ", qps, "/; s/burst: .*/burst: 100/"), "-e",
                                 muster ? "" : "/^extenders:/,$d"});
  const auto await_binding = [&](int number) {
    PollEvery(25ms, [&] {
      return cluster.Get("/api/v1/namespaces/ml/pods/" + name(number))["spec"].contains("nodeName");
    });
  };
  await_binding(kUncounted);
  const double nanos = Time([&] { await_binding(kUncounted + counted); });
  // The last pod stands for all only if the scheduler took them in order.
  REQUIRE(cluster.Get("/api/v1/pods?fieldSelector=spec.nodeName%3D")["items"].size() < 50);
  cluster.DeletePods("");
  return nanos / counted;
}

TEST_CASE("scheduler") {
  ControlPlane cluster;
  for (int i = 0; i < 500; ++i) cluster.AddNode(Concat("node-", i), 0);
  const auto compare = [&](const std::string& work, int qps, int pods, int rounds) {
    Compare(work,
            {{"With Muster", [&] { return TimeForEachPod(cluster, true, qps, pods); }},
             {"Without", [&] { return TimeForEachPod(cluster, false, qps, pods); }}},
            rounds);
  };
  compare("kube-scheduler's time for a pod, at its default of 50 requests a second", 50, 200, 3);
  compare("kube-scheduler's time for a pod, with no rate limit", 100'000, 1500, 3);
}

}  // namespace
}  // namespace muster::bench
