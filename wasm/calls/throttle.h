#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "base/symbol.h"
#include "base/token_bucket.h"

namespace muster {

struct ThrottleSettings {
  Rate rate{.per_second = 100, .burst = 200};
  std::int32_t max_in_flight = 32;
  Millis timeout = 30 * kSecond;
};

// Numbers all requests, and keeps them within the rate and the cap on concurrency.
class Throttle {
 public:
  // Whose request it is: a pod's, by UID, or a node's, by name.
  struct Flight {
    Symbol subject;
    bool for_node = false;
    Millis sent = 0;
  };

  explicit Throttle(const ThrottleSettings& settings) : settings_(settings) {}

  // When the next request may leave. kNever while it must wait for an answer instead.
  [[nodiscard]] Millis NextOpening() const {
    return in_flight() >= settings_.max_in_flight ? kNever : bucket_.NextToken(settings_.rate);
  }

  // Returns the request's number.
  std::int64_t Depart(Flight flight) {
    bucket_.Take(settings_.rate, flight.sent);
    flights_.emplace(++last_number_, std::move(flight));
    return last_number_;
  }

  // Nothing if the request has been answered, or has timed out.
  std::optional<Flight> Land(std::int64_t number) {
    auto flight = flights_.extract(number);
    return flight ? std::optional(std::move(flight.mapped())) : std::nullopt;
  }

  // Lands the oldest request if it has waited too long.
  std::optional<Flight> PopOverdue(Millis now) {
    return NextTimeout() <= now ? Land(flights_.begin()->first) : std::nullopt;
  }

  [[nodiscard]] Millis NextTimeout() const {
    return flights_.empty() ? kNever : flights_.begin()->second.sent + settings_.timeout;
  }
  [[nodiscard]] std::int64_t in_flight() const { return std::ssize(flights_); }
  [[nodiscard]] std::int64_t sent() const { return last_number_; }

 private:
  friend struct StateFormat;

  const ThrottleSettings& settings_;
  TokenBucket bucket_;
  std::map<std::int64_t, Flight> flights_;
  std::int64_t last_number_ = 0;
};

}  // namespace muster
