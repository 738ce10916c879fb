// Faults of lists, watches and discovery.
#include <algorithm>

#include "faults/rig.h"

namespace muster::test {
namespace {

bool AnswersGone(Rig& rig, const std::string& request) {
  return Eventually([&] {
    return std::ranges::any_of(rig.proxy().Seen(request), [](const Passage& passage) {
      return passage.reply.contains(R"("reason":"Expired","code":410)");
    });
  });
}

TEST_CASE("After compactions under a watch and under its list, Muster finds what it missed") {
  constexpr int kPage = 500;
  // The watch cache would go on serving what etcd has forgotten.
  Rig rig({"--watch-cache-sizes=pods#0"});
  rig.Start({kNoPlanning});
  rig.HoldGang();
  const Json key = {{"source", "muster"}, {"namespace", "ml"}, {"name", "train"}};
  const std::string held = rig.muster().Ask(
      {{"op", "query"}, {"what", "group"}, {"key", key}})["value"]["assumed"][0]["name"];

  rig.proxy().Inject({Fault::kHoldRequest, kPodWatch});
  rig.proxy().Inject({Fault::kDropReply, kPodWatch, 1});
  rig.Create(IdlePods(kPage));
  REQUIRE(rig.proxy().Strikes(Fault::kHoldRequest));
  rig.DeletePods("fieldSelector=metadata.name%3D" + held);
  rig.Create({Trainer(Rig::kGangSize)});
  rig.Compact();

  rig.proxy().Inject({Fault::kHoldReply, kPodList, 1});
  rig.proxy().Heal(Fault::kHoldRequest);
  REQUIRE(AnswersGone(rig, kPodWatch));
  REQUIRE(rig.proxy().Strikes(Fault::kHoldReply));
  rig.Compact();
  rig.proxy().Heal();
  REQUIRE(AnswersGone(rig, "&continue="));

  // The deleted pod's slot is free only once its bind call has been answered.
  REQUIRE(Eventually([&] { return rig.muster().Stats()["ready"] == true; }));
  CHECK(rig.Counts("pods", kPage + Rig::kGangSize));
  CHECK(rig.Bound("train") == 0);
  rig.MakeRoom();
  rig.CheckGangRuns();
}

TEST_CASE("A watch that goes silent is given up, and resumed with nothing lost") {
  Rig rig;
  rig.Start({"--watch-timeout", "3s"});
  rig.proxy().Inject({Fault::kSilence, kPodWatch, 1});
  rig.QueueGang();
  rig.MakeRoom();
  rig.CheckGangRuns();
  CHECK(rig.proxy().Strikes(Fault::kSilence));
  CHECK(rig.Logs("cannot watch pods"));
  CHECK(rig.Logs("timed out"));
  CHECK(rig.Logs("reading pods again"));
  CHECK(rig.proxy().Seen(kPodList).size() == 1);
}

TEST_CASE("An event that is cut in half, with or without a proper end, is read again whole") {
  Rig rig;
  rig.Start();
  rig.proxy().Inject({Fault::kCutLine, kPodWatch, 1});
  rig.proxy().Inject({Fault::kEndInLine, kPodWatch, 1});
  rig.QueueGang();
  CHECK(rig.proxy().Strikes(Fault::kCutLine));
  CHECK(rig.proxy().Strikes(Fault::kEndInLine));
  rig.MakeRoom();
  rig.CheckGangRuns();
  CHECK(rig.proxy().Seen(kPodWatch).size() >= 3);
  CHECK(rig.proxy().Seen(kPodList).size() == 1);
  CHECK_FALSE(rig.muster().Err().contains("refused a message"));
  CHECK_FALSE(rig.muster().Err().contains("timed out"));
}

TEST_CASE("Bind calls that are ahead of the watch wait for it, and bindings do not") {
  Rig rig;
  rig.Start({kNoPlanning});
  rig.proxy().Inject({Fault::kHoldReply, kPodWatch});
  rig.HoldGang();
  CHECK(rig.muster().Stats()["pods"] == 0);
  CHECK(rig.proxy().Seen(kBindings).empty());
  rig.proxy().Heal();
  REQUIRE(rig.Counts("pods", Rig::kGangSize));

  rig.proxy().Inject({Fault::kHoldReply, kPodWatch});
  rig.MakeRoom();
  CHECK(rig.Schedules(Rig::kGangSize));
  CHECK(rig.proxy().Strikes(Fault::kHoldReply, 2));
  rig.proxy().Heal();
  rig.CheckGangRuns();
  CHECK(rig.proxy().Seen(kBindings).size() == Rig::kGangSize);
}

TEST_CASE("Members that are ahead of the watch hold nothing, and their plan wakes them") {
  Rig rig;
  rig.Start();
  rig.proxy().Inject({Fault::kHoldReply, kPodWatch});
  rig.AddNode("main", Rig::kGangSize);
  for (int i = 0; i < Rig::kGangSize; ++i) rig.Create({Trainer(i)});
  REQUIRE(Eventually(
      [&] { return rig.Showing("train", "PodScheduled", "Unschedulable") == Rig::kGangSize; }));
  CHECK(rig.muster().Stats()["pods"] == 0);
  CHECK(rig.muster().Stats()["reservations"] == 0);
  rig.proxy().Heal();
  rig.CheckGangRuns();
}

TEST_CASE("A list that is answered with plain text, a web page or nothing is asked for again") {
  Rig rig;
  rig.Create({TestPod("a")});
  const auto answer = [&](std::int32_t status, const std::string& body) {
    rig.proxy().Inject({.fault = Fault::kAnswer,
                        .matching = kPodList,
                        .times = 1,
                        .status = status,
                        .body = body});
  };
  answer(503, "no healthy upstream\n");
  answer(200, "<html>Sign in</html>");
  answer(200, "");
  rig.StartMuster();
  CHECK(rig.Logs("HTTP 503: no healthy upstream"));
  CHECK(rig.proxy().Seen(kPodList).size() == 4);
  CHECK(rig.muster().Stats()["pods"] == 1);
}

// A server that has just started answers /apis without its CRDs, for a moment that is too short to
// hit at will.
TEST_CASE("Group objects outlast a discovery that omits their CRD, but not the CRD itself") {
  Rig rig;
  rig.DefineResource("scheduling.volcano.sh", "v1beta1", "podgroups", "PodGroup", true);
  rig.Post(
      "/apis/scheduling.volcano.sh/v1beta1/namespaces/ml/podgroups",
      R"({"apiVersion":"scheduling.volcano.sh/v1beta1","kind":"PodGroup","metadata":{"name":"g"}})"_json);
  rig.StartMuster();
  REQUIRE(rig.Counts("groupObjects", 1));
  rig.proxy().Inject({.fault = Fault::kAnswer,
                      .matching = "GET /apis ",
                      .status = 200,
                      .body = R"({"kind":"APIGroupList","groups":[]})"});
  REQUIRE(rig.proxy().Strikes(Fault::kAnswer));
  CHECK(rig.muster().Stats()["groupObjects"] == 1);

  rig.proxy().Heal();
  rig.Delete(
      "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/podgroups.scheduling.volcano.sh");
  CHECK(rig.Counts("groupObjects", 0));
  CHECK(rig.Logs("the server no longer offers podgroups.scheduling.volcano.sh"));
}

}  // namespace
}  // namespace muster::test
