#pragma once

#include "support/failure.h"

namespace muster::fuzz {

// Throws, so that one check can serve both a seeded test and a fuzzer.
void Expect(bool holds, const auto&... otherwise) {
  if (!holds) throw shim::Failure(otherwise...);
}

void ExpectSame(const auto& one, const auto& other, const auto&... what) {
  Expect(one == other, what..., ":\n  ", one, "\nagainst\n  ", other);
}

}  // namespace muster::fuzz
