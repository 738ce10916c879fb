#include "support/session.h"

namespace muster::test {
namespace {

const TestPod kOnN1 = TestPod("a").On("n1");

std::string Recent(Session& s, const std::string& node = "n1") {
  Json refs = Json::array();
  const Json reply = s.Ask({{"op", "query"}, {"what", "node"}, {"name", node}});
  for (const Json& entry : reply["recent"]) refs.push_back(entry["pod"]);
  return NamesIn(refs);
}

void SendSample(Session& s, Millis window_end) {
  s.Send({{"op", "metrics"}, {"data", WatcherDocument(window_end / kSecond, {{"n1", 10}})}});
}

TEST_CASE("A node's recent pods come oldest first, each once") {
  Session s;
  s.Add(TestPod("z").On("n1"));
  s.Tick(kSecond);
  s.Add(TestPod("a"));
  s.Update(kOnN1);
  s.Update(TestPod("z").On("n1").Phase("Running"));
  CHECK(Recent(s) == "z a");
  s.Update(TestPod("z").On("n1").Phase("Failed"));
  CHECK(Recent(s) == "a");
}

TEST_CASE("T1: entries are freed even when none is fresh") {
  Session s;
  s.Add(kOnN1);
  s.Tick(60 * kSecond - 1);
  CHECK(Recent(s) == "a");
  s.Tick(1);
  CHECK(Recent(s).empty());
}

TEST_CASE("T2: a node's key goes with its last pod") {
  Session s;
  s.Add(kOnN1);
  CHECK(s.Stats()["loadNodes"] == 1);
  s.Delete(kOnN1);
  CHECK(s.Stats()["loadNodes"] == 0);
  CHECK(s.Ask({{"op", "query"}, {"what", "nodes"}})["total"] == 0);
}

TEST_CASE("T3: a tombstone for a bound pod removes its entry") {
  Session s;
  s.Add(kOnN1);
  s.Event("DELETED", R"({"kind":"Pod","metadata":{"namespace":"ml","name":"a"}})"_json);
  CHECK(Recent(s).empty());
}

TEST_CASE("T4: after a restart, pods are dated by when they were scheduled") {
  const auto scheduled = [](const std::string& name, const std::string& time) {
    return TestPod(name).On("n1").Condition(
        {{"type", "PodScheduled"}, {"status", "True"}, {"lastTransitionTime", time}});
  };
  Session s;
  s.Send({{"kind", "PodList"},
          {"items",
           {scheduled("old", "2023-11-14T20:00:00Z").json,
            scheduled("new", "2023-11-14T22:13:00Z").json, kOnN1.json}}});
  CHECK(Recent(s) == "new");
  CHECK(s.wake() == kStart + 40 * kSecond);
}

TEST_CASE("T5: a bound pod that is replaced gives way to its successor, on any node") {
  Session s;
  s.Add(kOnN1);
  s.Update(kOnN1.Uid("second"));
  CHECK(s.Ask({{"op", "query"}, {"what", "node"}, {"name", "n1"}})["recent"] ==
        Json::array({{{"pod", kOnN1.Uid("second").Ref()}, {"at", kStart}}}));
  s.Update(kOnN1.Uid("third").On("n2"));
  CHECK(Recent(s).empty());
  CHECK(Recent(s, "n2") == "a");
}

TEST_CASE("T6: an entry stays until a sample covers it, or the sample goes stale") {
  Session s;
  SendSample(s, kStart);
  s.Tick(10 * kSecond);
  s.Add(kOnN1);
  s.RunFor(60 * kSecond);
  s.Add(TestPod("b").On("n1"));
  s.RunFor(10 * kSecond);
  SendSample(s, kStart + 69 * kSecond);
  s.RunFor(0);
  CHECK(Recent(s) == "a b");
  SendSample(s, kStart + 70 * kSecond);
  s.RunFor(4 * kMinute);
  CHECK(Recent(s) == "b");
  s.RunFor(kMinute);
  CHECK(Recent(s).empty());
}

TEST_CASE("T8: no timer outlives the entries") {
  Session s;
  s.Add(kOnN1);
  CHECK(s.wake() == kStart + 60 * kSecond);
  s.Delete(kOnN1);
  CHECK(s.wake() == kNever);
}

TEST_CASE("F14: once the window has passed, entries and node keys both reach zero") {
  Session s;
  for (int i = 0; i < 40; ++i)
    s.Add(TestPod("p" + std::to_string(i)).On("n" + std::to_string(i % 8)));
  CHECK(s.Stats()["loadEntries"] == 40);
  s.RunFor(60 * kSecond);
  CHECK(s.Stats()["loadEntries"] == 0);
  CHECK(s.Stats()["loadNodes"] == 0);
}

TEST_CASE("An assumed pod stays recent however long it is held, and ages from its binding") {
  Session s;
  s.Add(TestPod("a"));
  s.Do("assume", kOnN1, "n1");
  s.RunFor(10 * kMinute);
  s.Update(kOnN1);
  s.RunFor(59 * kSecond);
  CHECK(Recent(s) == "a");
  s.RunFor(kSecond);
  CHECK(Recent(s).empty());
}

}  // namespace
}  // namespace muster::test
