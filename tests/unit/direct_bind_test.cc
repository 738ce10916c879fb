// Plans that are carried out without the scheduler.
#include <catch2/generators/catch_generators.hpp>

#include "unit/queue_rig.h"

namespace muster::test {
namespace {

struct Direct : Planning {
  Direct() {
    Configure({{"directBind", true}});
    AddNodes(2);
  }

  // The scheduler never comes.
  Lines Submit(const Pods& pods) {
    Add(pods);
    CHECK(Tick(0).empty());
    return Tick(100);
  }

  // For how long the pod's filter call is put off.
  Millis PutOff(const TestPod& pod, Millis waited) {
    return Ask({{"op", "admit"}, {"pod", pod.json}, {"nodes", {"n0", "n1"}}, {"waitedMs", waited}})
        .value("askAgainMs", 0);
  }
  void Land(const Json& binding) {
    Answer(binding, 201);
    Update(TestPod(PodOf(binding)).On(binding["body"]["target"]["name"]));
  }
  static std::string PodOf(const Json& binding) { return binding["body"]["metadata"]["name"]; }
};

TEST_CASE("A gang that needs no filter is bound without the scheduler, where it was planned") {
  Direct s;
  s.Add(Repelling("app", "other", {TestPod("shy").On("n0")})[0]);
  const Lines requests = s.Submit(Labelled(GpuGang("train", 2), "app", "train"));
  REQUIRE(requests.size() == 2);
  CHECK(requests[0]["body"]["target"]["name"] == "n0");
  CHECK(requests[1]["body"]["target"]["name"] == "n1");
  CHECK(s.Stats()["reservations"] == 0);
}

TEST_CASE("A gang with a constraint that only the scheduler checks waits for it") {
  Direct s;
  Pods gang = Labelled(GpuGang("train", 2), "app", "train");
  const auto set = [&](const std::string& pointer, const std::string& json) {
    gang[1] = gang[1].With(pointer, Json::parse(json));
  };
  SECTION("a volume claim") {
    set("/spec/volumes/0", R"({"persistentVolumeClaim":{"claimName":"c"}})");
  }
  SECTION("a disk") { set("/spec/volumes/0", R"({"iscsi":{"lun":0}})"); }
  SECTION("a device claim") { set("/spec/resourceClaims/0", R"({"name":"gpu"})"); }
  SECTION("spread") { set("/spec/topologySpreadConstraints/0", R"({"maxSkew":1})"); }
  SECTION("its own anti-affinity") { gang = Repelling("app", "other", gang); }
  SECTION("that of a running pod, in any namespace") {
    s.Add(In("web", Repelling("app", "train", {TestPod("shy").On("n0")}))[0]);
  }
  SECTION("a pod that was read before the setting was on") {
    s.Configure({{"directBind", false}});
    s.Add(TestPod("old").On("n0"));
    s.Configure({{"directBind", true}});
  }
  CHECK(s.Submit(gang).empty());
  CHECK(s.Plan(gang) == "n0 n1");
}

TEST_CASE("The scheduler is never refused a pod that is being bound without it") {
  const std::string offered = GENERATE("n0", "n1");
  Direct s;
  const Pods gang = GpuGang("train", 2);
  const Lines requests = s.Submit(gang);
  CHECK(s.Filter(gang[0], {offered})["nodes"] == Json::array({offered}));
  s.Reserve(gang[0], offered);
  CHECK(s.Tick(0).empty());
  s.Answer(requests.at(0), 201);
  CHECK(s.Result("train-0") == "success");
}

TEST_CASE("The scheduler waits on one member until the others show as bound, and that goes last") {
  Direct s;
  const Pods gang = GpuGang("train", 2);
  s.Add(gang[0]);
  SECTION("it came before the gang was whole") {
    REQUIRE(s.PutOff(gang[0], 0) > 0);
    s.Add(gang[1]);
  }
  SECTION("it comes after the plan, and after another pod") {
    s.Add(gang[1]);
    CHECK(s.Tick(0).empty());
    CHECK(s.PutOff(TestPod("other"), 0) == 0);
    CHECK(s.Tick(0).empty());
    REQUIRE(s.PutOff(gang[0], 0) > 0);
  }
  const Json other = s.NextRequest();
  CHECK(Direct::PodOf(other) == "train-1");
  s.Answer(other, 201);
  CHECK(s.Tick(5).empty());
  CHECK(s.PutOff(gang[0], 5) > 0);
  s.Update(gang[1].On("n1"));
  CHECK(s.PutOff(gang[0], 5) == 2);  // For the scheduler's own watch.
  CHECK(s.Tick(2).empty());
  CHECK(s.PutOff(gang[0], 7) == 0);
  CHECK(Direct::PodOf(s.NextRequest()) == "train-0");
}

TEST_CASE("When the scheduler has waited long, bindings pause until it is back with another pod") {
  Direct s;
  s.Configure({{"maxInFlight", 1}});
  const Pods gang = GpuGang("train", 4, 1);
  s.Add(gang);
  REQUIRE(s.PutOff(gang[0], 0) > 0);
  const Json under_way = s.NextRequest();
  CHECK(s.PutOff(gang[0], 200) > 0);
  s.Land(under_way);
  CHECK(s.Tick(2).empty());
  CHECK(s.PutOff(gang[0], 202) == 0);
  CHECK(s.Tick(1).empty());
  CHECK(s.PutOff(gang[2], 0) > 0);
  CHECK(Direct::PodOf(s.NextRequest()) == "train-0");
}

TEST_CASE("Neither the scheduler nor a binding waits for long on the other") {
  Direct s;
  const Pods gang = GpuGang("train", 2);
  s.Add(gang);
  REQUIRE(s.PutOff(gang[0], 0) > 0);
  s.NextRequest();
  SECTION("the other binding gets no answer") {
    CHECK(s.PutOff(gang[0], 399) > 0);
    CHECK(s.PutOff(gang[0], 400) == 0);
  }
  SECTION("the host does not ask again") { CHECK(s.wake() == s.now() + 21); }
  CHECK(Direct::PodOf(s.NextRequest(s.wake() - s.now())) == "train-0");
}

TEST_CASE("A direct binding that is refused is left to the scheduler") {
  Direct s;
  const Pods gang = GpuGang("train", 2);
  for (const Json& request : s.Submit(gang)) s.Answer(request, 403);
  CHECK(s.Plan(gang) == "n0 n1");
  CHECK(s.bindings == 0);
  for (const TestPod& pod : gang) s.Schedule(pod);
  CHECK(s.Tick(0).size() == 2);
}

}  // namespace
}  // namespace muster::test
