#include "support/state.h"
#include "unit/planning_rig.h"

namespace muster::test {
namespace {

// The claim made from a template for the pod, allocated, and reserved for `users`.
Json DeviceClaimOf(const TestPod& pod, int version, const Pods& users = {}) {
  Json claim = R"({"apiVersion":"resource.k8s.io/v1","kind":"ResourceClaim",
    "metadata":{"namespace":"ml","uid":"claim",
      "annotations":{"resource.kubernetes.io/pod-claim-name":"gpu"},
      "ownerReferences":[{"apiVersion":"v1","kind":"Pod","controller":true}]},
    "status":{"allocation":{"devices":{"config":"hunter2"}}}})"_json;
  claim["metadata"]["name"] = pod.name() + "-gpu";
  claim["metadata"]["resourceVersion"] = Concat(version);
  claim["metadata"]["ownerReferences"][0]["uid"] = pod.Ref()["uid"];
  for (const TestPod& user : users) claim["status"]["reservedFor"].push_back(user.Ref());
  return claim;
}

// A gang of two without a plan, whose first member has a device.
struct Devices : Session {
  Devices() { Add(gang); }

  // Those about the device, leaving out the reports.
  Lines Requests(Millis pause = 0) {
    Lines requests = Tick(pause);
    std::erase_if(requests, [&](const Json& request) {
      const bool is_report = request["path"].get<std::string>().starts_with("/api/v1/") &&
                             request["method"] == "PATCH";
      if (is_report) Answer(request, 200);
      return is_report;
    });
    return requests;
  }
  // Answers the read of the pod, and returns the write that follows.
  Json Write(Millis pause = 0) {
    const Json read = Requests(pause).at(0);
    CHECK(read["method"] == "GET");
    Answer(read, 200, pod.json);
    return Requests().at(0);
  }

  Pods gang = GangOf("g", 2, 2);
  TestPod pod = gang[0];
};

TEST_CASE("A member's own claim is freed once it is let go, and the scheduler has unreserved it") {
  Devices s;
  s.Send(DeviceClaimOf(s.pod, 1, {s.pod}));
  s.Reserve(s.pod);
  CHECK(s.Requests(kMinute).empty());
  CHECK(s.Requests(kMinute).empty());
  REQUIRE(s.Code("g-0") == "gang_timeout");
  CHECK(s.Requests(10 * kSecond).empty());

  s.Send(DeviceClaimOf(s.pod, 2));
  const Json write = s.Write();
  CHECK(write["path"] == "/apis/resource.k8s.io/v1/namespaces/ml/resourceclaims/g-0-gpu/status");
  CHECK(write["body"] == R"({"metadata":{"resourceVersion":"2","uid":"claim"},
    "status":{"allocation":null,"devices":null,"reservedFor":null}})"_json);
  s.Answer(write, 200);
  CHECK(s.Requests(kHour).empty());
}

TEST_CASE("A claim that is shared, or whose pod is or may be bound, is never freed") {
  Devices s;
  Json claim = DeviceClaimOf(s.pod, 1);
  SECTION("not from a template") { claim["metadata"].erase("annotations"); }
  SECTION("of no pod") { claim["metadata"].erase("ownerReferences"); }
  SECTION("of an earlier pod") { claim = DeviceClaimOf(s.pod.Uid("earlier"), 1); }
  SECTION("used by another pod") { claim = DeviceClaimOf(s.pod, 1, {s.gang[1]}); }
  SECTION("held") { s.Reserve(s.pod); }
  SECTION("bound") { s.Update(s.pod.On("n1")); }
  SECTION("of another scheduler") { s.Update(s.pod.With("/spec/schedulerName", "other")); }
  SECTION("bound, though the watch has not shown it") {
    s.Send(claim);
    s.Answer(s.Requests().at(0), 200, s.pod.On("n1").json);
  }
  s.Send(claim);
  CHECK(s.Requests(kMinute).empty());
}

TEST_CASE("Freeing a claim is retried, but after a conflict only for its newer version") {
  Devices s;
  s.Send(DeviceClaimOf(s.pod, 1));
  s.Answer(s.Write(), "unknown");
  CHECK(s.Requests(kSecond - 1).empty());
  s.Answer(s.Write(1), 403);
  s.Answer(s.Write(2 * kSecond), 409);
  CHECK(s.Requests(kHour).empty());
  s.Send(DeviceClaimOf(s.pod, 2));
  CHECK(s.Write()["body"]["metadata"]["resourceVersion"] == "2");
}

TEST_CASE("Freeing a claim keeps to the rate limit") {
  Devices s;
  s.Send(R"({"op":"configure","config":{"qps":0.1,"burst":1}})"_json);
  s.Send(DeviceClaimOf(s.pod, 1));
  s.Answer(s.Requests().at(0), 200, s.pod.json);
  CHECK(s.Requests(9 * kSecond).empty());
  CHECK(s.Requests(2 * kSecond).size() == 1);
}

TEST_CASE("A dead scheduler's reservation is freed, and the pod is not held without a new one") {
  Devices s;
  s.Delete(s.gang[1]);
  s.Send(DeviceClaimOf(s.pod, 1, {s.pod}));
  CHECK(s.Requests(kMinute).empty());
  REQUIRE(s.Admit(s.pod)["code"] == "too_few_members");
  s.Answer(s.Write(5 * kSecond), 200);

  s.Add(s.gang[1]);
  for (const TestPod& pod : s.gang) s.Reserve(pod);
  CHECK(s.Requests().empty());
  s.Send(DeviceClaimOf(s.pod, 3, {s.pod}));
  s.RunFor(0);
  CHECK(s.Result("g-0") == "success");
}

TEST_CASE("A gang that found no device rests only until the scheduler finds one") {
  Planning s;
  s.AddNodes(2);
  const Pods gang = With(GangOf("g", 2, 2), "/spec/resourceClaims/0/name", "gpu");
  s.Add(gang);
  REQUIRE_FALSE(s.Plan(gang).contains('-'));
  for (const TestPod& pod : gang) s.Update(pod.Unschedulable("cannot allocate all claims"));
  s.Pass(16 * kSecond);
  REQUIRE(s.Plan(gang) == "- -");
  s.Filter(gang[0]);
  CHECK_FALSE(s.Plan(gang).contains('-'));
}

// Each has the volume claim of its own name.
Pods WithVolumes(const Pods& pods) {
  return Each(pods, [](const TestPod& pod) {
    return pod.With("/spec/volumes/0/persistentVolumeClaim/claimName", pod.name());
  });
}

Json VolumeClaimOf(const std::string& name, const std::string& volume) {
  return {{"apiVersion", "v1"},
          {"kind", "PersistentVolumeClaim"},
          {"metadata", {{"namespace", "ml"}, {"name", name}}},
          {"spec", {{"volumeName", volume}}}};
}

Json VolumeIn(const std::string& name, const std::string& value,
              const std::string& key = "kubernetes.io/hostname") {
  Json volume = R"({"apiVersion":"v1","kind":"PersistentVolume",
    "spec":{"claimRef":{"namespace":"ml"},"csi":{"volumeHandle":"hunter2"}}})"_json;
  volume["metadata"]["name"] = volume["spec"]["claimRef"]["name"] = name;
  volume["/spec/nodeAffinity/required/nodeSelectorTerms/0/matchExpressions/0"_json_pointer] = {
      {"key", key}, {"operator", "In"}, {"values", {value}}};
  return volume;
}

void Pin(Session& s, const std::string& claim, const std::string& node) {
  s.SendAll({VolumeClaimOf(claim, claim), VolumeIn(claim, node)});
}

TEST_CASE("A member is planned where its volume is, or is being made") {
  Planning s;
  s.AddNodes(4);
  Pods gang = WithVolumes(GpuGang("g", 3));
  gang[2] = gang[2].With("/spec/volumes/0", R"({"name":"tmp","ephemeral":{}})"_json);
  Pin(s, "g-0", "n3");
  Json selected = VolumeClaimOf("g-1", "");
  selected["metadata"]["annotations"]["volume.kubernetes.io/selected-node"] = "n2";
  s.Send(selected);
  Pin(s, "g-2-tmp", "n0");
  s.Add(gang);
  CHECK(s.Plan(gang) == "n3 n2 n0");
}

TEST_CASE("A claim rules nothing out unless the scheduler is sure to") {
  Planning s;
  s.AddNodes(1);
  Json volume = VolumeIn("g-0", "gone");
  SECTION("an unknown claim") { s.Send(volume); }
  SECTION("an unbound claim") { s.SendAll({volume, VolumeClaimOf("g-0", "")}); }
  SECTION("an unknown volume") { s.Send(VolumeClaimOf("g-0", "g-0")); }
  SECTION("a volume that is migrated to CSI") {
    volume["spec"]["gcePersistentDisk"]["pdName"] = "disk";
    s.SendAll({volume, VolumeClaimOf("g-0", "g-0")});
  }
  const Pods gang = WithVolumes(GpuGang("g", 1));
  s.Add(gang);
  CHECK(s.Plan(gang) == "n0");
}

TEST_CASE("Members whose volumes are in the same places are one pod set") {
  Planning s;
  s.AddRack("a", 2);
  s.AddRack("b", 3);
  const Pods gang = WithVolumes(GpuGang("g", 3));
  for (const TestPod& pod : gang)
    s.SendAll({VolumeClaimOf(pod.name(), pod.name()), VolumeIn(pod.name(), "a", kRack)});
  s.Add(gang);
  CHECK(s.Message(gang).contains(
      "needs 3 nodes with 8 nvidia.com/gpu; the nodes that are open to it have 2"));
}

TEST_CASE("A change to a claim or a volume reaches the gang, whether it waits or has a plan") {
  Planning s;
  s.AddNodes(3);
  const Pods gang = WithVolumes(GpuGang("g", 1));
  Pin(s, "g-0", "gone");
  s.Add(gang);
  CHECK(s.Message(gang).contains("3 out of its volumes' reach"));
  s.Send(VolumeIn("g-0", "n1"));
  CHECK(s.Plan(gang) == "n1");
  s.SendAll({VolumeIn("other", "n2"), VolumeClaimOf("g-0", "other")});
  CHECK(s.Plan(gang) == "n2");
  s.Send(VolumeIn("g-0", "gone"));
  s.Send(VolumeClaimOf("g-0", "g-0"));
  CHECK(s.Plan(gang) == "-");
  s.Event("DELETED", VolumeClaimOf("g-0", "g-0"));
  CHECK(s.Plan(gang) != "-");
}

TEST_CASE("No member swaps or moves to a node that its volume rules out") {
  Planning s;
  s.AddNodes(3);
  const Pods gang = WithVolumes(GpuGang("g", 2));
  Pin(s, "g-0", "n2");
  s.Add(gang);
  REQUIRE(s.Plan(gang) == "n2 n0");
  CHECK(s.Filter(gang[1], {"n2"})["code"] == "node_not_offered");
  CHECK(s.Filter(gang[0], {"n0", "n1"})["code"] == "node_not_offered");
  CHECK(s.Plan(gang) == "n2 n0");
}

TEST_CASE("What the scheduler rules out for one member's volumes is not held against the others") {
  Planning s;
  s.AddNode("n0", 8, {{kRack, "a"}});
  s.AddNode("n1", 8, {{kRack, "a"}});
  s.AddNode("n2", 8, {{kRack, "b"}});
  const Pods gang = Annotated(WithVolumes(GpuGang("g", 2)), "muster.sched/prefer-topology", kRack);
  s.Add(gang);
  REQUIRE(s.Plan(gang) == "n0 n1");
  s.Pass(2 * kSecond);
  REQUIRE(s.Filter(gang[0], {"n2"})["code"] == "node_not_offered");
  CHECK(s.Plan(gang).starts_with("n2 n"));
}

TEST_CASE(
    "Of claims and volumes, a recording holds only what is read, and a snapshot all of that") {
  const Pods gang =
      With(WithVolumes(GpuGang("g", 2)), "/spec/volumes/1/secret/secretName", "hunter2");
  const TestPod bound =
      TestPod("b").With("/spec/volumes/0/persistentVolumeClaim/claimName", "hunter2").On("n0");
  Instance original;
  Instance replay;
  original.Call(R"({"op":"record","on":true})");
  for (const Json& object : {gang[0].json, gang[1].json, bound.json, VolumeClaimOf("g-0", "g-0"),
                             VolumeIn("g-0", "n0"), DeviceClaimOf(gang[1], 1)}) {
    const Json entry = ParseLines(original.Call(object.dump())).back()["value"];
    CHECK_FALSE(entry.dump().contains("hunter2"));
    for (const Json& message : entry["in"]) replay.Call(message.dump());
  }
  const std::string state = StateOf(original);
  CHECK(StateOf(replay) == state);

  Instance restored;
  restored.Call(RestoreMessage(state));
  CHECK(StateOf(restored) == state);
  CHECK(restored.Call(R"({"op":"tick","now":1})").contains("/api/v1/namespaces/ml/pods/g-1\""));
}

TEST_CASE("Claims and volumes have a limit of their own, and a bad one is refused by its field") {
  Session s(R"({"limits":{"claimsAndVolumes":1,"groupObjects":1}})"_json);
  s.Send(VolumeClaimOf("a", "a"));
  CHECK(s.Refused(VolumeIn("a", "n0")).dump().contains("claimsAndVolumes"));
  s.Send(R"({"apiVersion":"scheduling.x-k8s.io/v1alpha1","kind":"PodGroup",
             "metadata":{"namespace":"ml","name":"g"}})"_json);
  const TestPod bad = TestPod("p").With("/spec/volumes/0/persistentVolumeClaim/claimName", 1);
  CHECK(s.Refused(bad.json)["field"] == "spec.volumes[0].persistentVolumeClaim.claimName");
}

}  // namespace
}  // namespace muster::test
