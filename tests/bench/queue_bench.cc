// The queue and preemption on a real control plane, as deployed.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <map>
#include <random>
#include <thread>

#include "base/text.h"
#include "bench/cluster.h"
#include "bench/rounds.h"
#include "cluster/jobs.h"
#include "support/history.h"

namespace muster::bench {
namespace {

using namespace std::chrono_literals;
using test::TestPod;
using test::Trainers;

// Stands in for the kubelets: it removes each job once it has been whole for its duration.
class Workload {
 public:
  explicit Workload(Cluster& cluster) : cluster_(cluster) {}

  // The pods are named "<job>-<index>".
  void Submit(const std::string& job, const std::vector<TestPod>& pods, double duration) {
    waiting_[job] = {cluster_.Create(pods), duration, Now()};
  }

  void Step() {
    for (const std::string& pod : cluster_.NewlyBound()) {
      const auto job = waiting_.find(pod.substr(0, pod.rfind('-')));
      if (++job->second.bound < job->second.pods.size()) continue;
      waited_ += Now() - job->second.submitted;
      running_.emplace(Now() + job->second.duration, job->second.pods);
      waiting_.erase(job);
    }
    for (; !running_.empty() && running_.begin()->first <= Now(); running_.erase(running_.begin()))
      cluster_.Remove(running_.begin()->second);
  }

  [[nodiscard]] bool Waits(const std::string& job) const { return waiting_.contains(job); }
  [[nodiscard]] std::size_t waiting() const { return waiting_.size(); }
  [[nodiscard]] bool empty() const { return waiting_.empty() && running_.empty(); }
  [[nodiscard]] double waited() const { return waited_; }

 private:
  struct Job {
    std::vector<TestPod> pods;
    double duration = 0;
    double submitted = 0;
    std::size_t bound = 0;
  };

  Cluster& cluster_;
  std::map<std::string, Job> waiting_;
  std::multimap<double, std::vector<TestPod>> running_;  // By their end.
  double waited_ = 0;
};

TEST_CASE("starvation") {
  constexpr double kLimit = 60;
  constexpr std::size_t kBacklog = 8;
  std::cout << "The wait of a gang of 2 nodes, on 4 that one-GPU jobs of 10 to 20 s keep full\n";
  Cluster cluster(32);
  Workload workload(cluster);
  std::minstd_rand dice;
  int created = 0;
  const auto keep_full = [&] {
    while (workload.waiting() < kBacklog) {
      const std::string name = Concat("small", created++);
      workload.Submit(name, {test::WithGpus(TestPod(name + "-0"), 1)},
                      std::uniform_real_distribution(10.0, 20.0)(dice));
    }
    workload.Step();
  };
  // Until the first jobs have gone, and the ends are spread out.
  for (const double start = Now(); Now() < start + 25;) keep_full();
  const double start = Now();
  workload.Submit("large", Trainers("large", 2, 2, 8), kLimit);
  while (workload.Waits("large") && Now() < start + kLimit) keep_full();
  PrintFigure("From its creation", Now() - start,
              workload.Waits("large") ? "s, and still waiting" : "s");
}

double GpuSecondsOf(const std::vector<test::MadeUpJob>& jobs) {
  std::int64_t work = 0;
  for (const test::MadeUpJob& job : jobs) work += job.gpus * job.duration;
  return static_cast<double>(work);
}

// Each states 2 s more than it takes, which covers its start and its removal.
std::vector<test::MadeUpJob> ShortJobs(std::int64_t count, int gpus, double load) {
  std::vector<test::MadeUpJob> jobs = test::MakeUpJobs(count, gpus / 8, 100);
  std::minstd_rand dice;
  for (test::MadeUpJob& job : jobs) {
    job.duration = std::uniform_int_distribution(20, 60)(dice);
    job.run_time = job.duration + 2;
  }
  const double pace = GpuSecondsOf(jobs) / (gpus * load) / static_cast<double>(jobs.back().submit);
  for (test::MadeUpJob& job : jobs)
    job.submit = std::llround(static_cast<double>(job.submit) * pace);
  return jobs;
}

TEST_CASE("backfill") {
  constexpr int kGpus = 128;
  constexpr double kLimit = 600;
  const std::vector<test::MadeUpJob> jobs = ShortJobs(85, kGpus, 1.1);
  std::cout << jobs.size()
            << " jobs of 1 to 64 GPUs and 20 to 60 s, offered at 110 % of 16 nodes for "
            << jobs.back().submit << " s\n";
  Cluster cluster(kGpus);
  Workload workload(cluster);
  const double start = Now();
  for (auto next = jobs.begin(); next != jobs.end() || !workload.empty(); workload.Step()) {
    if (Now() > start + kLimit) FAIL(workload.waiting() << " jobs are still waiting");
    if (next == jobs.end() || Now() < start + static_cast<double>(next->submit)) continue;
    const std::string name = Concat("job", next - jobs.begin());
    const int gpus = static_cast<int>(next->gpus);
    const int pods = std::max(gpus / 8, 1);
    workload.Submit(
        name, test::Lasting(Trainers(name, pods, pods, gpus / pods), Concat(next->run_time, "s")),
        static_cast<double>(next->duration));
    ++next;
  }
  const test::Service easy = test::EasyBackfill(jobs, kGpus);
  PrintFigure("GPU use", 100 * GpuSecondsOf(jobs) / (kGpus * (Now() - start)), "%");
  PrintFigure("EASY on one pool", easy.gpu_use, "%");
  PrintFigure("Mean wait", workload.waited() / static_cast<double>(jobs.size()), "s");
  PrintFigure("EASY on one pool", easy.mean_wait, "s");
}

// Removes each victim a second after it has been told to end. Returns how many there were.
std::size_t EndVictimsUntilBound(Cluster& cluster, std::size_t pods, double deadline) {
  std::map<std::string, double> ends;
  for (std::size_t bound = 0; bound < pods && Now() < deadline;) {
    std::this_thread::sleep_for(15ms);
    std::vector<TestPod> ended;
    for (const test::Json& pod : cluster.Pods("")) {
      if (!pod["metadata"].contains("deletionTimestamp")) continue;
      const auto& [name, end] = *ends.try_emplace(pod["metadata"]["name"], Now() + 1).first;
      if (end <= Now()) ended.emplace_back(name);
    }
    if (!ended.empty()) cluster.Remove(ended);
    bound += cluster.NewlyBound().size();
  }
  return ends.size();
}

TEST_CASE("preemption") {
  constexpr double kLimit = 20;
  std::cout << "The wait of an urgent gang of 4 nodes, on 9 that gangs of 5, 2 and 2 fill, whose "
               "pods take 1 s to exit\n";
  Cluster cluster(72, {}, {"preemption"});
  std::vector<double> waits;
  std::size_t victims = 0;
  while (waits.size() < 5) {
    for (const auto& [name, pods] : {std::pair{"large", 5}, {"a", 2}, {"b", 2}})
      cluster.Create(Trainers(Concat(name, waits.size()), pods, pods, 8));
    REQUIRE(cluster.AwaitBindings(9, kLimit) < kLimit);
    std::this_thread::sleep_for(2s);
    const double start = Now();
    test::CreateUrgent(cluster, Trainers(Concat("urgent", waits.size()), 4, 4, 8));
    victims = std::max(victims, EndVictimsUntilBound(cluster, 4, start + kLimit));
    waits.push_back(Now() - start);
    cluster.DeletePods("labelSelector=muster.sched/group");
  }
  std::ranges::sort(waits);
  PrintFigure("Median", waits[waits.size() / 2], "s");
  PrintFigure("Longest", waits.back(), waits.back() < kLimit ? "s" : "s, and still waiting");
  PrintFigure("Victims", static_cast<double>(victims), "pods at most");
}

}  // namespace
}  // namespace muster::bench
