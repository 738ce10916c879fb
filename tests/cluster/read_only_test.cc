// `muster groups` and `muster run --dry-run`, under an account that can write nothing.
#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>

#include "base/text.h"
#include "cluster/laptop.h"
#include "support/blocking_client.h"

namespace muster::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

void StartBinding(BlockingClient& extender, const TestPod& pod, const std::string& node,
                  std::vector<std::string>& answers) {
  const Json bind = {{"PodName", pod.name()},
                     {"PodNamespace", "ml"},
                     {"PodUID", pod.Ref()["uid"]},
                     {"Node", node}};
  extender.http.Start(
      {"POST", "/extender/bind", "application/json", bind.dump(), 10 * kMinute},
      [&answers](const shim::HttpResponse& response) { answers.push_back(response.body); });
}

void CheckDryRunForScheduler(ControlPlane& cluster, const std::vector<TestPod>& gang) {
  Muster muster(cluster, {"--context", "nobody", "--dry-run", "--listen", "127.0.0.1:0"});
  BlockingClient extender({.url = muster.Address("/extender")});
  for (const char* node : {"n1", "n2", "n1"}) {
    std::vector<std::string> answers;
    for (const TestPod& pod : gang) StartBinding(extender, pod, node, answers);
    REQUIRE(Eventually([&] { return extender.Perform().status != 0 && answers.size() == 2; }));
    for (const std::string& answer : answers)
      CHECK_THAT(answer, ContainsSubstring("not bound, in a dry run"));
  }
  REQUIRE(Eventually([&] { return muster.Out().contains("1 of 3 created"); }));
  muster.Signal(SIGTERM);
  CHECK(muster.Wait() == 0);
  CHECK(Count(muster.Out(), "POST /api/v1/namespaces/ml/pods/train-0/binding {") == 1);
  CHECK(Count(muster.Out(), "/binding") == 2);
  CHECK(Count(muster.Out(), "PATCH /api/v1/namespaces/ml/pods/lone-0/status {") == 1);
  CHECK(Count(muster.Err(), "forbidden") == Count(muster.Err(), "cannot list resource "));
}

void CheckDryRunOverStdio(ControlPlane& cluster, const TestPod& pod) {
  Muster muster(cluster, {"--context", "nobody", "--dry-run", "--stdio"});
  const auto nominate = [&](const std::string& node) {
    return muster.Ask({{"op", "enqueue"},
                       {"call",
                        {{"type", "pod_status_patch"},
                         {"pod", pod.Ref()},
                         {"nominatedNodeName", node}}}})["result"];
  };
  CHECK(nominate("n1") == "success");
  // An event that lacks the write does not bring it back.
  cluster.Patch("/api/v1/namespaces/ml/pods/" + pod.name(),
                {{"metadata", {{"labels", {{"muster.sched/group", "moved"}}}}}});
  REQUIRE(Eventually(
      [&] { return muster.Ask({{"op", "query"}, {"what", "groups"}}).dump().contains("moved"); }));
  CHECK(nominate("n1") == "skipped");
  CHECK(nominate("n2") == "success");
  CHECK(muster.Ask(
            {{"op", "enqueue"},
             {"call", {{"type", "pod_binding"}, {"pod", pod.Ref()}, {"node", "n1"}}}})["result"] ==
        "failed");
  std::vector<std::string> methods;
  for (const Json& line : ParseLines(muster.Out())) {
    if (line["out"] == "request") methods.push_back(line["method"]);
  }
  CHECK(methods == std::vector<std::string>{"PATCH", "PATCH", "POST"});
}

TEST_CASE("A dry run prints each write once, makes none, and never says that a pod is bound") {
  ControlPlane cluster;
  Allow(cluster, {"list", "watch"}, {"pods", "nodes"});
  const auto gang = cluster.Create(GangOf("train", 2, 2));
  const TestPod lone = cluster.Create(GangOf("lone", 1, 3))[0];
  const std::vector<Json> before = cluster.Pods("");
  CheckDryRunForScheduler(cluster, gang);
  {
    // With no other flag, and with every right.
    const Muster muster(cluster, {"--dry-run"});
    CHECK(Eventually(
        [&] { return Count(muster.Out(), kGroupReady) >= 3 && muster.Out().contains("lone-0"); }));
  }
  CHECK(cluster.Pods("") == before);
  CheckDryRunOverStdio(cluster, lone);
}

void CheckScopes(Laptop& cluster) {
  const Ran none = cluster.Type({"groups"});
  CHECK(none.out.empty());
  CHECK(none.err == "No resources found in ml namespace.\n");
  CHECK(none.exit_code == 0);
  CHECK(cluster.Type({"groups", "--context", "admin", "-A"}).err == "No resources found\n");
  const Ran json = cluster.Type({"groups", "-o", "json"});
  CHECK(json.out + json.err == "{\"items\":[]}\n");

  cluster.Post("/api/v1/namespaces/default/pods", TestPod("other")
                                                      .Gang("other", 2)
                                                      .With("/metadata/namespace", "default")
                                                      .With("/metadata/uid", nullptr)
                                                      .json);
  CHECK(cluster.Type({"groups", "--context", "admin", "-A"}).out ==
        "NAMESPACE   NAME    SOURCE   MIN   PODS   BOUND   STATUS              MESSAGE\n"
        "default     other   muster   2     1      0       WaitingForMembers   1 of 2 created\n");
  CHECK_THAT(cluster.Type({"groups", "--context", "admin"}).out,
             StartsWith("NAME  ") && ContainsSubstring("other"));
  CHECK(cluster.Type({"groups", "--context", "admin", "-n", "ml"}).out.empty());
  const Ran refused = cluster.Type({"groups", "-n", "default"});
  CHECK_THAT(refused.err,
             StartsWith("muster: cannot list pods") && ContainsSubstring("is forbidden"));
  CHECK(refused.exit_code == 1);
}

TEST_CASE("muster groups shows what each group waits for, also while Muster holds it elsewhere") {
  Laptop cluster;
  CheckScopes(cluster);
  cluster.DefineResource("scheduling.volcano.sh", "v1beta1", "podgroups", "PodGroup", true);
  cluster.Post(
      "/apis/scheduling.volcano.sh/v1beta1/namespaces/ml/podgroups",
      R"({"apiVersion":"scheduling.volcano.sh/v1beta1","kind":"PodGroup","metadata":{"name":"mpi"},"spec":{"minMember":4}})"_json);
  const auto gang = cluster.Create(GangOf("train", 3, 3));
  cluster.Create({TestPod("mpi-0").Annotation("scheduling.k8s.io/group-name", "mpi"),
                  TestPod("up-0").Gang("up", 1).On("n1"), TestPod("plain")});
  const Ran before = cluster.Type({"groups"});
  CHECK_THAT(before.out,
             ContainsSubstring("<unknown>") &&
                 ContainsSubstring("0 of 3 placed (no report from Muster on the pods)"));
  CHECK_THAT(before.err, StartsWith("Warning: cannot list podgroups.scheduling.volcano.sh"));
  CHECK_THAT(cluster.Type({"groups", "--context", "admin", "-n", "ml"}).out,
             ContainsSubstring("1 of 4 created"));
  {
    const Muster muster(cluster, {"--listen", "127.0.0.1:0", "--gang-timeout", "10m"});
    BlockingClient extender({.url = muster.Address("/extender")});
    std::vector<std::string> answers;
    for (const TestPod& pod : {gang[0], gang[1]}) StartBinding(extender, pod, "n1", answers);
    REQUIRE(Eventually([&] {
      return extender.Perform().status != 0 &&
             cluster.Showing("mpi", kGroupReady, "WaitingForMembers") == 1 &&
             Count(Json(cluster.Pods("train")).dump(), "2 of 3 placed") == 3;
    }));
    CHECK(cluster.Type({"groups"}).out ==
          "NAME    SOURCE    MIN         PODS   BOUND   STATUS              MESSAGE\n"
          "mpi     volcano   <unknown>   1      0       WaitingForMembers   1 of 4 created\n"
          "train   muster    3           3      0       Placing             2 of 3 placed\n"
          "up      muster    1           1      1       Complete            1 of 1 placed\n");
    CHECK(
        Json::parse(cluster.Type({"groups", "-o", "json"}).out)["items"][1] ==
        R"({"key":{"source":"muster","namespace":"ml","name":"train"},"minCount":3,"pods":3,"bound":0,
              "reason":"Placing","message":"2 of 3 placed","reported":true})"_json);
    muster.Signal(SIGKILL);
  }
  // What it left on the pods does not outrank what has happened since.
  cluster.DeletePods("fieldSelector=metadata.name%3Dtrain-2");
  CHECK_THAT(cluster.Type({"groups"}).out, ContainsSubstring("WaitingForMembers   2 of 3 created"));

  cluster.Create(GangOf("paged", 501, 600));
  CHECK_THAT(cluster.Type({"groups"}).out, ContainsSubstring("501 of 600 created"));
}

}  // namespace
}  // namespace muster::test
