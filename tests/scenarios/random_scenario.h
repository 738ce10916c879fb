#pragma once

#include <cstdint>
#include <string>

namespace muster::test {

// A scenario of random workloads and faults, as JSON with one step a line. It ends by asserting
// that every gang that fits has started once the faults stopped, and that nothing outlasts the
// pods.
std::string RandomScenario(std::uint64_t seed);

}  // namespace muster::test
