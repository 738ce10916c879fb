// The `muster` program as a whole.
#include <iostream>
#include <thread>

#include "base/text.h"
#include "bench/guest.h"
#include "bench/upstream.h"
#include "cluster/jobs.h"
#include "files/text_file.h"
#include "support/history.h"

namespace muster::bench {
namespace {

using namespace std::chrono_literals;

// In nanoseconds. It polls at a steady pace, which keeps the error small.
double TimeProgram(const std::vector<std::string>& command,
                   const std::vector<std::string>& environment = {}) {
  return Time([&] {
    test::Process program(command, environment);
    while (program.Running()) std::this_thread::sleep_for(200us);
    if (program.Wait() != 0) FAIL(program.Err());
  });
}

TEST_CASE("start") {
  const test::Scratch scratch;
  const std::string query =
      scratch.Write("query.json", R"({"op":"query","id":"1","what":"stats"})");
  const auto start_with = [&](const std::string& cache) {
    return TimeProgram({test::ProgramPath(), "eval", query},
                       {"XDG_CACHE_HOME=" + scratch.Path(cache)});
  };
  int starts = 0;
  Compare("The start of muster eval",
          {{"From the cache", [&] { return start_with("kept"); }},
           {"Compiling", [&] { return start_with(Concat("new-", ++starts)); }}},
          9);
}

TEST_CASE("eval") {
  constexpr int kPods = 10'000;
  constexpr int kEvents = 3 * kPods;
  const std::string shape = "running";
  Upstream upstream;
  std::string events;
  for (const char* type : {"ADDED", "MODIFIED", "DELETED"}) {
    for (int i = 0; i < kPods; ++i) events += Event(type, upstream.Pod(shape, i));
  }
  const test::Scratch scratch;
  const std::string file = scratch.Write("events.jsonl", events);
  const auto eval = [&] { return TimeProgram({test::ProgramPath(), "eval", file}) / kEvents; };
  Compare(Concat("A watch event of ", events.size() / kEvents, " bytes"),
          {{"muster eval", eval},
           InGo("Go's json.Unmarshal", "plain-json", 1000, shape),
           InGo("Go's protobuf Unmarshal", "plain-protobuf", 1000, shape)},
          15);
}

// MUSTER_BASELINE names the program of another build, to compare with.
void CompareSimulations(int gpus_of_node, int gpus_of_pod, int rounds) {
  std::string objects;
  for (int i = 0; i < 500; ++i)
    objects += test::GpuNode(Concat("n", i), gpus_of_node).dump() + "\n";
  for (int i = 0; i < 1000; ++i) {
    for (const test::TestPod& pod : test::Trainers(Concat("job", i), 8, 8, gpus_of_pod))
      objects += pod.json.dump() + "\n";
  }
  const test::Scratch scratch;
  const std::string file = scratch.Write("scenario.json", objects);
  const auto with = [&](const std::string& name, const std::string& program) {
    return Contender{name, [=] { return TimeProgram({program, "simulate", file}); }};
  };
  std::vector contenders = {with("This build", test::ProgramPath())};
  if (const std::string other = shim::Environment("MUSTER_BASELINE"); !other.empty())
    contenders.push_back(with("The baseline", other));
  Compare(Concat("muster simulate: 8,000 pods in gangs of 8 on 500 nodes, with room for ",
                 500 * (gpus_of_node / gpus_of_pod)),
          contenders, rounds);
}

TEST_CASE("simulate") {
  CompareSimulations(16, 1, 3);
  CompareSimulations(8, 8, 3);
}

TEST_CASE("service") {
  constexpr std::int64_t kNodes = 100;
  std::cout << "10,000 jobs over four days, offered at 90 % of 100 nodes\n";
  const test::Scratch scratch;
  const auto jobs = test::MakeUpJobs(10'000, kNodes, 90);
  const test::Ran ran = test::Run({test::ProgramPath(), "simulate", "-o", "json", "-", "--jobs",
                                   scratch.Write("jobs.csv", test::JobsAsCsv(jobs))},
                                  test::GpuNodesAsJson(kNodes));
  const test::Json report = test::Json::parse(ran.out).at("policies").at(0);
  const test::Service easy = test::EasyBackfill(jobs, kNodes * test::kGpusOfNode);
  PrintFigure("GPU use", report.at("gpuUse"), "%");
  PrintFigure("EASY on one pool", easy.gpu_use, "%");
  PrintFigure("Mean wait", report.at("waits").at("mean"), "s");
  PrintFigure("EASY on one pool", easy.mean_wait, "s");
}

TEST_CASE("history") {
  constexpr std::int64_t kNodes = 100;
  const test::Scratch scratch;
  const std::string nodes = scratch.Write("nodes.json", test::GpuNodesAsJson(kNodes));
  const auto playing = [&](std::int64_t jobs, std::int64_t gpus_of_pod) {
    const std::string name = Concat(jobs, " jobs in pods of up to ", CountOf(gpus_of_pod, "GPU"));
    const std::string file =
        scratch.Write(name, test::JobsAsCsv(test::MakeUpJobs(jobs, kNodes, 90), gpus_of_pod));
    const std::vector<std::string> command = {test::ProgramPath(), "simulate", nodes, "--jobs",
                                              file};
    return Contender{name, [=] { return TimeProgram(command); }};
  };
  Compare("A history on 100 nodes",
          {playing(10'000, 8), playing(1000, 8), playing(100'000, 8), playing(10'000, 1)}, 3);
}

}  // namespace
}  // namespace muster::bench
