#pragma once

#include <string>
#include <vector>

#include "bench/bindings.h"
#include "cluster/deployment.h"

namespace muster::bench {

// A deployment with nodes of 8 GPUs, which has bound one pod to show that it runs.
struct Cluster : test::Stack, Bindings {
  explicit Cluster(int gpus, const std::vector<std::string>& flags = {},
                   const std::vector<std::string>& components = {})
      : Stack("2m", "", flags, components), Bindings(static_cast<const Stack&>(*this)) {
    AddNodes(gpus / 8, 8);
    Create({test::TestPod("probe")});
    REQUIRE(test::Eventually([&] { return !NewlyBound().empty(); }));
  }
};

}  // namespace muster::bench
