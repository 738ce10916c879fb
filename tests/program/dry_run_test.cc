#include "cluster/dry_run.h"

#include <catch2/catch_test_macros.hpp>

namespace muster::test {
namespace {

TEST_CASE("A dry run's patch is new unless only its times differ") {
  shim::RepeatFilter filter;
  const auto is_new = [&](const std::string& pod, const std::string& body) {
    return filter.IsNew({.path = "/api/v1/namespaces/ml/pods/" + pod + "/status", .body = {body}});
  };
  CHECK(is_new("a", R"({"lastTransitionTime":"2030-01-01T00:00:00Z","message":"1 of 3"})"));
  CHECK(is_new("b", R"({"lastTransitionTime":"2030-01-01T00:00:00Z","message":"1 of 3"})"));
  CHECK(is_new("a", R"({"lastTransitionTime":"2030-01-01T00:00:00Z","message":"2 of 3"})"));
  CHECK_FALSE(is_new("a", R"({"lastTransitionTime":"2031-02-03T04:05:06Z","message":"1 of 3"})"));
  CHECK(is_new("a", R"({"muster.sched/wake":"1700000000000"})"));
  CHECK_FALSE(is_new("a", R"({"muster.sched/wake":"1700000015000"})"));
}

TEST_CASE("A dry run's binding is new only for a new pod") {
  shim::RepeatFilter filter;
  const auto is_new = [&](const std::string& uid, const std::string& node) {
    return filter.IsNew(
        {.path = "/api/v1/namespaces/ml/pods/a/binding",
         .body = {R"({"metadata":{"uid":")" + uid + R"("},"target":{"name":")" + node + R"("}})"}});
  };
  CHECK(is_new("u1", "n1"));
  CHECK_FALSE(is_new("u1", "n2"));
  CHECK(is_new("u2", "n1"));
}

}  // namespace
}  // namespace muster::test
