// Hashing and comparing short strings a word at a time. wasi-libc's memcmp goes byte by byte, and
// the usual fast hashes need 128-bit products, which WebAssembly has to emulate.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace muster {

template <typename Word>
std::uint64_t WordAt(std::string_view text, std::size_t offset) {
  Word word = 0;
  std::memcpy(&word, text.data() + offset, sizeof word);
  return word;
}

// A word that holds the last eight bytes, or every byte of a shorter text.
inline std::uint64_t LastWord(std::string_view text) {
  const std::size_t size = text.size();
  if (size >= 8) return WordAt<std::uint64_t>(text, size - 8);
  if (size >= 4)
    return WordAt<std::uint32_t>(text, 0) << 32 | WordAt<std::uint32_t>(text, size - 4);
  if (size >= 2)
    return WordAt<std::uint16_t>(text, 0) << 16 | WordAt<std::uint16_t>(text, size - 2);
  return size == 0 ? 0 : WordAt<std::uint8_t>(text, 0);
}

inline std::uint32_t HashOf(std::string_view text) {
  std::uint64_t hash = text.size();
  const auto mix = [&](std::uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 32;
  };
  for (std::size_t at = 0; at + 8 < text.size(); at += 8) mix(WordAt<std::uint64_t>(text, at));
  mix(LastWord(text));
  mix(0);
  return static_cast<std::uint32_t>(hash);
}

inline bool SameText(std::string_view one, std::string_view other) {
  if (one.size() != other.size()) return false;
  if (one.data() == other.data()) return true;
  for (std::size_t at = 0; at + 8 < one.size(); at += 8) {
    if (WordAt<std::uint64_t>(one, at) != WordAt<std::uint64_t>(other, at)) return false;
  }
  return LastWord(one) == LastWord(other);
}

}  // namespace muster
