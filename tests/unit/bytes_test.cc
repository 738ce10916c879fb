#include "entry/bytes.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cstring>
#include <numeric>
#include <vector>

namespace muster::test {
namespace {

// Of the exact size, so that the sanitizer sees any step past either end.
std::vector<char> DistinctBytes(std::size_t size) {
  std::vector<char> bytes(size);
  std::iota(bytes.begin(), bytes.end(), 1);  // NOLINT(modernize-use-ranges): not in libstdc++ 12.
  return bytes;
}

TEST_CASE("The modules' memmove agrees with the C library's at every size and overlap") {
  for (std::size_t size = 0; size <= 70; ++size) {
    for (std::size_t shift = 1; shift <= 40; ++shift) {
      for (const std::size_t from : {std::size_t{0}, shift}) {
        CAPTURE(size, shift, from);
        std::vector<char> ours = DistinctBytes(size + shift);
        std::vector<char> expected = ours;
        MoveBytes(ours.data() + shift - from, ours.data() + from, size);
        std::memmove(expected.data() + shift - from, expected.data() + from, size);
        REQUIRE(ours == expected);
      }
    }
  }
}

TEST_CASE("The modules' memset fills its range and no more") {
  for (std::size_t size = 0; size <= 70; ++size) {
    std::vector<char> ours = DistinctBytes(size + 2);
    std::vector<char> expected = ours;
    FillBytes(ours.data() + 1, '\xAB', size);
    std::fill_n(expected.begin() + 1, size, '\xAB');
    REQUIRE(ours == expected);
  }
}

}  // namespace
}  // namespace muster::test
