#include "base/text.h"
#include "files/text_file.h"
#include "module/instance.h"
#include "protocol/digest.h"
#include "support/objects.h"
#include "support/process.h"
#include "support/traffic.h"

namespace muster::test {
namespace {

Lines SnapshotOf(Instance& instance) {
  Lines pages;
  do {
    const Json ask = {{"op", "snapshot"}, {"id", "snapshot"}, {"page", pages.size()}};
    const Json reply = ParseLines(instance.Call(ask.dump())).at(0);
    REQUIRE(OutputSchemaErrors(reply).empty());
    pages.push_back({{"op", "restore"}, {"state", reply["value"]["state"]}});
  } while (pages.size() < pages[0]["state"]["pages"]);
  return pages;
}

TEST_CASE("A restored snapshot goes on exactly as the original does") {
  for (unsigned seed = 0; seed < 8; ++seed) {
    Traffic traffic(seed);
    Instance original;
    original.Call(Traffic::kConfiguration);
    for (int round = 0; round < 12; ++round) {
      Instance copy;
      for (const Json& page : SnapshotOf(original)) copy.Call(page.dump());
      for (int step = 0; step < 40; ++step) {
        const std::string input = traffic.Next();
        CAPTURE(seed, round, step, input);
        const std::string_view output = original.Call(input);
        REQUIRE(copy.Call(input) == output);
        traffic.Observe(output);
      }
      REQUIRE(SnapshotOf(copy) == SnapshotOf(original));
    }
  }
}

TEST_CASE(
    "Recorded entries hold only what the module uses, and lead to the same outputs and state") {
  for (unsigned seed = 0; seed < 4; ++seed) {
    Traffic traffic(seed);
    Instance original;
    Instance replay;
    original.Call(Concat(Traffic::kConfiguration, R"({"op":"record","on":true})"));
    replay.Call(Traffic::kConfiguration);
    for (int step = 0; step < 500; ++step) {
      const std::string input = traffic.Next();
      const std::string_view output = original.Call(input);
      traffic.Observe(output);
      const Json entry = ParseLines(output).back()["value"];
      CAPTURE(seed, step, input, entry);
      REQUIRE_FALSE(entry.dump().contains("hunter2"));
      std::string buffer;
      for (const Json& message : entry["in"]) buffer += message.dump() + "\n";
      REQUIRE(Digest().AddOutput(replay.Call(buffer)).Hex() == entry["hash"].get<std::string>());
    }
    CHECK(SnapshotOf(replay) == SnapshotOf(original));
  }
}

TEST_CASE("A large snapshot comes in pages of one instant, and applies at the last") {
  Instance original;
  for (int i = 0; i < 3; ++i) {
    std::string text;
    for (int letter = 0; letter < 500'000; ++letter) text += "€";
    original.Call(TestPod(Concat("p", i))
                      .Condition(ConditionOf("Long", "True", "", Concat(i, text)))
                      .json.dump());
  }
  const Lines pages = SnapshotOf(original);
  REQUIRE(pages.size() == 2);
  const auto pods = [](Instance& instance) {
    return ParseLines(
        instance.Call(R"({"op":"query","id":"q","what":"stats"})"))[0]["value"]["pods"];
  };
  Instance copy;
  CHECK(ParseLines(copy.Call(pages[1].dump())).at(0)["field"] == "state.page");
  copy.Call(pages[0].dump());
  CHECK(pods(copy) == 0);
  copy.Call(pages[1].dump());
  CHECK(pods(copy) == 3);
}

TEST_CASE("A damaged snapshot, or one from a later release, is refused and changes nothing") {
  Instance instance;
  const Json empty = SnapshotOf(instance)[0];
  instance.Call(TestPod("a").json.dump());
  const Lines before = SnapshotOf(instance);
  for (const auto& [field, value] : {std::pair<std::string, Json>("data", "{}"), {"version", 3}}) {
    Json changed = empty;
    changed["state"][field] = value;
    CHECK(ParseLines(instance.Call(changed.dump())).at(0)["out"] == "error");
    CHECK(SnapshotOf(instance) == before);
  }
}

const std::string kFixture = SourcePath("tests/recordings/stuck-gang.v1.jsonl");

TEST_CASE("Every version 1 recording still replays") {
  int recordings = 0;
  for (const auto& file : std::filesystem::directory_iterator(SourcePath("tests/recordings"))) {
    ++recordings;
    const Ran ran = Run({ProgramPath(), "replay", file.path()});
    CAPTURE(file.path(), ran.out, ran.err);
    CHECK(ran.out.ends_with(" outputs match.\n"));
    CHECK(ran.exit_code == 0);
  }
  CHECK(recordings >= 4);
}

TEST_CASE(
    "muster replay opens a recording that was cut off, and points at what is wrong in others") {
  const std::string whole = shim::ReadFile(kFixture);
  const auto replay = [](const std::string& text) {
    return Run({ProgramPath(), "replay", "-"}, text);
  };
  const auto changed = [&](const std::string& from, const std::string& to) {
    return std::string(whole).replace(whole.find(from), from.size(), to);
  };

  const Ran cut = replay(whole.substr(0, whole.size() - 10));
  CHECK(cut.out.contains("is cut off"));
  CHECK(cut.exit_code == 0);
  const Ran differs = replay(changed(R"("op":"reserve")", R"("op":"admit")"));
  CHECK(differs.out.starts_with("The output for line "));
  CHECK(differs.exit_code == 1);
  CHECK(replay(changed(R"("version":1)", R"("version":3)"))
            .err.contains("line 1: version 3 needs a later release"));
  CHECK(replay(changed(R"({"in":[)", "{")).err.contains("line 3: "));
  CHECK(replay(whole.substr(0, 200)).err.contains("ends within its snapshot"));
  CHECK(replay(TestPod("a").json.dump(2)).err.contains("is not a recording"));
}

}  // namespace
}  // namespace muster::test
