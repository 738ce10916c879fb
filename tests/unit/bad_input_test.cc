#include "base/symbol.h"
#include "base/text.h"
#include "support/session.h"

namespace muster::test {
namespace {

std::string Enqueue(const std::string& call) {
  return R"({"op":"enqueue","id":"c","call":{"pod":)" + TestPod("new").json.dump() + "," + call +
         "}}";
}

TEST_CASE("A bad message gives one error with its line and field, and changes nothing") {
  struct Case {
    std::string text, code, field;
  };
  const TestPod pod("new");
  const std::vector<Case> cases = {
      {R"({"op":"tick","now":)", "invalid_json", ""},
      {R"({"op":"tick","now":1,})", "invalid_json", ""},
      {R"({"kind":"Pod","metadata":{"name":"ne)", "invalid_json", ""},
      {R"({"kind":"Secret","data":[{]}})", "invalid_json", "data"},
      {"{\"op\":\"\xC3\"}", "invalid_json", "op"},
      {R"([{"op":"close"}])", "invalid_json", ""},
      {"not json", "invalid_json", ""},
      {R"({"op":"launch"})", "unknown_op", "op"},
      {R"({"op":7})", "invalid_field", "op"},
      {R"({"op":"tick"})", "invalid_field", "now"},
      {R"({"op":"tick","now":"soon"})", "invalid_field", "now"},
      {R"({"op":"tick","now":1e30})", "invalid_field", "now"},
      {R"({"op":"clock","now":1800000000000,"zone":"UTC"})", "invalid_field", "zone"},
      {R"({"op":"configure","config":{"reconcile":"host","qps":0}})", "invalid_field",
       "config.qps"},
      {R"({"op":"configure","config":{"scoring":{"plugin":"Best"}}})", "invalid_field",
       "config.scoring.plugin"},
      {R"({"op":"assume","node":"n1","pod":{"namespace":"ml","name":"a"}})", "invalid_field",
       "pod.uid"},
      {R"({"op":"forget","pod":{"namespace":"ml","name":"b","uid":"uid-a"}})", "invalid_field",
       "pod"},
      {R"({"metadata":{}})", "invalid_field", "kind"},
      {pod.With("/kind", "pod").json.dump(), "invalid_field", "kind"},
      {pod.With("/kind", "Pod.").json.dump(), "invalid_field", "kind"},
      {R"({"kind":"PodGroup","metadata":{"namespace":"ml","name":"g"}})", "invalid_field",
       "apiVersion"},
      {R"({"type":"RENAMED","object":{}})", "invalid_field", "type"},
      {R"({"type":"ADDED","object":null})", "invalid_field", "kind"},
      {pod.With("/metadata/uid", nullptr).json.dump(), "invalid_field", "metadata.uid"},
      {pod.Uid("uid-a").json.dump(), "invalid_field", "metadata.uid"},
      {pod.With("/metadata/name", "../secrets").json.dump(), "invalid_field", "metadata.name"},
      {pod.With("/metadata/namespace", "ML").json.dump(), "invalid_field", "metadata.namespace"},
      {pod.With("/metadata/labels", "x").json.dump(), "invalid_field", "metadata.labels"},
      {pod.With("/metadata/creationTimestamp", "today").json.dump(), "invalid_field",
       "metadata.creationTimestamp"},
      {pod.Requests("cpu", "lots").json.dump(), "invalid_field",
       "spec.containers[0].resources.requests.cpu"},
      {Enqueue(R"("type":"pod_eviction")"), "invalid_field", "call.type"},
      {Enqueue(R"("type":"pod_binding")"), "invalid_field", "call.node"},
      {Enqueue(R"("type":"pod_binding","node":"a b")"), "invalid_field", "call.node"},
      {Enqueue(R"("type":"pod_status_patch","conditions":[{"type":"X","status":"Yes"}])"),
       "invalid_field", "call.conditions[0].status"},
      {R"({"kind":"Pod","junk":)" + std::string(200, '[') + std::string(200, ']') + "}",
       "invalid_json", "junk"},
  };
  Session s;
  s.Add(TestPod("a"));
  const Json before = s.Stats();
  for (const Case& c : cases) {
    CAPTURE(c.text);
    const Lines output =
        s.SendText("\n" + c.text + "\n" + R"({"op":"query","id":"next","what":"stats"})");
    REQUIRE(output.size() == 2);
    CHECK(output[0]["code"] == c.code);
    CHECK(output[0].value("field", "") == c.field);
    CHECK(output[0]["line"] == 2);
    CHECK(output[1]["value"] == before);
  }
}

TEST_CASE("An error names the operation's id, and the field's own line") {
  Session s;
  const Lines output = s.SendText("{\n \"op\": \"score\",\n \"nodes\": [1],\n \"id\": \"mine\"\n}");
  CHECK(output.at(0) ==
        R"({"out":"error","id":"mine","code":"invalid_field","field":"nodes[0]","line":3,
                            "message":"nodes[0]: must be a string, not a number"})"_json);
}

TEST_CASE("Layers of settings replace all that was set, unless one of them is bad") {
  Session session({{"requestTimeoutMs", 1}});
  const auto reconfigure = [](const Json& layers) {
    return Json{{"op", "reconfigure"}, {"layers", layers}};
  };
  const auto timeout = [&] {
    return session.Ask({{"op", "query"}, {"what", "settings"}})["requestTimeoutMs"];
  };
  CHECK(session.Refused(reconfigure(R"([{"requestTimeoutMs":2},{"qps":0}])"_json))["field"] ==
        "layers[1].qps");
  CHECK(timeout() == 1);
  session.Send(reconfigure(R"([{"requestTimeoutMs":2},{"requestTimeoutMs":3},{"qps":5}])"_json));
  CHECK(timeout() == 3);
  session.Send(reconfigure(R"([{"qps":5}])"_json));
  CHECK(timeout() == 30'000);
}

TEST_CASE("A list with a syntax error adds none of its items") {
  Session s;
  CHECK(s.SendText(R"({"kind":"List","items":[)" + TestPod("a").json.dump() + ",{]}").size() == 1);
  CHECK(s.Stats()["pods"] == 0);
}

TEST_CASE("Other kinds, unknown fields, nulls and any key order are fine") {
  Session s;
  s.SendAll({R"({"apiVersion":"v1","kind":"Secret","metadata":{"name":"Not A Pod"}})"_json,
             R"({"apiVersion":"example.com/v1","kind":"Pod","metadata":{}})"_json,
             R"({"kind":"SecretList","items":[{"metadata":{}}]})"_json});
  CHECK(s.SendText(R"({"object":{"status":null,"future":[1,{"a":"}"}],"spec":{"nodeName":null},
    "metadata":{"uid":"u","n\u0061me":"a","namespace":"ml"},"kind":"Pod"},"type":"ADDED"})")
            .empty());
  CHECK(s.Stats()["pods"] == 1);
}

TEST_CASE("YAML and UTF-16 are named, with the command that reads them") {
  Session s;
  CHECK(s.SendText("apiVersion: v1\nkind: Pod\n").at(0)["message"] ==
        "this is YAML and the module reads JSON; `muster eval` reads both");
  CHECK(s.SendText(std::string_view("\xFF\xFE{\0}\0", 6)).at(0)["message"] ==
        "this is UTF-16 and the module reads UTF-8; `muster eval` reads both");
}

TEST_CASE("Each limit refuses one more, and leaves what is there") {
  Session s(
      R"({"reconcile":"host","limits":{"pods":1,"nodes":1,"groupObjects":1,"reservations":1,"expectations":1,"reconcileKeys":1}})"_json);
  const auto group = [](const char* name) {
    return Json({{"apiVersion", "scheduling.volcano.sh/v1beta1"},
                 {"kind", "PodGroup"},
                 {"metadata", {{"namespace", "ml"}, {"name", name}}}});
  };
  s.SendAll({TestPod("a").json, TestNode("n1"), group("g")});
  s.Reserve(TestPod("a"));
  const std::vector<std::pair<std::string, Json>> excess = {
      {"pods", TestPod("b").json},
      {"nodes", TestNode("n2")},
      {"groupObjects", group("h")},
      {"reservations",
       {{"op", "reserve"}, {"id", "b"}, {"pod", TestPod("b").Ref()}, {"node", "n1"}}},
      {"expectations",
       {{"op", "expect"}, {"namespace", "ml"}, {"name", "g"}, {"uids", {"x", "y"}}}},
      {"reconcileKeys", {{"type", "DELETED"}, {"object", TestPod("b").json}}}};
  for (const auto& [limit, message] : excess)
    CHECK(s.Refused(message)["message"] == "limits." + limit + " (1) is reached");
  s.Update(TestPod("a").Version(2));
  CHECK(s.Stats()["pods"] == 1);
}

TEST_CASE("An operation that overflows the reconcile keys still gets one answer") {
  Session s(R"({"reconcile":"host","limits":{"reconcileKeys":1}})"_json);
  s.Add(TestPod("a"));
  const Lines output =
      s.SendText(Json({{"op", "admit"}, {"id", "b"}, {"pod", TestPod("b").json}}).dump());
  CHECK(output.at(0)["id"] == "b");
  CHECK_FALSE(output.at(1).contains("id"));
}

TEST_CASE("A buffer of garbage gives a bounded number of errors") {
  Session s;
  s.SkipSchemas();
  std::string garbage;
  for (int i = 0; i < 30'000; ++i) garbage += "{]\n";
  const Lines output = s.SendText(garbage);
  CHECK(output.size() == 10'001);
  CHECK(output.back()["code"] == "limit_exceeded");
}

TEST_CASE("Once its pods are gone, nothing of a gang is kept") {
  Session s({{"reconcile", "report"}});
  const auto strings_before = Symbol::Count();
  const auto gang = GangOf("g", 3, 3);
  s.Add(gang);
  s.Reserve(gang[0]);
  s.RunFor(3 * kMinute);
  for (const TestPod& pod : gang) s.Reserve(pod);
  s.RunFor(kSecond);
  for (const TestPod& pod : gang) s.Delete(pod);
  CHECK(Symbol::Count() == strings_before);
  CHECK(s.wake() == kNever);
}

}  // namespace
}  // namespace muster::test
