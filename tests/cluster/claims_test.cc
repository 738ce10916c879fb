// Gangs with device claims and volumes. The tests do what the absent controllers would.
#include <catch2/generators/catch_generators.hpp>
#include <csignal>
#include <ranges>

#include "cluster/deployment.h"

namespace muster::test {
namespace {

const std::string kResources = "/apis/resource.k8s.io/v1";
const std::string kDeviceClaims = kResources + "/namespaces/ml/resourceclaims";
const std::string kVolumeClaims = "/api/v1/namespaces/ml/persistentvolumeclaims";
const std::string kSelectedNode = "volume.kubernetes.io/selected-node";

using Pods = std::vector<TestPod>;

// The nodes n1 and n2, with two devices each.
void AddDevices(ControlPlane& cluster) {
  cluster.Post(kResources + "/deviceclasses", R"({"metadata":{"name":"gpu"},"spec":{}})"_json);
  for (const char* node : {"n1", "n2"}) {
    cluster.AddNode(node, 0);
    Json slice = R"({"spec":{"driver":"gpu.example.com","devices":[{"name":"a"},{"name":"b"}],
                             "pool":{"generation":1,"resourceSliceCount":1}}})"_json;
    slice["metadata"]["name"] = slice["spec"]["nodeName"] = slice["spec"]["pool"]["name"] = node;
    cluster.Post(kResources + "/resourceslices", slice);
  }
}

// The scheduler tries none of them until MakeClaim.
Pods CreateDeviceGang(ControlPlane& cluster, const std::string& name, int size) {
  Pods gang = GangOf(name, size, size);
  for (TestPod& pod : gang)
    pod = pod.With("/spec/resourceClaims/0", {{"name", "gpu"}, {"resourceClaimTemplateName", "t"}});
  return cluster.Create(gang);
}

void MakeClaim(ControlPlane& cluster, const TestPod& pod) {
  Json claim = R"({"metadata":{"annotations":{"resource.kubernetes.io/pod-claim-name":"gpu"},
      "ownerReferences":[{"apiVersion":"v1","kind":"Pod","controller":true}]},
    "spec":{"devices":{"requests":[{"name":"gpu","exactly":{"deviceClassName":"gpu"}}]}}})"_json;
  Json& owner = claim["metadata"]["ownerReferences"][0];
  owner["uid"] = pod.Ref()["uid"];
  owner["name"] = pod.name();
  claim["metadata"]["name"] = pod.name();
  cluster.Post(kDeviceClaims, claim);
  Json status;
  status["status"]["resourceClaimStatuses"][0] = {{"name", "gpu"},
                                                  {"resourceClaimName", pod.name()}};
  cluster.Patch("/api/v1/namespaces/ml/pods/" + pod.name() + "/status", status);
}

void DeleteWithClaim(ControlPlane& cluster, const TestPod& pod) {
  cluster.DeletePods("fieldSelector=metadata.name%3D" + pod.name());
  const std::string claim = kDeviceClaims + "/" + pod.name();
  cluster.Patch(claim + "/status", R"({"status":{"allocation":null,"reservedFor":null}})"_json);
  cluster.Patch(claim, R"({"metadata":{"finalizers":null}})"_json);
  cluster.Delete(claim);
}

std::ptrdiff_t Allocated(ControlPlane& cluster, const std::string& prefix) {
  const Json claims = cluster.Get(kDeviceClaims)["items"];
  return std::ranges::count_if(claims, [&](const Json& claim) {
    return claim["metadata"].value("name", "").starts_with(prefix) &&
           claim.contains("/status/allocation"_json_pointer);
  });
}

TEST_CASE("Two gangs of 4 that have split 4 devices 3 to 1 both run, in turn") {
  const bool plans = GENERATE(true, false);
  CAPTURE(plans);
  Stack stack("30m", "", PlanningFlags(plans));
  AddDevices(stack);
  const Pods blue = CreateDeviceGang(stack, "blue", 4);
  const Pods green = CreateDeviceGang(stack, "green", 4);
  for (const TestPod& pod : {blue[0], green[0], green[1], green[2]}) MakeClaim(stack, pod);
  REQUIRE(stack.Holds(4));
  for (const TestPod& pod : {green[3], blue[1], blue[2], blue[3]}) MakeClaim(stack, pod);

  REQUIRE(stack.Binds("", 4));
  const bool blue_won = stack.Bound("blue") > 0;
  const std::string winner = blue_won ? "blue" : "green";
  CHECK(stack.Bound(winner) == 4);
  CHECK(Allocated(stack, winner) == 4);
  for (const TestPod& pod : blue_won ? blue : green) DeleteWithClaim(stack, pod);
  CHECK(stack.Binds(blue_won ? "green" : "blue", 4));
  CHECK(Allocated(stack, "") == 4);
}

TEST_CASE("A gang of 5 gives 4 devices back, and the gang behind it starts") {
  const bool plans = GENERATE(true, false);
  CAPTURE(plans);
  // With a plan, it lets go long before its deadline.
  Stack stack(plans ? "30m" : "10s", "", PlanningFlags(plans));
  AddDevices(stack);
  for (const TestPod& pod : CreateDeviceGang(stack, "large", 5)) MakeClaim(stack, pod);
  REQUIRE(stack.Holds(4));
  for (const TestPod& pod : CreateDeviceGang(stack, "next", 4)) MakeClaim(stack, pod);
  CHECK(stack.Binds("next", 4));
  CHECK(Allocated(stack, "next") == 4);
  CHECK(Allocated(stack, "large") == 0);
  CHECK(stack.Bound("large") == 0);
}

TEST_CASE("Devices are freed by a Muster that did not see their pods held") {
  Stack stack("30m", "", PlanningFlags(false));
  AddDevices(stack);
  const Pods gang = CreateDeviceGang(stack, "large", 5);
  for (const TestPod& pod : gang) MakeClaim(stack, pod);
  REQUIRE(stack.Holds(4));
  stack.muster->Signal(SIGKILL);
  stack.muster->Wait();
  DeleteWithClaim(stack, gang[4]);  // So that the others are never held again.
  REQUIRE(Allocated(stack, "large") >= 3);
  stack.muster = stack.StartMuster({"--stdio"});
  CHECK(Eventually([&] { return Allocated(stack, "large") == 0; }));
}

TEST_CASE(
    "Without the rights to volumes and to freeing devices, Muster says so once, and goes on") {
  Deployment cluster;
  const std::string role = "/apis/rbac.authorization.k8s.io/v1/clusterroles/muster";
  Json rules = cluster.Get(role)["rules"];
  std::erase_if(rules.get_ref<Json::array_t&>(), [](const Json& rule) {
    return rule.dump().contains("persistentvolume") ||
           rule.dump().contains("resourceclaims/status");
  });
  cluster.Patch(role, {{"rules", rules}});
  REQUIRE(Eventually(
      [&] { return !cluster.Allows({{"verb", "list"}, {"resource", "persistentvolumes"}}); }));
  Muster muster(cluster, {Deployment::kAsAccount, "--listen", "127.0.0.1:0", "--gang-timeout", "3s",
                          "--stdio"});
  const Process scheduler = test::StartScheduler(cluster, muster);
  const auto mentions = [&](std::string_view words) {
    const std::string log = muster.Err();
    return std::ranges::distance(std::views::split(log, words)) - 1;
  };

  AddDevices(cluster);
  for (const TestPod& pod : CreateDeviceGang(cluster, "large", 5)) MakeClaim(cluster, pod);
  REQUIRE(Eventually([&] { return mentions("keep their devices") > 0; }));
  cluster.Create(GangOf("plain", 2, 2));
  CHECK(Eventually([&] { return cluster.Bound("plain") == 2; }));
  CHECK(Allocated(cluster, "large") == 4);
  CHECK(mentions("keep their devices") == 1);
  CHECK(mentions("cannot list persistentvolumes ") == 1);
}

// Each member needs a GPU, and has the claim of its name, of a class that waits for its first pod.
Pods VolumeGang(ControlPlane& cluster, int size) {
  cluster.Post("/apis/storage.k8s.io/v1/storageclasses", R"({"metadata":{"name":"late"},
    "provisioner":"disk.example.com","volumeBindingMode":"WaitForFirstConsumer"})"_json);
  Pods gang = GangOf("train", size, size);
  for (TestPod& pod : gang) {
    Json claim = R"({"spec":{"storageClassName":"late","accessModes":["ReadWriteOnce"],
                             "resources":{"requests":{"storage":"1Gi"}}}})"_json;
    claim["metadata"]["name"] = pod.name();
    cluster.Post(kVolumeClaims, claim);
    pod = pod.With("/spec/containers/0/resources/limits/nvidia.com~1gpu", "1")
              .With("/spec/volumes/0/name", "data")
              .With("/spec/volumes/0/persistentVolumeClaim/claimName", pod.name());
  }
  return gang;
}

std::string SelectedNode(ControlPlane& cluster, const TestPod& pod) {
  return cluster.Get(kVolumeClaims + "/" + pod.name())["metadata"]
      .value("annotations", Json::object())
      .value(kSelectedNode, "");
}

// Binds the pod's claim to a new volume on the node.
void Provision(ControlPlane& cluster, const TestPod& pod, const std::string& node) {
  Json volume = R"({"spec":{"storageClassName":"late","accessModes":["ReadWriteOnce"],
    "capacity":{"storage":"1Gi"},"local":{"path":"/data"},"claimRef":{"namespace":"ml"}}})"_json;
  volume["metadata"]["name"] = volume["spec"]["claimRef"]["name"] = pod.name();
  volume["/spec/nodeAffinity/required/nodeSelectorTerms/0/matchExpressions/0"_json_pointer] = {
      {"key", "kubernetes.io/hostname"}, {"operator", "In"}, {"values", {node}}};
  cluster.Post("/api/v1/persistentvolumes", volume);
  Json bound = R"({"metadata":{"annotations":{"pv.kubernetes.io/bind-completed":"yes"}}})"_json;
  bound["spec"]["volumeName"] = pod.name();
  cluster.Patch(kVolumeClaims + "/" + pod.name(), bound);
}

TEST_CASE("No volume is provisioned for a gang until all of it has room") {
  Stack stack;
  for (const char* node : {"n1", "n2"}) stack.AddNode(node, 1);
  const Pods gang = stack.Create(VolumeGang(stack, 3));
  REQUIRE(Eventually([&] { return stack.Showing("train", "PodScheduled", "Unschedulable") == 3; }));
  for (const TestPod& pod : gang) CHECK(SelectedNode(stack, pod).empty());

  stack.AddNode("n3", 1);
  for (const TestPod& pod : gang) {
    REQUIRE(Eventually([&] { return !SelectedNode(stack, pod).empty(); }));
    CHECK(stack.Bound("train") == 0);
    Provision(stack, pod, SelectedNode(stack, pod));
  }
  CHECK(stack.Binds("train", 3));
}

TEST_CASE("Members that their volumes have pinned are planned there, and wait for those nodes") {
  Stack stack;
  for (const char* node : {"n1", "n2", "n3", "n4"}) stack.AddNode(node, 1);
  const Pods gang = VolumeGang(stack, 3);
  Provision(stack, gang[1], "n1");
  stack.Patch(kVolumeClaims + "/train-0",
              {{"metadata", {{"annotations", {{kSelectedNode, "n4"}}}}}});
  const auto other =
      TestPod("other").With("/spec/containers/0/resources/limits/nvidia.com~1gpu", "1");
  stack.Create({other.On("n4")});
  stack.Create(gang);
  // Three nodes are free.
  REQUIRE(Eventually(
      [&] { return stack.Showing("train", "muster.sched/GroupReady", "DoesNotFit") == 3; }));
  CHECK(stack.muster->Stats()["reservations"] == 0);
  CHECK(SelectedNode(stack, gang[2]).empty());

  stack.DeletePods("fieldSelector=metadata.name%3Dother");
  REQUIRE(Eventually([&] { return !SelectedNode(stack, gang[2]).empty(); }));
  for (const TestPod& pod : {gang[0], gang[2]}) Provision(stack, pod, SelectedNode(stack, pod));
  REQUIRE(stack.Binds("train", 3));
  CHECK(stack.Pods("train-0").at(0)["spec"]["nodeName"] == "n4");
  CHECK(stack.Pods("train-1").at(0)["spec"]["nodeName"] == "n1");
}

}  // namespace
}  // namespace muster::test
