// The operation that labels a list or a watch.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/enum_names.h"
#include "base/time.h"
#include "json/reader.h"
#include "protocol/api_resource.h"

namespace muster::op {

enum class Phase : std::uint8_t { kList, kWatch };
constexpr auto EnumNames(Phase) { return Names("list", "watch"); }

struct Source {
  ApiResource resource = ApiResource::kPods;
  Phase phase = Phase::kList;
  std::string continue_token;
  // For a read that has ended.
  std::int32_t status = 0;
  bool error = false;
  std::optional<Millis> retry_after;
};

Source ReadSource(json::Reader& in);

}  // namespace muster::op
