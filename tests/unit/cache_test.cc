#include "unit/planning_rig.h"

namespace muster::test {
namespace {

struct OneNode : Session {
  OneNode() {
    node["status"]["allocatable"].update({{kGpu, "8"}, {"rdma/hca", "1k"}});
    Send(node);
  }
  Json Left() { return Fit(TestPod("any"))["left"]; }
  Json Fit(const TestPod& pod) {
    return Ask({{"op", "query"}, {"what", "fit"}, {"name", "n1"}, {"pod", pod.json}});
  }
  Json Explained(const TestPod& pod) {
    return Ask({{"op", "score"},
                {"pod", pod.json},
                {"nodes", {"n1"}},
                {"explain", true}})["explain"]["n1"];
  }

  Json node = TestNode("n1", "16");
};

TEST_CASE("A node's room goes to the pods of any scheduler, until they have finished or are gone") {
  OneNode s;
  const TestPod theirs = GpuPod("theirs", 3).With("/spec/schedulerName", "other").On("n1");
  s.Add({theirs, GpuPod("leaving", 1).On("n1").Terminating(), GpuPod("pending", 1)});
  CHECK(s.Left()[kGpu] == 4);
  CHECK(s.Left()["rdma/hca"] == 1000);
  CHECK(s.Left()["pods"] == 998);
  CHECK(s.Fit(GpuPod("four", 4))["fits"] == true);
  CHECK(s.Fit(GpuPod("five", 5))["subject"] == kGpu);
  s.Update(theirs.Phase("Succeeded"));
  s.Delete(TestPod("leaving"));
  CHECK(s.Left()[kGpu] == 8);
}

TEST_CASE("A held pod takes room until it is let go") {
  OneNode s;
  const TestPod held = GpuPod("held", 2).Gang("g", 2);
  s.Add({held, GpuPod("late", 2).Gang("g", 2)});
  s.Reserve(held);
  CHECK(s.Left()[kGpu] == 6);
  s.Do("unreserve", held);
  CHECK(s.Left()[kGpu] == 8);
}

TEST_CASE("A queued binding takes room once, and gives it back if it fails") {
  OneNode s;
  const TestPod pod = GpuPod("a", 2);
  s.Bind("b", pod, "n1");
  s.Add(pod);
  CHECK(s.Left()[kGpu] == 6);
  SECTION("stored") {
    s.Answer(s.NextRequest(), 201);
    CHECK(s.Left()[kGpu] == 6);
    s.Update(pod.On("n1"));
    CHECK(s.Left()[kGpu] == 6);
  }
  SECTION("refused") {
    s.Answer(s.NextRequest(), 403);
    CHECK(s.Left()[kGpu] == 8);
  }
}

TEST_CASE("A host port is taken on the address that it names, or on all") {
  OneNode s;
  const auto listening = [](const std::string& name, const Json& port) {
    Json entry = {{"containerPort", 80}, {"hostPort", 80}};
    entry.update(port);
    return TestPod(name).With("/spec/containers/0/ports/0", entry);
  };
  s.Add(listening("a", {{"hostIP", "10.0.0.1"}}).On("n1"));
  CHECK(s.Fit(listening("b", {{"hostIP", "0.0.0.0"}}))["cause"] == "host_port");
  CHECK(s.Fit(listening("c", {{"hostIP", "10.0.0.2"}}))["fits"] == true);
  CHECK(s.Fit(listening("d", {{"protocol", "UDP"}}))["fits"] == true);
}

TEST_CASE("A score counts what is asked for at pod level, and a device claim as a device") {
  OneNode s;
  CHECK(s.Explained(TestPod("a").With("/spec/resources/limits/cpu", "6"))["cpu"]["pod"] == 6000);
  CHECK(s.Explained(TestPod("b").With("/spec/resources/requests/cpu", "6"))["cpu"]["pod"] == 9000);
  CHECK(s.Explained(TestPod("c").With("/spec/resourceClaims/0/name", "gpu"))["basis"] ==
        "extended_resource");
}

TEST_CASE("A node that is relabelled, or swaps a taint, is news to a gang that backs off") {
  OneNode s;
  s.node["spec"]["taints"] = R"([{"key":"a","effect":"NoSchedule"}])"_json;
  s.Send(s.node);
  const auto gang = GangOf("g", 2, 2);
  s.Add(gang);
  for (int round = 0; round < 2; ++round) {
    s.Reserve(gang[0], "elsewhere");
    s.RunFor(140 * kSecond);
  }
  s.Send(s.node);
  s.RunFor(0);
  REQUIRE(s.Admit(gang[0])["code"] == "backing_off");
  SECTION("label") { s.node["metadata"]["labels"]["pool"] = "h100"; }
  SECTION("taint") { s.node["spec"]["taints"][0]["key"] = "b"; }
  s.Send(s.node);
  s.RunFor(0);
  CHECK(s.Admit(gang[0])["ok"] == true);
}

}  // namespace
}  // namespace muster::test
