#include <algorithm>
#include <fstream>
#include <sstream>

#include "files/text_file.h"
#include "module/instance.h"
#include "runtime/sandbox.h"
#include "support/json.h"
#include "support/process.h"

namespace muster::test {
namespace {

// Each "> " line is one call, and the "< " lines after it are that call's whole output.
struct Transcript {
  explicit Transcript(const std::filesystem::path& file) : path(file), text(shim::ReadFile(file)) {}

  // The transcript as `call` would have it.
  std::string Replay(const std::function<std::string(const std::string&)>& call) const {
    std::string replayed;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
      if (!line.starts_with("< ")) replayed += line + "\n";
      if (!line.starts_with("> ")) continue;
      std::istringstream output(call(line.substr(2) + "\n"));
      for (std::string out; std::getline(output, out);) replayed += "< " + out + "\n";
    }
    return replayed;
  }

  [[nodiscard]] std::string Side(std::string_view marker) const {
    std::string side;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with(marker)) side += line.substr(2) + "\n";
    }
    return side;
  }

  std::filesystem::path path;
  std::string text;
};

std::vector<Transcript> Transcripts() {
  std::vector<Transcript> transcripts;
  for (const auto& file : std::filesystem::directory_iterator(SourcePath("abi/transcripts")))
    transcripts.emplace_back(file.path());
  REQUIRE_FALSE(transcripts.empty());
  return transcripts;
}

// In a transcript, lines count within each call; in a stream, from its start.
Lines WithoutLineNumbers(std::string_view output) {
  Lines lines = ParseLines(output);
  for (Json& line : lines) line.erase("line");
  return lines;
}

TEST_CASE("The transcripts hold on the native core") {
  for (const Transcript& transcript : Transcripts()) {
    Instance instance;
    const std::string replayed = transcript.Replay(
        [&](const std::string& input) { return std::string(instance.Call(input)); });
    if (!shim::Environment("MUSTER_REWRITE_TRANSCRIPTS").empty())
      std::ofstream(transcript.path) << replayed;
    CHECK(replayed == transcript.text);
  }
}

TEST_CASE("The transcripts hold on muster.wasm") {
  const shim::Sandbox sandbox(ModulePath("muster.wasm"), {});
  for (const Transcript& transcript : Transcripts()) {
    const auto module = sandbox.Instantiate();
    CHECK(transcript.Replay([&](const std::string& input) {
      return std::string(module->Call({input}).value());
    }) == transcript.text);
  }
}

TEST_CASE("The transcripts hold on muster-stdio.wasm, which gives the same bytes as muster eval") {
  const shim::Sandbox sandbox(ModulePath("muster-stdio.wasm"), {});
  const Scratch scratch;
  for (const Transcript& transcript : Transcripts()) {
    CAPTURE(transcript.path);
    const int exit_code = sandbox.Run(
        {.input = scratch.Write("in", transcript.Side("> ")), .output = scratch.Path("out")});
    const std::string output = shim::ReadFile(scratch.Path("out"));
    CHECK(WithoutLineNumbers(output) == WithoutLineNumbers(transcript.Side("< ")));
    CHECK(exit_code == (output.contains(R"("out":"error")") ? 1 : 0));
    const Ran eval = Run({ProgramPath(), "eval", scratch.Path("in")});
    CHECK(eval.out == output);
    CHECK(eval.exit_code == exit_code);
  }
}

TEST_CASE("The transcripts follow the schemas, except for input that the module refuses") {
  for (const Transcript& transcript : Transcripts()) {
    for (const Json& line : ParseLines(transcript.Side("< ")))
      CHECK(OutputSchemaErrors(line).empty());
    if (transcript.path.stem() == "errors") continue;
    std::istringstream input(transcript.Side("> "));
    for (Json message; !(input >> std::ws).eof();) {
      input >> message;
      CHECK(InputSchemaErrors(message) == "");  // NOLINT(readability-container-size-empty)
    }
  }
  CHECK_FALSE(InputSchemaErrors({{"op", "tick"}}).empty());
  CHECK_FALSE(OutputSchemaErrors({{"out", "finished"}, {"id", "a"}, {"result", "fine"}}).empty());
}

TEST_CASE("muster.wasm skips values as the native core does, at every alignment") {
  const shim::Sandbox sandbox(ModulePath("muster.wasm"), {});
  const auto module = sandbox.Instantiate();
  Instance instance;
  for (std::size_t padding = 0; padding < 130; ++padding) {
    const std::string awkward =
        std::string(padding, 'x') + std::string(padding % 7, '\\') + "\"}]é\n";
    Json message = {{"op", "query"}, {"id", awkward}, {"what", "pod"}};
    message["pod"] = {{"junk", {awkward, {{awkward, awkward}}}},
                      {"metadata", {{"namespace", "ml"}, {"name", "a"}, {"uid", awkward}}}};
    const std::string text = message.dump();
    for (const std::string& input : {text, text.substr(0, text.size() / 2) + "\n" + text}) {
      const std::string_view expected = instance.Call(input);
      REQUIRE(expected.contains(R"("out":"reply")"));
      REQUIRE(module->Call({input}).value() == expected);
    }
  }
}

}  // namespace
}  // namespace muster::test
