// JSON from other programs: load annotations, metrics and the scheduler's requests.
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "fuzz/expect.h"
#include "fuzz/lines.h"
#include "fuzz/respell.h"
#include "fuzz/seeds.h"
#include "load/metrics_document.h"
#include "module/instance.h"
#include "serve/extender_protocol.h"

namespace muster::fuzz {
namespace {

using Json = nlohmann::json;

// Discarded unless the text is JSON with one meaning.
Json Reference(std::string_view text) {
  return Json::parse(Respelt(text).value_or(""), nullptr, /*allow_exceptions=*/false);
}

void CheckAnnotation(std::string_view text) {
  const auto sample = ParseLoadAnnotation(text);
  if (!sample) return;
  const std::string written = FormatLoadAnnotation(*sample);
  const auto again = ParseLoadAnnotation(written);
  Expect(again && FormatLoadAnnotation(*again) == written, "it does not read back: ", written);

  const Json reference = Reference(text);
  if (reference.is_discarded()) return;
  for (const char* key : {"cpu", "cpuAverage", "cpuStd", "memory", "memoryStd"}) {
    Expect(std::abs(Json::parse(written).value(key, -1.0) - reference.value(key, -1.0)) < 1e-6, key,
           " has changed in ", written);
  }
}

const Registered kAnnotation({
    .name = "annotation",
    .check = CheckAnnotation,
    .seeds =
        [] {
          return Texts{FormatLoadAnnotation({1'700'000'000'000, 12.5, 11, 0.25, 99.999999, 3}),
                       R"({"at":"2023-11-14T23:13:20.5+01:00","cpu":1e2,"later":[{}]})"};
        },
    .longest_input = 250,
});

// In no order, as the members of an object have none.
std::string MeasurementsIn(std::string_view text) {
  json::Reader in(text);
  std::multiset<std::string> lines;
  const auto measurements = ReadMetricsDocument(in);
  if (in.failed()) return "refused";
  for (const Measurement& each : measurements) {
    const std::string published = FormatLoadAnnotation(each.sample);
    Expect(ParseLoadAnnotation(published).has_value(), "the plugin would refuse ", published);
    const ResourceList usage = each.usage.value_or(ResourceList());
    lines.insert(Concat(each.node, " ", published, " ", usage.cpu(), " ", usage.memory()));
  }
  return Json(lines).dump();
}

void CheckMetrics(std::string_view text) {
  const std::string measurements = MeasurementsIn(text);
  if (const auto respelt = Respelt(text))
    ExpectSame(MeasurementsIn(*respelt), measurements, "the measurements, when spelt ", *respelt);
}

const Registered kMetrics({.name = "metrics",
                           .check = CheckMetrics,
                           .seeds = [] { return ValuesInSessions("data"); },
                           .longest_input = 800});

// A pod cannot break out of its operation, and so gets exactly one answer.
void CheckEmbedding(std::string_view pod) {
  Instance instance;
  const std::string_view output =
      instance.Call(Concat(R"({"op":"admit","id":"mine","pod":)", pod, "}"));
  Expect(LinesOf(output).size() == 1 && output.contains(R"("id":"mine")"), "the answer: ", output);
}

void CheckNodesRequest(const shim::NodesRequest& request, const Json& reference) {
  Expect(Reference(request.pod) == reference.at("Pod"), "the pod has changed: ", request.pod);
  if (reference.contains("Nodes") && reference.contains("NodeNames")) return;
  Json names = reference.value("NodeNames", Json::array());
  for (const Json& node : reference.value("/Nodes/items"_json_pointer, Json::array()))
    names.push_back(node.at("metadata").at("name"));
  ExpectSame(Json(request.node_names).dump(), names.dump(), "the nodes");

  const std::string field(request.nodes_field);
  const Json passed = Reference(shim::FilterResult(request, {.ok = true}));
  Expect(passed.at(field) == reference.at(field), "other nodes pass: ", passed.dump());
  const Json failed = Json::parse(shim::FilterResult(request, {.message = "no"}));
  for (const std::string name : names)
    Expect(failed.at("FailedAndUnresolvableNodes").contains(name), name, " is not refused");
}

void CheckExtender(std::string_view body) {
  const Json reference = Reference(body);
  if (const auto request = shim::ParseNodesRequest(body)) {
    CheckEmbedding(request->pod);
    if (!reference.is_discarded()) CheckNodesRequest(*request, reference);
  }
  const auto bind = shim::ParseBindRequest(body);
  if (!bind || reference.is_discarded()) return;
  Expect(reference.at("PodNamespace") == bind->ns && reference.at("PodName") == bind->name &&
             reference.at("PodUID") == bind->uid && reference.at("Node") == bind->node,
         "the binding has changed");
}

Texts ExtenderRequests() {
  constexpr std::string_view kPod = R"({"metadata":{"namespace":"ml","name":"a","uid":"u"}})";
  return {Concat(R"({"Pod":)", kPod, R"(,"Nodes":null,"NodeNames":["n1","n2"]})"),
          Concat(R"({"Pod":)", kPod, R"(,"Nodes":{"items":[{"metadata":{"name":"n1"}}]}})"),
          R"({"PodName":"a","PodNamespace":"ml","PodUID":"u","Node":"n1"})"};
}

const Registered kExtender(
    {.name = "extender", .check = CheckExtender, .seeds = ExtenderRequests, .longest_input = 400});

}  // namespace
}  // namespace muster::fuzz
