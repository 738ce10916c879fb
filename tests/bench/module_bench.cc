// The module against upstream, and against itself at ten times the size.
#include <iostream>
#include <ranges>

#include "base/text.h"
#include "bench/guest.h"
#include "support/objects.h"

namespace muster::bench {
namespace {

using OrderedJson = nlohmann::ordered_json;

// A module whose calls are never sent.
class Queue {
 public:
  Queue(std::string shape, int size) : shape_(std::move(shape)), size_(size) {
    guest_.ListPods(upstream_, shape_, size);
  }

  Contender Merging() {
    const OrderedJson condition =
        OrderedJson::parse(R"({"conditions": [{"type": "example.com/Checked",
      "status": "False", "reason": "Waiting", "message": "3 of 5 placed"}]})");
    Messages one = Patches(size_, "one", condition);
    guest_.Send(one);
    return {"Muster", [this, one, other = Patches(size_, "other", condition)] mutable {
              one.swap(other);  // An id cannot be used again while its call waits.
              return guest_.TimeEach(one, kFinished);
            }};
  }

  // Taking a nomination back leaves the call nothing to write.
  Contender Removing(const std::string& name) {
    constexpr int kRemovals = 500;
    const OrderedJson nominate = {{"nominatedNodeName", "node-1"}};
    guest_.Send(Patches(size_, "first", nominate));
    return {name, [this, removals = Patches(kRemovals, "removal", {{"nominatedNodeName", ""}}),
                   returns = Patches(kRemovals, "return", nominate)] {
              const double nanos = guest_.TimeEach(removals, kFinished);
              REQUIRE(guest_.Stats()["pendingCalls"] == size_ - kRemovals);
              guest_.Send(returns);
              return nanos;
            }};
  }

 private:
  static constexpr std::string_view kFinished = R"({"out":"finished")";

  // For `count` pods, spread evenly over the queue.
  Messages Patches(int count, const std::string& id, const OrderedJson& fields) {
    Messages patches;
    for (int i = 0; i < count; ++i) {
      const Json pod = Json::parse(upstream_.Pod(shape_, size_ / count * i))["metadata"];
      OrderedJson call = {
          {"type", "pod_status_patch"},
          {"pod", {{"namespace", pod["namespace"]}, {"name", pod["name"]}, {"uid", pod["uid"]}}}};
      call.update(fields);
      patches.push_back(
          OrderedJson({{"op", "enqueue"}, {"id", Concat(id, i)}, {"call", call}}).dump());
    }
    return patches;
  }

  std::string shape_;
  int size_;
  Upstream upstream_;
  Guest guest_;
};

// Half of a gang is held. Further members are then created and reserved.
Contender ArrivalsInGangOf(int size) {
  constexpr int kArrivals = 200;
  const auto guest = std::make_shared<Guest>(Json({{"reconcile", "report"}}));
  const auto reserve = [](const test::TestPod& pod) {
    return Json({{"op", "reserve"}, {"id", pod.name()}, {"pod", pod.Ref()}, {"node", pod.name()}})
        .dump();
  };
  const auto members = test::GangOf("gang", size + kArrivals, size);
  Messages arrivals;
  Messages departures;
  for (const test::TestPod& pod : members | std::views::take(size)) guest->Send(pod.json.dump());
  for (const test::TestPod& pod : members | std::views::take(size / 2)) guest->Send(reserve(pod));
  for (const test::TestPod& pod : members | std::views::drop(size)) {
    arrivals.push_back(Event("ADDED", pod.json.dump()) + reserve(pod));
    departures.push_back(Event("DELETED", pod.json.dump()));
  }
  return {Concat(size, " members"), [=] {
            const double nanos = Time([&] { guest->Send(arrivals); }) / kArrivals;
            REQUIRE(guest->Stats()["reservations"] == size / 2 + kArrivals);
            guest->Send(departures);
            return nanos;
          }};
}

TEST_CASE("watch") {
  constexpr int kPods = 200;
  Upstream upstream;
  for (const std::string shape : {"mix", "pending", "running", "containers", "annotations"}) {
    Guest guest;
    guest.ListNodes(kPods);
    const std::string label = R"({"op":"source","resource":"pods","phase":"watch"})";
    Messages events;
    std::size_t bytes = 0;
    for (const char* type : {"ADDED", "MODIFIED", "DELETED"}) {
      for (int i = 0; i < kPods; ++i) {
        events.push_back(label + Event(type, upstream.Pod(shape, i)));
        bytes += events.back().size();
      }
    }
    Compare(Concat("A watch event: ", shape, ", ", bytes / events.size(), " bytes"),
            {{"Muster", [&] { return guest.TimeEach(events, R"({"out":"cursor")"); }},
             InGo("Go from JSON", "json", kPods, shape),
             InGo("Go from protobuf", "protobuf", kPods, shape)});
  }
}

TEST_CASE("merge") {
  for (const std::string shape : {"mix", "pending"}) {
    Queue queue(shape, 1000);
    Compare("A status patch that merges: " + shape,
            {queue.Merging(), InGo("Go", "merge", 1000, shape)}, 201);
  }
}

TEST_CASE("remove") {
  Queue queue("pending", 10'000);
  Queue large("pending", 100'000);
  Compare("Removing one call",
          {queue.Removing("Muster, of 10,000"), large.Removing("Muster, of 100,000"),
           InGo("Go, of 10,000", "remove", 10'000)});
}

TEST_CASE("score") {
  constexpr int kNodes = 500;
  Upstream upstream;
  Guest guest;
  guest.ListNodes(kNodes);
  Json names;
  for (int i = 0; i < kNodes; ++i) {
    names.push_back(Concat("node-", i));
    const test::TestPod recent = test::TestPod(Concat("recent-", i)).Requests("cpu", "1");
    guest.Send(recent.On(names.back()).json.dump());
  }
  REQUIRE(guest.Stats()["loadEntries"] == kNodes);
  const std::string request = Concat(R"({"op":"score","id":"1","pod":)", upstream.Pod("pending", 0),
                                     R"(,"nodes":)", names.dump(), "}");
  const Messages requests(100, request);
  Compare("A score over 500 nodes",
          {{"Muster", [&] { return guest.TimeEach(requests, R"({"out":"reply")"); }},
           InGo("Go, without scoring", "score", 0, request)});
}

TEST_CASE("size") {
  constexpr int kPods = 150'000;
  Upstream upstream;
  const Messages ticks(10'000, Concat(R"({"op":"tick","now":)", Guest::kNow, "}"));
  const auto cluster_of = [&](int pods) {
    const auto guest = std::make_shared<Guest>();
    guest->ListNodes(5000);
    guest->ListPods(upstream, "mix", pods);
    REQUIRE(guest->Stats()["pods"] == pods);
    return guest;
  };
  const auto small = cluster_of(kPods / 10);
  const auto large = cluster_of(kPods);
  std::cout << "Memory for each of 150,000 pods on 5,000 nodes\n  Muster, all linear memory: "
            << large->MemoryBytes() / kPods
            << " bytes\n  Go, the decoded pods alone: " << upstream.Ask("heap", 10'000, "mix")
            << " bytes\n";
  Compare("A tick with nothing due",
          {{"15,000 pods", [&] { return small->TimeEach(ticks, ""); }},
           {"150,000 pods", [&] { return large->TimeEach(ticks, ""); }}});
}

TEST_CASE("gang") {
  Compare("A member's arrival in a gang", {ArrivalsInGangOf(500), ArrivalsInGangOf(5000)}, 101);
}

}  // namespace
}  // namespace muster::bench
