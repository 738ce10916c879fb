#pragma once

#include <cstddef>
#include <map>
#include <random>
#include <string>
#include <string_view>

#include "fuzz/target.h"

namespace muster::fuzz {

// Changes JSON a member or a line at a time, with parts from the seeds and values at the edges of
// their ranges. Changing bytes alone would seldom get past the syntax.
class Mutator {
 public:
  explicit Mutator(const Texts& seeds);

  std::string Mutate(std::string text, unsigned seed);

 private:
  void ChangeMember(std::string& text);
  void ChangeLine(std::string& text);
  std::string_view EdgeValue(char first);
  std::size_t Below(std::size_t bound) { return random_() % bound; }
  const auto& Pick(const auto& choices) { return choices[Below(choices.size())]; }

  // What the seeds have for each key: its values, and whole members from beside it.
  struct Known {
    Texts values;
    Texts neighbours;
  };
  std::map<std::string, Known, std::less<>> known_;
  Texts lines_;
  std::minstd_rand random_;
};

}  // namespace muster::fuzz
