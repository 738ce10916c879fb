
#include "base/text.h"
#include "cluster/control_plane.h"
#include "cluster/load_watcher.h"

namespace muster::test {
namespace {

// Three nodes of 16 CPUs. At 5 % load and the default target of 40 %, one has room for 28 of the
// burst's pods.
struct Fleet : ControlPlane {
  Fleet() {
    for (const char* node : {"a", "b", "c"}) AddNode(node, 0, "16");
  }

  std::vector<std::string> Flags() const {
    return {"--load-watcher", watcher.url(), "--load-interval", "1s", "--publish-load"};
  }

  bool Publishes(const std::string& node, int cpu) {
    return Eventually([&] {
      const std::string load =
          Get("/api/v1/nodes/" + node)
              .value("/metadata/annotations/muster.sched~1load"_json_pointer, "{}");
      return Json::parse(load).value("cpu", 0) == cpu;
    });
  }

  // Returns how many pods each node got.
  std::map<std::string, int> Burst(const std::string& name, int count) {
    std::vector<TestPod> pods;
    pods.reserve(static_cast<std::size_t>(count));
    for (int i = 0; i < count; ++i)
      pods.push_back(
          TestPod(Concat(name, i)).With("/spec/containers/0/resources/limits/cpu", "200m"));
    Create(pods);
    REQUIRE(Eventually([&] { return Bound(name) == pods.size(); }));
    std::map<std::string, int> placed;
    for (const Json& pod : Pods(name)) ++placed[pod["spec"]["nodeName"]];
    return placed;
  }

  LoadWatcher watcher{{{"a", 90}, {"b", 5}, {"c", 5}}};
};

void CheckPlacementByLoad(Fleet& fleet) {
  REQUIRE((fleet.Publishes("a", 90) && fleet.Publishes("b", 5) && fleet.Publishes("c", 5)));
  auto placed = fleet.Burst("first", 50);
  CHECK(placed["a"] == 0);
  CHECK(placed["b"] <= 28);
  CHECK(placed["c"] <= 28);

  fleet.watcher.Set({{"a", 5}, {"b", 90}, {"c", 90}});
  REQUIRE((fleet.Publishes("a", 5) && fleet.Publishes("b", 90) && fleet.Publishes("c", 90)));
  CHECK(fleet.Burst("second", 20)["a"] == 20);
}

TEST_CASE(
    "Beside the stock scheduler, a burst avoids the hot node, keeps to the target and follows the "
    "load") {
  Fleet fleet;
  auto flags = fleet.Flags();
  flags.insert(flags.end(), {"--listen", "127.0.0.1:0"});
  const Muster muster(fleet, flags);
  const Process scheduler = StartScheduler(fleet, muster);
  CheckPlacementByLoad(fleet);
}

TEST_CASE("In kube-scheduler-wasm-extension, a burst does the same", "[.extension]") {
  Fleet fleet;
  const Muster muster(fleet, fleet.Flags());
  const Process scheduler = StartExtensionScheduler(fleet);
  CheckPlacementByLoad(fleet);
}

TEST_CASE("A bad guestConfig stops that scheduler at start, and names the field", "[.extension]") {
  const ControlPlane cluster;
  Process scheduler = StartExtensionScheduler(cluster, "s/targetUtilization/target/");
  CHECK(scheduler.Wait() != 0);
  CHECK(scheduler.Err().contains("guestConfig: target: unknown field"));
}

}  // namespace
}  // namespace muster::test
