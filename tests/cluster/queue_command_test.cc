// `muster queue`.
#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>

#include "base/text.h"
#include "base/timestamp.h"
#include "cluster/jobs.h"
#include "cluster/laptop.h"

namespace muster::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::Matches;
using Catch::Matchers::StartsWith;
using Words = std::vector<std::string>;

Json Rows(const Laptop& cluster) {
  return Json::parse(cluster.Type({"queue", "-o", "json"}).out)["items"];
}

Words NamesIn(const Json& rows) {
  Words names;
  for (const Json& row : rows) names.push_back(row["key"]["name"]);
  return names;
}

Ran Kubectl(const Laptop& cluster, Words words) {
  words.insert(words.begin(), {SourcePath(".tools/cluster/bin/kubectl"), "muster", "queue"});
  return Run(words, "", cluster.Environment());
}

void CheckAgainstPods(Laptop& cluster) {
  const Json rows = Rows(cluster);
  REQUIRE(NamesIn(rows) == Words{"first", "second", "huge"});
  for (const Json& row : {rows[0], rows[1]}) {
    const Json shown = ConditionIn(cluster.Pods(row["key"]["name"]).at(0), kGroupReady);
    CHECK(row["reason"] == shown["reason"]);
    CHECK(shown["message"] == Concat(row["message"].get<std::string>(), "; place ",
                                     row["place"].get<int>(), ", in queue default",
                                     "; expected to start at ",
                                     FormatTimestamp(row["expectedStart"])));
  }
  const Ran table = cluster.Type({"queue"});
  CHECK_THAT(
      table.out,
      Matches("NAME +PLACE +QUEUE +PODS +SIZE +AGE +REASON +START +MESSAGE\n"
              "first +2 +default +2 +16 nvidia.com/gpu +\\w+ +DoesNotFit +in 1h\\d+m +.*\n"
              "second +3 +default +1 +4 nvidia.com/gpu +\\w+ +DoesNotFit +in 2h\\d+m +.*\n"
              "huge +<none> +<none> +3 +24 nvidia.com/gpu +\\w+ +NeverFits +<unknown> +.*\n"));
  CHECK(table.err == "Places count the jobs of other namespaces too, which are not shown.\n");
}

void CheckRightsAndFlags(const Laptop& cluster) {
  const Ran limited = Kubectl(cluster, {"-A"});
  CHECK_THAT(limited.out, StartsWith("NAMESPACE") && ContainsSubstring("second"));
  CHECK_THAT(limited.err, StartsWith("Warning: only the namespace ml is shown: cannot list pods"));
  CHECK(limited.exit_code == 0);
  CHECK(Kubectl(cluster, {"--namespace=default"}).exit_code == 1);

  const auto names = [&](const Words& flags) {
    return NamesIn(Json::parse(Kubectl(cluster, flags).out)["items"]);
  };
  CHECK(names({"--context", "admin", "--all-namespaces", "-ojson"}) ==
        Words{"ahead", "first", "second", "huge"});
  CHECK(names({"--kubeconfig=" + cluster.kubeconfig(), "-n=default", "-o=json"}) == Words{"ahead"});

  const Ran cannot_watch = Kubectl(cluster, {"-w"});
  CHECK_THAT(cannot_watch.out, ContainsSubstring("second"));
  CHECK_THAT(cannot_watch.err, ContainsSubstring("muster: cannot watch pods"));
  CHECK(cannot_watch.exit_code == 1);
}

void CheckWatch(Laptop& cluster) {
  Process watch({ProgramPath(), "queue", "--watch", "--context=admin", "-n", "ml", "-o", "json"},
                cluster.Environment());
  const auto comes_to_show = [&](const Words& names) {
    return Eventually([&] {
      const Lines lists = ParseLines(watch.Out());
      return !lists.empty() && NamesIn(lists.back()["items"]) == names;
    });
  };
  REQUIRE(comes_to_show({"first", "second", "huge"}));
  cluster.DeletePods("labelSelector=muster.sched/group%3Dfirst");
  CHECK(comes_to_show({"second", "huge"}));
  cluster.Post("/api/v1/namespaces/ml/pods/second-0/binding",
               {{"metadata", {{"name", "second-0"}}}, {"target", {{"name", "n1"}}}});
  CHECK(comes_to_show({"huge"}));
  watch.Signal(SIGINT);
  CHECK(watch.Wait() == 0);
}

TEST_CASE("muster queue shows what the pods show, also through kubectl and with few rights") {
  Laptop cluster;
  CHECK(cluster.Type({"queue"}).err == "No waiting jobs found in ml namespace.\n");
  for (const char* node : {"n1", "n2"}) {
    cluster.AddNode(node, 8);
    cluster.Create({TimedGang(Concat("on-", node), 1, 8, "1h")[0].On(node)});
  }
  for (const TestPod& pod : TimedGang("ahead", 2, 8, "1h")) {
    cluster.Post("/api/v1/namespaces/default/pods",
                 pod.With("/metadata/namespace", "default")
                     .With("/metadata/uid", nullptr)
                     .With("/spec/priorityClassName", "system-cluster-critical")
                     .json);
  }
  cluster.Create(TimedGang("first", 2, 8, "1h"));
  cluster.Create(TimedGang("huge", 3, 8, ""));
  cluster.Create(TimedGang("second", 1, 4, ""));
  cluster.Create({TestPod("theirs").With("/spec/schedulerName", "other")});
  CHECK_THAT(cluster.Type({"queue"}).out,
             ContainsSubstring("no answer from Muster yet") && !ContainsSubstring("theirs"));

  const Muster muster(cluster, {"--listen", "127.0.0.1:0"});
  REQUIRE(Eventually([&] {
    return std::ranges::count_if(cluster.Pods(""), [](const Json& pod) {
             const std::string message = ConditionIn(pod, kGroupReady).value("message", "");
             return message.contains("expected to start") || message.starts_with("never");
           }) == 6;
  }));
  CheckAgainstPods(cluster);
  CheckRightsAndFlags(cluster);
  CheckWatch(cluster);
}

TEST_CASE("muster queue sorts places that are out of date, and promises no start that has passed") {
  Laptop cluster;
  const auto add = [&](const TestPod& pod, const std::string& message) {
    cluster.Create({pod});
    const Json condition = ConditionOf(kGroupReady, "False", "DoesNotFit", message);
    cluster.Patch("/api/v1/namespaces/ml/pods/" + pod.name() + "/status",
                  {{"status", {{"conditions", {condition}}}}});
  };
  cluster.Create({TestPod("a-silent").Requests("cpu", "1500m")});
  add(TestPod("b-urgent").With("/spec/priorityClassName", "system-cluster-critical"),
      "full; place 90, in queue q; expected to start at 2020-01-01T00:00:00Z");
  add(TestPod("c-usual"), "full\x1b[2J; place 2, in queue q");
  add(TestPod("d-other"), "full; place 3, in queue r");

  const Json rows = Rows(cluster);
  REQUIRE(NamesIn(rows) == Words{"b-urgent", "d-other", "c-usual", "a-silent"});
  CHECK(rows[0]["overdue"] == true);
  CHECK(!rows[0].contains("expectedStart"));
  CHECK(rows[3]["answered"] == false);
  const Ran table = cluster.Type({"queue"});
  CHECK_THAT(table.out, ContainsSubstring("overdue") && ContainsSubstring("1500m cpu") &&
                            !ContainsSubstring("2020") && !ContainsSubstring("\x1b"));
  CHECK_THAT(table.err, ContainsSubstring("Some places are out of date"));
}

}  // namespace
}  // namespace muster::test
