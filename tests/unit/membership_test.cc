// Who belongs to a gang, and how many must start.
#include <catch2/generators/catch_generators.hpp>
#include <functional>
#include <map>

#include "base/text.h"
#include "unit/planning_rig.h"

namespace muster::test {
namespace {

// One node of 64 CPUs. Each test that uses it runs with planning and without.
struct Cluster : Session {
  explicit Cluster(bool planning) : Session(Json{{"planning", planning}}) {
    Json node = TestNode("n1", "64");
    node["status"]["allocatable"]["pods"] = "110";
    Send(node);
  }

  // Plays the scheduler for these pods, and returns how many bindings that has caused.
  std::int64_t Offer(const Pods& pods) {
    RunFor(kSecond);
    for (const TestPod& pod : pods) Reserve(pod);
    return std::ranges::count_if(RunFor(0), [](const Json& r) { return r["method"] == "POST"; });
  }
  std::string Message(const TestPod& pod) { return Group(pod).value("message", ""); }
  void Watch(const std::string& type, const Json& job) {
    SendAll({{{"op", "source"}, {"resource", "jobs.batch"}, {"phase", "watch"}},
             {{"type", type}, {"object", job}}});
  }
};

TestPod Counted(const std::string& name, int minimum) {
  return TestPod(name).Annotation("muster.sched/min-count", Concat(minimum));
}

TestPod Owned(const TestPod& pod, const std::string& kind, const std::string& name,
              const std::string& uid) {
  return pod.Owner(name)
      .With("/metadata/ownerReferences/0/kind", kind)
      .With("/metadata/ownerReferences/0/uid", uid);
}

TestPod CreatedAt(const TestPod& pod, int second) {
  return pod.With("/metadata/creationTimestamp", Concat("2023-11-14T22:00:0", second, "Z"));
}

TestPod Ray(const std::string& name, const std::string& type) {
  return Counted(name, 2).Label("ray.io/cluster", "r").Label("ray.io/node-type", type);
}

TestPod InSet(const std::string& name, int index) {
  return Counted(name, 2)
      .Label("leaderworkerset.sigs.k8s.io/group-key", "key")
      .Label("leaderworkerset.sigs.k8s.io/worker-index", Concat(index));
}

TestPod Kubeflow(const std::string& name, const std::string& label, const std::string& role) {
  return Counted(name, 2)
      .Label("training.kubeflow.org/job-name", "t")
      .Label("training.kubeflow.org/" + label, role);
}

TestPod InJobSet(const std::string& name) {
  return Counted(name, 2)
      .Label("jobset.sigs.k8s.io/jobset-name", "j")
      .Label("jobset.sigs.k8s.io/jobset-uid", "j1");
}

Json PodGroup(const std::string& api_version, const Json& spec) {
  return {{"apiVersion", api_version},
          {"kind", "PodGroup"},
          {"metadata", {{"namespace", "ml"}, {"name", "g"}}},
          {"spec", spec}};
}

Json JobOf(const TestPod& pod, const std::string& name, int parallelism, int succeeded) {
  return {{"apiVersion", "batch/v1"},
          {"kind", "Job"},
          {"metadata", {{"namespace", "ml"}, {"name", name}, {"uid", "uid-" + name}}},
          {"spec", {{"parallelism", parallelism}, {"template", pod.json}}},
          {"status", {{"succeeded", succeeded}}}};
}

TEST_CASE("Spare workers do not start without their head, leader, master or launcher") {
  const auto part = [](const std::string& name, const std::string& job) {
    return InJobSet(name).Label("jobset.sigs.k8s.io/replicatedjob-name", job);
  };
  const std::multimap<std::string, Pods> gangs = {
      {"head", {Ray("z", "head"), Ray("a", "worker"), Ray("b", "worker")}},
      {"leader", {InSet("z", 0), InSet("a", 1), InSet("b", 2)}},
      {"master",
       {Kubeflow("z", "replica-type", "master"), Kubeflow("a", "replica-type", "worker"),
        Kubeflow("b", "replica-type", "worker")}},
      {"launcher",
       {Kubeflow("z", "job-role", "launcher"), Kubeflow("a", "job-role", "worker"),
        Kubeflow("b", "job-role", "worker")}},
      {"launcher", {part("z", "launcher"), part("a", "node"), part("b", "node")}},
  };
  const bool planning = GENERATE(false, true);
  for (const auto& [role, pods] : gangs) {
    CAPTURE(planning, pods[0].json);
    Cluster s(planning);
    s.Add({pods[0].With("/spec/schedulingGates/0/name", "g"), pods[1], pods[2]});
    CHECK(s.Admit(pods[1])["code"] == "too_few_members");
    CHECK(s.Group(pods[1])["reason"] == "SchedulingGated");
    CHECK(s.Message(pods[1]) ==
          Concat("role \"", role, "\": 1 of 1 created; 1 has scheduling gates"));
    s.Update(pods[0]);
    CHECK(s.Offer({pods[1], pods[2]}) == 0);
    CHECK(s.Offer({pods[0]}) == 3);
  }
}

TEST_CASE("A plan that has room for only some members has the head among them") {
  Cluster s(/*planning=*/true);
  const Pods pods = {Ray("a", "worker").Requests("cpu", "32"),
                     Ray("b", "worker").Requests("cpu", "32"),
                     Ray("z", "head").Requests("cpu", "32")};
  s.Add(pods);
  CHECK(s.Offer({pods[0], pods[2]}) == 2);
}

TEST_CASE("A gang that holds enough members says which role it lacks") {
  Cluster s(/*planning=*/false);
  const Pods workers = {Ray("a", "worker"), Ray("b", "worker")};
  s.Add(workers);
  s.Add(Ray("z", "head").Unschedulable("Insufficient cpu"));
  CHECK(s.Offer(workers) == 0);
  CHECK(s.Message(workers[0]) ==
        "2 placed, but too few of the role \"head\"; 1 does not fit: Insufficient cpu");
}

TEST_CASE("Ray's workers wait for a head to be created, which need not be in their gang") {
  Cluster s(GENERATE(false, true));
  const Pods workers = {Ray("a", "worker"), Ray("b", "worker")};
  s.Add(workers);
  CHECK(s.Message(workers[0]) == "role \"head\": 0 of 1 created");
  s.Add(TestPod("z").Label("ray.io/cluster", "r").Label("ray.io/node-type", "head").On("n1"));
  CHECK(s.Offer(workers) == 2);
}

TEST_CASE("A launcher that is created once its workers run starts after them") {
  Cluster s(GENERATE(false, true));
  const Pods workers = {Kubeflow("a", "job-role", "worker"), Kubeflow("b", "job-role", "worker")};
  s.Add(workers);
  CHECK(s.Offer(workers) == 2);
  for (const TestPod& pod : workers) s.Update(pod.On("n1"));
  const TestPod launcher = Kubeflow("z", "job-role", "launcher");
  s.Add(launcher);
  CHECK(s.Offer({launcher}) == 1);
}

TEST_CASE("Each role reaches the minimum that Volcano, KAI or YuniKorn gives it") {
  struct Case {
    std::function<TestPod(const TestPod&, const std::string&)> join;
    Json object;
  };
  const std::vector<Case> cases = {
      {[](const TestPod& pod, const std::string& role) {
         return pod.Annotation("scheduling.k8s.io/group-name", "g")
             .Annotation("volcano.sh/task-spec", role);
       },
       PodGroup("scheduling.volcano.sh/v1beta1",
                R"({"minMember":3,"minTaskMember":{"ps":2,"worker":1}})"_json)},
      {[](const TestPod& pod, const std::string& role) {
         return pod.Annotation("pod-group-name", "g").Label("kai.scheduler/subgroup-name", role);
       },
       PodGroup("scheduling.run.ai/v2alpha2", R"({"minMember":3,"subGroups":[
         {"name":"all","minMember":2},{"name":"ps","minMember":2,"parent":"all"},
         {"name":"worker","minMember":1,"parent":"all"}]})"_json)},
      {[](const TestPod& pod, const std::string& role) {
        return pod.Label("applicationId", "g")
            .Annotation("yunikorn.apache.org/task-group-name", role)
            .Annotation("yunikorn.apache.org/task-groups",
                        R"([{"name":"ps","minMember":2},{"name":"worker","minMember":1}])");
      }},
  };
  const bool planning = GENERATE(false, true);
  for (const auto& [join, object] : cases) {
    CAPTURE(planning, object);
    Cluster s(planning);
    if (!object.is_null()) s.Send(object);
    const Pods first = {join(TestPod("a"), "worker"), join(TestPod("b"), "worker"),
                        join(TestPod("c"), "ps")};
    s.Add(first);
    CHECK(s.Message(first[0]) == "role \"ps\": 1 of 2 created");
    const TestPod last = join(TestPod("d"), "ps");
    s.Add(last);
    CHECK(s.Offer(first) == 0);
    CHECK(s.Offer({last}) == 4);
  }
}

TEST_CASE("As in Volcano, minTaskMember does not hold if it comes to more than minMember") {
  Cluster s(GENERATE(false, true));
  s.Send(PodGroup("scheduling.volcano.sh/v1beta1",
                  R"({"minMember":1,"minTaskMember":{"ps":2}})"_json));
  const TestPod pod = TestPod("a").Annotation("scheduling.k8s.io/group-name", "g");
  s.Add(pod);
  CHECK(s.Offer({pod}) == 1);
}

TEST_CASE("Pods of an earlier incarnation do not count, in whichever order they are seen") {
  using Make = std::function<TestPod(const std::string& name, const std::string& run)>;
  const std::vector<Make> operators = {
      [](auto& name, auto& run) {
        return InSet(name, 1).Label("leaderworkerset.sigs.k8s.io/template-revision-hash", run);
      },
      [](auto& name, auto& run) {
        return InJobSet(name).Label("jobset.sigs.k8s.io/restart-attempt", run);
      },
      [](auto& name, auto& run) {
        return InJobSet(name).Gang("g", 2).Label("jobset.sigs.k8s.io/jobset-uid", run);
      },
      [](auto& name, auto& run) { return Owned(TestPod(name).Gang("g", 2), "Job", "j", run); },
      [](auto& name, auto& run) {
        return Owned(Kubeflow(name, "replica-type", "worker"), "PyTorchJob", "t", run);
      },
      [](auto& name, auto& run) { return Owned(Ray(name, "head"), "RayCluster", "r", run); },
  };
  const bool planning = GENERATE(false, true);
  const bool old_first = GENERATE(false, true);
  const int age = GENERATE(0, 5);
  for (const Make& make : operators) {
    const Pods old = {CreatedAt(make("o1", "9"), 0).On("n1"),
                      CreatedAt(make("o2", "9"), 0).On("n1")};
    const Pods fresh = {CreatedAt(make("a", "10"), age), CreatedAt(make("b", "10"), age)};
    CAPTURE(planning, old_first, fresh[0].json);
    Cluster s(planning);
    s.Add(old_first ? Pods{old[0], old[1], fresh[0]} : Pods{fresh[0], old[0], old[1]});
    CHECK(s.Admit(fresh[0])["code"] == "too_few_members");
    CHECK(s.Group(fresh[0])["reason"] == "WaitingForMembers");
    s.Add(fresh[1]);
    CHECK(s.Offer({fresh[0]}) == 0);
    CHECK(s.Offer({fresh[1]}) == 2);

    for (const TestPod& pod : fresh) s.Delete(pod);
    CHECK(s.Group(old[0])["counts"]["bound"] == 2);
  }
}

TEST_CASE("The workers of an earlier leader do not count, although their template is the same") {
  Cluster s(GENERATE(false, true));
  const TestPod old_worker = CreatedAt(InSet("old", 1), 0).On("n1");
  const TestPod leader = CreatedAt(InSet("leader", 0), 5);
  s.Add(GENERATE(true, false) ? Pods{old_worker, leader} : Pods{leader, old_worker});
  CHECK(s.Admit(leader)["code"] == "too_few_members");
  const TestPod worker = CreatedAt(InSet("worker", 1), 5);
  s.Add(worker);
  CHECK(s.Offer({leader, worker}) == 2);
  s.Delete(leader);
  CHECK(s.Group(worker)["counts"]["terminating"] == 0);
}

TEST_CASE("Different workloads in one gang count together, even under one name") {
  Cluster s(GENERATE(false, true));
  const Pods pods = {Owned(TestPod("a").Gang("g", 3), "Job", "x", "1"),
                     Owned(TestPod("b").Gang("g", 3), "StatefulSet", "x", "2"),
                     Owned(TestPod("c").Gang("g", 3), "Job", "y", "3")};
  s.Add(pods);
  CHECK(s.Offer(pods) == 3);
}

TEST_CASE("A Job answers for its pods that succeeded and are gone") {
  Cluster s(GENERATE(false, true));
  const TestPod last = Counted("last", 3).Owner("j");
  const bool job_first = GENERATE(false, true);
  if (job_first) s.Watch("ADDED", JobOf(last, "j", 3, 1));
  s.Add({last, Counted("done", 3).Owner("j").On("n1").Phase("Succeeded")});
  s.Watch("MODIFIED", JobOf(last, "j", 3, 1));
  CHECK(s.Message(last) == "2 of 3 created");
  s.Watch("MODIFIED", JobOf(last, "j", 3, 2));
  CHECK(s.Offer({last}) == 1);
  s.Watch("DELETED", JobOf(last, "j", 3, 2));
  CHECK(s.Message(last) == "2 of 3 created");
}

TEST_CASE("Of a JobSet's Jobs, only those in the gang count, and only they are kept") {
  Cluster s(GENERATE(false, true));
  const TestPod pod = InJobSet("a").Owner("second");
  s.Add(pod);
  s.Watch("ADDED", JobOf(TestPod("x").Label("jobset.sigs.k8s.io/jobset-uid", "j1"), "setup", 1, 1));
  CHECK(s.Stats()["groupObjects"] == 0);
  CHECK(s.Admit(pod)["code"] == "too_few_members");
  s.Watch("ADDED", JobOf(pod, "first", 1, 1));
  CHECK(s.Offer({pod}) == 1);
}

TEST_CASE("A Job that is scaled below its count while it runs gets its replacements") {
  Cluster s(GENERATE(false, true));
  const TestPod running = Counted("a", 4).Owner("j").On("n1");
  const TestPod replacement = Counted("b", 4).Owner("j");
  s.Watch("ADDED", JobOf(running, "j", 2, 0));
  s.Add({running, replacement});
  CHECK(s.Admit(replacement)["code"] == "too_few_members");
  s.Update(running.Condition(ConditionOf("muster.sched/GroupReady", "False", "Degraded")));
  CHECK(s.Offer({replacement}) == 1);
}

TEST_CASE("Plain pods that succeeded count while another is bound, and not for the next run") {
  const bool one_runs = GENERATE(false, true);
  Cluster s(GENERATE(false, true));
  const Pods pods = GangOf("g", 3, 3);
  s.Add({pods[0].On("n1").Phase("Succeeded"),
         pods[1].On("n1").Phase(one_runs ? "Running" : "Succeeded"), pods[2]});
  CHECK(s.Offer({pods[2]}) == (one_runs ? 1 : 0));
}

TEST_CASE("After a resize, the count of the members that wait decides") {
  Cluster s(GENERATE(false, true));
  const Pods added = {TestPod("c").Gang("g", 4), TestPod("d").Gang("g", 4)};
  s.Add(
      {TestPod("a").Gang("g", 2).On("n1"), TestPod("b").Gang("g", 2).On("n1"), added[0], added[1]});
  CHECK(s.Offer({added[0]}) == 0);
  CHECK(s.Offer({added[1]}) == 2);
  for (const TestPod& pod : added) s.Update(pod.On("n1"));
  CHECK(s.Message(added[0]) == "4 of 4 placed");
}

TEST_CASE("KubeRay's clean-up pod is in no gang") {
  Cluster s(GENERATE(false, true));
  const Pods pods = {Ray("a", "redis-cleanup"), Ray("b", "redis-cleanup").Gang("g", 5)};
  s.Add(pods);
  CHECK(s.Offer(pods) == 2);
}

TEST_CASE("Other schedulers' keys name a gang") {
  struct Case {
    TestPod pod;
    std::string source;
    Json object;
  };
  const TestPod pod("a");
  const Json three = {{"minMember", 3}};
  const TestPod koordinator = pod.Annotation("gang.scheduling.koordinator.sh/name", "g");
  const TestPod tasks =
      pod.Annotation("yunikorn.apache.org/task-groups", R"([{"name":"w","minMember":3}])");
  const std::vector<Case> cases = {
      {pod.Label("pod-group.scheduling.sigs.k8s.io/name", "g")
           .Label("pod-group.scheduling.sigs.k8s.io/min-available", "3"),
       "coscheduling"},
      {koordinator, "koordinator", PodGroup("scheduling.sigs.k8s.io/v1alpha1", three)},
      {koordinator, "koordinator", PodGroup("scheduling.x-k8s.io/v1alpha1", three)},
      {pod.Annotation("pod-group-name", "g"), "kai", PodGroup("scheduling.run.ai/v2alpha2", three)},
      {tasks.Label("yunikorn.apache.org/app-id", "g"), "yuniKorn"},
      {tasks.Annotation("yunikorn.apache.org/app-id", "g"), "yuniKorn"},
  };
  for (const Case& c : cases) {
    CAPTURE(c.pod.json);
    Session s;
    s.Add(c.pod);
    if (!c.object.is_null()) s.Send(c.object);
    const Json group = s.Group(pod);
    CHECK(group["key"]["source"] == c.source);
    CHECK(group["key"]["name"] == "g");
    CHECK(group["minCount"] == 3);
  }
}

TEST_CASE("KAI's topologyConstraint is the gang's topology") {
  Cluster s(GENERATE(false, true));
  const std::string level = GENERATE("requiredTopologyLevel", "preferredTopologyLevel");
  s.Send(PodGroup("scheduling.run.ai/v2alpha2",
                  {{"minMember", 2}, {"topologyConstraint", {{level, "rack"}}}}));
  const TestPod pod = TestPod("a").Annotation("pod-group-name", "g");
  s.Add(pod);
  CHECK(s.Message(pod) ==
        "1 of 2 created; no node has the label \"rack\", which its topology names");
}

TEST_CASE(
    "YuniKorn's task groups are reported if they cannot be read, and make no gang if absent") {
  Session s;
  const TestPod pod = TestPod("a").Label("applicationId", "g");
  s.Add(pod);
  CHECK(s.Stats()["groups"] == 0);
  for (const char* text : {"[{", "[]", R"([{"name":"w"}])", R"([{"minMember":1}])", "3"}) {
    CAPTURE(text);
    s.Update(pod.Annotation("yunikorn.apache.org/task-groups", text));
    CHECK(s.Group(pod)["reason"] == "InvalidGroup");
    CHECK(s.Group(pod).value("message", "").starts_with("yunikorn.apache.org/task-groups is not"));
  }
}

TEST_CASE("Under YuniKorn's keys, Spark's driver starts alone and its executors together") {
  Cluster s(GENERATE(false, true));
  const auto spark = [](const std::string& name, const std::string& role) {
    return TestPod(name)
        .Label("spark-app-selector", "g")
        .Label("spark-role", role)
        .Annotation("yunikorn.apache.org/task-group-name", role);
  };
  const TestPod driver =
      spark("d", "driver")
          .Annotation("yunikorn.apache.org/task-groups",
                      R"([{"name":"driver","minMember":1},{"name":"executor","minMember":2}])");
  s.Add(driver);
  CHECK(s.Offer({driver}) == 1);
  s.Update(driver.On("n1"));
  const Pods executors = {spark("a", "executor"), spark("b", "executor")};
  s.Add(executors);
  CHECK(s.Offer({executors[0]}) == 0);
  CHECK(s.Offer({executors[1]}) == 2);
}

TEST_CASE("A pod that may be waiting for a later stage names the operator's mode") {
  const std::map<std::string, TestPod> modes = {
      {"OrderedReady", Owned(Counted("a", 2), "StatefulSet", "s", "1")},
      {"LeaderReady", InSet("a", 0)},
      {"WaitForWorkersReady", Kubeflow("a", "job-role", "worker")},
      {"dependsOn", InJobSet("a")},
      {"exclusive-topology",
       InJobSet("a").Annotation("alpha.jobset.sigs.k8s.io/exclusive-topology", "rack")},
  };
  for (const auto& [mode, pod] : modes) {
    Session s;
    s.Add(pod);
    CAPTURE(s.Group(pod));
    CHECK(s.Group(pod).value("message", "").starts_with("1 of 2 created; with " + mode));
  }
}

TEST_CASE("Where a formula gives all nodes one score, the cooler one ranks higher") {
  const bool packs = GENERATE(true, false);
  Session s(
      {{"scoring", {{"plugin", packs ? "TargetLoadPacking" : "LoadVariationRiskBalancing"}}}});
  s.Send(TestNode("hot", "8"));
  s.Send(TestNode("idle", "8"));
  s.Send(
      {{"op", "metrics"}, {"data", WatcherDocument(kStart / kSecond, {{"hot", 95}, {"idle", 2}})}});
  const auto wide = [&](const std::string& name) {
    return TestPod(name)
        .Requests("cpu", packs ? "100m" : "8")
        .With("/spec/containers/0/resources/limits/cpu", "8");
  };
  const auto scores = [&](bool rank) {
    return s.Ask({{"op", "score"},
                  {"pod", wide("a").json},
                  {"nodes", {"hot", "idle"}},
                  {"rank", rank}})["scores"];
  };
  CHECK(scores(false) == Json{{"hot", packs ? 0 : 50}, {"idle", packs ? 0 : 50}});
  CHECK(scores(true)["idle"] > scores(true)["hot"]);
  if (!packs) return;
  s.Add(wide("recent"));
  s.Do("assume", wide("recent"), "idle");
  CHECK(scores(true)["idle"] > scores(true)["hot"]);
}

}  // namespace
}  // namespace muster::test
