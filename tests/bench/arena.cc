#include "bench/arena.h"

#include <ctime>
#include <fstream>
#include <thread>

#include "base/text.h"
#include "cluster/jobs.h"
#include "files/text_file.h"

namespace muster::bench {
namespace {

using namespace std::chrono_literals;
using test::Json;
using test::TestPod;

constexpr double kPatience = 90;
const std::string kVolcanoApi = "/apis/scheduling.volcano.sh/v1beta1";

// The least that places gangs correctly: no admission to queues, no shares and no scores.
constexpr std::string_view kVolcanoSettings = R"(
actions: allocate
tiers:
  - plugins: [{name: gang}, {name: predicates}]
)";

// Its cycles follow one another after 10 ms, where it ships with 1 s.
test::Process StartVolcano(const test::ControlPlane& cluster) {
  const std::string settings = cluster.folder() + "/volcano/settings.yaml";
  std::filesystem::create_directory(cluster.folder() + "/volcano");
  std::ofstream(settings) << kVolcanoSettings;
  return test::Process({shim::Environment("MUSTER_VOLCANO"), "--kubeconfig", cluster.kubeconfig(),
                        "--scheduler-conf", settings, "--scheduler-name=muster",
                        "--schedule-period=10ms", "--kube-api-qps=2000", "--kube-api-burst=4000",
                        "--leader-elect=false", "--cache-dumper=false"},
                       {"DEBUG_SOCKET_DIR=" + cluster.folder()});
}

double CpuTimeOf(pid_t process) {
  clockid_t clock{};
  timespec time{};
  REQUIRE(::clock_getcpuclockid(process, &clock) == 0);
  REQUIRE(::clock_gettime(clock, &time) == 0);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

}  // namespace

std::string NameOf(Scheduler scheduler) {
  switch (scheduler) {
    case Scheduler::kMuster: return "Muster";
    case Scheduler::kDirectBind: return "Muster with --direct-bind";
    case Scheduler::kStock: return "kube-scheduler alone";
    case Scheduler::kVolcano: return "Volcano";
  }
  std::unreachable();
}

bool HasVolcano() {
  return !shim::Environment("MUSTER_VOLCANO").empty() &&
         !shim::Environment("MUSTER_VOLCANO_CRDS").empty();
}

Arena::Arena(Scheduler scheduler, int nodes) : scheduler_(scheduler) {
  cluster_.AddNodes(nodes, 8);
  if (scheduler == Scheduler::kVolcano) InstallVolcano();
}

void Arena::InstallVolcano() {
  const std::string crds = shim::Environment("MUSTER_VOLCANO_CRDS");
  REQUIRE(cluster_.Kubectl({"create", "--filename", crds}).exit_code == 0);
  REQUIRE(cluster_.Kubectl({"wait", "--for=condition=Established", "crd", "--all"}).exit_code == 0);
}

std::vector<TestPod> Arena::Gang(const std::string& name, int size) {
  std::vector<TestPod> pods = test::Trainers(name, size, size);
  if (scheduler_ != Scheduler::kVolcano) return pods;
  cluster_.Post(kVolcanoApi + "/namespaces/ml/podgroups",
                {{"apiVersion", "scheduling.volcano.sh/v1beta1"},
                 {"kind", "PodGroup"},
                 {"metadata", {{"name", name}}},
                 {"spec", {{"minMember", size}, {"queue", "default"}}}});
  return test::AllWith(pods, "/metadata/annotations/scheduling.k8s.io~1group-name", name);
}

void Arena::Start() {
  const auto start = [&] {
    if (scheduler_ == Scheduler::kVolcano) return StartVolcano(cluster_);
    if (scheduler_ == Scheduler::kStock)
      return cluster_.StartScheduler("/^percentageOfNodesToScore/d; /^extenders:/,$d");
    std::vector<std::string> flags;
    if (scheduler_ == Scheduler::kDirectBind) flags.emplace_back("--direct-bind");
    muster_ = cluster_.StartMuster(flags);
    return cluster_.StartScheduler();
  };
  process_.reset(new test::Process(start()));  // NOLINT(modernize-make-unique): it cannot move.
}

Cost Arena::SoFar() const {
  const auto of_server = [&](std::string_view name) {
    return CpuTimeOf(std::stoi(shim::ReadFile(Concat(cluster_.folder(), "/", name, ".pid"))));
  };
  return {Now(), of_server("apiserver") + of_server("etcd"), CpuTimeOf(process_->pid()),
          muster_ ? CpuTimeOf(muster_->pid()) : 0};
}

Cost Arena::Since(const Cost& start, std::size_t shared_by) const {
  Cost cost = SoFar();
  for (const auto part : {&Cost::elapsed, &Cost::control_plane, &Cost::scheduler, &Cost::muster})
    cost.*part = (cost.*part - start.*part) / static_cast<double>(shared_by);
  return cost;
}

Cost Arena::TimeBacklog(const std::vector<TestPod>& pods) {
  cluster_.Create(pods);
  Start();
  INFO(NameOf(scheduler_));
  if (bindings_.AwaitBindings(1, kPatience) >= kPatience) FAIL(process_->Err());
  const std::size_t rest = pods.size() - bindings_.bindings();
  const Cost start = SoFar();
  bindings_.AwaitBindings(rest, kPatience);
  if (bindings_.bindings() < pods.size())
    FAIL(cluster_.Bound("") << " are bound. " << Shorten(process_->Err(), 3000));
  return Since(start, rest);
}

std::size_t Arena::FalseFailures() {
  return test::Count(cluster_.Get("/api/v1/namespaces/ml/events").dump(), "so can't be assumed");
}

Cost Arena::TimeGang(int size) {
  if (!process_) Start();
  paused_.reset();
  std::vector<TestPod> pods = Gang(Concat("gang", gangs_++), size);
  const TestPod last = pods.back();
  pods.pop_back();
  cluster_.Create(pods);
  std::this_thread::sleep_for(50ms + size * 5ms);  // For the scheduler to meet those.
  const Cost start = SoFar();
  cluster_.Create({last});
  REQUIRE(bindings_.AwaitBindings(pods.size() + 1, kPatience) < kPatience);
  const Cost cost = Since(start);
  cluster_.DeletePods("");
  if (scheduler_ == Scheduler::kVolcano) cluster_.Delete(kVolcanoApi + "/namespaces/ml/podgroups");
  std::this_thread::sleep_for(500ms);
  paused_.emplace(*process_);
  return cost;
}

}  // namespace muster::bench
