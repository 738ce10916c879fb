// wasi-libc compares a byte at a time, behind a call. This takes its place, and
// link-time optimization turns a comparison with a literal into one or two loads.
#include <cstring>

#include "base/text_hash.h"

namespace {

using muster::WordAt;

// For two different texts of one size.
[[gnu::noinline, gnu::pure]] bool ComesFirst(std::string_view one, std::string_view other) {
  std::size_t at = 0;
  while (at + 8 <= one.size() && WordAt<std::uint64_t>(one, at) == WordAt<std::uint64_t>(other, at))
    at += 8;
  while (one[at] == other[at]) ++at;
  return static_cast<unsigned char>(one[at]) < static_cast<unsigned char>(other[at]);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" [[gnu::always_inline]] int memcmp(const void* left, const void* right,
                                             std::size_t size) {
  const std::string_view one(static_cast<const char*>(left), size);
  const std::string_view other(static_cast<const char*>(right), size);
  if (muster::SameText(one, other)) return 0;
  return ComesFirst(one, other) ? -1 : 1;
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
