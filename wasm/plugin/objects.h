// Pods and nodes as the host passes them: protobuf, reduced to the fields that scoring uses.
#pragma once

#include <string_view>

#include "base/symbol.h"
#include "base/time.h"
#include "objects/demand.h"

namespace muster::plugin {

struct PodFields {
  Symbol uid;
  Millis created = 0;
  Interned<Demand> demand;
};

struct NodeFields {
  ResourceList capacity;
  ResourceList allocatable;
  std::string_view load_annotation;  // A view of the encoded node. Empty if it has none.
};

// The API server has validated these objects, so nothing is refused: what cannot be read is absent.
PodFields DecodePod(std::string_view pod);
Symbol DecodePodUid(std::string_view pod);
NodeFields DecodeNode(std::string_view node);

}  // namespace muster::plugin
