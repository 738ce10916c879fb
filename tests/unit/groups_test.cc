#include "support/session.h"

namespace muster::test {
namespace {

// The three sets, as "unscheduled | assumed | assigned".
std::string MemberSets(Session& s, const TestPod& member) {
  const Json group = s.Group(member);
  return NamesIn(group["unscheduled"]) + " | " + NamesIn(group["assumed"]) + " | " +
         NamesIn(group["assigned"]);
}

TestPod Member(const std::string& name) { return TestPod(name).Gang("g", 2); }

Json GroupObject(const std::string& api_version, const std::string& kind, const Json& spec) {
  return {{"apiVersion", api_version},
          {"kind", kind},
          {"metadata", {{"namespace", "ml"}, {"name", "g"}}},
          {"spec", spec}};
}

TEST_CASE("A member moves from unscheduled through assumed to assigned") {
  Session s;
  const TestPod a = Member("a");
  s.Add({a, Member("b")});
  CHECK(MemberSets(s, a) == "a b |  | ");
  s.Do("assume", a, "n1");
  s.Update(a.Version(2));
  CHECK(MemberSets(s, a) == "b | a | ");
  s.Do("forget", a);
  CHECK(MemberSets(s, a) == "a b |  | ");
  s.Do("assume", a, "n1");
  s.Update(a.On("n1"));
  CHECK(MemberSets(s, a) == "b |  | a");
  s.Update(a.On("n1").Phase("Succeeded"));
  CHECK(MemberSets(s, a) == "b |  | ");
  CHECK(s.Group(a)["counts"]["succeeded"] == 1);
}

TEST_CASE("Each system's minimum comes from where that system keeps it") {
  struct Case {
    TestPod pod;
    std::string source;
    Json object;
  };
  const TestPod pod("a");
  const TestPod kueue = pod.Annotation("kueue.x-k8s.io/pod-group-total-count", "3");
  const Json three = {{"minMember", 3}};
  const std::vector<Case> cases = {
      {pod.With("/spec/workloadRef", {{"name", "g"}, {"podGroup", "workers"}}), "workloadRef",
       GroupObject("scheduling.k8s.io/v1alpha1", "Workload", R"({"podGroups":[
         {"name":"driver","policy":{"basic":{}}},
         {"name":"workers","policy":{"gang":{"minCount":3}}}]})"_json)},
      {pod.With("/spec/schedulingGroup/podGroupName", "g"), "schedulingGroup",
       GroupObject("scheduling.k8s.io/v1alpha2", "PodGroup",
                   R"({"schedulingPolicy":{"gang":{"minCount":3}}})"_json)},
      {kueue.Label("kueue.x-k8s.io/pod-group-name", "g"), "kueue"},
      {kueue.Label("kueue.x-k8s.io/pod-group-name", "x")
           .Annotation("kueue.x-k8s.io/pod-group-name", "g"),
       "kueue"},
      {pod.Label("scheduling.x-k8s.io/pod-group", "g"), "coscheduling",
       GroupObject("scheduling.x-k8s.io/v1alpha1", "PodGroup", three)},
      {pod.Label("pod-group.scheduling.sigs.k8s.io", "g"), "coscheduling",
       GroupObject("scheduling.sigs.k8s.io/v1alpha1", "PodGroup", three)},
      {pod.Annotation("scheduling.k8s.io/group-name", "g"), "volcano",
       GroupObject("scheduling.volcano.sh/v1beta1", "PodGroup", three)},
      {pod.Annotation("gang.scheduling.koordinator.sh/name", "g")
           .Annotation("gang.scheduling.koordinator.sh/min-available", "3"),
       "koordinator"},
  };
  for (const Case& c : cases) {
    CAPTURE(c.pod.json);
    Session s;
    s.Add(c.pod);
    if (!c.object.is_null()) {
      CHECK(s.Group(pod)["minCount"].is_null());
      s.Send(c.object);
    }
    const Json group = s.Group(pod);
    CHECK(group["key"]["source"] == c.source);
    CHECK(group["key"]["name"] == "g");
    CHECK(group["minCount"] == 3);
    if (c.object.is_null()) continue;
    s.Event("DELETED", c.object);
    CHECK(s.Group(pod)["minCount"].is_null());
  }
}

TEST_CASE("Groups that share a display name, or a name across systems or namespaces, stay apart") {
  Session s;
  const auto of = [](const std::string& name, const Json& ref) {
    return TestPod(name).With("/spec/workloadRef", ref);
  };
  s.Add({of("a", {{"name", "w"}, {"podGroup", "x-y"}}),
         of("b", {{"name", "w-x"}, {"podGroup", "y"}}),
         of("c", {{"name", "w"}, {"podGroup", "x"}, {"podGroupReplicaKey", "y"}}), Member("d"),
         Member("e").With("/metadata/namespace", "other"),
         TestPod("f").Label("scheduling.x-k8s.io/pod-group", "g")});
  CHECK(s.Stats()["groups"] == 6);
}

TEST_CASE("With the count alone, the most specific workload is the group") {
  TestPod pod = TestPod("a").Annotation("muster.sched/min-count", "2");
  const auto source = [&] {
    Session s;
    s.Add(pod);
    return s.Group(pod)["key"]["source"];
  };
  CHECK(source() == "pod");
  pod = pod.Owner("job");
  CHECK(source() == "owner");
  pod = pod.Label("training.kubeflow.org/job-name", "t");
  CHECK(source() == "pyTorchJob");
  pod = pod.Label("ray.io/cluster", "r");
  CHECK(source() == "rayCluster");
  pod = pod.Label("jobset.sigs.k8s.io/jobset-uid", "j");
  CHECK(source() == "jobSet");
  pod = pod.Label("leaderworkerset.sigs.k8s.io/group-key", "l");
  CHECK(source() == "leaderWorkerSet");
  pod = pod.Label("scheduling.x-k8s.io/pod-group", "c");
  CHECK(source() == "coscheduling");
  pod = pod.Label("muster.sched/group", "m");
  CHECK(source() == "muster");
}

TEST_CASE("An owner alone makes no group") {
  Session s;
  s.Add(TestPod("a").Owner("job").Label("ray.io/cluster", "r"));
  CHECK(s.Stats()["groups"] == 0);
}

TEST_CASE("Muster's count overrides a PodGroup's") {
  Session s;
  const TestPod a = TestPod("a")
                        .Label("scheduling.x-k8s.io/pod-group", "g")
                        .Annotation("muster.sched/min-count", "2");
  s.Send(GroupObject("scheduling.x-k8s.io/v1alpha1", "PodGroup", {{"minMember", 9}}));
  s.Add(a);
  CHECK(s.Group(a)["minCount"] == 2);
}

TEST_CASE("G1: forgetting a deleted pod does not bring it back") {
  Session s;
  s.Add({Member("a"), Member("b")});
  s.Do("assume", Member("a"), "n1");
  s.Delete(Member("a"));
  s.Do("forget", Member("a"));
  CHECK(MemberSets(s, Member("b")) == "b |  | ");
}

TEST_CASE("G2: a deleted pod cannot be assumed, nor a bound one forgotten") {
  Session s;
  s.Add({Member("a"), Member("b")});
  s.Delete(Member("a"));
  s.Do("assume", Member("a"), "n1");
  s.Do("assume", Member("b"), "n1");
  s.Update(Member("b").On("n1"));
  s.Do("forget", Member("b"));
  CHECK(MemberSets(s, Member("b")) == " |  | b");
}

TEST_CASE("G3: a pod made again under its name replaces the old one, and the group is freed") {
  Session s;
  const TestPod again = Member("a").Uid("second");
  s.Add(Member("a"));
  s.Update(again);
  CHECK(s.Group(again)["unscheduled"] == Json::array({again.Ref()}));
  s.Delete(again);
  CHECK(s.Stats()["groups"] == 0);
}

TEST_CASE("G6: a group is judged by running totals, which follow every change") {
  Session s;
  s.SkipSchemas();
  const auto gang = GangOf("g", 300, 300);
  s.Add(gang);
  for (std::size_t i = 0; i < 200; ++i) s.Do("assume", gang[i], "n1");
  for (std::size_t i = 0; i < 100; ++i) s.Update(gang[i].On("n1"));
  for (std::size_t i = 50; i < 125; ++i) s.Delete(gang[i]);
  const Json listed = s.Ask({{"op", "query"}, {"what", "groups"}})["items"][0];
  CHECK(
      listed["counts"] ==
      R"({"gated":0,"pending":100,"assumed":75,"bound":50,"terminating":0,"succeeded":0,"failed":0})"_json);
  CHECK_FALSE(listed.contains("assumed"));
}

TEST_CASE("G7: a group that was emptied and filled again is the one that is written to") {
  Session s;
  s.Add(Member("a"));
  const Json key = s.Group(Member("a"))["key"];
  s.Delete(Member("a"));
  const Json by_key = {{"op", "query"}, {"id", "q"}, {"what", "group"}, {"key", key}};
  CHECK(s.Refused(by_key)["code"] == "not_found");
  s.Add({Member("b"), TestPod("alone")});
  s.Do("assume", Member("b"), "n1");
  CHECK(NamesIn(s.Ask(by_key)["assumed"]) == "b");
  CHECK(s.Refused({{"op", "query"},
                   {"id", "q"},
                   {"what", "group"},
                   {"pod", TestPod("alone").Ref()}})["code"] == "not_found");
}

TEST_CASE("A whole pod counts as added, unless pods come from a watch") {
  const Json assume = {{"op", "assume"}, {"pod", Member("a").json}, {"node", "n1"}};
  Session alone;
  alone.Send(assume);
  CHECK(MemberSets(alone, Member("a")) == " | a | ");
  Session watching(R"({"sources":["pods"]})"_json);
  watching.Send(assume);
  CHECK(watching.Stats()["pods"] == 0);
}

TEST_CASE("A deletion counts even if the pod's spec cannot be read") {
  Session s;
  s.Add(Member("a"));
  s.Delete(Member("a").With("/spec/priority", "high"));
  CHECK(s.Stats()["pods"] == 0);
}

TEST_CASE("F19: a deletion may be stale or carry only a name, but is not for a later pod") {
  Session s;
  s.Add({Member("a").On("n1"), Member("b"), Member("c")});
  s.Delete(TestPod("a"));
  s.Event("DELETED", R"({"kind":"Pod","metadata":{"namespace":"ml","name":"b"}})"_json);
  s.Delete(Member("c").Uid("earlier"));
  CHECK(MemberSets(s, Member("c")) == "c |  | ");
  CHECK(s.Stats()["loadEntries"] == 0);
}

}  // namespace
}  // namespace muster::test
