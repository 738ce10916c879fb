// What load-watcher, metrics-server and a badly configured scheduler really send.
#include <ctime>

#include "base/text.h"
#include "faults/rig.h"

namespace muster::test {
namespace {

// With load-watcher's fields in its order. Each host is a name and its CPU value as Go prints it.
std::string Document(const std::vector<std::pair<std::string, std::string>>& hosts,
                     std::time_t age = 0) {
  std::string map;
  for (const auto& [name, cpu] : hosts) {
    map += Concat(map.empty() ? "" : ",", Json(name).dump(), R"(:{"metrics":[
      {"name":"cpu","type":"CPU","operator":"AVG","rollup":"15m","value":)",
                  cpu, R"(},
      {"name":"energy","type":"Energy","operator":"AVG","rollup":"15m","value":25000000000000000000}
      ],"tags":{},"metadata":{"dataCenter":""}})");
  }
  const std::time_t end = std::time(nullptr) - age;
  return Concat(R"({"timestamp":)", end, R"(,"window":{"duration":"15m","start":)", end - 900,
                R"(,"end":)", end, R"(},"source":"Prometheus","data":{"NodeMetricsMap":{)", map,
                "}}}");
}

TEST_CASE("load-watcher's odd answers cost only the hosts that they concern, or are explained") {
  Rig rig;
  for (const char* node : {"n1", "n2", "n3"}) rig.AddNode(node, 0);
  const auto serve = [&](std::int32_t status, const std::string& body) {
    rig.proxy().Replace(
        {.fault = Fault::kAnswer, .matching = "GET /watcher ", .status = status, .body = body});
  };
  const auto sample = [&](const std::string& node) {
    return rig.muster().Ask({{"op", "query"}, {"what", "node"}, {"name", node}})["value"]["sample"];
  };
  // The hosts that are no nodes come first, and fill more than a page of the module's list.
  std::vector<std::pair<std::string, std::string>> hosts = {
      {"n1", "12.5"}, {"n2", "NaN"}, {"n3", "+Inf"}};
  for (int i = 0; i < 500; ++i) hosts.emplace_back(Concat("host", i), "1");
  serve(200, Document(hosts));
  rig.StartMuster({"--load-watcher", rig.proxy().url(), "--load-interval", "200ms"});
  REQUIRE(Eventually([&] { return sample("n1")["cpu"] == 12.5; }));
  CHECK(sample("n2").is_null());
  CHECK(sample("n3").is_null());
  CHECK_FALSE(rig.muster().Err().contains("cannot read node load"));

  const auto is_explained = [&](std::int32_t status, const std::string& body,
                                const std::string& cause) {
    const std::size_t start = rig.muster().Err().size();
    const auto logs = [&](const std::string& text) {
      return Eventually([&] { return rig.muster().Err().find(text, start) != std::string::npos; });
    };
    serve(status, body);
    const bool explained = logs(cause);
    serve(200, Document({{"n1", "12.5"}}));
    return explained && logs("reading node load again");
  };
  CHECK(is_explained(500, "", "HTTP 500: load-watcher has had no data from its provider"));
  CHECK(is_explained(200, "", "it is not JSON"));
  CHECK(is_explained(200, Document({}), "it is empty"));
  CHECK(is_explained(200, Document({{"n1", "5"}}, 3600), "out of date"));
  CHECK(is_explained(200, Document({{"10.0.0.1:9100", "5"}}), "not named as the nodes are"));
}

TEST_CASE("A metrics-server that is missing or down is named, and stops nothing") {
  Rig rig;
  rig.StartMuster({"--metrics-server"});
  CHECK(rig.Logs("HTTP 404: metrics-server is not installed"));

  const std::string path = "/apis/metrics.k8s.io/v1beta1/nodes";
  rig.Post("/apis/apiregistration.k8s.io/v1/apiservices",
           R"({"metadata":{"name":"v1beta1.metrics.k8s.io"},
    "spec":{"group":"metrics.k8s.io","version":"v1beta1","groupPriorityMinimum":100,"versionPriority":100,
      "service":{"namespace":"ml","name":"absent"}}})"_json);
  REQUIRE(Eventually([&] { return Run(rig.Curl(path)).out.contains("service unavailable"); }));
  rig.StartMuster({"--metrics-server"});
  CHECK(rig.Logs("HTTP 503: service unavailable"));
  CHECK(rig.muster().Stats()["ready"] == true);
}

TEST_CASE("Without nodeCacheCapable the scheduler scores nodes as empty, and Muster warns of it") {
  Rig rig;
  rig.StartMuster();
  rig.AddNode("large", 16);
  rig.AddNode("small", 4);
  const auto needing = [](const std::string& name, const std::string& gpus) {
    return TestPod(name).With("/spec/containers/0/resources/limits/nvidia.com~1gpu", gpus);
  };
  rig.Create({needing("running", "12").On("large")});
  const auto node_chosen = [&](const std::string& verb, const std::string& cached) {
    const Process scheduler =
        StartScheduler(rig, rig.muster(),
                       "s/filterVerb: choose/filterVerb: " + verb +
                           "/; s/nodeCacheCapable: true/nodeCacheCapable: " + cached + "/");
    const std::string name = verb + "-" + cached;
    rig.Create({needing(name, "1")});
    REQUIRE(Eventually([&] { return rig.Bound(name) == 1; }));
    return rig.Pods(name)[0]["spec"]["nodeName"];
  };
  CHECK(node_chosen("choose", "true") == "large");
  CHECK(node_chosen("filter", "true") == "large");
  CHECK_FALSE(rig.muster().Err().contains("nodeCacheCapable"));
  CHECK(node_chosen("filter", "false") == "small");
  CHECK(rig.Logs("set the extender's nodeCacheCapable to true"));
}

TEST_CASE("The cause of a refused request, which the scheduler drops, is in Muster's log") {
  Rig rig;
  rig.StartMuster();
  rig.AddNode("n1", 0);
  const Process scheduler =
      StartScheduler(rig, rig.muster(), "s/filterVerb: choose/filterVerb: predicates/");
  rig.Create({TestPod("a")});
  CHECK(rig.Logs("answered 404 to /extender/predicates: the routes are /extender/filter"));
}

}  // namespace
}  // namespace muster::test
