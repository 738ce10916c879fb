// What `muster fit` tells muster-sim.wasm, besides the manifests, the settings and a snapshot.
#pragma once

#include <string>
#include <vector>

#include "base/time.h"
#include "protocol/codec.h"

namespace muster::protocol {

struct FitQuestion {
  Millis now = 0;
  Symbol ns;  // Of a manifest that names none.
  bool preemption = false;
  bool has_priority_classes = false;  // Whether all of the cluster's are among the manifests.
  std::vector<std::string> gaps;      // A line on each thing that could not be read.

  void Fields(this auto& self, auto&& field) {
    field("now", self.now);
    field("namespace", self.ns);
    field("preemption", self.preemption);
    field("hasPriorityClasses", self.has_priority_classes);
    field("gaps", self.gaps);
  }
};

}  // namespace muster::protocol
