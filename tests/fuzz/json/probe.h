// Puts wasm/json through its paces. This is compiled twice: natively, with the portable reader, and
// into json-probe.wasm, with the SIMD128 one.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/text.h"

namespace muster::fuzz {

// Reading in full recurses, so it gives up here.
inline constexpr std::size_t kDeepestRead = 150;

// What a reading met, in order. It holds no nulls, since they count as absent.
struct Tokens {
  void Mark(std::string_view mark) { text += Concat(mark, " "); }
  void Key(std::string_view key) { Mark(Concat("key(", key.size(), ")", key)); }
  void String(std::string_view value) { Mark(Concat("string(", value.size(), ")", value)); }
  void Integer(std::int64_t value) { Mark(Concat("integer ", value)); }
  // Adding 0 drops the sign of a zero.
  void Number(double value) { Mark(Concat("bits ", std::bit_cast<std::uint64_t>(value + 0.0))); }

  std::string text;
};

// The members that a partial reading wants.
inline bool IsWanted(std::string_view key) { return key.size() % 2 == 0; }

struct Findings {
  struct Pass {
    std::string error;
    std::size_t end = 0;  // Where the reader stopped or failed.
    Tokens tokens;
    std::string copy;  // What was read, as the writer writes it.
  };

  Pass whole;
  Pass partial;
  Pass skip;            // Of the first value, whatever follows it.
  std::string reduced;  // By the partial reading, if that succeeded.
  std::string quoted;   // The bytes themselves, written as a string.

  [[nodiscard]] std::string Text() const;
};

Findings Probe(std::string_view text);

}  // namespace muster::fuzz
