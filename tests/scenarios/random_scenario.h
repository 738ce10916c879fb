#pragma once

#include <cstdint>
#include <string>

namespace muster::test {

// A scenario of random workloads and faults, as JSON with one step a line. It ends by asserting
// that every gang that fits has started once the faults stopped, and that nothing outlasts the
// pods.
std::string RandomScenario(std::uint64_t seed);

// The same for a stream of jobs that end, with teams, priorities, preemption and restarts. It
// asserts that the queue has kept to its rules, and that every job that can start has run.
std::string RandomQueue(std::uint64_t seed);

}  // namespace muster::test
