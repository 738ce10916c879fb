#include <random>

#include "base/text.h"
#include "engine/instance.h"
#include "files/text_file.h"
#include "record/digest.h"
#include "support/objects.h"
#include "support/process.h"

namespace muster::test {
namespace {

// A seeded stream of calls that wanders through every component, valid or not.
class Traffic {
 public:
  explicit Traffic(unsigned seed) : random_(seed) {}

  std::string Next() {
    switch (Below(9)) {
      case 0:
      case 1: return Watch();
      case 2: return Json({{"op", "tick"}, {"now", now_ += Pick({1, 20, 900, 16'000})}}).dump();
      case 3: return Response().dump();
      case 4: return Enqueue().dump();
      case 5:
      case 6: return Schedule().dump();
      case 7: return Load().dump();
      default: return Other().dump();
    }
  }

  void Observe(std::string_view output) {
    for (const Json& line : ParseLines(output)) {
      if (line["out"] == "request") requests_.push_back(line["request"]);
    }
  }

  static constexpr std::string_view kConfiguration =
      R"({"op":"configure","config":{"reconcile":"report","publishLoad":true,"qps":3.3,"burst":4,"gangTimeoutMs":30000,"seed":5}})";

 private:
  std::size_t Below(std::size_t bound) { return random_() % bound; }
  template <typename T>
  T Pick(std::initializer_list<T> choices) {
    return choices.begin()[Below(choices.size())];
  }
  std::string Id() { return Concat("id", ++ids_); }
  std::string NodeName() { return Concat("n", Below(3)); }

  TestPod AnyPod() {
    const std::size_t number = Below(8);
    const TestPod pod =
        TestPod(Concat("p", number))
            .Requests("cpu", "300m")
            .Version(++version_)
            .With("/spec/containers/0/env/0", {{"name", "KEY"}, {"value", "hunter2"}})
            .With("/spec/containers/0/args/0", "hunter2")
            .Annotation("note", "hunter2");
    if (number == 7) return pod.Label("kueue.x-k8s.io/pod-group-name", "k");
    if (number == 6) return pod.Annotation("scheduling.k8s.io/group-name", "v");
    return pod.Gang(number < 3 ? "a" : "b", 3);
  }

  std::string Watch() {
    const TestPod pod = AnyPod();
    const std::string source = R"({"op":"source","resource":"pods","phase":")";
    if (Below(20) == 0) {
      const Json list = {
          {"kind", "PodList"},
          {"items", {pod.json, AnyPod().json, AnyPod().With("/spec", "hunter2").json}}};
      return source + "list\"}" + list.dump(1);
    }
    if (Below(20) == 0)
      return source + "watch\"}\n" +
             Pick({pod.json.dump().substr(0, 300), pod.With("/status", 1).json.dump()});
    const TestPod state =
        Pick({pod, pod, pod, pod.Unschedulable(), pod.Unschedulable(), pod.On(NodeName()),
              pod.With("/spec/schedulingGates/0/name", "hunter2")});
    return source + "watch\"}" +
           Json({{"type", Below(12) == 0 ? "DELETED" : "MODIFIED"}, {"object", state.json}}).dump();
  }

  Json Response() {
    const std::int64_t request = requests_.empty() ? 1 : requests_.back();
    if (!requests_.empty()) requests_.pop_back();
    const int status = Pick({200, 200, 200, 403, 409, 429, 503});
    const Json body =
        status == 200 ? AnyPod().json : Json({{"message", "refused"}, {"details", "hunter2"}});
    return {{"op", "response"}, {"request", request}, {"status", status}, {"body", body.dump()}};
  }

  Json Enqueue() {
    Json call = {{"type", "pod_binding"}, {"node", NodeName()}};
    if (Below(4) != 0) {
      call = {{"type", "pod_status_patch"},
              {"conditions", {ConditionOf(Pick({"PodScheduled", "Mine"}), "False", NodeName())}}};
      call["nominatedNodeName"] = Pick<Json>({nullptr, "", "n1"});
    }
    call["pod"] = AnyPod().Ref();
    return {{"op", "enqueue"}, {"id", Id()}, {"call", call}};
  }

  Json Schedule() {
    if (Below(8) == 0) return {{"op", "unreserve"}, {"pod", AnyPod().Ref()}, {"hungUp", true}};
    if (Below(4) == 0) return {{"op", "admit"}, {"id", Id()}, {"pod", AnyPod().json}};
    return {{"op", "reserve"}, {"id", Id()}, {"pod", AnyPod().Ref()}, {"node", NodeName()}};
  }

  Json Load() {
    if (Below(3) == 0) return TestNode(NodeName(), Pick({"4", "8"}));
    if (Below(2) == 0)
      return {{"op", "metrics"},
              {"data", WatcherDocument(now_ / kSecond,
                                       {{NodeName(), static_cast<double>(Below(300)) / 3}})}};
    return {{"op", "score"},
            {"id", Id()},
            {"pod", AnyPod().json},
            {"nodes", {"n0", "n1"}},
            {"explain", true}};
  }

  Json Other() {
    return Pick<Json>({
        {{"op", "query"},
         {"id", Id()},
         {"what", Pick({"stats", "groups", "pods", "nodes", "calls"})}},
        {{"op", "configure"}, {"config", {{"reconcile", Pick({"host", "report"})}}}},
        {{"op", "expect"}, {"namespace", "ml"}, {"name", "k"}, {"uids", {"uid-p7"}}},
        {{"op", "reconciled"},
         {"namespace", "ml"},
         {"name", Concat("p", Below(3))},
         {"ok", Below(2) == 0}},
        {{"apiVersion", "scheduling.volcano.sh/v1beta1"},
         {"kind", "PodGroup"},
         {"metadata", {{"namespace", "ml"}, {"name", "v"}}},
         {"spec", {{"minMember", Below(3)}}}},
    });
  }

  std::mt19937 random_;
  Millis now_ = 1'700'000'000'000;
  int ids_ = 0;
  int version_ = 0;
  std::vector<std::int64_t> requests_;
};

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
  for (const auto& [field, value] : {std::pair<std::string, Json>("data", "{}"), {"version", 2}}) {
    Json changed = empty;
    changed["state"][field] = value;
    CHECK(ParseLines(instance.Call(changed.dump())).at(0)["out"] == "error");
    CHECK(SnapshotOf(instance) == before);
  }
}

const std::string kFixture = SourcePath("tests/recordings/stuck-gang.v1.jsonl");

TEST_CASE("The version 1 recording still replays") {
  const Ran ran = Run({ProgramPath(), "replay", kFixture});
  CHECK(ran.out.ends_with(" outputs match.\n"));
  CHECK(ran.exit_code == 0);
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
  CHECK(replay(changed(R"("version":1)", R"("version":2)"))
            .err.contains("line 1: version 2 needs a later release"));
  CHECK(replay(changed(R"({"in":[)", "{")).err.contains("line 3: "));
  CHECK(replay(whole.substr(0, 200)).err.contains("ends within its snapshot"));
  CHECK(replay(TestPod("a").json.dump(2)).err.contains("is not a recording"));
}

}  // namespace
}  // namespace muster::test
