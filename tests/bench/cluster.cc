#include "bench/cluster.h"

#include <chrono>
#include <sstream>
#include <thread>

#include "base/text.h"

namespace muster::bench {

using namespace std::chrono_literals;

double Now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Cluster::Cluster(int gpus, const std::vector<std::string>& flags,
                 const std::vector<std::string>& components)
    : Stack("2m", "", flags, components),
      watch_({test::SourcePath(".tools/cluster/bin/kubectl"), "--kubeconfig", kubeconfig(),
              "--cache-dir", folder(), "get", "pods", "--namespace=ml", "--watch",
              "--field-selector=spec.nodeName!=", "--output=name"}) {
  for (int i = 0; i < gpus / 8; ++i) AddNode(Concat("n", i), 8);
  Create({test::TestPod("probe")});
  REQUIRE(test::Eventually([&] { return !NewlyBound().empty(); }));
}

std::vector<std::string> Cluster::NewlyBound() {
  std::this_thread::sleep_for(5ms);
  const std::string out = watch_.Out();
  const std::size_t end = out.rfind('\n') + 1;
  std::istringstream lines(out.substr(read_, end - read_));
  read_ = end;
  std::vector<std::string> names;
  for (std::string line; std::getline(lines, line);) {
    if (bound_.insert(line).second) names.push_back(line.substr(line.find('/') + 1));
  }
  return names;
}

double Cluster::AwaitBindings(std::size_t pods, double limit) {
  const double start = Now();
  for (std::size_t seen = 0; seen < pods && Now() < start + limit;) seen += NewlyBound().size();
  return Now() - start;
}

}  // namespace muster::bench
