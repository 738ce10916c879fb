#include "bench/rounds.h"

#include <algorithm>
#include <iomanip>
#include <iostream>

namespace muster::bench {
namespace {

void PrintSpread(std::vector<double> values, std::string_view unit) {
  std::ranges::sort(values);
  const std::size_t quarter = values.size() / 4;
  std::cout << std::fixed << std::setprecision(2) << std::setw(12) << values[values.size() / 2]
            << unit << " (" << values[quarter] << " to " << values[values.size() - 1 - quarter]
            << ")";
}

}  // namespace

void Compare(const std::string& work, const std::vector<Contender>& contenders, int rounds,
             WarmUp warm_up) {
  std::vector<std::vector<double>> micros(contenders.size());
  for (int round = warm_up == WarmUp::kNone ? 1 : 0; round <= rounds; ++round) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      const double nanos = contenders[i].round();
      if (round > 0) micros[i].push_back(nanos / 1000);
    }
  }
  std::cout << work << '\n';
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    std::cout << "  " << std::left << std::setw(28) << contenders[i].name << std::right;
    PrintSpread(micros[i], " us");
    std::vector<double> ratios;
    std::ranges::transform(micros[i], micros[0], std::back_inserter(ratios), std::divides());
    if (i > 0) PrintSpread(ratios, " x");
    std::cout << '\n' << std::flush;
  }
}

void PrintFigure(std::string_view name, double value, std::string_view unit) {
  PrintFigures(name, {value}, unit);
}

void PrintFigures(std::string_view name, const std::vector<double>& values, std::string_view unit) {
  std::cout << "  " << std::left << std::setw(28) << name << std::right << std::fixed
            << std::setprecision(2);
  for (const double value : values) std::cout << std::setw(12) << value << ' ' << unit;
  std::cout << '\n' << std::flush;
}

}  // namespace muster::bench
