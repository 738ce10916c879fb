#pragma once

#include <string>
#include <vector>

#include "cluster/control_plane.h"

namespace muster::test {

// Lets the user "nobody" do that, within the namespace or else everywhere.
void Allow(ControlPlane& cluster, const Json& verbs, const Json& resources,
           const std::string& ns = "");

// A cluster, and the kubeconfig of an engineer who may list the pods of "ml" and nothing else. It
// has the context "admin" too.
struct Laptop : ControlPlane {
  Laptop();

  // With `kubectl-muster` on the PATH.
  [[nodiscard]] std::vector<std::string> Environment() const;
  // Runs `muster` with those words.
  [[nodiscard]] Ran Type(std::vector<std::string> words, std::string_view input = {}) const;
};

}  // namespace muster::test
