#pragma once

#include "base/names.h"
#include "base/symbol.h"

namespace muster {

// A name can be used again; only the UID tells two pods apart.
struct PodRef {
  ObjectName name;
  Symbol uid;

  // Names go into request paths.
  [[nodiscard]] bool IsValid() const {
    return IsDnsLabel(name.ns) && IsDnsSubdomain(name.name) && !uid.empty();
  }

  void Fields(this auto& self, auto&& field) {
    field("namespace", self.name.ns);
    field("name", self.name.name);
    field("uid", self.uid);
  }
};

}  // namespace muster
