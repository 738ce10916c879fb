// `muster replay --story`, without a cluster.
#include <catch2/matchers/catch_matchers_string.hpp>

#include "files/text_file.h"
#include "support/objects.h"
#include "support/process.h"

namespace muster::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::EndsWith;

std::string Fixture(const std::string& name) {
  return shim::ReadFile(SourcePath("tests/recordings/" + name + ".v1.jsonl"));
}

Ran Story(const std::string& recording, const std::string& job) {
  return Run({ProgramPath(), "replay", "-", "--story", job}, recording);
}

// The snapshot of a module that has seen these pods.
std::string RecordingOf(const std::vector<TestPod>& pods) {
  std::string input;
  for (const TestPod& pod : pods) input += pod.json.dump() + "\n";
  const Ran ran = Run({ProgramPath(), "eval"}, input + R"({"op":"snapshot","id":"s","page":0})");
  std::string recording = "{\"format\":\"muster-recording\",\"version\":2,\"startedAt\":0}\n";
  for (const Json& line : ParseLines(ran.out)) {
    if (line["out"] == "reply") recording += line["value"].dump() + "\n";
  }
  return recording;
}

TEST_CASE("A recording of version 1 tells a job's story") {
  const Ran stuck = Story(Fixture("stuck-gang"), "train");
  CHECK(stuck.out ==
        "TIME                   AFTER   EVENT       DETAIL\n"
        "2026-12-25T07:14:30Z   0s      created     5 pods\n"
        "2026-12-25T07:14:32Z   2s      waits       DoesNotFit: 3 of 5 placed; 2 do not fit: "
        "Insufficient nvidia.com/gpu\n"
        "2026-12-25T07:14:51Z   21s     bound       5 pods on gpu-1, gpu-2, gpu-3, gpu-4\n"
        "2026-12-25T07:14:52Z   22s     last seen   5 pods bound, 0 waiting\n");
  CHECK(stuck.exit_code == 0);
  CHECK_THAT(Story(Fixture("rival-gangs"), "ml/serving").out,
             ContainsSubstring("found bound") && ContainsSubstring("deleted       serving-1") &&
                 ContainsSubstring("Degraded"));
  CHECK_THAT(Story(Fixture("calls-in-flight"), "a").out,
             ContainsSubstring("Unschedulable: no room"));
}

TEST_CASE("A story ends where the recording is cut off, or differs, and says so") {
  std::string recording = Fixture("stuck-gang");
  const Ran cut = Story(recording.substr(0, recording.size() / 2), "train");
  CHECK_THAT(cut.out, EndsWith("0 pods bound, 5 waiting\n"));
  CHECK_THAT(cut.err, ContainsSubstring("is cut off"));

  recording.replace(recording.find("\"hash\":\"", recording.size() / 2) + 8, 4, "0000");
  const Ran differs = Story(recording, "train");
  CHECK_THAT(differs.out, EndsWith("0 pods bound, 5 waiting\n"));
  CHECK_THAT(differs.err, EndsWith("The story ends there.\n"));
  CHECK(differs.exit_code == 1);
}

TEST_CASE("A name that fits no job, or several, gives the candidates") {
  const std::string recording =
      RecordingOf({TestPod("train-0").Gang("train", 2), TestPod("train"), TestPod("web"),
                   TestPod("other").Gang("train", 2).With("/metadata/namespace", "nlp")});
  const Ran several = Story(recording, "train");
  CHECK(several.err ==
        "muster: \"train\" could be any of muster:ml/train, pod:ml/train, nlp/train\n");
  CHECK(several.exit_code == 1);
  CHECK_THAT(Story(recording, "muster:ml/train").out, ContainsSubstring("train-0"));
  CHECK_THAT(Story(recording, "web-0").err, EndsWith("no job \"web-0\"; like it are ml/web\n"));
  CHECK_THAT(Story(recording, "x").err, EndsWith("pod:ml/train, ml/web, nlp/train\n"));
}

}  // namespace
}  // namespace muster::test
