#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <set>

#include "plan/search/place.h"
#include "planner_oracle.h"

namespace muster::test {
namespace {

using plan::Amounts;
using plan::Placement;
using plan::Problem;
using plan::Shortfall;
using Nodes = std::vector<std::size_t>;
using Sets = std::vector<Nodes>;

constexpr std::int64_t kSteps = 2'000'000;
constexpr std::int32_t kBarred = Problem::PodSet::kBarred;

struct Job : Problem {
  explicit Job(const std::vector<Amounts>& rooms) {
    for (const Amounts& room : rooms) AddNode(room);
  }

  void AddNode(const Amounts& room) {
    nodes.emplace_back();
    dimensions = room.size();
    free.insert(free.end(), room.begin(), room.end());
  }

  // All of its members are needed.
  PodSet& Add(std::int32_t count, const Amounts& request) {
    needed += count;
    dimensions = request.size();
    return pod_sets.emplace_back(PodSet{
        .request = request, .count = count, .preference = std::vector<std::int32_t>(nodes.size())});
  }

  // Domains of `size` nodes each.
  Domains Runs(int size) const {
    Domains domains;
    for (int node = 0; node < std::ssize(nodes); ++node) domains.push_back(node / size);
    return domains;
  }

  plan::Outcome Plan(std::int64_t steps = kSteps) const { return plan::Place(*this, steps); }

  Sets Placed(std::int64_t steps = kSteps) const {
    const plan::Outcome outcome = Plan(steps);
    REQUIRE(std::holds_alternative<Placement>(outcome));
    CHECK(FaultIn(*this, std::get<Placement>(outcome)).empty());
    return std::get<Placement>(outcome).nodes_by_set;
  }

  Shortfall Short(std::int64_t steps = kSteps) const {
    const plan::Outcome outcome = Plan(steps);
    REQUIRE(std::holds_alternative<Shortfall>(outcome));
    return std::get<Shortfall>(outcome);
  }

  std::int64_t StepsTaken() const {
    std::int64_t steps = kSteps;
    plan::Place(*this, steps);
    return kSteps - steps;
  }
};

Job OnNodes(const std::vector<std::int64_t>& gpus) {
  std::vector<Amounts> free(gpus.size());
  std::ranges::transform(gpus, free.begin(), [](std::int64_t amount) { return Amounts{amount}; });
  return Job(free);
}

// One set of members that take a GPU each.
Job Gang(std::int32_t count, const std::vector<std::int64_t>& gpus) {
  Job job = OnNodes(gpus);
  job.Add(count, {1});
  return job;
}

TEST_CASE("The planner fills nodes by worth, then preference, then index") {
  Job job = Gang(3, {2, 2, 2, 2, 2});
  CHECK(job.Placed() == Sets{{0, 0, 1}});
  job.pod_sets[0].preference = {kBarred, 0, 0, 5, 9};
  CHECK(job.Placed() == Sets{{3, 4, 4}});
  job.nodes[4].worth = 1;
  CHECK(job.Placed() == Sets{{1, 3, 3}});
}

TEST_CASE("The planner places as many members as fit, if that is enough") {
  Job job = Gang(9, {2, 3});
  job.needed = GENERATE(0, 5);
  CHECK(job.Placed(0) == Sets{{0, 0, 1, 1, 1}});
  job.pod_sets[0].at_least = 6;
  const Shortfall shortfall = job.Short(0);
  CHECK(shortfall.pod_set == 0);
  CHECK(shortfall.needed == 6);
  CHECK(shortfall.room == 5);
}

TEST_CASE("A placement has a member even if none is needed") {
  Job job = GENERATE(Gang(2, {0}), Gang(2, {}), Gang(0, {4}), OnNodes({4}));
  job.needed = 0;
  CHECK(job.Short().needed == 1);
  CHECK(job.Short().room == 0);
}

TEST_CASE("A required level keeps the job in one domain, or names the best") {
  Job job = Gang(4, {1, 2, 2, 2, 3, 0});
  job.levels = {job.Runs(2)};
  job.required_level = 0;
  CHECK(job.Placed() == Sets{{2, 2, 3, 3}});
  job.needed = job.pod_sets[0].count = 6;
  CHECK(job.Short().room == 4);
  CHECK(job.Short().node_in_best_domain == 2);
}

TEST_CASE("The planner takes the tightest domain of the narrowest level") {
  Job job = Gang(3, {2, 1, 9, 0, 4, 4});
  job.levels = {job.Runs(2)};
  CHECK(job.Placed() == Sets{{0, 0, 1}});
  job.levels.push_back(job.Runs(1));
  CHECK(job.Placed() == Sets{{4, 4, 4}});
}

TEST_CASE("Of equal racks, the planner leaves whole blocks free and then follows preference") {
  Job job = Gang(2, {2, 2, 2, 2, 2, 0});
  job.levels = {job.Runs(3), job.Runs(1)};
  job.pod_sets[0].preference = {9, 9, 9, 0, 1, 0};
  CHECK(job.Placed() == Sets{{4, 4}});
}

TEST_CASE("A job that no domain holds takes the roomiest, and the tightest for the rest") {
  Job job = Gang(7, {1, 4, 2, 5, 3});
  job.levels = {job.Runs(1)};
  CHECK(job.Placed() == Sets{{2, 2, 3, 3, 3, 3, 3}});
}

TEST_CASE("Few preferred domains count for more than few wider ones") {
  Job job = Gang(4, {1, 1, 1, 1, 2, 2});
  job.levels = {{0, 0, 0, 0, 1, 2}, job.Runs(1)};
  CHECK(job.Placed() == Sets{{0, 1, 2, 3}});
  job.preferred_level = 1;
  CHECK(job.Placed() == Sets{{4, 4, 5, 5}});
  job.required_level = 0;
  CHECK(job.Placed() == Sets{{0, 1, 2, 3}});
}

TEST_CASE("Domains that have members are taken first") {
  Job job = Gang(2, {2, 0, 0, 5, 1, 0});
  job.levels = {job.Runs(2)};
  job.nodes[2].has_members = true;
  CHECK(job.Placed() == Sets{{3, 3}});
  job.required_level = 0;
  CHECK(job.Placed() == Sets{{3, 3}});
  job.required_level.reset();
  std::swap(job.nodes[2], job.nodes[5]);
  CHECK(job.Placed() == Sets{{0, 4}});
}

TEST_CASE("Members are listed in the order of the topology, over 16 levels") {
  Job job = Gang(5, {1, 2, 1, 1});
  job.levels.assign(15, {1, 0, 1, 0});
  job.levels.push_back({1, 3, 0, 2});
  CHECK(job.Placed() == Sets{{3, 1, 1, 2, 0}});
}

TEST_CASE("An anti-affinity allows one member in a domain, and any number outside") {
  Job job = Gang(4, {4, 4, 4, 2});
  job.anti_affinities = {{0, 0, 1, plan::kNoDomain}};
  job.pod_sets[0].anti_affinities = {0};
  CHECK(job.Placed(0) == Sets{{0, 2, 3, 3}});
  job.Add(1, {3}).anti_affinities = {0};
  CHECK(!job.Short(0).pod_set);
  CHECK(job.Short(0).room == 4);
}

TEST_CASE("Racks that share the domains of an anti-affinity add only what is new") {
  Job job = Gang(7, std::vector<std::int64_t>(10, 1));
  job.levels = {{0, 0, 0, 1, 1, 1, 2, 2, 3, 3}};
  job.anti_affinities = {{0, 1, 2, 0, 1, 3, 3, 4, 5, 6}};
  job.pod_sets[0].anti_affinities = {0};
  CHECK(job.Placed(0) == Sets{{0, 1, 2, 6, 7, 8, 9}});
}

TEST_CASE("Anti-affinities that cross are searched") {
  Job job = Gang(2, {1, 1, 1});
  job.anti_affinities = {{0, 0, 1}, {0, 1, 0}};
  job.pod_sets[0].anti_affinities = {0, 1};
  CHECK(job.Placed() == Sets{{1, 2}});
}

TEST_CASE("Small members stay off the nodes that large ones need") {
  Job job({{64, 8}, {64, 8}, {16, 0}});
  job.Add(4, {4, 0}).preference = {9, 9, 0};
  job.Add(2, {62, 8});
  CHECK(job.Placed(0) == Sets{{2, 2, 2, 2}, {0, 1}});
}

TEST_CASE("A head that must be placed goes before more workers") {
  Job job = OnNodes({4, 1});
  job.Add(8, {1});
  job.Add(1, {3}).at_least = 1;
  job.needed = 2;
  CHECK(job.Placed(0) == Sets{{0, 1}, {0}});
  job.pod_sets[1].request = {5};
  CHECK(job.Short(0).pod_set == 1);
}

TEST_CASE("Several sets share the tightest domain that holds them all") {
  Job job = OnNodes({8, 0, 8, 8, 8, 2});
  job.levels = {job.Runs(2)};
  job.Add(1, {2});
  job.Add(2, {4});
  CHECK(job.Placed() == Sets{{5}, {4, 4}});
}

TEST_CASE("Sets that no domain holds leave room for each other") {
  Job job = OnNodes({6, 6, 6, 2, 2});
  job.levels = {job.Runs(1)};
  job.Add(8, {1});
  job.Add(8, {1});
  const Sets sets = job.Placed();
  std::set<std::size_t> used(sets[0].begin(), sets[0].end());
  used.insert(sets[1].begin(), sets[1].end());
  CHECK(used.size() == 3);
}

TEST_CASE("A greedy failure is searched, and is undecided without steps") {
  Job job = OnNodes({10, 10});
  job.Add(2, {4});
  job.Add(4, {3});
  CHECK(job.Placed() == Sets{{0, 1}, {0, 0, 1, 1}});
  CHECK(std::holds_alternative<plan::Undecided>(job.Plan(0)));
}

TEST_CASE("The search goes on from a state that it reaches again with one more member") {
  Job job = OnNodes({12, 8, 5, 8});
  job.Add(5, {3});
  job.Add(2, {7});
  CHECK(job.Placed() == Sets{{0, 0, 0, 0, 2}, {1, 3}});
}

TEST_CASE("After a search, members that have a choice go to the best nodes") {
  Job job({{10, 1}, {10, 1}});
  job.Add(2, {4, 0});
  job.Add(4, {3, 0});
  job.Add(1, {0, 1}).preference = {0, 1};
  CHECK(job.Placed()[2] == Nodes{1});
}

TEST_CASE("A required domain that is too hard to decide does not hide one that fits") {
  // The first rack has just the sum that the job asks for, but in odd amounts for even requests.
  // The second fits, which only a search finds.
  constexpr std::int64_t kFewSteps = 20'000;
  Job job({{315, 10},
           {317, 10},
           {315, 0},
           {317, 0},
           {315, 0},
           {317, 0},
           {315, 0},
           {317, 0},
           {315, 0},
           {317, 0},
           {9000, 10},
           {9000, 10}});
  job.levels = {job.Runs(10)};
  job.required_level = 0;
  for (std::int64_t size = 60; size < 100; size += 2) job.Add(2, {size, 0});
  job.Add(2, {0, 4});
  job.Add(4, {0, 3});
  CHECK(job.Placed(kFewSteps).back() == Nodes{10, 10, 11, 11});
  job.FreeOn(11)[1] = 0;
  CHECK(std::holds_alternative<plan::Undecided>(job.Plan(kFewSteps)));
}

TEST_CASE("The largest amounts on many nodes do not overflow") {
  constexpr std::int64_t kHuge = std::int64_t{1} << 52;
  Job job = OnNodes(std::vector(5000, kHuge));
  job.Add(4999, {kHuge});
  job.Add(5000, {1});
  CHECK(job.Placed()[1] == Nodes(5000, 4999));
}

TEST_CASE("Servers beside 1,000 workers are decided on 5,000 nodes that all differ") {
  // A server takes the place of a worker, though the sums have room to spare.
  const std::int32_t servers = GENERATE(1, 4);
  Job job({});
  for (std::int64_t node = 0; node < 5000; ++node) {
    const bool has_gpus = node % 5 == 0;
    job.AddNode({has_gpus ? 64'000 + node : node, has_gpus ? 8 : 0});
  }
  job.levels = {job.Runs(500), job.Runs(20), job.Runs(1)};
  job.Add(servers, {30'000, 0}).at_least = servers;
  job.Add(1000 - (servers + 1) / 2, {60'000, 8});
  CHECK(job.Placed()[0].size() == std::size_t(servers));
  CHECK(job.StepsTaken() < kSteps);
  ++job.pod_sets[1].count;
  ++job.needed;
  CHECK(job.Short().room == job.needed - 1);
  CHECK(job.StepsTaken() < kSteps);
}

TEST_CASE("A job of 1,000 different members is placed without a search") {
  Job job = OnNodes(std::vector<std::int64_t>(200, 10'000));
  for (std::int64_t member = 0; member < 1000; ++member) job.Add(1, {1000 + member});
  CHECK(job.Placed(0).size() == 1000);
}

TEST_CASE("The planner agrees with an exhaustive search") {
  for (std::uint64_t seed = 0; seed < 2500; ++seed) {
    const std::string fault = FaultInPlanning(RandomProblem(seed), std::int64_t(seed % 200));
    CAPTURE(seed, fault);
    REQUIRE(fault.empty());
  }
}

}  // namespace
}  // namespace muster::test
