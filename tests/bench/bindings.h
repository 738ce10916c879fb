#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cluster/control_plane.h"

namespace muster::bench {

// In seconds, from any start.
double Now();

// A watch that tells when pods are bound. It decodes nothing, to leave the cores to the cluster.
class Bindings {
 public:
  explicit Bindings(const test::ControlPlane& cluster);

  // The names of the pods that were bound since the last call. It takes a moment, to pace a loop.
  std::vector<std::string> NewlyBound();
  // The seconds until that many more pods are bound, or `limit`.
  double AwaitBindings(std::size_t pods, double limit);
  [[nodiscard]] std::size_t bindings() const { return bindings_; }

 private:
  void Watch();

  std::string folder_;
  std::string url_;
  std::string version_ = "0";
  std::unique_ptr<test::Process> watch_;
  std::size_t read_ = 0;
  std::size_t bindings_ = 0;
};

}  // namespace muster::bench
