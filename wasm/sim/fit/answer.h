// What `muster fit` says.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/time.h"
#include "protocol/codec.h"

namespace muster::sim {

// Of several, the last counts.
enum class Prospect : std::uint8_t { kNow, kUnsure, kLater, kNever };
constexpr auto EnumNames(Prospect) { return Names("now", "unsure", "later", "never"); }

// For a gang, or for the pods of one owner that are in none.
struct JobAnswer {
  std::string name;
  Prospect starts = Prospect::kNow;
  std::int32_t pods = 0;
  std::int32_t placed = 0;    // Those that would get a node now.
  std::vector<Symbol> nodes;  // Theirs, or else those that are expected.
  std::string reason;
  std::string message;
  std::optional<Millis> expected_start;
  std::vector<std::string> blockers;
  std::vector<std::string> victims;

  void Fields(this auto& self, auto&& field) {
    field("name", self.name);
    field("starts", self.starts);
    field("pods", self.pods);
    field("placed", self.placed);
    field("nodes", self.nodes);
    field("reason", self.reason, protocol::kIfSet);
    field("message", self.message, protocol::kIfSet);
    field("expectedStart", self.expected_start, protocol::kIfSet);
    field("blockers", self.blockers);
    field("victims", self.victims);
  }
};

struct FitAnswer {
  Prospect starts = Prospect::kNow;
  Millis now = 0;
  std::vector<JobAnswer> jobs;
  std::vector<std::string> unchecked;
  std::vector<std::string> unread;
  std::vector<std::string> assumed;
  std::vector<std::string> notes;

  void Fields(this auto& self, auto&& field) {
    field("starts", self.starts);
    field("now", self.now);
    field("jobs", self.jobs);
    field("unchecked", self.unchecked);
    field("unread", self.unread);
    field("assumed", self.assumed);
    field("notes", self.notes);
  }
};

std::string ToText(const FitAnswer& answer);
int ExitCodeFor(Prospect prospect);

}  // namespace muster::sim
