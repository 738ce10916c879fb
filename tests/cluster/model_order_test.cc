// The same jobs on a real control plane and in the model.
#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "base/text.h"
#include "cluster/jobs.h"

namespace muster::test {
namespace {

// Times are minutes. Every choice is clear by half an hour, so it does not matter that no such time
// passes on the real cluster.
struct Job {
  std::string name;
  int submit;
  int duration;
  int run_time;
  int pods;
  int gpus;
};

const std::vector<Job> kJobs = {
    {"a-long", 0, 360, 480, 3, 8},     {"b-wide", 10, 120, 180, 4, 8},
    {"c-endless", 20, 60, 1200, 1, 8}, {"d-short", 30, 50, 60, 1, 4},
    {"e-short", 40, 45, 60, 2, 4},     {"f-pair", 50, 30, 900, 2, 8},
    {"g-large", 60, 20, 900, 3, 8},
};
constexpr int kModelNodes = 4;

using Starts = std::map<std::string, int>;

Starts InModel(ControlPlane& cluster) {
  std::string table = "name,submit,duration,run-time,pods,gpus\n";
  for (const auto& [name, submit, duration, run_time, pods, gpus] : kJobs)
    table += Concat(name, ",", submit, "m,", duration, "m,", run_time, "m,", pods, ",", gpus, "\n");
  const Scratch scratch;
  const Ran ran =
      Run({ProgramPath(), "simulate", "--jobs", scratch.Write("jobs.csv", table), "-o", "csv"},
          cluster.Get("/api/v1/nodes").dump());
  INFO(ran.err);
  REQUIRE(ran.exit_code == 0);
  Starts starts;
  std::istringstream rows(ran.out.substr(ran.out.find('\n') + 1));
  for (std::string name, submit, start; std::getline(rows, name, ',') &&
                                        std::getline(rows, submit, ',') &&
                                        std::getline(rows, start);)
    starts[name] = std::stoi(start) / 60;
  return starts;
}

// Goes from one submission or end to the next as soon as the cluster is at rest.
class RealRun {
 public:
  explicit RealRun(ControlPlane& cluster) : cluster_(cluster) {}

  Starts Play() {
    for (const Job& job : kJobs) agenda_.emplace(job.submit, &job);
    while (!agenda_.empty()) {
      const auto event = agenda_.extract(agenda_.begin());
      const Job& job = *event.mapped();
      if (present_.insert(&job).second) {
        cluster_.Create(TimedGang(job.name, job.pods, job.gpus, Concat(job.run_time, "m")));
      } else {
        present_.erase(&job);
        cluster_.DeletePods("labelSelector=muster.sched/group%3D" + job.name);
      }
      REQUIRE(Eventually([&] { return IsAtRest(event.key()); }));
    }
    return starts_;
  }

  [[nodiscard]] const std::set<std::string>& have_reserved() const { return have_reserved_; }

 private:
  // Whether each job is bound or has been told to wait. It notes those that have started.
  bool IsAtRest(int now) {
    int pods = 0;
    for (const Job* job : present_) pods += job->pods;
    if (muster_.Stats()["pods"] != pods) return false;
    // A filter call first runs the planning that is due.
    muster_.Ask({{"op", "admit"}, {"pod", TestPod("none").Ref()}});
    const Json queue = muster_.Ask({{"op", "query"}, {"what", "queue"}})["value"]["items"];
    std::set<std::string> waiting;
    for (const Json& job : queue) {
      if (job["reason"] != "Placing") waiting.insert(job["key"]["name"]);
      if (job["reserves"] == true) have_reserved_.insert(job["key"]["name"]);
    }
    return std::ranges::all_of(present_, [&](const Job* job) {
      if (waiting.contains(job->name)) return true;
      if (std::cmp_less(cluster_.Bound(job->name), job->pods)) return false;
      if (starts_.try_emplace(job->name, now).second) agenda_.emplace(now + job->duration, job);
      return true;
    });
  }

  ControlPlane& cluster_;
  Muster muster_{cluster_, {"--listen", "127.0.0.1:0", "--stdio"}};
  Process scheduler_ = StartScheduler(cluster_, muster_);
  std::multimap<int, const Job*> agenda_;
  std::set<const Job*> present_;
  Starts starts_;
  std::set<std::string> have_reserved_;
};

TEST_CASE("The same jobs start in the same order on a real control plane and in the model") {
  ControlPlane cluster;
  for (int node = 0; node < kModelNodes; ++node) cluster.AddNode(Concat("n", node), 8);
  RealRun run(cluster);
  const Starts real = run.Play();
  CHECK(real == InModel(cluster));

  // The wide job keeps the free node from the endless one, and the short ones are backfilled there.
  CHECK(run.have_reserved().contains("b-wide"));
  CHECK(real.at("e-short") < real.at("b-wide"));
  CHECK(real.at("b-wide") < real.at("c-endless"));
}

}  // namespace
}  // namespace muster::test
