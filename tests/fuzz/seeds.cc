#include "fuzz/seeds.h"

#include <filesystem>
#include <set>

#include "files/text_file.h"
#include "fuzz/lines.h"
#include "support/paths.h"
#include "support/state.h"
#include "support/traffic.h"

namespace muster::fuzz {
namespace {

std::set<std::filesystem::path> FilesIn(std::string_view folder, std::string_view extension) {
  std::set<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(test::SourcePath(folder))) {
    if (entry.path().extension() == extension) files.insert(entry.path());
  }
  return files;
}

std::string InputOfTranscript(std::string_view transcript) {
  std::string input;
  for (const std::string_view line : LinesOf(transcript)) {
    if (line.starts_with("> ")) input += Concat(line.substr(2), "\n");
  }
  return input;
}

// Its first entries, which hold what a real API server sent.
std::string InputOfRecording(std::string_view recording) {
  constexpr std::size_t kEnough = 6000;
  std::string input;
  for (const std::string_view line : LinesOf(recording)) {
    json::Reader in(line);
    in.Member("in", [&] { in.Array([&] { input += in.Skip(); }); });
    input += "\n";
    if (input.size() > kEnough) break;
  }
  return input;
}

std::string PlayTraffic(Instance& instance, unsigned seed, int calls) {
  test::Traffic traffic(seed);
  std::string input = Concat(test::Traffic::kConfiguration, "\n");
  instance.Call(input);
  for (int i = 0; i < calls; ++i) {
    const std::string call = traffic.Next();
    traffic.Observe(instance.Call(call));
    input += call + "\n";
  }
  return input;
}

Texts WrittenSessions() {
  Texts sessions;
  for (const auto& file : FilesIn("abi/transcripts", ".txt"))
    sessions.push_back(InputOfTranscript(shim::ReadFile(file)));
  for (const auto& file : FilesIn("tests/fuzz/sessions", ".jsonl"))
    sessions.push_back(shim::ReadFile(file));
  for (const auto& file : FilesIn("tests/recordings", ".jsonl"))
    sessions.push_back(InputOfRecording(shim::ReadFile(file)));
  return sessions;
}

}  // namespace

Texts Sessions() {
  Texts sessions = WrittenSessions();
  for (unsigned seed = 0; seed < 4; ++seed) {
    Instance instance;
    sessions.push_back(PlayTraffic(instance, seed, 20));
  }
  return sessions;
}

Texts ValuesInSessions(std::string_view key) {
  const std::string lead_in = Concat("\"", key, "\":");
  std::set<std::string> values;
  for (const std::string& session : Sessions()) {
    for (std::size_t at = 0; (at = session.find(lead_in, at)) != std::string::npos;) {
      at += lead_in.size();
      values.emplace(json::Reader(std::string_view(session).substr(at)).Skip());
    }
  }
  return {values.begin(), values.end()};
}

Texts States() {
  constexpr std::size_t kEvery = 5;
  Texts states;
  for (const std::string& session : WrittenSessions()) {
    Instance instance;
    std::size_t calls = 0;
    for (const std::string_view call : LinesOf(session)) {
      instance.Call(call);
      if (++calls % kEvery == 0) states.push_back(test::StateOf(instance));
    }
  }
  for (unsigned seed = 0; seed < 4; ++seed) {
    Instance instance;
    PlayTraffic(instance, seed, 60);
    states.push_back(test::StateOf(instance));
  }
  return states;
}

Texts Scenarios() {
  Texts scenarios;
  for (const std::string_view folder : {"tests/scenarios", "tests/scenarios/what-if"}) {
    for (const std::string_view extension : {".yaml", ".json"}) {
      for (const auto& file : FilesIn(folder, extension))
        scenarios.push_back(shim::ReadWholeAsJson(file));
    }
  }
  return scenarios;
}

}  // namespace muster::fuzz
