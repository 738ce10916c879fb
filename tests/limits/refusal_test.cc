// Each limit of docs/limits.md, at its real size, on the built modules and program.
#include <algorithm>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "limits/messages.h"
#include "limits/metered.h"
#include "stream/stream.h"
#include "support/json.h"
#include "support/process.h"

namespace muster::test {
namespace {

constexpr std::int64_t kMiB = 1 << 20;

void CheckAccepted(MeteredModule& module, std::string_view input) {
  const std::string_view output = module.Call(input);
  if (HasError(output)) FAIL(output.substr(output.find(R"({"out":"error")"), 300));
}

// The refusal costs no more than reading the message, and the next one is served.
void CheckRefused(MeteredModule& module, const std::string& message, std::string_view cause) {
  const std::uint64_t before = module.cost().fuel;
  const std::string output(
      module.Call(Concat(message, "\n", R"({"op":"query","id":"next","what":"node","name":"n"})")));
  INFO(cause << " in " << output.substr(0, 500));
  CHECK(module.cost().fuel - before < 200'000 + 1000 * message.size());
  const Lines lines = ParseLines(output);
  CHECK(lines.at(0).value("message", "").contains(cause));
  CHECK(lines.at(1)["id"] == "next");
}

// Adds as many as the limit allows, and then one more.
void CheckLimit(MeteredModule& module, std::string_view name, std::int64_t limit,
                const std::string& pattern, std::int64_t present = 0) {
  constexpr std::int64_t kAtOnce = 10'000;
  for (; present < limit; present += kAtOnce)
    CheckAccepted(module, Repeat(pattern, std::min(kAtOnce, limit - present), "", present));
  CheckRefused(module, Repeat(pattern, 1, "", limit),
               Concat("limits.", name, " (", limit, ") is reached"));
}

std::string PodOfSize(std::int64_t bytes) {
  return PodLine("big", Concat(R"("annotations":{"a":")",
                               std::string(static_cast<std::size_t>(bytes), 'x'), "\"}"));
}

std::string Nested(std::size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); }

TEST_CASE("The module holds all that its limits allow at once, and refuses one more of each") {
  MeteredModule module;
  CheckLimit(module, "nodes", 50'000, NodeLine("n#"));
  CheckLimit(module, "groupObjects", 200'000, PodGroupLine("g#", 2));
  CheckLimit(module, "claimsAndVolumes", 1'000'000,
             R"({"kind":"PersistentVolume","metadata":{"name":"v#"}})");
  CheckAccepted(module, Repeat(MemberLine("p#", "g", 55'000), 60'000));
  CheckLimit(module, "pods", 500'000, PodLine("p#"), 60'000);
  CheckLimit(module, "pendingCalls", 300'000, PatchLine("c#", "p#", R"("type":"T")"));
  CheckLimit(module, "reservations", 50'000, ReserveLine("p#", "n#"));
  CheckLimit(module, "expectations", 500'000,
             R"({"op":"expect","namespace":"ml","name":"g","uids":["p#"]})");
  CheckAccepted(module, ConfigureLine(R"("reconcile":"host")"));
  CheckLimit(module, "reconcileKeys", 1'000'000, DeletionLine(PodLine("q#")));

  // Room that is given back can be used again.
  CheckAccepted(module, ConfigureLine(R"("reconcile":"off")") + DeletionLine(PodLine("p0")));
  CheckAccepted(module, Concat(PodLine("new"), PatchLine("c", "new", R"("type":"T")"),
                               ReserveLine("p50000", "n0")));
  const Json stats = ParseLines(module.Call(kStatsLine)).at(0)["value"];
  CHECK(stats["pods"] == 500'000);
  CHECK(stats["pendingCalls"] == 300'000);
  CHECK(stats["reservations"] == 50'000);
}

TEST_CASE("The module takes a message up to each limit, and refuses one past it") {
  MeteredModule module;
  CHECK(module.Grants(64 * kMiB));
  CHECK_FALSE(module.Grants(64 * kMiB + 1));
  CheckAccepted(module, PodOfSize(63 * kMiB));

  const auto check = [&](const auto& message, std::int64_t limit, std::string_view cause) {
    CheckAccepted(module, message(limit));
    module.Call(DeletionLine(PodLine("a")));
    CheckRefused(module, message(limit + 1), cause);
  };
  const auto nested = [](std::int64_t depth) {
    return PodLine("a", R"("junk":)" + Nested(static_cast<std::size_t>(depth)));
  };
  check(nested, 128, "nested more than 128 deep");
  CheckRefused(module, nested(10 * kMiB), "nested more than 128 deep");
  check(
      [](std::int64_t n) {
        return Concat(R"({"kind":"List","items":[)", Repeat(R"({"kind":"Secret"})", n, ","), "]}");
      },
      250'000, "an array may have 250000 elements");
  check([](std::int64_t n) { return PatchLine(Repeat("c", n, ""), "a", R"("type":"T")"); }, 256,
        "id: is longer than 256 bytes");
  check(
      [](std::int64_t n) {
        return PodLine("a", "", "",
                       Concat(R"("conditions":[)", Repeat(R"({"type":"T#"})", n, ","), "]"));
      },
      256, "a pod may have 256 conditions");
  check(
      [](std::int64_t n) {
        return PatchLine("c", "a", Repeat(R"("type":"T#")", n, R"(},{"status":"True",)"));
      },
      64, "a patch may have 64 conditions");
  check(
      [](std::int64_t n) {
        return PatchLine("c", "a", Concat(R"("type":"T","message":")", Repeat("x", n, ""), "\""));
      },
      32 << 10, "is longer than 32 KiB");
}

TEST_CASE("The WASI commands name the command that reads YAML and UTF-16") {
  using namespace std::string_literals;
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"apiVersion: v1\nkind: Pod\n", "YAML"},
      {"\xEF\xBB\xBF\r\n# A comment.\r\nsteps: []\r\n", "YAML"},
      {"object:\n  kind: Pod\ntype: ADDED\n", "YAML"},
      {"---\n{\n  kind: \"Pod\",\n}\n---\n{\n  kind: \"Pod\",\n}\n", "YAML"},
      {"{kind: Pod}\n", "YAML"},
      {"\xFF\xFE{\0}\0\r\0\n\0"s, "UTF-16"},
      {"\xFE\xFF\0{\0}"s, "UTF-16"},
      {"{\0}\0\n\0{\0}\0"s, "UTF-16"},
      {"\0k\0:\0 \0v"s, "UTF-16"},
  };
  for (const auto& [input, form] : cases) {
    CAPTURE(input);
    const MeteredRun stdio = RunMetered("muster-stdio.wasm", input);
    const Lines errors = ParseLines(stdio.output);
    REQUIRE(errors.size() == 1);
    CHECK(errors[0]["message"] == "this is " + form + ", which `muster eval` reads");
    CHECK(stdio.exit_code == 1);
    const MeteredRun sim = RunMetered("muster-sim.wasm", input);
    CHECK(sim.output.ends_with(": this is " + form + ", which `muster simulate` reads\n"));
    CHECK(sim.exit_code == 2);
  }
}

// The program as it is shipped, because a sanitizer cannot start under a cap on memory. The first
// run fills the cache of compiled code, which takes more.
Ran Capped(const std::string& command, std::string_view input, std::int64_t memory) {
  const std::string program = ModulePath("../../bin/muster");
  Run({program, command}, NodeLine("n"));
  return Run({"prlimit", Concat("--data=", memory), "--cpu=30", program, command}, input);
}

TEST_CASE("muster eval refuses what is past a limit within its caps, and serves the next message") {
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x]\n";
  for (int level = 1; level < 30; ++level)
    bomb += Concat("a", level, ": &a", level, " [", Repeat(Concat("*a", level - 1), 8, ","), "]\n");
  const std::string yaml_next = Concat("\n---\n", kStatsLine);
  const std::vector<std::pair<std::string, std::string>> cases = {
      {Concat(PodOfSize(63 * kMiB), kStatsLine), "the message is larger than 63 MiB"},
      {Concat(PodLine("a", R"("junk":)" + Nested(10 * kMiB)), kStatsLine),
       "nested more than 128 deep"},
      {Concat("junk: ", Nested(10 * kMiB), yaml_next), "nested more than 128 deep"},
      {Concat("junk:\n", Repeat("- ", kMiB, ""), yaml_next), "nested more than 128 deep"},
      {Concat("junk: ", std::string(130 * kMiB, 'x'), yaml_next), "a value is larger than 63 MiB"},
      {bomb + yaml_next, "aliases expand to more than ten times the file and 16 MiB"},
  };
  for (const auto& [input, cause] : cases) {
    const Ran ran = Capped("eval", input, 384 * kMiB);
    CAPTURE(cause, ran.err, ran.out);
    const Lines output = ParseLines(ran.out);
    REQUIRE(output.size() == 2);
    CHECK(output[0].value("message", "").ends_with(cause));
    CHECK(output[1]["id"] == "next");
    CHECK(ran.exit_code == 1);
  }
}

// Quadratic work on any of these would take hours, and a tree of the list would not fit.
TEST_CASE("muster eval reads big YAML within its caps") {
  const std::string item = "- {kind: Pod, metadata: {namespace: ml, name: p#, uid: p#}, junk: [" +
                           Repeat("a", 100, ",") + "]}\n";
  const std::string pod = "kind: Pod\nmetadata: {namespace: ml, name: p#, uid: p#}\n";
  const std::vector<std::pair<std::string, int>> cases = {
      {"kind: List\nitems:\n" + Repeat(item, 20'000, ""), 20'000},
      {Repeat(pod, 20'000, "---\n"), 20'000},
      {Repeat(pod, 1) + Repeat("key#: &a# x\nother#: *a#\n", 100'000, ""), 1},
      {std::string(20 * kMiB, '\r') + Repeat(pod, 1), 1},
  };
  for (const auto& [input, pods] : cases) {
    const Ran ran = Capped("eval", Concat(input, "---\n", kStatsLine), 192 * kMiB);
    CAPTURE(input.substr(0, 100), ran.err, ran.out);
    CHECK(ParseLines(ran.out).at(0)["value"]["pods"] == pods);
  }
}

TEST_CASE("muster simulate refuses what is past a limit within its caps") {
  const std::string job =
      "kind: Job\nmetadata: {name: j#}\nspec: {parallelism: #, template: {spec: {containers: "
      "[{}]}}}\n---\n";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {Repeat(job, 1, "", 1) + Repeat(job, 1, "", 500'000),
       "line 5: the model cluster may have 500000 pods"},
      {PodLine("a", "",
               Concat(R"("containers":[)",
                      Repeat(R"({"resources":{"limits":{"a.b/r#":1}}})", 100'000, ","), "]")),
       "a pod or a node may name 256 resources"},
  };
  for (const auto& [input, cause] : cases) {
    const Ran ran = Capped("simulate", input, 192 * kMiB);
    CHECK_THAT(ran.err, Catch::Matchers::EndsWith(cause + "\n"));
    CHECK(ran.exit_code == 2);
  }
}

}  // namespace
}  // namespace muster::test
