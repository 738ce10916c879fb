// Below the limits, four times the input costs about four times as much. Quadratic work would cost
// sixteen times as much.
#include <catch2/catch_test_macros.hpp>
#include <functional>
#include <vector>

#include "limits/messages.h"
#include "limits/metered.h"
#include "stream/stream.h"

namespace muster::test {
namespace {

using Count = std::int64_t;

// A value within two reads takes a faster path, which the smaller input must not have to itself.
constexpr std::size_t kShortRead = 1000;

struct Shape {
  std::string name;
  std::function<std::string(Count)> input;
  bool has_errors = false;
  Count count = 1000;
};

void CheckGrowth(const Shape& shape, const std::function<MeteredRun(std::string_view)>& run) {
  const MeteredRun small = run(shape.input(shape.count));
  const MeteredRun large = run(shape.input(4 * shape.count));
  INFO(shape.name << ": " << large.output.substr(0, 300));
  CHECK((large.exit_code != 0) == shape.has_errors);
  CHECK(large.cost.fuel > 2 * small.cost.fuel);  // Or the input was not read.
  CHECK(large.cost.fuel < 11 * small.cost.fuel / 2);
  CHECK(large.cost.memory < 6 * small.cost.memory);
}

MeteredRun InOneBuffer(std::string_view input) {
  MeteredModule module;
  const std::string_view output = module.Call(input);
  return {HasError(output) ? 1 : 0, std::string(output), module.cost()};
}

std::string Members(std::string_view pattern, Count count) {
  return Concat("{", Repeat(pattern, count, ","), "}");
}
std::string Elements(std::string_view pattern, Count count) {
  return Concat("[", Repeat(pattern, count, ","), "]");
}
std::string ListOf(std::string_view pattern, Count count) {
  return Concat(R"({"kind":"List","items":)", Elements(pattern, count), "}\n");
}

const std::string kContainers = R"("containers":[{"resources":{"requests":{"cpu":"1m"}}}])";
const std::string kUnfit =
    R"("conditions":[{"type":"PodScheduled","status":"False","reason":"Unschedulable","message":"#"}])";
const std::string kUnthrottled =
    ConfigureLine(R"("qps":1e9,"burst":1000000,"maxInFlight":1000000)");

// Each of these is valid for the model cluster too.
const std::vector<Shape> kObjects = {
    {"labels",
     [](Count n) {
       return PodLine("a", R"("labels":)" + Members(R"("k#":"v")", 4 * n), kContainers);
     }},
    {"unknown keys",
     [](Count n) { return PodLine("a", "", Repeat(R"("k#":[#],)", 4 * n, "") + kContainers); }},
    {"containers",
     [](Count n) {
       const std::string all = Elements(R"({"resources":{"requests":{"cpu":"#m"}}})", n);
       return PodLine("a", "", Concat(R"("containers":)", all, R"(,"initContainers":)", all));
     }},
    {"owners",
     [](Count n) {
       return PodLine("a",
                      R"("ownerReferences":)" + Elements(R"({"uid":"#","controller":true})", n),
                      kContainers);
     }},
    {"one long line",
     [](Count n) {
       return PodLine("a",
                      Concat(R"("annotations":{"a":")", Repeat(R"(\u00e9\n{)", 50 * n, ""), "\"}"),
                      kContainers);
     }},
    {"blank lines", [](Count n) { return Repeat("\r\n", 100 * n, "") + NodeLine("n"); }},
    {"nodes", [](Count n) { return Repeat(NodeLine("n#"), n); }},
    {"documents",
     [](Count n) { return Repeat(PodLine("p#", "", kContainers + R"(,"nodeName":"n")"), n); }},
    {"list items",
     [](Count n) { return ListOf(PodLine("p#", "", kContainers + R"(,"nodeName":"n#")"), n); }},
    {"watch events",
     [](Count n) {
       const std::string pod = PodLine("p#", "", kContainers);
       return NodeLine("n") + Repeat(pod, n) + Repeat(DeletionLine(pod), n);
     }},
    {"group objects", [](Count n) { return Repeat(PodGroupLine("g#", 2), n); }},
};

const std::vector<Shape> kOperations = {
    {"members of one gang",
     [](Count n) {
       const std::string member = MemberLine("p#", "g", n, "", kUnfit);
       return Concat(kUnthrottled, ConfigureLine(R"("reconcile":"report")"), Repeat(member, n),
                     Repeat(ReserveLine("p#", "n#") + TickLine("#"), n), TickLine("999999"),
                     Repeat(DeletionLine(member), n));
     }},
    {"members that disagree",
     [](Count n) {
       return Repeat(
           PodLine(
               "p#",
               R"("labels":{"muster.sched/group":"g"},"annotations":{"muster.sched/min-count":"1#"})"),
           n);
     }},
    {"gangs that hold at once",
     [](Count n) {
       return Repeat(MemberLine("a#", "g#", 2) + MemberLine("b#", "g#", 2) + ReserveLine("a#", "n"),
                     n);
     }},
    {"gangs that do not fit",
     [](Count n) {
       return Repeat(MemberLine("a#", "g#", 2) + MemberLine("b#", "g#", 2, "", kUnfit) +
                         ReserveLine("a#", "n"),
                     n);
     }},
    {"nodes lost while pods are held",
     [](Count n) {
       return Concat(Repeat(MemberLine("p#", "g", n + 1), n + 1),
                     Repeat(ReserveLine("p#", "n#"), n), Repeat(DeletionLine(NodeLine("m#")), n));
     }},
    {"calls that merge",
     [](Count n) {
       return PodLine("a") + Repeat(PatchLine("c#", "a", R"("type":"T","message":"#")"), n);
     }},
    {"calls on one pod, each with a new condition",
     [](Count n) {
       const std::string round = Concat(PatchLine("c#", "a", R"("type":"T#")"), TickLine("#"),
                                        R"({"op":"response","request":#,"status":200})");
       return kUnthrottled + PodLine("a") + Repeat(round, n, "\n", 1);
     }},
    {"calls on many pods",
     [](Count n) {
       return Repeat(PodLine("p#") + PatchLine("c#", "p#", R"("type":"T")") + TickLine("#"), n);
     }},
    {"conditions",
     [](Count n) {
       const std::string all = Elements(R"({"type":"T#","status":"True"})", 256);
       return Repeat(
           PodLine("a", "", "", R"("conditions":)" + all) + PatchLine("c#", "a", R"("type":"U")"),
           n);
     },
     false, 50},
    {"nodes to score",
     [](Count n) {
       return Concat(Repeat(NodeLine("n#"), n), R"({"op":"score","id":"s","pod":)", PodLine("a"),
                     R"(,"nodes":)", Elements(R"("n#")", n), "}");
     }},
    {"expectations and keys",
     [](Count n) {
       return Concat(ConfigureLine(R"("reconcile":"host")"),
                     R"({"op":"expect","namespace":"ml","name":"g","uids":)",
                     Elements(R"("p#")", n), "}",
                     Repeat(PodLine("p#") +
                                PodLine("q#", R"("labels":{"kueue.x-k8s.io/pod-group-name":"g"})") +
                                TickLine("#"),
                            n));
     }},
};

const std::vector<Shape> kFaults = {
    {"syntax errors", [](Count n) { return Repeat("{]", n); }, true},
    {"strings that do not end", [](Count n) { return Repeat(R"({"kind":"Pod)", n); }, true},
    {"lines that are cut short", [](Count n) { return Repeat(R"({"a":[#,)", n); }, true},
    {"refused fields", [](Count n) { return Repeat(R"({"op":"tick","now":"#"})", n, ""); }, true},
    {"refused items", [](Count n) { return ListOf(PodLine("P#"), n); }, true},
};

TEST_CASE("Time and memory grow in step with a buffer") {
  for (const auto* shapes : {&kObjects, &kOperations, &kFaults}) {
    for (const Shape& shape : *shapes) CheckGrowth(shape, InOneBuffer);
  }
}

TEST_CASE("Time and memory grow in step with a stream, however small its reads") {
  const auto in_reads_of = [](std::size_t size) {
    return [size](std::string_view input) { return RunMetered("muster-stdio.wasm", input, size); };
  };
  for (const Shape& shape : kObjects) CheckGrowth(shape, in_reads_of(kShortRead));
  for (const Shape& shape : kFaults) CheckGrowth(shape, in_reads_of(SIZE_MAX));
  CheckGrowth(kObjects.front(), in_reads_of(1));
  CheckGrowth(kFaults.front(), in_reads_of(1));
  CheckGrowth({"many members named items, past the size of a page",
               [](Count n) {
                 return Members(Concat(R"("items":[")", std::string(5000, 'x'), R"(",1])"), n);
               },
               true, 900},
              in_reads_of(SIZE_MAX));
}

TEST_CASE("Time and memory grow in step with a scenario") {
  const std::string node =
      R"({"kind":"Node","metadata":{"name":"big"},"status":{"capacity":{"cpu":64,"pods":1e6}}})";
  const auto simulate = [&](std::string_view input) {
    return RunMetered("muster-sim.wasm", Concat(node, R"({"configure":{"qps":1e6}})", input),
                      kShortRead);
  };
  for (const Shape& shape : kObjects) CheckGrowth(shape, simulate);
  CheckGrowth(
      {"members of one gang",
       [](Count n) { return Repeat(MemberLine("p#", "g", n, kContainers), n); }, false, 250},
      simulate);
  CheckGrowth({"steps",
               [](Count n) {
                 return Repeat(PodLine("p#", "", kContainers), n) +
                        Repeat(R"({"delete":{"pod":"ml/p#"}})", n);
               }},
              simulate);
}

}  // namespace
}  // namespace muster::test
