#include "bench/bindings.h"

#include <chrono>
#include <sstream>
#include <thread>

namespace muster::bench {

using namespace std::chrono_literals;

double Now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// To this watch, a pod is added when it gets its node.
Bindings::Bindings(const test::ControlPlane& cluster)
    : watch_({"bash", "-c",
              R"(exec "$0" --kubeconfig "$1" get --raw "$2" > >(grep --line-buffered -oP "$3"))",
              test::SourcePath(".tools/cluster/bin/kubectl"), cluster.kubeconfig(),
              "/api/v1/namespaces/ml/pods?watch&resourceVersion=0&fieldSelector=spec.nodeName!%3D",
              R"(^\{"type":"ADDED".*?"name":"\K[^"]+)"}) {}

std::vector<std::string> Bindings::NewlyBound() {
  std::this_thread::sleep_for(2ms);
  const std::string out = watch_.Out();
  const std::size_t end = out.rfind('\n') + 1;
  std::istringstream lines(out.substr(read_, end - read_));
  read_ = end;
  std::vector<std::string> names;
  for (std::string name; std::getline(lines, name);) names.push_back(name);
  bindings_ += names.size();
  return names;
}

double Bindings::AwaitBindings(std::size_t pods, double limit) {
  const double start = Now();
  for (std::size_t seen = 0; seen < pods && Now() < start + limit;) seen += NewlyBound().size();
  return Now() - start;
}

}  // namespace muster::bench
