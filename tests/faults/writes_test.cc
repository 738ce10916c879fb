// Faults that strike while a gang is being bound.
#include <algorithm>
#include <map>
#include <set>

#include "faults/rig.h"

namespace muster::test {
namespace {

std::ptrdiff_t Answered(Rig& rig, const std::string& request, std::int32_t status) {
  return std::ranges::count(rig.proxy().Seen(request), status, &Passage::status);
}

// A controller beside the gang. In each round it gives every one of its pods a new condition.
class Writer {
 public:
  explicit Writer(Rig& rig) : pods_(rig.Create(IdlePods(50))), muster_(rig, {"--stdio"}) {}

  void StartRound(const std::string& round) {
    for (const TestPod& pod : pods_) {
      const Json call = {{"type", "pod_status_patch"},
                         {"pod", pod.Ref()},
                         {"conditions", {ConditionOf(round, "True")}}};
      muster_.Write(Json({{"op", "enqueue"}, {"id", round + pod.name()}, {"call", call}}).dump());
    }
  }

  // The names of the pods, by the result of their calls.
  std::map<std::string, std::set<std::string>> Results(const std::string& round) const {
    std::map<std::string, std::set<std::string>> results;
    for (const TestPod& pod : pods_)
      results[muster_.Answer(round + pod.name())["result"]].insert(pod.name());
    return results;
  }

  [[nodiscard]] std::size_t size() const { return pods_.size(); }
  [[nodiscard]] const Muster& muster() const { return muster_; }

 private:
  std::vector<TestPod> pods_;
  Muster muster_;
};

std::set<std::string> Having(Rig& rig, const std::string& condition) {
  std::set<std::string> names;
  for (const Json& pod : rig.Pods("idle")) {
    if (!ConditionIn(pod, condition).empty()) names.insert(pod["metadata"]["name"]);
  }
  return names;
}

TEST_CASE("A gang that is half bound when the API server is killed under load is bound whole") {
  Rig rig;
  Writer writer(rig);
  rig.Start({}, Rig::Route::kDirect);
  rig.QueueGang();
  rig.muster().SetRate(0.001, 1);
  rig.MakeRoom();
  REQUIRE(Eventually([&] { return rig.muster().Stats()["pending"]["pod_binding"] > 0; }));
  for (int burst = 2; rig.Bound("train") < 2; ++burst) {
    rig.muster().SetRate(0.001, burst);
    REQUIRE(rig.Counts("inFlightCalls", 0));
  }
  REQUIRE(rig.Counts("inFlightCalls", 0));
  const auto bound = static_cast<int>(rig.Bound("train"));
  REQUIRE(bound < Rig::kGangSize);
  REQUIRE(rig.Schedules(bound));

  writer.StartRound("Before");
  REQUIRE(Eventually([&] { return writer.muster().Out().contains("success"); }));
  rig.StopApiServer();
  rig.muster().SetRate(100, 200);
  REQUIRE(rig.Logs("/binding: "));
  CHECK(Eventually([&] { return rig.muster().Stats()["ready"] == false; }));
  auto before = writer.Results("Before");
  writer.StartRound("During");
  CHECK(writer.Results("During")["failed"].size() == writer.size());

  rig.StartApiServer();
  rig.CheckGangRuns();
  writer.StartRound("After");
  CHECK(writer.Results("After")["success"].size() == writer.size());
  CHECK(std::ranges::includes(Having(rig, "Before"), before["success"]));
  CHECK(Having(rig, "During").empty());
  CHECK(Having(rig, "After").size() == writer.size());
  CHECK(ParseLines(writer.muster().Out()).size() == 3 * writer.size());
}

// Leaves Muster's account one seat with no queue, and takes that seat with a request whose body
// never comes.
class Overload {
 public:
  explicit Overload(Rig& rig) : rig_(rig) {
    rig.Post(kFlowControl + "prioritylevelconfigurations",
             R"({"metadata":{"name":"tight"},"spec":{"type":"Limited",
      "limited":{"nominalConcurrencyShares":0,"borrowingLimitPercent":0,"limitResponse":{"type":"Reject"}}}})"_json);
    rig.Post(kFlowControl + "flowschemas", R"({"metadata":{"name":"tight"},"spec":{
      "matchingPrecedence":100,"priorityLevelConfiguration":{"name":"tight"},
      "rules":[{"subjects":[{"kind":"Group","group":{"name":"system:serviceaccounts"}}],
        "resourceRules":[{"verbs":["*"],"apiGroups":["*"],"resources":["*"],"namespaces":["*"],"clusterScope":true}]}]}})"_json);
    auto upload = rig.Curl("/api/v1/namespaces/ml/pods/none/binding");
    upload.insert(upload.end(), {"--request", "POST", "--upload-file", "-", "--verbose",
                                 "--expect100-timeout", "60"});
    // Until the new level is in force, the upload takes a seat of another one.
    REQUIRE(Eventually([&] {
      seated_ = std::make_unique<Process>(upload);
      const auto has_seat = [&] { return seated_->Err().contains("100 Continue"); };
      Eventually([&] { return has_seat() || !seated_->Running(); });
      return has_seat() && Run(rig.Curl("/api/v1/nodes")).out.contains("Too many requests");
    }));
  }

  void End() {
    rig_.Delete(kFlowControl + "flowschemas/tight");
    seated_.reset();
  }

 private:
  static inline const std::string kFlowControl = "/apis/flowcontrol.apiserver.k8s.io/v1/";

  Rig& rig_;
  std::unique_ptr<Process> seated_;
};

TEST_CASE("Bindings and watches that API Priority and Fairness rejects wait out Retry-After") {
  Rig rig;
  rig.Start();
  rig.QueueGang();
  Overload overload(rig);
  rig.proxy().Inject({Fault::kDropReply, kPodWatch, 1});
  rig.Create(IdlePods(1));
  rig.MakeRoom();
  REQUIRE(Eventually([&] {
    return Answered(rig, kBindings, 429) >= Rig::kGangSize && Answered(rig, kPodWatch, 429) > 0;
  }));
  overload.End();
  rig.CheckGangRuns();

  for (const std::string& kind : {kBindings, kPodWatch}) {
    std::map<std::string, Millis> not_before;
    for (const Passage& passage : rig.proxy().Seen(kind)) {
      CHECK(passage.asked >= not_before[passage.request]);
      if (passage.status != 429) continue;
      REQUIRE(passage.retry_after);
      // The two clocks round to milliseconds apart.
      not_before[passage.request] = passage.answered + passage.retry_after.value_or(0) - 2;
    }
  }
}

TEST_CASE("Bindings whose replies are all lost are settled by reading the pods") {
  Rig rig;
  rig.Start();
  rig.QueueGang();
  REQUIRE(rig.Counts("pods", Rig::kGangSize));
  // Or the watch would give the answer away.
  rig.proxy().Inject({Fault::kHoldReply, kPodWatch});
  rig.proxy().Inject({Fault::kDropReply, kBindings});
  rig.MakeRoom();
  CHECK(rig.Schedules(Rig::kGangSize));
  CHECK(rig.proxy().Strikes(Fault::kDropReply, Rig::kGangSize));
  CHECK(Answered(rig, kBindings, 201) == Rig::kGangSize);
  CHECK(Answered(rig, "GET /api/v1/namespaces/ml/pods/train", 200) == Rig::kGangSize);
  rig.proxy().Heal();
  rig.CheckGangRuns();
}

TEST_CASE("Bindings that meet a revoked token go through once the token file is replaced") {
  Rig rig;
  rig.Start({"--watch-timeout", "10m"}, Rig::Route::kDirect);  // A new watch would be refused.
  rig.QueueGang();
  rig.Delete("/api/v1/namespaces/ml/secrets/first");
  // The server remembers a good token for ten seconds.
  REQUIRE(Eventually([&] { return Run(rig.Curl("/api/v1/nodes")).out.contains("Unauthorized"); }));
  rig.MakeRoom();
  REQUIRE(rig.Logs("/binding: HTTP 401"));
  CHECK(rig.Bound("train") == 0);
  rig.MountToken(rig.IssueToken("second"));
  rig.CheckGangRuns();
}

TEST_CASE("A request is given up within the module's time-out, as that is set") {
  Rig rig;
  const TestPod pod = rig.Create(IdlePods(1))[0];
  rig.StartMuster();
  rig.muster().Write(R"({"op":"configure","config":{"requestTimeoutMs":3000}})");
  rig.proxy().Inject({.fault = Fault::kHoldRequest, .matching = "/status", .times = 1});
  const Json call = {{"type", "pod_status_patch"}, {"pod", pod.Ref()}, {"nominatedNodeName", "n1"}};
  CHECK(rig.muster().Ask({{"op", "enqueue"}, {"call", call}})["result"] == "success");
  // The program has hung up on the first try by the time that the second one is answered.
  CHECK(rig.muster().Err().contains("timed out"));
}

}  // namespace
}  // namespace muster::test
