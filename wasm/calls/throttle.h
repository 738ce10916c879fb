#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "base/enum_names.h"
#include "base/symbol.h"
#include "base/token_bucket.h"

namespace muster {

struct ThrottleSettings {
  Rate rate{.per_second = 100, .burst = 200};
  std::int32_t max_in_flight = 32;
  Millis timeout = 30 * kSecond;
};

enum class Purpose : std::uint8_t { kPodCall, kNodeLoad, kDevices, kDryRun, kEviction, kEvent };
constexpr auto EnumNames(Purpose) {
  return Names("podCall", "nodeLoad", "devices", "dryRun", "eviction", "event");
}

// Numbers all requests, and keeps them within the rate and the cap on concurrency.
class Throttle {
 public:
  struct InFlight {
    Purpose purpose = Purpose::kPodCall;
    Millis sent = 0;
    Symbol subject;  // A pod's UID, or the name of a node or of a device claim.
    Symbol claim_namespace;
  };

  struct State {
    TokenBucket bucket;
    std::map<std::int64_t, InFlight> in_flight;  // By number.
    std::int64_t last_number = 0;
  };

  explicit Throttle(const ThrottleSettings& settings) : settings_(settings) {}

  // When the next request may leave. kNever while it must wait for an answer instead.
  [[nodiscard]] Millis NextOpening() const {
    return in_flight() >= settings_.max_in_flight ? kNever
                                                  : state_.bucket.NextToken(settings_.rate);
  }

  // Returns the request's number.
  std::int64_t Start(InFlight request) {
    state_.bucket.Take(settings_.rate, request.sent);
    state_.in_flight.emplace(++state_.last_number, std::move(request));
    return state_.last_number;
  }

  // Nothing if the request has been answered, or has timed out.
  std::optional<InFlight> Finish(std::int64_t number) {
    auto request = state_.in_flight.extract(number);
    return request ? std::optional(std::move(request.mapped())) : std::nullopt;
  }

  // Finishes the oldest request if it has waited too long.
  std::optional<InFlight> PopOverdue(Millis now) {
    return NextTimeout() <= now ? Finish(state_.in_flight.begin()->first) : std::nullopt;
  }

  [[nodiscard]] Millis NextTimeout() const {
    return state_.in_flight.empty() ? kNever
                                    : state_.in_flight.begin()->second.sent + settings_.timeout;
  }
  [[nodiscard]] std::int64_t in_flight() const { return std::ssize(state_.in_flight); }
  [[nodiscard]] std::int64_t sent() const { return state_.last_number; }

  [[nodiscard]] const State& Save() const { return state_; }
  void Restore(State state) { state_ = std::move(state); }

 private:
  const ThrottleSettings& settings_;
  State state_;
};

}  // namespace muster
