#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace muster {

// CPU in millicores, memory in bytes, and the count of GPUs and other extended resources.
struct Resources {
  std::int64_t cpu = 0;
  std::int64_t memory = 0;
  std::int64_t extended = 0;

  bool operator==(const Resources&) const = default;
};

// Adds amounts that are not negative. Saturating far above any real machine keeps every sum exact
// as a double.
constexpr std::int64_t AddAmounts(std::int64_t a, std::int64_t b) {
  constexpr std::int64_t kLargest = std::int64_t{1} << 52;
  return std::min(std::min(a, kLargest) + std::min(b, kLargest), kLargest);
}

constexpr Resources operator+(Resources a, Resources b) {
  return {AddAmounts(a.cpu, b.cpu), AddAmounts(a.memory, b.memory),
          AddAmounts(a.extended, b.extended)};
}

constexpr Resources Larger(Resources a, Resources b) {
  return {std::max(a.cpu, b.cpu), std::max(a.memory, b.memory), std::max(a.extended, b.extended)};
}

// A GPU or another resource that is not Kubernetes' own.
constexpr bool IsExtendedResource(std::string_view name) {
  return name.contains('/') && !name.contains("kubernetes.io/");
}

// What a pod asks for, reduced to what scoring needs under any settings.
struct Demand {
  // The larger of the containers' sum and the largest init container, plus the overhead.
  Resources requests;
  // The three kinds of container whose CPU use is predicted differently.
  std::int64_t cpu_limits_and_overhead = 0;
  std::vector<std::int64_t> cpu_requests_without_limit;
  std::int32_t containers_without_cpu = 0;

  bool operator==(const Demand&) const = default;
};

// Sums a pod's containers, whichever wire format they come from.
class DemandBuilder {
 public:
  struct Container {
    std::optional<std::int64_t> cpu_request;
    std::optional<std::int64_t> cpu_limit;
    std::int64_t memory_request = 0;
    // A manifest may give only the limit, which the API server then copies to the request.
    std::int64_t extended_request = 0;
    std::int64_t extended_limit = 0;

    void AddExtended(bool is_request, std::int64_t amount) {
      std::int64_t& sum = is_request ? extended_request : extended_limit;
      sum = AddAmounts(sum, amount);
    }
    [[nodiscard]] Resources Requests() const {
      return {cpu_request.value_or(0), memory_request, std::max(extended_request, extended_limit)};
    }
  };

  void AddContainer(const Container& container) {
    running_ = running_ + container.Requests();
    if (container.cpu_limit) {
      AddCpuLimit(*container.cpu_limit);
    } else if (container.cpu_request) {
      demand_.cpu_requests_without_limit.push_back(*container.cpu_request);
    } else {
      ++demand_.containers_without_cpu;
    }
  }

  void AddInitContainer(const Container& container) {
    starting_ = Larger(starting_, container.Requests());
  }

  void SetOverhead(Resources overhead) { overhead_ = overhead; }

  Demand Build() && {
    AddCpuLimit(overhead_.cpu);
    demand_.requests = overhead_ + Larger(running_, starting_);
    return std::move(demand_);
  }

 private:
  void AddCpuLimit(std::int64_t cpu) {
    demand_.cpu_limits_and_overhead = AddAmounts(demand_.cpu_limits_and_overhead, cpu);
  }

  Demand demand_;
  Resources running_;
  Resources starting_;
  Resources overhead_;
};

}  // namespace muster
