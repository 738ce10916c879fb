#include "base/timestamp.h"
#include "support/session.h"

namespace muster::test {
namespace {

Json LeaseOf(const std::string& holder, Millis renewed, const std::string& name = "muster") {
  return {{"kind", "Lease"},
          {"apiVersion", "coordination.k8s.io/v1"},
          {"metadata", {{"namespace", "kube-system"}, {"name", name}, {"resourceVersion", "7"}}},
          {"spec",
           {{"holderIdentity", holder},
            {"leaseDurationSeconds", 15},
            {"renewTime", FormatTimestamp(renewed)}}}};
}

// The module beside the scheduler on the host "here".
struct Replica : Session {
  Replica()
      : Session({{"lease", {{"namespace", "kube-system"}, {"name", "muster"}, {"holder", "here"}}},
                 {"reconcile", "report"}}) {}

  void Read(const std::string& phase, const Json& message) {
    SendAll({{{"op", "source"}, {"resource", "leases.coordination.k8s.io"}, {"phase", phase}},
             message});
  }
  void See(const Json& lease, const std::string& type = "MODIFIED") {
    Read("watch", {{"type", type}, {"object", lease}});
  }
  void HeldBy(const std::string& holder) { See(LeaseOf(holder, now())); }
  bool Leads() { return Ask({{"op", "query"}, {"what", "metrics"}})["leading"]; }
};

TEST_CASE("A replica leads only while its own scheduler holds the Lease") {
  Replica replica;
  CHECK_FALSE(replica.Leads());
  for (const char* other : {"there_1", "here-2_1", "here_x_1", "her_1", ""}) {
    replica.HeldBy(other);
    CHECK_FALSE(replica.Leads());
  }
  replica.See(LeaseOf("here_1", replica.now(), "another-lease"));
  CHECK_FALSE(replica.Leads());
  replica.HeldBy("here_1");
  CHECK(replica.Leads());

  SECTION("until it is deleted") { replica.See(LeaseOf("here_1", replica.now()), "DELETED"); }
  SECTION("until a list lacks it") {
    replica.Read("list", {{"kind", "LeaseList"}, {"items", Json::array()}});
  }
  SECTION("until it misses its renewals, even if the same Lease is shown again") {
    const Json lease = LeaseOf("here_1", replica.now());
    replica.Tick(10 * kSecond);
    replica.See(lease);
  }
  CHECK_FALSE(replica.Leads());
}

TEST_CASE("A Lease left by a scheduler that is gone does not count, but clocks need not agree") {
  Replica replica;
  replica.See(LeaseOf("here_1", replica.now() - kHour));
  CHECK_FALSE(replica.Leads());
  replica.Tick(2 * kSecond);
  replica.See(LeaseOf("here_1", replica.now() - kHour));
  CHECK(replica.Leads());
}

TEST_CASE("Renewals that a watch brings when it catches up do not let writes go on") {
  Replica replica;
  replica.HeldBy("here_1");
  replica.Tick(30 * kSecond);
  for (const Millis made : {2 * kSecond, 4 * kSecond, 6 * kSecond}) {
    replica.See(LeaseOf("here_1", kStart + made));
    CHECK_FALSE(replica.Leads());
  }
}

TEST_CASE("A call of a new term is retried, although the last term ended with one in flight") {
  Replica replica;
  const TestPod pod("p");
  replica.HeldBy("here_1");
  replica.Add(pod);
  replica.Nominate("old", pod, "n1");
  const Json in_flight = replica.NextRequest();
  replica.HeldBy("here_2");
  replica.Answer(in_flight, 200);
  replica.Bind("new", pod, "n1");
  replica.Answer(replica.NextRequest(), 429);
  replica.RunFor(5 * kSecond);
  CHECK(replica.Result("new") == "success");
}

TEST_CASE("A replica on standby writes nothing, and reports once it leads") {
  Replica replica;
  replica.HeldBy("there_1");
  const TestPod pod = GangOf("g", 1, 2)[0];
  replica.Add(pod);
  replica.Reserve(TestPod("alone"));
  CHECK(replica.Refused(
            {{"op", "enqueue"},
             {"id", "c"},
             {"call", {{"type", "pod_binding"}, {"pod", pod.Ref()}, {"node", "n1"}}}})["code"] ==
        "not_leader");
  CHECK(replica.RunFor(kMinute).empty());
  CHECK(replica.Code("alone") == "not_leader");

  replica.HeldBy("here_1");
  CHECK(replica.NextRequest()["body"].dump().contains("WaitingForMembers"));
}

TEST_CASE("A bind call that is faster than the news of the election waits for it") {
  Replica replica;
  replica.HeldBy("there_1");
  const auto gang = GangOf("g", 2, 2);
  replica.Add(gang);
  for (const TestPod& pod : gang) replica.Reserve(pod);
  CHECK(replica.Tick().empty());
  replica.HeldBy("here_1");
  CHECK(replica.Tick().size() == 2);
}

TEST_CASE("Writes pause while the Lease is silent, and end with the term") {
  Replica replica;
  replica.HeldBy("here_1");
  const auto gang = GangOf("g", 2, 2);
  replica.Add(gang);
  replica.Reserve(gang[0]);
  replica.Bind("call", TestPod("p"), "n1");
  CHECK(replica.Tick(10 * kSecond).empty());
  CHECK(replica.wake() > replica.now());

  SECTION("a renewal lets them go on") {
    replica.HeldBy("here_1");
    replica.RunFor(kSecond);
    CHECK(replica.Result("call") == "success");
    CHECK(replica.Result("g-0").empty());
    return;
  }
  SECTION("another scheduler takes over") { replica.HeldBy("there_1"); }
  SECTION("our scheduler starts again") { replica.HeldBy("here_2"); }
  SECTION("nothing more is heard") { CHECK(replica.RunFor(70 * kSecond).empty()); }
  CHECK(replica.Code("call") == "not_leader");
  CHECK(replica.Code("g-0") == "not_leader");
}

TEST_CASE("The setting of a Lease must be whole, and an empty one ends the following") {
  Replica replica;
  CHECK(replica.Refused({{"op", "configure"},
                         {"config", {{"lease", {{"namespace", "a"}, {"name", "b"}}}}}})["field"] ==
        "config.lease.holder");
  replica.Send({{"op", "configure"}, {"config", {{"lease", Json::object()}}}});
  CHECK(replica.Leads());
}

}  // namespace
}  // namespace muster::test
