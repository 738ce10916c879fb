#include "support/session.h"

namespace muster::test {
namespace {

TestPod Managed(const std::string& name, const std::string& group = "g") {
  return TestPod(name)
      .Label("kueue.x-k8s.io/pod-group-name", group)
      .With("/metadata/finalizers/0", "kueue.x-k8s.io/managed");
}

Json Workload(const std::string& name, bool for_group, const std::string& owner_api_version = "") {
  Json workload = {{"apiVersion", "kueue.x-k8s.io/v1beta1"},
                   {"kind", "Workload"},
                   {"metadata", {{"namespace", "ml"}, {"name", name}}}};
  if (for_group) workload["metadata"]["annotations"]["kueue.x-k8s.io/is-group-workload"] = "true";
  if (!owner_api_version.empty()) {
    workload["metadata"]["ownerReferences"] = {
        {{"apiVersion", "v1"}, {"kind", "Pod"}, {"name", "bystander"}},
        {{"apiVersion", owner_api_version},
         {"kind", "Pod"},
         {"name", "owner"},
         {"controller", true}}};
  }
  return workload;
}

struct Reconciler : Session {
  Reconciler() : Session({{"reconcile", "host"}}) {}

  void Done(const std::string& name, bool group, bool ok = true) {
    Send({{"op", "reconciled"}, {"namespace", "ml"}, {"name", name}, {"group", group}, {"ok", ok}});
  }
  void Expect(const Json& uids) {
    Send({{"op", "expect"}, {"namespace", "ml"}, {"name", "g"}, {"uids", uids}});
  }

  // Reconciles the keys of one tick, and lists them. "?" marks one with open expectations.
  std::string Drain() {
    std::string keys;
    for (const Json& key : Tick(0, "reconcile")) {
      keys += std::string(keys.empty() ? "" : " ") + (key["group"] ? "group/" : "") +
              key["name"].get<std::string>() + (key["satisfied"] ? "" : "?");
      Done(key["name"], key["group"]);
    }
    return keys;
  }
};

TEST_CASE("Pods route to their group or to themselves, each key once and in order") {
  Reconciler s;
  s.Add({Managed("a"), TestPod("g"), Managed("b")});
  CHECK(s.Drain() == "group/g g");
  s.Delete(Managed("a"));
  CHECK(s.Drain() == "group/g");
  CHECK(s.Stats()["reconcileKeys"] == 0);
}

TEST_CASE("Nothing is routed unless the host asks for it") {
  Session s;
  s.Add(Managed("a"));
  CHECK(s.Tick(0, "reconcile").empty());
  CHECK(s.Stats()["reconcileKeys"] == 0);
}

TEST_CASE("Any number of events during a run cause exactly one more") {
  Reconciler s;
  s.Add(Managed("a"));
  CHECK(s.Tick(0, "reconcile").size() == 1);
  s.Add({Managed("b"), Managed("c")});
  CHECK(s.Drain().empty());
  s.Done("g", true);
  CHECK(s.Drain() == "group/g");
  CHECK(s.Drain().empty());
  CHECK(s.Refused({{"op", "reconciled"},
                   {"namespace", "ml"},
                   {"name", "g"},
                   {"group", true},
                   {"ok", true}})["code"] == "not_found");
}

TEST_CASE("A failed key returns after a doubling pause, which a success resets") {
  Reconciler s;
  for (int round = 0; round < 2; ++round) {
    s.Update(TestPod("a"));
    s.Tick();
    for (const Millis pause : {5, 10, 20}) {
      s.Done("a", false, false);
      CHECK(s.wake() == s.now() + pause);
      CHECK(s.Tick(pause, "reconcile").size() == 1);
    }
    s.Done("a", false);
  }
}

TEST_CASE("Past a burst of 100, failed keys return at 10 a second") {
  Reconciler s;
  s.SkipSchemas();
  for (int i = 0; i < 105; ++i) s.Add(TestPod("p" + std::to_string(i)));
  for (const Json& key : s.Tick(0, "reconcile")) s.Done(key["name"], false, false);
  CHECK(s.Tick(5, "reconcile").size() == 100);
  CHECK(s.Tick(195, "reconcile").size() == 2);
}

TEST_CASE("An expectation is met by a lost finalizer, a deletion or the host, and not in advance") {
  Reconciler s;
  const Json observe_c = {{"op", "observed"}, {"namespace", "ml"}, {"name", "g"}, {"uid", "uid-c"}};
  s.Send(observe_c);
  s.Expect({"uid-a", "uid-b"});
  s.Expect({"uid-c"});
  s.Add({Managed("a"), Managed("b")});
  CHECK(s.Stats()["expectations"] == 3);
  s.Update(Managed("a").With("/metadata/finalizers", Json::array()));
  s.Delete(Managed("b"));
  CHECK(s.Drain() == "group/g?");
  s.Send(observe_c);
  s.Update(Managed("a"));
  CHECK(s.Drain() == "group/g");
}

TEST_CASE("A Workload routes to the pod that controls it, if that is a core Pod") {
  for (const auto& [api_version, keys] : {std::pair("v1", "owner"),
                                          {"/v1", "owner"},
                                          {"example.com/v1", ""},
                                          {"//v1", ""},
                                          {"", ""}}) {
    Reconciler s;
    s.Send(Workload("w", false, api_version));
    CHECK(s.Drain() == keys);
  }
}

TEST_CASE("K1: deleting a Workload reconciles its group or its pod") {
  Reconciler s;
  s.Event("DELETED", Workload("g", true, "v1"));
  CHECK(s.Drain() == "group/g");
  s.Event("DELETED", Workload("w", false, "v1"));
  CHECK(s.Drain() == "group/w owner");
}

TEST_CASE("K2: a replaced pod meets its expectation, and its former group is reconciled") {
  Reconciler s;
  s.Add(Managed("a"));
  s.Drain();
  s.Expect({"uid-a"});
  s.Update(Managed("a", "h").Uid("second"));
  CHECK(s.Drain() == "group/g group/h");
}

TEST_CASE("K3: a group's Workload needs no owner") {
  Reconciler s;
  s.Event("MODIFIED", Workload("g", true));
  CHECK(s.Drain() == "group/g");
}

TEST_CASE("K4: an empty group label is no group") {
  Reconciler s;
  s.Add(Managed("a", ""));
  CHECK(s.Drain() == "a");
  CHECK(s.Stats()["groups"] == 0);
}

TEST_CASE("K5: expecting nothing is satisfied") {
  Reconciler s;
  s.Expect(Json::array());
  s.Add(Managed("a"));
  CHECK(s.Drain() == "group/g");
}

TEST_CASE("K6: another job's Workload is not the group's, but the group hears when it goes") {
  Reconciler s;
  s.Add(Managed("a").Annotation("kueue.x-k8s.io/pod-group-total-count", "2"));
  s.Drain();
  Json foreign = Workload("g", false);
  foreign["spec"]["podSets"] = {{{"count", 9}}};
  s.Send(foreign);
  CHECK(s.Drain().empty());
  CHECK(s.Group(Managed("a"))["minCount"] == 2);
  s.Event("DELETED", foreign);
  CHECK(s.Drain() == "group/g");
}

}  // namespace
}  // namespace muster::test
