// The examples of docs/gangs.md, and what that page says of them.
#include <algorithm>
#include <regex>

#include "base/text.h"
#include "cluster/deployment.h"
#include "cluster/jobs.h"
#include "files/text_file.h"

namespace muster::test {
namespace {

struct Recipe {
  std::string file;
  std::string source;
  std::size_t gangs;
  std::size_t members;  // Of each gang.
  int gpus;             // Of all gangs.
};

Json Example(const std::string& file) {
  return Json::parse(shim::ReadWholeAsJson(SourcePath("docs/examples/recipes/" + file)));
}

// The pods that the simulator's operator makes, by name, fit to be created. Kubernetes' own
// controller makes those of a Job.
std::vector<Json> ObjectsMadeOf(Json workload) {
  if (workload["kind"] == "Job") return {workload};
  workload["metadata"]["namespace"] = "ml";
  const Ran ran = Run({ProgramPath(), "simulate", "-o", "json"}, workload.dump());
  std::vector<Json> pods = Json::parse(ran.out)["items"];
  for (Json& pod : pods) {
    pod.erase("status");
    for (const char* field : {"uid", "resourceVersion", "creationTimestamp"})
      pod["metadata"].erase(field);
    for (Json& container : pod["spec"]["containers"]) container["image"] = "none";
  }
  return pods;
}

void Submit(Stack& stack, const Json& object) {
  const bool is_job = object.value("kind", "") == "Job";
  stack.Post(is_job ? "/apis/batch/v1/namespaces/ml/jobs" : "/api/v1/namespaces/ml/pods", object);
}

// How many of the pods say that their gang has room for one pod fewer than it needs.
std::size_t ShortOfOne(Stack& stack, const std::string& prefix) {
  const std::regex shortfall(
      R"(needs (?:room for )?(\d+) .*; the cluster has (?:room for )?(\d+))");
  return static_cast<std::size_t>(std::ranges::count_if(stack.Pods(prefix), [&](const Json& pod) {
    const std::string message = ConditionIn(pod, kGroupReady).value("message", "");
    std::smatch counts;
    return std::regex_search(message, counts, shortfall) &&
           std::stoi(counts[1]) == std::stoi(counts[2]) + 1;
  }));
}

// It leaves no GPU free, so the next recipe starts from none.
void Follow(Stack& stack, const Recipe& recipe) {
  CAPTURE(recipe.file);
  const Json workload = Example(recipe.file);
  const std::string name = workload["metadata"]["name"];
  const std::size_t pods = recipe.gangs * recipe.members;
  stack.AddNode(name + "-most", recipe.gpus - 1);
  for (const Json& object : ObjectsMadeOf(workload)) Submit(stack, object);

  REQUIRE(Eventually([&] {
    return ShortOfOne(stack, name) == recipe.members && stack.Bound(name) == pods - recipe.members;
  }));
  stack.AddNode(name + "-last", 1);
  REQUIRE(stack.Binds(name, pods));
  CHECK(stack.Pods(name).size() == pods);

  const Json groups = stack.muster->Ask({{"op", "query"}, {"what", "groups"}})["value"]["items"];
  CHECK(static_cast<std::size_t>(std::ranges::count_if(groups, [&](const Json& group) {
          return group["key"]["source"] == recipe.source && group["key"]["name"] == name;
        })) == recipe.gangs);
}

TEST_CASE("Each recipe's gang waits for its last GPU, and then starts") {
  Stack stack("30m");
  const Process job_controller = StartControllers(stack, "job");
  Follow(stack, {"job.yaml", "owner", 1, 4, 4});
  Follow(stack, {"jobset.yaml", "jobSet", 1, 5, 4});
  Follow(stack, {"pytorchjob.yaml", "pyTorchJob", 1, 4, 4});
  Follow(stack, {"leaderworkerset.yaml", "leaderWorkerSet", 2, 3, 6});
  Follow(stack, {"raycluster.yaml", "rayCluster", 1, 4, 3});

  Json scaled = Example("raycluster.yaml");
  scaled["spec"]["workerGroupSpecs"][0]["replicas"] = 4;
  stack.AddNode("one-more", 1);
  Submit(stack, ObjectsMadeOf(scaled).at(3));
  CHECK(stack.Binds("tune", 5));
}

TEST_CASE("A leader that must run before its workers exist waits, unless it is left out") {
  Stack stack;
  stack.AddNode("n1", 2);
  Json set = Example("leaderworkerset.yaml");
  Submit(stack, ObjectsMadeOf(set)[0]);
  const std::string why =
      "1 of 3 created; with LeaderReady or exclusive-topology, the workers are created only after "
      "the leader is bound";
  CHECK(Eventually([&] { return Saying(stack, "serve", why) == 1; }));
  CHECK(stack.Bound("serve") == 0);

  set["metadata"]["name"] = "staged";
  Json& group = set["spec"]["leaderWorkerTemplate"];
  group["leaderTemplate"].erase("metadata");
  group["workerTemplate"]["metadata"]["annotations"]["muster.sched/min-count"] = "2";
  const std::vector<Json> pods = ObjectsMadeOf(set);
  Submit(stack, pods[0]);
  REQUIRE(stack.Binds("staged", 1));
  Submit(stack, pods[1]);
  Submit(stack, pods[2]);
  REQUIRE(Eventually([&] { return ShortOfOne(stack, "staged") == 2; }));
  CHECK(stack.Bound("staged") == 1);
  stack.AddNode("n2", 1);
  CHECK(stack.Binds("staged", 3));
}

}  // namespace
}  // namespace muster::test
