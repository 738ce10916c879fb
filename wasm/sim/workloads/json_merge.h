// Whole JSON values, as operators handle templates.
#pragma once

#include <string>
#include <string_view>

namespace muster::sim {

// As Kubernetes' strategic merge does it for pods: objects are merged, and so are lists of objects
// that have a `name`. Any other value of `patch` replaces that of `base`.
std::string MergeJson(std::string_view base, std::string_view patch);

// The same text for the same value, whatever the order of its members and its white space.
std::string SortedJson(std::string_view value);

}  // namespace muster::sim
