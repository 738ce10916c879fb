#include "support/session.h"

namespace muster::test {
namespace {

const TestPod kPod = TestPod("pod").Requests("cpu", "200m");
const Json kRiskBalancing = {{"scoring", {{"plugin", "LoadVariationRiskBalancing"}}}};

void Measure(Session& s, const Json& cpu_by_node) {
  s.Send({{"op", "metrics"}, {"data", WatcherDocument(s.now() / kSecond, cpu_by_node)}});
}

// Each metric is [type, operator, value].
void MeasureN1(Session& s, const Json& metrics) {
  Json document = {{"window", {{"end", s.now() / kSecond}}}};
  for (const Json& m : metrics) {
    document["data"]["NodeMetricsMap"]["n1"]["metrics"].push_back(
        {{"type", m[0]}, {"operator", m[1]}, {"value", m[2]}});
  }
  s.Send({{"op", "metrics"}, {"data", document}});
}

Json Scored(Session& s, const TestPod& pod = kPod) {
  return s.Ask({{"op", "score"}, {"pod", pod.json}, {"nodes", {"n1", "n2"}}, {"explain", true}});
}

int Score(Session& s, const TestPod& pod = kPod) { return Scored(s, pod)["scores"]["n1"]; }

struct TwoNodes : Session {
  explicit TwoNodes(const Json& config = Json::object()) : Session(config) {
    SendAll({TestNode("n1"), TestNode("n2")});
  }
};

TEST_CASE("TargetLoadPacking gives upstream's scores and explains them") {
  TwoNodes s;
  Measure(s, {{"n1", 25}});
  CHECK(Score(s) == 89);
  s.Add(TestPod("recent").On("n1"));
  CHECK(Score(s) == 28);
  const Json explained = Scored(s)["explain"]["n1"];
  CHECK(explained["basis"] == "sample");
  CHECK(
      explained["cpu"] ==
      R"({"capacity":4000,"base":1000,"deviation":0,"recent":1000,"pod":300,"percent":57.5,"score":28.333333})"_json);
}

TEST_CASE("TargetLoadPacking peaks at the target, drops past it, and ends at zero") {
  TwoNodes s;
  const TestPod free = kPod.With("/spec/containers/0/resources/limits/cpu", "0");
  for (const auto& [load, score] : {std::pair(0, 40), {40, 100}, {41, 39}, {100, 0}, {150, 0}}) {
    Measure(s, {{"n1", load}});
    CHECK(Score(s, free) == score);
  }
}

TEST_CASE("A pod's predicted CPU is each container's limit, request or default, plus overhead") {
  TwoNodes s({{"scoring",
               {{"defaultRequests", {{"cpu", "70m"}}}, {"defaultRequestsMultiplier", "1.25"}}}});
  const TestPod pod = kPod.With("/spec", R"({"overhead":{"cpu":"5m"},
    "initContainers":[{"resources":{"requests":{"cpu":"3"}}}],
    "containers":[{"resources":{"requests":{"cpu":"1m"},"limits":{"cpu":1}}},
                  {"resources":{"requests":{"cpu":"2m"}}},{"resources":{"requests":{"cpu":"2m"}}},{}]})"_json);
  CHECK(Scored(s, pod)["explain"]["n1"]["cpu"]["pod"] == 1000 + 3 + 3 + 70 + 5);
  s.Send({{"op", "configure"}, {"config", kRiskBalancing}});
  CHECK(Scored(s, pod)["explain"]["n1"]["cpu"]["pod"] == 3005);
}

TEST_CASE("Each formula picks its figure among several as upstream does") {
  TwoNodes s;
  MeasureN1(s, R"([["CPU","AVG",10],["CPU","Latest",50],["Bandwidth","AVG",99]])"_json);
  CHECK(Scored(s)["explain"]["n1"]["cpu"]["base"] == 2000);
  s.Send({{"op", "configure"}, {"config", kRiskBalancing}});
  CHECK(Scored(s)["explain"]["n1"]["cpu"]["base"] == 400);
}

TEST_CASE("LoadVariationRiskBalancing gives upstream's scores, and counts recent pods") {
  TwoNodes s(kRiskBalancing);
  MeasureN1(s, R"([["CPU","AVG",25],["CPU","STD",10]])"_json);
  CHECK(Score(s) == 80);
  s.Send({{"op", "configure"},
          {"config", {{"scoring", {{"safeVarianceSensitivity", 2}, {"safeVarianceMargin", 2}}}}}});
  CHECK(Score(s) == 53);
  s.Send({{"op", "configure"}, {"config", {{"scoring", {{"safeVarianceSensitivity", 0}}}}}});
  CHECK(Score(s) == 85);
  s.Add(TestPod("recent").Requests("cpu", "400m").On("n1"));
  CHECK(Score(s) == 80);
  MeasureN1(s, R"([["CPU","AVG",25],["Memory","Latest",90]])"_json);
  CHECK(Score(s) == 55);
}

TEST_CASE("T7: a reserved pod turns the next one to another node") {
  TwoNodes s;
  Measure(s, {{"n1", 30}, {"n2", 20}});
  CHECK(Scored(s)["scores"] == Json({{"n1", 96}, {"n2", 81}}));
  s.Add(TestPod("first").Requests("cpu", "200m"));
  s.Reserve(TestPod("first"), "n1");
  CHECK(Scored(s)["scores"] == Json({{"n1", 37}, {"n2", 81}}));
}

TEST_CASE("F15: load counts from reserve, is undone at unreserve, and is never counted twice") {
  TwoNodes s;
  Measure(s, {{"n1", 25}});
  const TestPod other("other");
  s.Add(other);
  s.Reserve(other);
  CHECK(Score(s) == 28);
  s.Do("unreserve", other);
  CHECK(Score(s) == 89);
  s.Reserve(other);
  s.Answer(s.NextRequest(), 201);
  CHECK(Score(s) == 28);
  s.Update(other.On("n1"));
  CHECK(Score(s) == 28);
}

TEST_CASE("F16: without a usable sample the score falls back to requests, and says so") {
  TwoNodes s;
  s.Add(TestPod("running").Requests("cpu", "1").On("n2"));
  s.RunFor(kMinute);
  Measure(s, {{"n1", 99}});
  s.Tick(5 * kMinute);
  CHECK(Scored(s)["scores"] == Json({{"n1", 0}, {"n2", 89}}));
  s.Tick(1);
  const Json reply = Scored(s);
  CHECK(reply["scores"]["n1"] == 51);
  CHECK(reply["explain"]["n1"]["basis"] == "stale_sample");
  CHECK(reply["explain"]["n2"]["basis"] == "no_sample");
}

TEST_CASE("A sample from the future does not stay fresh") {
  TwoNodes s;
  const Json metrics = {{"op", "metrics"},
                        {"data", WatcherDocument((kStart + kHour) / kSecond, {{"n1", 99}})}};
  s.Send(metrics);
  s.Tick(6 * kMinute);
  s.Send(metrics);
  CHECK(Scored(s)["explain"]["n1"]["basis"] == "stale_sample");
}

TEST_CASE("A pod that asks for a GPU scores all nodes alike, unless that is turned off") {
  TwoNodes s;
  Measure(s, {{"n1", 25}, {"n2", 99}});
  const TestPod trainer = kPod.Requests("nvidia.com/gpu", "1");
  CHECK(Scored(s, trainer)["scores"] == Json({{"n1", 50}, {"n2", 50}}));
  CHECK(Score(s, kPod.Requests("nvidia.com/gpu", "0").Requests("hugepages-2Mi", "2Mi")) == 89);
  s.Send({{"op", "configure"}, {"config", {{"scoring", {{"extendedResources", "byLoad"}}}}}});
  CHECK(Score(s, trainer) == 89);
}

TEST_CASE("Load also comes from metrics.k8s.io and from a node's annotation") {
  TwoNodes s;
  s.Send(
      {{"op", "metrics"}, {"data", R"({"kind":"NodeMetricsList","items":[{"metadata":{"name":"n1"},
    "timestamp":"2023-11-14T22:13:10Z","usage":{"cpu":"999999999n","memory":"4194304Ki"}}]})"_json}});
  Json annotated = TestNode("n2");
  annotated["metadata"]["annotations"]["muster.sched/load"] =
      R"({"at":"2023-11-14T22:13:10Z","cpu":25})";
  s.Send(annotated);
  CHECK(Scored(s)["scores"] == Json({{"n1", 89}, {"n2", 89}}));
  annotated["metadata"]["annotations"]["muster.sched/load"] = "25%";
  s.Send(annotated);
  CHECK(Scored(s)["explain"]["n2"]["basis"] == "no_sample");
}

TEST_CASE("A document that would silently give no nodes is refused") {
  TwoNodes s;
  const Json error =
      s.Refused({{"op", "metrics"}, {"data", R"({"data":{"n1":{"metrics":[]}}})"_json}});
  CHECK(error["message"] == "data.data.n1.metrics: nodes belong under data.NodeMetricsMap");
  CHECK(s.Refused({{"op", "metrics"}, {"data", {{"status", "up"}}}})["field"] == "data");
}

TEST_CASE("Load is published when it really moves or is about to go stale") {
  TwoNodes s({{"publishLoad", true}});
  const auto writes_after = [&](double load) {
    Measure(s, {{"n1", load}});
    return s.RunFor(30 * kSecond);
  };
  const Lines first = writes_after(25.5);
  REQUIRE(first.size() == 1);
  CHECK(first[0]["path"] == "/api/v1/nodes/n1/status");
  CHECK(first[0]["body"]["metadata"]["annotations"]["muster.sched/load"] ==
        R"({"at":"2023-11-14T22:13:20Z","cpu":25.5})");
  CHECK(writes_after(28).empty());
  CHECK(writes_after(31).size() == 1);
  for (int polls = 0; polls < 4; ++polls) CHECK(writes_after(31).empty());
  CHECK(writes_after(31).size() == 1);
}

TEST_CASE("A node's load is written after every pod's write, and again if that fails") {
  TwoNodes s({{"publishLoad", true}, {"maxInFlight", 1}});
  Measure(s, {{"n1", 25}});
  s.Nominate("patch", kPod, "n1");
  const Json first = s.NextRequest();
  CHECK(first["path"] == "/api/v1/namespaces/ml/pods/pod/status");
  s.Answer(first, 200);
  s.Answer(s.NextRequest(), 503);
  Measure(s, {{"n1", 25}});
  CHECK(s.NextRequest()["path"] == "/api/v1/nodes/n1/status");
}

}  // namespace
}  // namespace muster::test
