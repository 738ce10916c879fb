// `muster simulate --jobs`.
#include "support/history.h"

#include <array>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/text.h"
#include "files/text_file.h"
#include "scenarios/simulate.h"
#include "support/json.h"

namespace muster::test {
namespace {

using Catch::Matchers::ContainsSubstring;

const std::string kHeader = "name,submit,duration,pods,gpus\n";

// In this process, and so under the sanitizers.
Ran Play(const std::string& scenario, const std::string& jobs,
         std::vector<std::string_view> arguments = {}) {
  const std::string scenario_size = Concat(scenario.size());
  const std::string jobs_size = Concat(jobs.size());
  arguments.insert(arguments.end(), {"--file", scenario_size, "s", "--jobs", jobs_size, "j"});
  return SimulateJson(scenario + jobs, arguments);
}

Json Report(const std::string& scenario, const std::string& jobs) {
  const Ran ran = Play(scenario, jobs, {"-o", "json"});
  INFO(ran.err);
  REQUIRE(ran.exit_code == 0);
  return Json::parse(ran.out)["policies"][0];
}

// The model takes some milliseconds to bind a pod.
std::int64_t Whole(const Json& number) { return std::llround(number.get<double>()); }

std::string Times(const Json& report) {
  std::string text;
  for (const Json& job : report["jobs"]) {
    text += job["name"].get<std::string>();
    text +=
        job.contains("end") ? Concat(" ", Whole(job["start"]), "-", Whole(job["end"]), "; ") : "; ";
  }
  return text;
}

TEST_CASE("A job ends its duration after it starts, and the report adds the jobs up") {
  const Json report =
      Report(GpuNodesAsJson(2), kHeader + "b,1100,200,2,8\na,1000,300,1,8\na,1600,400,1,1\n");
  CHECK(Times(report) == "b 1300-1500; a 1000-1300; a 1600-2000; ");
  CHECK(report["jobs"][0]["nodes"] == R"({"gpu-1":1,"gpu-2":1})"_json);
  CHECK(Whole(report["span"]) == 1000);
  CHECK(Whole(10 * report["gpuUse"].get<double>()) == 375);
  CHECK(report["gpus"][1] == R"({"at":1300,"used":16,"total":16})"_json);
  CHECK(Whole(report["waits"]["mean"]) == 67);
  CHECK(Whole(report["waits"]["median"]) == 0);
  CHECK(Whole(report["waits"]["p95"]) == 200);
  CHECK(report["waitsBySize"][2]["label"] == "9 to 32 GPUs");
  CHECK(Whole(report["waitsBySize"][2]["worst"]) == 200);
}

TEST_CASE("Jobs of one second keep the order of the file, unless one has a higher priority") {
  const std::string jobs =
      "name,submit,duration,pods,gpus,priority\nfirst,0,100,1,8\nz,5,100,1,8\ny,5,100,1,8\nx,9,100,"
      "1,8,1\n";
  CHECK(Times(Report(GpuNodesAsJson(1), jobs)) == "first 0-100; z 200-300; y 300-400; x 100-200; ");
}

TEST_CASE("A job's pods state its gang, its queue and its run time") {
  const Ran ran = Play(GpuNodesAsJson(1) + R"({"configure":{"queues":[{"name":"default"}]}})",
                       "name,submit,duration,pods,gpus,run-time,queue\nA job,0,9,1,1,1.5h,default",
                       {"--trace"});
  CHECK_THAT(ran.out, ContainsSubstring(
                          R"("labels":{"muster.sched/group":"0000001-a-job","muster.sched/queue":)"
                          R"("default"},"annotations":{"muster.sched/min-count":"1",)"
                          R"("muster.sched/run-time":"90m"})"));
  CHECK_THAT(ran.out,
             ContainsSubstring(R"(2025-01-01T00:00:00Z","status":"True","type":"PodScheduled")"));
}

TEST_CASE("A job is in its queue if the settings have that, and runs all the same if not") {
  const std::string jobs =
      "name,submit,duration,pods,gpus,queue\na,0,100,1,4,vision\nb,0,100,1,4,vision\n";
  const auto with_queue = [](std::string_view name) {
    return Concat(GpuNodesAsJson(1), R"({"configure":{"queues":[{"name":")", name,
                  R"(","namespaces":["team-*"],"limit":{"nvidia.com/gpu":4}}]}})");
  };
  CHECK(Times(Report(GpuNodesAsJson(1), jobs)) == "a 0-100; b 0-100; ");
  CHECK(Times(Report(with_queue("vision"), jobs)) == "a 0-100; b 100-200; ");
  CHECK_THAT(Play(with_queue("visoin"), jobs).out,
             ContainsSubstring("2 of 2") && ContainsSubstring("there is no queue \"vision\""));
}

TEST_CASE("A job that loses a pod starts again, and counts as evicted") {
  const Json report = Report(GpuNodesAsJson(3) + R"({"advance":"30m"} {"delete":{"node":"gpu-1"}})",
                             kHeader + "a,0,1h,2,8\n");
  CHECK(Times(report) == "a 1801-5401; ");
  CHECK(report["evictions"] == 1);
  CHECK(Whole(report["gpuHoursLost"]) == 8);
  CHECK(report["jobs"][0]["evicted"][0]["nodes"].contains("gpu-1"));
  CHECK(report["gpus"].back()["total"] == 16);
}

TEST_CASE("A job that never runs is named with its reason, and holds nobody up") {
  const std::string jobs = kHeader + "huge,0,60,3,8\nsmall,10,60,1,1\n";
  const Ran text = Play(GpuNodesAsJson(2), jobs);
  CHECK_THAT(text.out, ContainsSubstring("Jobs finished   1 of 2"));
  CHECK_THAT(text.out, ContainsSubstring("huge       never fits"));
  const Ran csv = Play(GpuNodesAsJson(2), jobs, {"-o", "csv"});
  CHECK(csv.out.starts_with("name,submit,start,end\nhuge,0,,\nsmall,10,10.0"));
  CHECK(csv.err == "note: the waits leave out 1 job that never ran\n");
}

TEST_CASE("The column gpus counts the GPUs that the nodes have, tainted or not") {
  const std::string node =
      R"({"kind":"Node","metadata":{"name":"n"},"status":{"capacity":{"amd.com/gpu":4}},)"
      R"("spec":{"taints":[{"key":"amd.com/gpu","effect":"NoSchedule"}]}})";
  CHECK(Times(Report(node, kHeader + "a,0,10,1,4\nb,0,10,1,4\n")) == "a 0-10; b 10-20; ");
  CHECK_THAT(Play("", kHeader + "a,0,10,1,4\n").err, ContainsSubstring("there are no nodes"));
}

TEST_CASE("Without planning, all jobs still run") {
  const Ran ran = Play(GpuNodesAsJson(8), JobsAsCsv(MakeUpJobs(60, 8, 90)), {"--no-planning"});
  CHECK_THAT(ran.out + ran.err, ContainsSubstring("60 of 60"));
}

std::string Entry(std::int64_t second, const std::string& type, const Json& object) {
  const Json clock = {{"op", "clock"}, {"now", (1'000'000 + second) * 1000}};
  return Json({{"in", {clock, {{"type", type}, {"object", object}}}}}).dump() + "\n";
}

Json RecordedPod(const std::string& name, const std::string& node = "") {
  Json pod =
      R"({"kind":"Pod","metadata":{"namespace":"ml","annotations":{"muster.sched/min-count":"2"}},
    "spec":{"schedulerName":"muster","nodeSelector":{"pool":"a"},"tolerations":[{"operator":"Exists"}],
    "containers":[{"resources":{"requests":{"nvidia.com/gpu":"4"}}}]}})"_json;
  pod["metadata"].update(
      {{"name", name}, {"uid", name}, {"labels", {{"muster.sched/group", name.substr(0, 1)}}}});
  pod["spec"]["nodeName"] = node;
  return pod;
}

TEST_CASE("A recording is a history, with its own nodes or with others") {
  Json node = R"({"kind":"Node","metadata":{"name":"n","labels":{"pool":"a"}},
    "spec":{"taints":[{"key":"k","effect":"NoSchedule"}]},"status":{"allocatable":{"nvidia.com/gpu":"8"}}})"_json;
  std::string recording = R"({"format":"muster-recording","version":2,"startedAt":1000000000})"
                          "\n";
  recording += Entry(0, "ADDED", node) + Entry(0, "ADDED", RecordedPod("running", "n"));
  for (const std::string pod : {"a0", "a1"}) recording += Entry(10, "ADDED", RecordedPod(pod));
  recording +=
      Entry(20, "ADDED", RecordedPod("given-up")) + Entry(30, "DELETED", RecordedPod("given-up"));
  recording += Entry(100, "DELETED", RecordedPod("running", "n"));
  for (const std::string pod : {"a0", "a1"})
    recording += Entry(150, "MODIFIED", RecordedPod(pod, "n"));
  recording +=
      Entry(160, "DELETED", RecordedPod("a0", "n")) + Entry(161, "ADDED", RecordedPod("a2", "n"));
  recording +=
      Entry(170, "DELETED", RecordedPod("a2", "n")) + Entry(200, "DELETED", RecordedPod("a1", "n"));
  recording += R"({"in":[{"op":"clo)";

  CHECK(Times(Report("", recording)) == "a 1000100-1000150; ");
  CHECK_THAT(Play("", recording).out, ContainsSubstring("1 job deleted before starting"));
  node["metadata"]["name"] = "other";
  CHECK(Times(Report(node.dump(), recording)) == "a 1000010-1000060; ");
  node["metadata"]["labels"]["pool"] = "b";
  CHECK(Times(Report(node.dump(), recording)) == "a; ");
  CHECK_THAT(SimulateJson(recording).err, ContainsSubstring("this is a recording"));
}

TEST_CASE("The release's recordings can be played") {
  const Ran ran =
      Simulate({"--jobs", SourcePath("tests/recordings/rival-gangs.v1.jsonl"), "-o", "csv"});
  CHECK(ran.exit_code == 0);
  CHECK_THAT(ran.out, ContainsSubstring("\nurgent,1767621634,"));
}

const std::string kNodes = SourcePath("docs/examples/history/nodes.yaml");
const std::string kJobs = SourcePath("docs/examples/history/jobs.csv");

TEST_CASE("The manual's history is what the program reads and prints") {
  const std::string manual = shim::ReadFile(SourcePath("docs/what-if.md"));
  for (const std::string& text : {shim::ReadFile(kJobs), Simulate({kNodes, "--jobs", kJobs}).out}) {
    CAPTURE(text);
    CHECK((!text.empty() && manual.contains(text)));
  }
}

TEST_CASE("A history may be in UTF-16, and the nodes on standard input") {
  const Scratch scratch;
  std::string wide = "\xFF\xFE";
  for (const char c : shim::ReadFile(kJobs)) wide += {c, '\0'};
  const Ran ran = Simulate({"--jobs", scratch.Write("wide.csv", wide)}, shim::ReadFile(kNodes));
  CHECK(ran.out == Simulate({kNodes, "--jobs", kJobs}).out);
}

TEST_CASE("Two settings are compared side by side") {
  const Scratch scratch;
  const std::string usual = scratch.Write("usual.yaml", "# Nothing.\n");
  const std::string slow = scratch.Write("slow.yaml", "qps: 0.01\nburst: 1\n");
  const auto compare = [&](std::vector<std::string> more) {
    more.insert(more.end(), {"--settings", usual, "--settings", slow, kNodes, "--jobs", kJobs});
    return Simulate(more);
  };
  const Json policies = Json::parse(compare({"-o", "json"}).out)["policies"];
  CHECK(policies[1]["settings"] == slow);
  CHECK(Whole(policies[0]["waits"]["median"]) == 0);
  CHECK(Whole(policies[1]["waits"]["median"]) >= 100);
  CHECK_THAT(compare({}).out, ContainsSubstring(usual + "  " + slow + "\nJobs finished   5 of 5 "));
  CHECK(compare({"-o", "csv"}).out.starts_with("name,submit,start,end,settings\n"));

  const Ran misspelt =
      Simulate({kNodes, "--settings", scratch.Write("bad.yaml", "qps: 1\nbrust: 1")});
  CHECK(misspelt.exit_code == 2);
  CHECK_THAT(misspelt.err, ContainsSubstring("bad.yaml, line 2: brust: unknown field"));
  CHECK_THAT(Simulate({kNodes, "--settings", usual, "--settings", slow}).err,
             ContainsSubstring("needs --jobs"));
}

TEST_CASE("A long history draws a bar on a terminal, and erases it") {
  const std::string input = GpuNodesAsJson(8);
  const std::string jobs = JobsAsCsv(MakeUpJobs(60, 8, 90));
  const std::array sizes = {Concat(input.size()), Concat(jobs.size())};
  std::string shown;
  Millis now = 0;
  sim::RunCommand(
      std::vector<std::string_view>{"--bar", "--file", sizes[0], "s", "--jobs", sizes[1], "j"},
      {.read = [&](const auto& sink) { return sink(input + jobs), true; },
       .out = [](std::string_view /*text*/) {},
       .err = [&](std::string_view text) { shown += text; },
       .clock = [&] { return now += kSecond; }});
  CHECK_THAT(shown, ContainsSubstring("#.") && ContainsSubstring(" of 60 jobs have ended\x1b[K\r"));
  CHECK(shown.ends_with("\r\x1b[K"));
}

}  // namespace
}  // namespace muster::test
