#pragma once

#include <cstddef>
#include <unordered_set>

#include "base/text.h"
#include "net/http_client.h"
#include "protocol/calls.h"
#include "protocol/output.h"

namespace muster::shim {

inline bool FreesDevices(const protocol::Request& write) {
  return write.path.starts_with(Concat("/apis/", kDeviceClaimVersion, "/"));
}

inline bool PostsEvent(const protocol::Request& write) {
  return write.method == "POST" && write.path.ends_with("/events");
}

// What the module is told of a write that is not made. A patch or a deletion counts as done, so
// that it is not asked for again. A binding is refused, because its caller would act on a success.
HttpResponse DryRunAnswer(const protocol::Request& write);

// A scheduler brings an unbound pod back for ever, and each round would print the same lines.
class RepeatFilter {
 public:
  // False for a pod's second binding, a claim's second patch, the mere trial of a deletion, and for
  // a write that differs from an earlier one only in its times.
  bool IsNew(const protocol::Request& write);

 private:
  std::unordered_set<std::size_t> seen_;
};

}  // namespace muster::shim
