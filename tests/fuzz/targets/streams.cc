// Files and pipes: their splitting into messages, scenarios, YAML and recordings.
#include <nlohmann/json.hpp>
#include <random>

#include "commands/replay.h"
#include "files/text_file.h"
#include "fuzz/expect.h"
#include "fuzz/respell.h"
#include "fuzz/seeds.h"
#include "sim/scenario/scenario.h"
#include "stream/stream.h"
#include "support/paths.h"

namespace muster::fuzz {
namespace {

using OrderedJson = nlohmann::ordered_json;

// In reads of 1 to `longest` bytes.
void Feed(auto& reader, std::string_view bytes, std::size_t longest) {
  std::minstd_rand random(bytes.size());
  while (!bytes.empty()) {
    const std::string_view read = bytes.substr(0, random() % longest + 1);
    reader.Feed(read);
    bytes.remove_prefix(read.size());
  }
}

std::string Streamed(std::string_view bytes, std::size_t longest_read) {
  std::string log;
  const auto input = [&](const Stream::Message& message) {
    log += Concat(message.line, " ", message.op, " ", message.labels, message.text, "\n\n");
  };
  Stream stream({.input = input, .output = [&](std::string_view error) { log += error; }},
                {.page = 60, .value = 400});
  Feed(stream, bytes, longest_read);
  stream.Finish();
  return log;
}

// Even in pages, an object comes out as it went in, and on its line.
void CheckNothingIsLost(const OrderedJson& object, int indent) {
  const std::string text = "\n" + object.dump(indent);
  std::vector<OrderedJson> pages;
  OrderedJson items = OrderedJson::array();
  Splitter splitter({.page = 60, .value = text.size() + 1}, [&](const Splitter::Piece& piece) {
    ExpectSame(piece.page, std::ssize(pages), "the page's number");
    ExpectSame(piece.first_index, std::ssize(items), "the index of its first item");
    Expect(piece.page > 0 || piece.line == 2, "it is said to be on line ", piece.line);
    for (const OrderedJson& item :
         pages.emplace_back(OrderedJson::parse(piece.text)).value("items", OrderedJson()))
      items.push_back(item);
  });
  splitter.Feed(text);
  Expect(!pages.empty(), "a whole object is held back");
  if (pages.size() > 1) pages.back()["items"] = items;
  ExpectSame(pages.back().dump(), object.dump(), "the object that comes out");
}

void CheckStream(std::string_view bytes) {
  const std::string at_once = Streamed(bytes, SIZE_MAX);
  ExpectSame(Streamed(bytes, 1), at_once, "byte by byte, and at once");
  ExpectSame(Streamed(bytes, 100), at_once, "in uneven reads, and at once");
  json::Reader in(bytes);
  const OrderedJson first = OrderedJson::parse(in.Skip(), nullptr, /*allow_exceptions=*/false);
  if (in.ok() && first.is_object())
    CheckNothingIsLost(first, static_cast<int>(bytes.size() % 3) - 1);
}

Texts StreamSeeds() {
  Texts seeds;
  for (const std::string& items : ValuesInSessions("items")) {
    seeds.push_back(Concat(
        R"({"kind":"List","items":)", items, R"(,"metadata":{"continue":"c"}})", "\n",
        R"({"op":"source","resource":"pods","phase":"list"})", "\n",
        OrderedJson({{"items", OrderedJson::parse(items)}, {"kind", "List"}}).dump(1), "\n"));
  }
  for (const std::string& session : Sessions()) seeds.push_back(session.substr(0, 500));
  return seeds;
}

const Registered kStream(
    {.name = "stream", .check = CheckStream, .seeds = StreamSeeds, .longest_input = 1200});

std::expected<sim::Scenario, std::string> ReadScenario(std::string_view text,
                                                       std::size_t longest_read) {
  sim::ScenarioReader reader;
  Feed(reader, text, longest_read);
  return reader.Finish();
}

std::string Outline(const std::expected<sim::Scenario, std::string>& scenario) {
  if (!scenario) return "refused: " + scenario.error();
  std::string outline = Concat(scenario->start, " ", scenario->notes.Text());
  for (const sim::Step& step : scenario->steps)
    outline += Concat(step.place.ToString(), " ", step.action.index(), "\n");
  return outline;
}

void CheckScenario(std::string_view text) {
  const auto scenario = ReadScenario(text, SIZE_MAX);
  ExpectSame(Outline(ReadScenario(text, 100)), Outline(scenario), "in uneven reads, and at once");
  if (!scenario) return Expect(!scenario.error().empty(), "a refusal names no cause");

  std::string respelt;
  for (json::Reader in(text); in.Peek() != '\0';) {
    const auto document = Respelt(in.Skip());
    if (!document) return;
    respelt += *document + "\n";
  }
  const auto again = ReadScenario(respelt, SIZE_MAX);
  Expect(again && again->steps.size() == scenario->steps.size() && again->start == scenario->start,
         "in other words, it is another scenario:\n", respelt, Outline(again));
}

const Registered kScenario(
    {.name = "scenario", .check = CheckScenario, .seeds = Scenarios, .longest_input = 3000});

// YAML is either refused, or becomes JSON.
void CheckYaml(std::string_view text) {
  static const test::Scratch scratch;
  const std::string file = scratch.Write("yaml", Concat("---\n", text));
  std::string converted;
  try {
    converted = shim::ReadWholeAsJson(file);
  } catch (const shim::Failure& failure) {
    return Expect(std::string_view(failure.what()).contains(file), failure.what());
  }
  for (json::Reader in(converted); in.Peek() != '\0';) {
    try {
      std::ignore = OrderedJson::parse(in.Skip());
    } catch (const OrderedJson::out_of_range&) {
      continue;  // A number that no double holds is still JSON.
    } catch (const OrderedJson::parse_error& error) {
      throw shim::Failure(error.what(), " in ", converted);
    }
  }
}

Texts YamlSeeds() {
  return {
      shim::ReadFile(test::SourcePath("tests/scenarios/binding-fails.yaml")),
      "a: &x {b: [0x1F, 1e3, ~, .5, 'it''s', \"\\u00e9\"]}\nc:\n  <<: *x\n  d: !!str |\n    e\n"};
}

const Registered kYaml({.name = "yaml",
                        .check = CheckYaml,
                        .seeds = YamlSeeds,
                        .longest_input = 800,
                        .is_json = false});

// With the real module. Whatever is wrong with the file, the refusal must be about the file.
void CheckRecording(std::string_view text) {
  static const shim::Sandbox sandbox(test::ModulePath("muster.wasm"), {.call_deadline = kHour});
  static const test::Scratch scratch;
  const std::string file = scratch.Write("recording", text);
  try {
    shim::Replay(sandbox, file, {});
  } catch (const shim::Failure& failure) {
    const std::string_view message = failure.what();
    Expect(message.contains(file) && !message.contains("the module stopped"), message);
  }
}

Texts RecordingSeeds() {
  const std::string whole =
      shim::ReadFile(test::SourcePath("tests/recordings/stuck-gang.v1.jsonl"));
  return {whole.substr(0, whole.find('\n', 3000) + 1), whole.substr(0, whole.find('\n', 7000) + 1)};
}

const Registered kRecording(
    {.name = "recording", .check = CheckRecording, .seeds = RecordingSeeds, .longest_input = 9000});

}  // namespace
}  // namespace muster::fuzz
