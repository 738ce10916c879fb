#pragma once

#include <set>
#include <string>
#include <vector>

#include "cluster/deployment.h"

namespace muster::bench {

// In seconds, from any start.
double Now();

// A deployment with nodes of 8 GPUs, and a watch that tells when its pods are bound.
class Cluster : public test::Stack {
 public:
  explicit Cluster(int gpus, const std::vector<std::string>& flags = {},
                   const std::vector<std::string>& components = {});

  // The names of the pods that were bound since the last call. It takes a moment, to pace a loop.
  std::vector<std::string> NewlyBound();
  // The seconds until that many more pods are bound, or `limit`.
  double AwaitBindings(std::size_t pods, double limit);
  [[nodiscard]] double bindings() const { return static_cast<double>(bound_.size() - 1); }

 private:
  test::Process watch_;
  std::size_t read_ = 0;
  std::set<std::string> bound_;
};

}  // namespace muster::bench
