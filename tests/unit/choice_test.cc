// Answers with one node, for which the scheduler scores none.
#include <set>

#include "unit/queue_rig.h"

namespace muster::test {
namespace {

struct Choosing : Planning {
  Choosing() { AddNodes(3); }

  // Null if all remain.
  Json Choose(const TestPod& pod, const Texts& offer = {"n0", "n1", "n2"}) {
    return Ask({{"op", "admit"}, {"pod", pod.json}, {"nodes", offer}, {"choose", true}})["nodes"];
  }
};

TEST_CASE("A pod with no wishes gets the offered node of the best rank") {
  Choosing s;
  s.Send({{"op", "metrics"},
          {"data", WatcherDocument(kStart / kSecond, {{"n0", 90}, {"n1", 30}, {"n2", 5}})}});
  CHECK(s.Choose(TestPod("a")) == Json::array({"n1"}));
  CHECK(s.Choose(TestPod("a"), {"n0", "n2"}) == Json::array({"n2"}));
  CHECK_FALSE(s.Filter(TestPod("a")).contains("nodes"));
}

TEST_CASE("A pod with devices gets the fullest node that has unclaimed room") {
  Choosing s;
  s.Fill("n1", 2);
  s.Fill("n2", 4);
  CHECK(s.Choose(GpuPod("a", 1)) == Json::array({"n2"}));
  const Pods gang = GpuGang("g", 1, 4);
  s.Add(gang);
  REQUIRE(s.Plan(gang) == "n2");
  CHECK(s.Choose(GpuPod("a", 1)) == Json::array({"n1"}));
}

TEST_CASE(
    "A small node stays whole while a larger one is in use, and is taken before an empty one") {
  Choosing s;
  s.AddNode("small", 4);
  CHECK(s.Choose(GpuPod("a", 1), {"n0", "small"}) == Json::array({"small"}));
  s.Fill("n0", 3);
  CHECK(s.Choose(GpuPod("a", 1), {"n0", "small"}) == Json::array({"n0"}));
}

TEST_CASE("Among equal nodes pods with devices gather and others scatter, in any order of offer") {
  Choosing s;
  std::set<std::string> with_devices;
  std::set<std::string> without;
  for (int i = 0; i < 20; ++i) {
    const TestPod pod(Concat("p", i));
    with_devices.insert(s.Choose(GpuPod(Concat("g", i), 1)).at(0));
    without.insert(s.Choose(pod).at(0));
    CHECK(s.Choose(pod) == s.Choose(pod, {"n2", "n1", "n0"}));
  }
  CHECK(with_devices.size() == 1);
  CHECK(without.size() == 3);
}

TEST_CASE("The scheduler keeps the choice where its scores know more") {
  Choosing s;
  TestPod pod("a");
  Texts offer = {"n0", "n1"};
  const auto set = [&](const std::string& pointer, const std::string& json) {
    pod = pod.With(pointer, Json::parse(json));
  };
  const std::string preferred = "/preferredDuringSchedulingIgnoredDuringExecution/0";
  SECTION("a node") { set("/spec/affinity/nodeAffinity" + preferred, R"({"weight":1})"); }
  SECTION("other pods") { set("/spec/affinity/podAntiAffinity" + preferred, R"({"weight":1})"); }
  SECTION("spread") {
    set("/spec/topologySpreadConstraints/0", R"({"whenUnsatisfiable":"ScheduleAnyway"})");
  }
  SECTION("a replica") { pod = OwnedBy("ReplicaSet", "web", {pod})[0]; }
  SECTION("a volume") { set("/spec/volumes/0", R"({"persistentVolumeClaim":{"claimName":"c"}})"); }
  SECTION("a device claim") { set("/spec/resourceClaims/0", R"({"name":"gpu"})"); }
  SECTION("a node that Muster has yet to see") { offer.emplace_back("new"); }
  SECTION("a taint that discourages") {
    s.nodes["n1"]["spec"]["taints"] = R"([{"key":"spot","effect":"PreferNoSchedule"}])"_json;
    s.Send(s.nodes["n1"]);
  }
  CHECK(s.Choose(pod, offer).is_null());
}

}  // namespace
}  // namespace muster::test
