// Runs contenders by turns, so that a noisy machine slows them all alike, and prints the results.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace muster::bench {

struct Contender {
  std::string name;
  // Does one round, and returns the nanoseconds for each operation in it.
  std::function<double()> round;
};

enum class WarmUp : std::uint8_t { kNone, kOneRound };

// Prints each contender's median and quartiles, and those of its ratio to the first one.
void Compare(const std::string& work, const std::vector<Contender>& contenders, int rounds = 31,
             WarmUp warm_up = WarmUp::kOneRound);

// One line of the results, for what is measured once.
void PrintFigure(std::string_view name, double value, std::string_view unit);
void PrintFigures(std::string_view name, const std::vector<double>& values, std::string_view unit);

// The nanoseconds that `work` takes.
double Time(auto&& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace muster::bench
