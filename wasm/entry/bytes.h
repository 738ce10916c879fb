// Copying and filling sixteen bytes at a time. `no_builtin` keeps the compiler from turning these
// loops back into calls of the functions that they implement.
#pragma once

#include <cstddef>
#include <cstdint>

namespace muster {

using Sixteen [[gnu::vector_size(16)]] = char;

template <typename Word>
Word LoadWord(const char* from) {
  Word word{};
  __builtin_memcpy_inline(&word, from, sizeof word);
  return word;
}

void StoreWord(char* to, auto word) { __builtin_memcpy_inline(to, &word, sizeof word); }

// Moves at least one word, and at most two, as a first and a last one that may overlap.
template <typename Word>
void MoveEnds(char* to, const char* from, std::size_t size) {
  const auto first = LoadWord<Word>(from);
  StoreWord(to + size - sizeof(Word), LoadWord<Word>(from + size - sizeof(Word)));
  StoreWord(to, first);
}

// The two ranges may overlap.
[[clang::no_builtin, gnu::always_inline]] inline void MoveBytes(char* to, const char* from,
                                                                std::size_t size) {
  if (size < 16) {
    if (size >= 8) MoveEnds<std::uint64_t>(to, from, size);
    else if (size >= 4) MoveEnds<std::uint32_t>(to, from, size);
    else if (size >= 2) MoveEnds<std::uint16_t>(to, from, size);
    else if (size == 1) *to = *from;
    return;
  }
  const std::size_t end = size - 16;
  const auto first = LoadWord<Sixteen>(from);
  const auto last = LoadWord<Sixteen>(from + end);
  if (to <= from) {
    for (std::size_t at = 16; at < end; at += 16) StoreWord(to + at, LoadWord<Sixteen>(from + at));
  } else {
    for (std::size_t at = end; at > 16; at -= 16)
      StoreWord(to + at - 16, LoadWord<Sixteen>(from + at - 16));
  }
  StoreWord(to, first);
  StoreWord(to + end, last);
}

[[clang::no_builtin, gnu::always_inline]] inline void FillBytes(char* to, char byte,
                                                                std::size_t size) {
  const Sixteen bytes = Sixteen{} + byte;
  if (size < 16) return MoveBytes(to, reinterpret_cast<const char*>(&bytes), size);
  for (std::size_t at = 0; at < size - 16; at += 16) StoreWord(to + at, bytes);
  StoreWord(to + size - 16, bytes);
}

}  // namespace muster
