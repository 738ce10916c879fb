// What can go wrong between the module and the API server.
#pragma once

#include <cstdint>
#include <optional>

#include "sim/cluster/requests.h"
#include "sim/model/notes.h"

namespace muster::sim {

enum class Loss : std::uint8_t { kNothing, kRequest, kReply };
constexpr auto EnumNames(Loss) { return Names("", "request", "reply"); }

struct RequestFault {
  std::optional<Verb> verb;       // Nothing for all.
  std::optional<ObjectName> pod;  // Nothing for all.
  std::int64_t times = 1;
  Millis lasts = kLatestTime;

  std::int32_t status = 0;
  bool stored = false;  // The request takes effect although the status says that it failed.
  std::optional<Millis> retry_after;
  Loss lost = Loss::kNothing;
  Millis late = 0;

  [[nodiscard]] bool TakesEffect() const {
    return lost != Loss::kRequest && (status == 0 || stored);
  }

  // "was answered with 500".
  [[nodiscard]] std::string Outcome() const {
    if (lost != Loss::kNothing) return Concat("lost its ", NameOf(lost));
    return Concat(stored ? "was stored but answered" : "was answered",
                  status != 0 ? Concat(" with ", status) : "",
                  late != 0 ? Concat(" ", FormatDuration(late), " late") : "");
  }
};

struct WatchFault {
  ApiResource resource = ApiResource::kPods;
  Millis lasts = 0;
  // With `late` the events lag. Otherwise the watch breaks, and reads fail while the fault lasts.
  Millis late = 0;
  std::int32_t status = 0;  // 0 for a connection that fails.
};

}  // namespace muster::sim
