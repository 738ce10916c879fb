#pragma once

#include <fstream>
#include <string>

#include "bench/rounds.h"
#include "support/process.h"

namespace muster::bench {

// A Go program that answers each line with one: that of tests/upstream/bench, which makes the pods
// and runs Kubernetes' own code, or "kueue".
class Upstream {
 public:
  explicit Upstream(const std::string& program = "upstream")
      : process_({"sh", "-c", R"(exec "$0" >"$1")", test::SourcePath("build/bench/" + program),
                  fifo_}) {}

  // `shape` is "pending", "running", "containers", "annotations", or "mix" for all by turns.
  std::string Pod(const std::string& shape, int number) { return Ask("pod", number, shape); }
  std::string Ask(const std::string& verb, int number, const std::string& text = "");

 private:
  static std::string NewFifo(const test::Scratch& folder);

  test::Scratch scratch_;
  std::string fifo_ = NewFifo(scratch_);
  test::Process process_;
  std::ifstream answers_{fifo_};
};

// Upstream in a process of its own, so that no other case's garbage slows it.
Contender InGo(const std::string& name, const std::string& verb, int number,
               const std::string& text = "", const std::string& program = "upstream");

}  // namespace muster::bench
