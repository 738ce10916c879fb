#pragma once

#include <cstdint>

namespace muster {

// The most of each thing that the module keeps.
struct Limits {
  std::int32_t pods = 500'000;
  std::int32_t nodes = 50'000;
  std::int32_t group_objects = 200'000;
  std::int32_t claims_and_volumes = 1'000'000;
  std::int32_t pending_calls = 300'000;
  std::int32_t bind_calls = 50'000;
  std::int32_t expectations = 500'000;
  std::int32_t reconcile_keys = 1'000'000;
};

}  // namespace muster
