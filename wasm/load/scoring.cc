#include "load/scoring.h"

#include <algorithm>
#include <cmath>

namespace muster {
namespace {

constexpr std::int32_t kNeutralScore = 50;
// The points that tell nodes apart where a formula does not. With many more, a node that recent
// pods are expected to fill would win over one that has room.
constexpr double kTieBreak = 10;

double Real(auto amount) { return static_cast<double>(amount); }

// std::round for a number that is not negative, without its call: WebAssembly has no instruction.
double Round(double number) {
  const double whole = std::floor(number);
  return whole + (number - whole >= 0.5 ? 1 : 0);
}

// Each container's CPU limit, or else its request with a margin, or else the default.
std::int64_t PredictedCpu(const ScoringSettings& settings, const Demand& pod) {
  double cpu = Real(pod.cpu_limits_and_overhead) +
               Real(pod.containers_without_cpu) * Real(settings.default_cpu_request);
  for (const std::int64_t request : pod.cpu_requests_without_limit) {
    cpu += Round(Real(request) * settings.request_multiplier);
  }
  return static_cast<std::int64_t>(std::min(cpu, 0x1p52));
}

// Sums of integers, so the order of the entries cannot show in a score.
struct RecentTotal {
  std::int32_t pods = 0;
  std::int64_t predicted_cpu = 0;
  Amount cpu = 0;
  Amount memory = 0;
};

RecentTotal SumRecent(const ScoringSettings& settings, const NodeLoad& node, const Sample* fresh,
                      Millis now) {
  RecentTotal total;
  const Millis settled = SettledUntil(fresh, now);
  for (const auto& [uid, pod] : node.recent) {
    if (!pod.assumed && pod.at <= settled) continue;
    ++total.pods;
    total.predicted_cpu = AddAmounts(total.predicted_cpu, PredictedCpu(settings, *pod.demand));
    total.cpu = AddAmounts(total.cpu, pod.demand->requests.cpu());
    total.memory = AddAmounts(total.memory, pod.demand->requests.memory());
  }
  return total;
}

double SettledRequests(Amount all, Amount recent) {
  return std::max(Real(all) - Real(recent), 0.0);
}

// Climbs from the target to 100 as the node fills to the target, then drops and falls to 0.
Terms PackToTarget(const ScoringSettings& settings, Terms terms) {
  const double target = settings.target_utilization;
  if (terms.capacity != 0) {
    terms.percent = 100 * (terms.base + terms.pod + terms.recent) / terms.capacity;
  }
  if (terms.percent <= target) {
    terms.score = (100 - target) * terms.percent / target + target;
  } else if (terms.percent <= 100) {
    terms.score = target * (100 - terms.percent) / (100 - target);
  }
  return terms;
}

// Falls with the mean of the expected load and its deviation.
Terms BalanceRisk(const ScoringSettings& settings, Terms terms) {
  if (terms.capacity <= 0) return terms;
  terms.base = std::clamp(terms.base, 0.0, terms.capacity);
  terms.deviation = std::clamp(terms.deviation, 0.0, terms.capacity);
  const double mean = std::min((terms.base + terms.pod + terms.recent) / terms.capacity, 1.0);
  const double exponent =
      settings.variance_sensitivity == 0 ? HUGE_VAL : 1 / settings.variance_sensitivity;
  const double spread =
      std::pow(terms.deviation / terms.capacity, exponent) * settings.variance_margin;
  terms.percent = 100 * mean;
  terms.score = (1 - (mean + std::min(spread, 1.0)) / 2) * 100;
  return terms;
}

bool HasCpu(const Sample& s) { return s.cpu || s.cpu_average || s.cpu_deviation; }
bool HasMemory(const Sample& s) { return s.memory || s.memory_deviation; }

bool IsUsable(Formula formula, const Sample& sample) {
  if (formula == Formula::kTargetLoadPacking) return sample.cpu.has_value();
  return HasCpu(sample) || HasMemory(sample);
}

struct Inputs {
  const ScoringSettings& settings;
  const Demand& pod;
  const ScoredNode& node;
  const Sample* sample;  // Null to go by requests.
  RecentTotal recent;
};

void TargetLoadPacking(const Inputs& in, Score& score) {
  const double capacity = Real(in.node.capacity.cpu());
  const double base = in.sample != nullptr
                          ? in.sample->cpu.value_or(0) / 100 * capacity
                          : SettledRequests(in.node.requested.cpu(), in.recent.cpu);
  score.cpu = PackToTarget(in.settings, {.capacity = capacity,
                                         .base = base,
                                         .recent = Real(in.recent.predicted_cpu),
                                         .pod = Real(PredictedCpu(in.settings, in.pod))});
  // One wide limit predicts more than any node has, so this goes by requests.
  const double idle = capacity > 0 ? 1 - (base + Real(in.recent.cpu)) / capacity : 0;
  const double floor = std::min<double>(kTieBreak, in.settings.target_utilization) * idle;
  score.rank = static_cast<std::int32_t>(Round(std::max(score.cpu->score, floor)));
}

// BalanceRisk gives the same to all nodes that the pod would take past their capacity.
double LessOverload(const std::optional<Terms>& terms) {
  if (!terms) return 100;
  if (terms->capacity <= 0) return terms->score;
  const double overload = (terms->base + terms->pod + terms->recent) / terms->capacity - 1;
  return std::max(terms->score - kTieBreak * std::clamp(overload, 0.0, 1.0), 0.0);
}

// Upstream divides bytes by 2^20 first. That is exact, so the score is the same.
void LoadVariationRiskBalancing(const Inputs& in, Score& score) {
  const auto balance = [&](std::string_view resource, Amount recent, std::optional<double> average,
                           std::optional<double> deviation) {
    const double capacity = Real(in.node.allocatable.Get(resource));
    const double base = in.sample != nullptr
                            ? average.value_or(0) * capacity / 100
                            : SettledRequests(in.node.requested.Get(resource), recent);
    return BalanceRisk(in.settings, {.capacity = capacity,
                                     .base = base,
                                     .deviation = deviation.value_or(0) * capacity / 100,
                                     .recent = Real(recent),
                                     .pod = Real(in.pod.requests.Get(resource))});
  };
  const bool measured = in.sample != nullptr;
  const Sample sample = measured ? *in.sample : Sample{};
  if (!measured || HasCpu(sample)) {
    score.cpu = balance(kCpu, in.recent.cpu, sample.cpu_average ? sample.cpu_average : sample.cpu,
                        sample.cpu_deviation);
  }
  if (measured ? HasMemory(sample) : in.node.allocatable.memory() > 0) {
    score.memory = balance(kMemory, in.recent.memory, sample.memory, sample.memory_deviation);
  }
  const double lowest = std::min(LessOverload(score.cpu), LessOverload(score.memory));
  score.rank = static_cast<std::int32_t>(Round(lowest));
}

}  // namespace

bool IsNeutral(const ScoringSettings& settings, const Demand& pod) {
  return pod.WantsDevices() && settings.extended_resources == ExtendedResources::kNeutral;
}

Score ScoreNode(const ScoringSettings& settings, const Demand& pod, const ScoredNode* node,
                Millis now) {
  if (IsNeutral(settings, pod)) {
    return {.value = kNeutralScore, .rank = kNeutralScore, .basis = Basis::kNeutral};
  }
  if (node == nullptr) return {};

  const Sample* fresh = node->load.FreshSample(now, settings.max_sample_age);
  const bool usable = fresh != nullptr && IsUsable(settings.formula, *fresh);
  const bool stale = fresh == nullptr && node->load.sample;
  const Inputs inputs{settings, pod, *node, usable ? fresh : nullptr,
                      SumRecent(settings, node->load, fresh, now)};
  Score score{.basis = usable  ? Basis::kSample
                       : stale ? Basis::kStaleSample
                               : Basis::kNoSample,
              .recent_pods = inputs.recent.pods};
  if (settings.formula == Formula::kTargetLoadPacking) {
    TargetLoadPacking(inputs, score);
  } else {
    LoadVariationRiskBalancing(inputs, score);
  }
  const double lowest =
      std::min(score.cpu ? score.cpu->score : 100, score.memory ? score.memory->score : 100);
  score.value = static_cast<std::int32_t>(Round(lowest));
  return score;
}

}  // namespace muster
