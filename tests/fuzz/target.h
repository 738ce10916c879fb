#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace muster::fuzz {

using Texts = std::vector<std::string>;

struct Target {
  std::string_view name;
  // Throws if a promise is broken.
  void (*check)(std::string_view input);
  Texts (*seeds)();
  std::size_t longest_input;
  // Whether whole members, values and lines are mutated, as well as bytes.
  bool is_json = true;
};

inline std::vector<Target>& AllTargets() {
  static std::vector<Target> targets;
  return targets;
}

// To run in CI, a target also needs a line in tests.cmake.
struct Registered {
  explicit Registered(const Target& target) { AllTargets().push_back(target); }
};

}  // namespace muster::fuzz
