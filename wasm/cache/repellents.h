#pragma once

#include "cache/cache.h"

namespace muster {

// Other pods' required anti-affinity, which keeps the pods that it selects out of their domains.
// It is known only of pods whose labels are kept, and is taken to hold in every namespace.
class Repellents {
 public:
  // Looks at every pod, so one should serve for many questions.
  explicit Repellents(const Cache& cache);

  // Whether any pod might repel this one, wherever the two are.
  [[nodiscard]] bool MayRepel(const Pod& pod) const;

 private:
  HashSet<Interned<Constraints>> constraints_;
  bool is_known_ = true;
};

}  // namespace muster
