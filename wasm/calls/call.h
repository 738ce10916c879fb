#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/enum_names.h"
#include "base/symbol.h"
#include "protocol/calls.h"

namespace muster {

enum class Caller : std::uint8_t { kHost, kBindCall, kModule };
constexpr auto EnumNames(Caller) { return Names("host", "reservation", "module"); }

// Who is waiting for a call's result.
struct Ticket {
  Caller caller = Caller::kHost;
  Symbol id;
};

// How a call or a reservation ended.
struct Ending {
  Outcome outcome = Outcome::kSuccess;
  std::string code;
  std::string message;
  std::int32_t status = 0;  // The HTTP status, if there was one.
  Symbol by;                // The id that absorbed it.
};

struct Finished {
  Ticket ticket;
  Symbol uid;
  Ending ending;
};

}  // namespace muster
