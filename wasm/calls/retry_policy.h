// What to do after each answer. The queue only orders and merges.
#pragma once

#include <cstdint>
#include <optional>

#include "base/jitter.h"
#include "calls/http.h"

namespace muster {

enum class NextStep : std::uint8_t { kDone, kRetry, kLookAtPod, kFail };

// Whether the same request may do better later. A 401 is, because the host may by then have read
// a rotated token.
constexpr bool IsTransient(const Response& response) {
  const std::int32_t status = response.status;
  return response.no_answer || status == 401 || status == 408 || status == 429 || status >= 500;
}

constexpr NextStep AfterPatch(const Response& response) {
  if (response.ok()) return NextStep::kDone;
  // Patches are idempotent, and a conflict only means that another writer was faster.
  return IsTransient(response) || response.status == 409 ? NextStep::kRetry : NextStep::kFail;
}

constexpr NextStep AfterBinding(const Response& response) {
  if (response.ok()) return NextStep::kDone;
  // A lost reply may hide a success, and a conflict may be our own earlier try.
  if (response.inconclusive() || response.status == 409) return NextStep::kLookAtPod;
  return IsTransient(response) ? NextStep::kRetry : NextStep::kFail;
}

// A call's allowance of retries. The server's requests to come back later are counted apart.
struct Retries {
  static constexpr std::int32_t kWriteAttempts = 4;
  static constexpr std::int32_t kReadAttempts = 10;
  static constexpr std::int32_t kThrottledRetries = 10;

  std::int32_t failures = 0;
  std::int32_t throttles = 0;

  // Counts a failure, and returns the pause before the next try.
  Millis Count(const Response& response, Jitter& jitter) {
    constexpr Backoff kBackoff{.first = 10, .factor = 5, .longest = 10 * kSecond};
    if (!response.retry_after && response.status != 429)
      return jitter.Stretch(kBackoff.After(failures++));
    ++throttles;
    return response.retry_after.value_or(kSecond);
  }

  [[nodiscard]] bool Exhausted(std::int32_t attempts) const {
    return failures >= attempts || throttles > kThrottledRetries;
  }
};

}  // namespace muster
