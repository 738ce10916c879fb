// What the release did, every build still does.
#include <algorithm>
#include <set>
#include <sstream>

#include "base/text.h"
#include "files/text_file.h"
#include "module/instance.h"
#include "protocol/digest.h"
#include "released/comparison.h"
#include "runtime/sandbox.h"
#include "support/process.h"

namespace muster::test {
namespace {

namespace fs = std::filesystem;
using Texts = std::vector<std::string>;

const fs::path kRelease = SourcePath("tests/released/b72e8aa");
// How this build is asked to simulate as the release did.
const Texts kSimulate = {"simulate", "--no-planning", "-o", "json"};

Json ReadJson(const fs::path& file) { return Json::parse(shim::ReadFile(file)); }
Json AllCorrections() { return ReadJson(SourcePath("tests/released/corrections.json")); }

// In order, and by their paths within the release.
std::set<std::string> FilesIn(std::string_view folder) {
  std::set<std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(kRelease / folder)) {
    if (entry.is_regular_file()) files.insert(entry.path().lexically_relative(kRelease));
  }
  REQUIRE_FALSE(files.empty());
  return files;
}

void CheckAgainstRelease(const std::string& file, const Json& released, const Json& now) {
  Lines corrections;
  for (const Json& correction : AllCorrections()) {
    if (correction.at("file") == file) corrections.push_back(correction);
  }
  for (const std::string& departure : Departures(released, now, corrections))
    FAIL_CHECK(file << ": " << departure);
}

struct Transcript {
  explicit Transcript(const std::string& file) {
    std::istringstream lines(shim::ReadFile(kRelease / file));
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with("> ")) {
        inputs.push_back(line.substr(2) + "\n");
        outputs.emplace_back();
      } else if (line.starts_with("< ")) {
        outputs.back() += line.substr(2) + "\n";
      }
    }
  }

  Texts inputs;  // One for each call.
  Texts outputs;
};

std::string Joined(const Texts& texts) {
  std::string whole;
  for (const std::string& text : texts) whole += text;
  return whole;
}

// All lines in one array, each with the number of its call.
Json NumberedLines(const Texts& outputs) {
  Json lines = Json::array();
  for (std::size_t call = 0; call < outputs.size(); ++call) {
    for (Json& line : ParseLines(outputs[call])) {
      line["call"] = call;
      lines.push_back(line);
    }
  }
  return lines;
}

// `run` makes the calls on a new instance.
void CheckTranscripts(const std::function<Texts(Texts calls)>& run) {
  for (const std::string& file : FilesIn("transcripts")) {
    const Transcript transcript(file);
    CheckAgainstRelease(file, NumberedLines(transcript.outputs),
                        NumberedLines(run(transcript.inputs)));
  }
}

TEST_CASE("The release's folder is never rewritten") {
  Digest digest;
  for (const std::string& file : FilesIn("")) {
    const std::string bytes = shim::ReadFile(kRelease / file);
    digest.Add(Concat(file, " ", bytes.size(), "\n")).Add(bytes);
  }
  CHECK(digest.Hex() == "4a56267520195be4");
}

TEST_CASE("Each correction is of a released result") {
  std::set<std::string> results = FilesIn("transcripts");
  results.merge(FilesIn("printed"));
  const auto is_of_one = [&](const Json& correction) {
    return results.contains(correction.at("file"));
  };
  CHECK(std::ranges::all_of(AllCorrections(), is_of_one));
}

TEST_CASE("The released transcripts hold on the native core") {
  CheckTranscripts([](Texts calls) {
    Instance instance;
    for (std::string& call : calls) call = instance.Call(call);
    return calls;
  });
}

TEST_CASE("The released transcripts hold on muster.wasm") {
  const shim::Sandbox sandbox(ModulePath("muster.wasm"), {});
  CheckTranscripts([&](Texts calls) {
    const auto module = sandbox.Instantiate();
    for (std::string& call : calls) call = module->Call({call}).value();
    return calls;
  });
}

TEST_CASE("The released transcripts hold on the web build") {
  CheckTranscripts([](const Texts& calls) {
    const Ran ran =
        Run({SourcePath(".tools/node/bin/node"), SourcePath("tests/released/web_calls.mjs")},
            Joined(calls));
    CAPTURE(ran.err);
    REQUIRE(ran.exit_code == 0);
    return Json::parse(ran.out).get<Texts>();
  });
}

TEST_CASE("The released transcripts hold on muster-stdio.wasm") {
  const shim::Sandbox sandbox(ModulePath("muster-stdio.wasm"), {});
  const Scratch scratch;
  for (const std::string& file : FilesIn("transcripts")) {
    const Transcript transcript(file);
    const std::string expected = Joined(transcript.outputs);
    CHECK(sandbox.Run({.input = scratch.Write("in", Joined(transcript.inputs)),
                       .output = scratch.Path("out")}) ==
          (expected.contains(R"("out":"error")") ? 1 : 0));
    // A stream shows no calls, and counts lines from its start.
    Json released = ParseLines(expected);
    for (Json& line : released) line.erase("line");
    CheckAgainstRelease(file, released, ParseLines(shim::ReadFile(scratch.Path("out"))));
  }
}

// Without the versions, which only count the model's writes.
Json PodsByName(const Json& list) {
  Json pods = Json::object();
  for (Json pod : list.at("items")) {
    Json& metadata = pod["metadata"];
    metadata.erase("resourceVersion");
    pods[metadata.value("namespace", "") + "." + metadata.value("name", "")] = pod;
  }
  return pods;
}

Json HowItEnded(int exit_code, const Json& list) {
  return {
      {"exitCode", exit_code}, {"podCount", list.at("items").size()}, {"pods", PodsByName(list)}};
}

TEST_CASE("The released scenarios end as they did") {
  for (const Json& run : ReadJson(kRelease / "runs.json")) {
    Texts command = kSimulate;
    command.insert(command.begin(), ProgramPath());
    for (const std::string file : run["files"]) command.push_back(kRelease / file);
    const Ran ran = Run(command);
    const std::string printed = run["printed"];
    CAPTURE(printed, ran.err);
    REQUIRE_FALSE(ran.out.empty());
    CheckAgainstRelease(printed, HowItEnded(run["exitCode"], ReadJson(kRelease / printed)),
                        HowItEnded(ran.exit_code, Json::parse(ran.out)));
  }
}

}  // namespace
}  // namespace muster::test
