#include <csignal>

#include "base/text.h"
#include "cluster/control_plane.h"
#include "files/text_file.h"

namespace muster::test {
namespace {

void CheckReplays(const std::string& file) {
  const Ran ran = Run({ProgramPath(), "replay", file});
  CAPTURE(file, ran.out, ran.err);
  CHECK(ran.exit_code == 0);
}

TEST_CASE("A recording of a real run replays, even after a crash, and holds no secrets") {
  ControlPlane cluster;
  const std::string file = cluster.folder() + "/run.jsonl";
  for (const char* node : {"gpu-1", "gpu-2", "gpu-3"}) cluster.AddNode(node, 1);
  Muster muster(cluster, {"--listen", "127.0.0.1:0", "--gang-timeout", "5s", "--record", file});
  const Process scheduler = StartScheduler(cluster, muster);
  auto gang = GangOf("train", 5, 5);
  for (TestPod& pod : gang) {
    pod = pod.With("/spec/containers/0",
                   R"({"name":"main","image":"trainer","command":["hunter2"],"args":["hunter2"],
      "env":[{"name":"KEY","value":"hunter2"}],"resources":{"limits":{"cpu":"4","nvidia.com/gpu":"1"}}})"_json);
  }
  cluster.Create(gang);
  REQUIRE(
      Eventually([&] { return cluster.Showing("train", "PodScheduled", "Unschedulable") == 5; }));
  cluster.AddNode("gpu-4", 2);
  REQUIRE(Eventually(
      [&] { return cluster.Showing("train", "muster.sched/GroupReady", "Complete") == 5; }));

  const Ran live = Run({"curl", "--silent", "--fail", "--noproxy", "*",
                        "http://" + muster.Address("/extender") + "/live"});
  CHECK(live.out.contains("train-4"));
  CHECK(Run({ProgramPath(), "replay", "-"}, live.out).exit_code == 0);
  muster.Signal(SIGKILL);
  muster.Wait();
  CheckReplays(file);
  const std::string recording = shim::ReadFile(file);
  CHECK(recording.contains("0/3 nodes are available: 3 muster.sched: "));
  CHECK_FALSE(recording.contains("hunter2"));
  CHECK_FALSE(recording.contains(shim::ReadFile(cluster.folder() + "/tokens.csv").substr(0, 32)));
}

TEST_CASE("Recordings rotate under their cap, and each file opens on its own") {
  const ControlPlane cluster;
  const std::string file = cluster.folder() + "/run.jsonl";
  Muster muster(cluster,
                {"--stdio", "--record", file, "--record-size", "1", "--record-files", "3"});
  for (int i = 0; i < 400; ++i) {
    muster.Write(
        TestPod("a")
            .Condition(ConditionOf("Long", "True", "", Concat(i, std::string(10'000, 'x'))))
            .json.dump());
  }
  muster.CloseInput();
  REQUIRE(muster.Wait() == 0);
  for (const std::string& part : {file, file + ".1", file + ".2"}) {
    CHECK(std::filesystem::file_size(part) <= 1 << 20);
    CheckReplays(part);
  }
  CHECK_FALSE(std::filesystem::exists(file + ".3"));
}

TEST_CASE("A full disk stops the recording, and not the writes") {
  ControlPlane cluster;
  const TestPod pod = cluster.Create({TestPod("a")})[0];
  Muster muster(cluster, {"--stdio", "--record", "/dev/full"});
  CHECK(muster.Err().contains(
      "the recording has stopped, and scheduling goes on: cannot write /dev/full: No space"));
  CHECK(muster.Ask(
            {{"op", "enqueue"},
             {"call", {{"type", "pod_binding"}, {"pod", pod.Ref()}, {"node", "n1"}}}})["result"] ==
        "success");
}

}  // namespace
}  // namespace muster::test
