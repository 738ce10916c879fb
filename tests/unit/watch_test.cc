#include "support/session.h"

namespace muster::test {
namespace {

Json Source(const std::string& phase, const Json& more = Json::object()) {
  Json source = {{"op", "source"}, {"resource", "pods"}, {"phase", phase}};
  source.update(more);
  return source;
}

// Like the API server's, its items name no kind.
Json Page(const std::vector<std::string>& names, const std::string& next = "") {
  Json page = {{"kind", "PodList"},
               {"metadata", {{"resourceVersion", "10"}, {"continue", next}}},
               {"items", Json::array()}};
  for (const std::string& name : names)
    page["items"].push_back({{"metadata", TestPod(name).json["metadata"]}});
  return page;
}

struct Watching : Session {
  Watching() : Session(R"({"sources":["pods"]})"_json) {}

  Json Cursor(const Lines& messages) { return SendAll(messages).back(); }
  std::string Pods() { return NamesIn(Ask({{"op", "query"}, {"what", "pods"}})["items"]); }
};

TEST_CASE("The cursor leads through the pages of a list and along the watch") {
  Watching s;
  const Json middle = s.Cursor({Source("list"), Page({"a"}, "t1")});
  CHECK(middle["next"] == "list");
  CHECK(middle["continue"] == "t1");
  CHECK(s.Stats()["ready"] == false);
  CHECK(s.Cursor({Source("list", {{"continue", "t1"}}), Page({"b"})}) ==
        Json({{"out", "cursor"},
              {"resource", "pods"},
              {"resourceVersion", "10"},
              {"next", "watch"},
              {"at", kStart}}));
  CHECK(s.Stats()["ready"] == true);
  CHECK(s.Cursor({Source("watch"),
                  {{"type", "ADDED"},
                   {"object", TestPod("c").Version(11).json}}})["resourceVersion"] == "11");
  CHECK(s.Cursor({Source("watch"),
                  R"({"type":"BOOKMARK","object":{"metadata":{"resourceVersion":"20"}}})"_json})
            ["resourceVersion"] == "20");
  CHECK(s.Pods() == "a b c");
}

TEST_CASE("F17: a changed UID is a deletion and an addition in groups, load and calls") {
  Session s;
  const TestPod old = TestPod("a").Gang("old", 1).On("n1");
  s.Add(old);
  s.SetCondition("patch", old, ConditionOf("Mine", "True"));
  s.Update(TestPod("a").Gang("new", 1).Uid("second"));
  CHECK(s.Code("patch") == "pod_deleted");
  const Json stats = s.Stats();
  CHECK(stats["pods"] == 1);
  CHECK(stats["groups"] == 1);
  CHECK(stats["loadEntries"] == 0);
}

TEST_CASE("F18: a 410, in the stream or as the status, leads to a list that finds the deletions") {
  for (const bool in_stream : {true, false}) {
    Watching s;
    s.Cursor({Source("list"), Page({"a", "b"})});
    if (in_stream)
      s.Cursor({Source("watch"), R"({"type":"ERROR","object":{"kind":"Status","code":410}})"_json});
    const Json cursor = s.Cursor({Source("watch", {{"status", in_stream ? 200 : 410}})});
    CHECK(cursor["next"] == "relist");
    CHECK(cursor["at"] == kStart);
    s.Cursor({Source("list"), Page({"b"}, "t1")});
    CHECK(s.Pods() == "a b");
    s.Cursor({Source("list", {{"continue", "t1"}}), Page({"c"})});
    CHECK(s.Pods() == "b c");
  }
}

TEST_CASE("A read that would only fail again in the same way leads to a new list") {
  Watching s;
  s.Cursor({Source("list"), Page({"a"}, "t1")});
  CHECK(s.Cursor({Source("list", {{"continue", "t1"}, {"status", 500}})})["continue"] == "t1");
  CHECK(s.Cursor({Source("list", {{"continue", "t1"}, {"status", 400}})})["next"] == "relist");
  s.Cursor({Source("list"), Page({"a"})});
  const Json unreadable =
      R"({"type":"ERROR","object":{"reason":"StorageReadError","code":500}})"_json;
  CHECK(s.Cursor({Source("watch"), unreadable})["next"] == "relist");
}

TEST_CASE("F20: a read waits out Retry-After, and a dead watch shows in readiness") {
  Watching s;
  s.Cursor({Source("list"), Page({})});
  const Json cursor = s.Cursor({Source("watch", {{"status", 429}, {"retryAfterMs", 7000}})});
  CHECK(cursor["next"] == "watch");
  CHECK(cursor["resourceVersion"] == "10");
  CHECK(cursor["at"] == kStart + 7000);
  CHECK(s.Stats()["ready"] == false);
  s.Send(Source("watch"));
  CHECK(s.Stats()["ready"] == true);
  const Json throttled =
      R"({"type":"ERROR","object":{"code":429,"details":{"retryAfterSeconds":9}}})"_json;
  CHECK(s.Cursor({Source("watch"), throttled})["at"] == kStart + 9000);
}

TEST_CASE("Reads that keep failing, or ending at once, back off") {
  for (const Json& ending : {Json({{"error", "refused"}}), Json({{"status", 200}})}) {
    Watching s;
    s.Cursor({Source("list"), Page({})});
    Millis pause = 0;
    for (int reads = 0; reads < 10; ++reads) {
      s.Tick(pause);
      pause = s.Cursor({Source("watch", ending)})["at"].get<Millis>() - s.now();
    }
    CHECK(pause >= 15 * kSecond);
    CHECK(pause <= 17 * kSecond);
  }
}

TEST_CASE("A quiet watch that a proxy cuts every half minute is resumed as quickly each time") {
  Watching s;
  s.Cursor({Source("list"), Page({})});
  for (int cuts = 0; cuts < 10; ++cuts) {
    s.Send(Source("watch"));
    s.Tick(30 * kSecond);
    CHECK(s.Cursor({Source("watch", {{"error", "reset"}})})["at"] < s.now() + 300);
  }
}

TEST_CASE("A list whose items are null is empty") {
  Watching s;
  s.Cursor({Source("list"), Page({"a"})});
  Json page = Page({});
  page["items"] = nullptr;
  CHECK(s.Cursor({Source("list"), page})["next"] == "watch");
  CHECK(s.Pods().empty());
}

TEST_CASE("Only a whole list of the source's own kind deletes anything") {
  Watching s;
  s.Cursor({Source("list"), Page({"a", "b"})});
  SECTION("an abandoned one") {
    s.Cursor({Source("list"), Page({"a"}, "t1")});
    CHECK(s.Cursor({Source("list", {{"continue", "t1"}, {"status", 410}})})["next"] == "relist");
  }
  SECTION("a page from another list") {
    CHECK(
        s.SendText(Source("list", {{"continue", "t9"}}).dump() + Page({}).dump()).at(0)["field"] ==
        "continue");
  }
  SECTION("one that is cut off") {
    const Lines output = s.SendText(Source("list").dump() + Page({"c", "d"}).dump().substr(0, 90));
    CHECK(output.at(0)["code"] == "invalid_json");
    CHECK(output.at(1)["at"] > kStart);
  }
  SECTION("one of nodes") {
    CHECK(s.SendText(Source("list").dump() + R"({"kind":"NodeList","items":[]})").at(0)["field"] ==
          "kind");
  }
  SECTION("one with no source") { s.Send(Page({})); }
  CHECK(s.Pods() == "a b");
}

TEST_CASE("An item that cannot be read fails alone, and its pod is kept") {
  Watching s;
  s.Cursor({Source("list"), Page({"a", "b"})});
  Json page = Page({"c", "b", "d"});
  page["items"][1]["spec"] = 5;
  const Json error = s.SendText(Source("list").dump() + page.dump()).at(0);
  CHECK(error["index"] == 1);
  CHECK(error["field"] == "spec");
  CHECK(s.Pods() == "b c d");
}

TEST_CASE("A garbled event may hide a change, so the source is listed again") {
  Watching s;
  s.Cursor({Source("list"), Page({})});
  CHECK(s.SendText(Source("watch").dump() + "\n{\"type\":\"DELE\n").back()["next"] == "relist");
}

TEST_CASE("A CRD's list has its kind last, and its objects go with the CRD") {
  Session s;
  const Json source = {
      {"op", "source"}, {"resource", "podgroups.scheduling.volcano.sh"}, {"phase", "list"}};
  s.SendAll({source, R"({"apiVersion":"scheduling.volcano.sh/v1beta1","kind":"PodGroupList",
    "items":[{"metadata":{"namespace":"ml","name":"g"},"spec":{"minMember":2}}]})"_json});
  CHECK(s.Stats()["groupObjects"] == 1);
  Json gone = source;
  gone["status"] = 404;
  s.Send(gone);
  CHECK(s.Stats()["groupObjects"] == 0);
}

}  // namespace
}  // namespace muster::test
