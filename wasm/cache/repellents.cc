#include "cache/repellents.h"

#include <algorithm>

namespace muster {

Repellents::Repellents(const Cache& cache) {
  for (const auto& [name, pod] : cache.pods()) {
    if (pod->finished()) continue;
    is_known_ = is_known_ && pod->labels.has_value();
    if (!pod->constraints().repelled.empty()) constraints_.insert(pod->shape.constraints);
  }
}

bool Repellents::MayRepel(const Pod& pod) const {
  if (!is_known_ || !pod.labels) return true;
  return std::ranges::any_of(constraints_, [&](const Interned<Constraints>& other) {
    return std::ranges::any_of(other->repelled, [&](const PodAffinityTerm& term) {
      return Matches(term.selector, **pod.labels);
    });
  });
}

}  // namespace muster
