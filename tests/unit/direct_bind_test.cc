// Plans that are carried out without the scheduler.
#include <catch2/generators/catch_generators.hpp>

#include "unit/queue_rig.h"

namespace muster::test {
namespace {

// The scheduler never comes.
struct Direct : Planning {
  Direct() {
    Configure({{"directBind", true}});
    AddNodes(2);
  }

  Lines Submit(const Pods& pods) {
    Add(pods);
    return Tick(0);
  }
};

TEST_CASE("A gang that needs no filter is bound at once, where it was planned") {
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
