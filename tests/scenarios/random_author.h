#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "base/jitter.h"
#include "base/text.h"

namespace muster::test {

// Writes a scenario by chance, as JSON with one step a line.
class RandomAuthor {
 public:
  explicit RandomAuthor(std::uint64_t seed) : random_{seed} {}

  std::string Take() { return std::move(text_); }

 protected:
  std::int64_t Below(std::int64_t bound) {
    return static_cast<std::int64_t>(random_.Next() % static_cast<std::uint64_t>(bound));
  }
  std::string_view Chance(std::int64_t one_in) { return Below(one_in) == 0 ? "true" : "false"; }
  std::string_view Pick(std::initializer_list<std::string_view> choices) {
    return choices.begin()[Below(std::ssize(choices))];
  }

  // Single quotes stand for double ones.
  void Line(const auto&... parts) {
    for (const char c : Concat(parts..., "\n")) text_ += c == '\'' ? '"' : c;
  }

 private:
  Jitter random_;
  std::string text_;
};

}  // namespace muster::test
