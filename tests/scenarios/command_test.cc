// `muster simulate` as people run it.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "files/text_file.h"
#include "runtime/sandbox.h"
#include "scenarios/simulate.h"
#include "support/process.h"

namespace muster::test {
namespace {

using Catch::Matchers::ContainsSubstring;

const std::string kSnapshot = SourcePath("tests/scenarios/what-if/snapshot.json");
const std::string kJob = SourcePath("tests/scenarios/what-if/job.yaml");

// One that is about a single mode configures it.
TEST_CASE("Every scenario holds, with nothing left out of the model") {
  const bool plans = GENERATE(true, false);
  int scenarios = 0;
  for (const auto& file : std::filesystem::directory_iterator(SourcePath("tests/scenarios"))) {
    if (file.path().extension() != ".yaml" && file.path().extension() != ".json") continue;
    if (!plans && shim::ReadFile(file.path()).contains("configure: {planning: ")) continue;
    ++scenarios;
    const Ran ran = plans ? Simulate({file.path()}) : Simulate({"--no-planning", file.path()});
    CAPTURE(plans, file.path(), ran.out, ran.err);
    CHECK(ran.exit_code == 0);
    CHECK(ran.out.ends_with(" held.\n"));
    CHECK(!ran.out.contains("note:"));
  }
  CHECK(scenarios >= 12);
}

TEST_CASE("Who counts in a gang, and which node is cooler, does not depend on planning") {
  for (const std::string name :
       {"deployment-rollout", "new-revision", "plain-pods-one-succeeded", "ray-waits-for-head",
        "statefulset-grows", "succeeded-pod-collected", "wide-limit"}) {
    for (const std::string planning : {"true", "false"}) {
      const Ran ran = Simulate({"-", SourcePath("tests/scenarios/" + name + ".yaml")},
                               "configure: {planning: " + planning + "}");
      CAPTURE(name, planning, ran.out, ran.err);
      CHECK(ran.exit_code == 0);
    }
  }
}

TEST_CASE("The examples in the manual are what the program reads and prints") {
  const std::string manual = shim::ReadFile(SourcePath("docs/what-if.md")) +
                             shim::ReadFile(SourcePath("docs/scenarios.md"));
  const std::string scenario = SourcePath("tests/scenarios/gang-waits-for-room.yaml");
  for (const std::string& text :
       {shim::ReadFile(scenario), Simulate({scenario}).out, Simulate({kSnapshot, kJob}).out}) {
    CAPTURE(text);
    CHECK((!text.empty() && manual.contains(text)));
  }
}

TEST_CASE("muster-sim.wasm needs no more than a scenario on its input") {
  const Scratch scratch;
  const std::string scenario = SourcePath("tests/scenarios/pod-group.json");
  const shim::Sandbox sandbox(ModulePath("muster-sim.wasm"), {});
  CHECK(sandbox.Run({.input = scenario, .output = scratch.Path("out")}) == 0);
  CHECK(shim::ReadFile(scratch.Path("out")) == Simulate({scenario}).out);
}

TEST_CASE("A what-if says what is missing, or where the pods would go") {
  const Ran missing = Simulate({"-", kJob}, shim::ReadFile(kSnapshot));
  CHECK(missing.exit_code == 0);
  CHECK_THAT(missing.out, ContainsSubstring("needs room for 4 pods with 2 nvidia.com/gpu each"));

  const Ran fits = Simulate({kSnapshot, "-", kJob}, "delete: {pod: ml/notebook}\n");
  CHECK_THAT(fits.out, ContainsSubstring("ml/finetune: 4 pods bound to gpu-1 (2), gpu-2 (2)\n"));
}

TEST_CASE("The final pods are a List that can be read again, dated from the newest timestamp") {
  const Ran ran = Simulate({"-o", "json", "--trace", "--no-planning", kSnapshot, kJob});
  CHECK_THAT(ran.out, ContainsSubstring(R"("creationTimestamp":"2026-03-02T14:02:00Z")"));
  CHECK_THAT(ran.err, ContainsSubstring("\n> {\"op\":\"reserve\""));
  CHECK_THAT(ran.err, ContainsSubstring("\n< {\"out\":\"finished\""));
  const Ran again = Simulate({}, ran.out + R"({"assert":{"pods":6,"unschedulable":4}})");
  CAPTURE(again.err);
  CHECK(again.exit_code == 0);
}

TEST_CASE("A watch counts as the state in which it ends") {
  const auto pod = [](const std::string& name, const std::string& node = "") {
    return R"({"kind":"Pod","metadata":{"name":")" + name + R"(","uid":")" + name +
           R"("},"spec":{"schedulerName":"other","containers":[{}],"nodeName":")" + node + "\"}}\n";
  };
  const auto event = [](const std::string& type, const std::string& object) {
    return R"({"object":)" + object + R"(,"type":")" + type + "\"}\n";
  };
  const Ran ran = Simulate(
      {}, event("ADDED", pod("a")) + pod("b") + pod("c") + event("MODIFIED", pod("a", "n1")) +
              pod("b", "n1") + event("DELETED", pod("c")) + event("DELETED", pod("unseen")) +
              event("BOOKMARK", "{}") + event("ERROR", R"({"kind":"Status","code":410})") +
              R"({"assert":{"pods":2,"bound":2}})" + event("DELETED", pod("a")) +
              R"({"assert":{"pods":1}})");
  CHECK_THAT(ran.out + ran.err, ContainsSubstring("2 assertions held"));
  CHECK_THAT(ran.out, ContainsSubstring("applied 2 Pods"));
  CHECK_THAT(ran.out, ContainsSubstring("the watch ended with an error"));
}

TEST_CASE("Failures and errors name the user's file and line") {
  const Scratch scratch;
  const auto run = [&](std::string_view yaml) {
    return Simulate({kSnapshot, kJob, scratch.Write("steps.yaml", yaml)});
  };
  const std::string place = scratch.Path("steps.yaml") + ", line 4: ";
  const Ran failed =
      run("# A comment.\nsteps:\n- settle\n- assert: {job: ml/finetune, bound: 4}\n");
  CHECK(failed.exit_code == 1);
  CHECK(failed.err == "FAILED " + place + "job ml/finetune: bound: expected 4, actual 0\n");

  const Ran misspelt = run("steps:\n- assert:\n    job: ml/finetune\n    bund: 4\n");
  CHECK(misspelt.exit_code == 2);
  CHECK_THAT(misspelt.err, ContainsSubstring(place + "steps[0].assert.bund: unknown field"));

  const Ran absent = Simulate({kSnapshot, scratch.Path("absent.yaml")});
  CHECK(absent.exit_code == 2);
  CHECK_THAT(absent.err, ContainsSubstring("cannot read " + scratch.Path("absent.yaml")));

  CHECK(Simulate({"-", kJob}).err == "muster: standard input has no objects or steps\n");

  const Ran cut = Simulate({scratch.Write("cut.json", "{\"kind\":\"List\",\n\"items\":["), kJob});
  CHECK_THAT(cut.err, ContainsSubstring("cut.json, line 2: items[0]: the message ends"));
}

}  // namespace
}  // namespace muster::test
