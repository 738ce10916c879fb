// The bodies of kube-scheduler's extender protocol (k8s.io/kube-scheduler/extender/v1).
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "protocol/replies.h"

namespace muster::shim {

// ExtenderArgs, of both filter and prioritize. The views point into the request's body.
struct NodesRequest {
  std::string pod;  // JSON, ready to be embedded.
  std::vector<std::string> node_names;
  // The scheduler sends names with `nodeCacheCapable`, and whole nodes without.
  std::string_view nodes_field;
  std::string_view nodes_json;
  std::vector<std::string_view> node_texts;  // The JSON of each name, or of each whole node.
};

// ExtenderBindingArgs.
struct BindRequest {
  std::string ns, name, uid, node;
};

Result<NodesRequest> ParseNodesRequest(std::string_view body);
Result<BindRequest> ParseBindRequest(std::string_view body);

// From the module's reply to `admit`.
std::string FilterResult(const NodesRequest& request, const protocol::Admission& admission);
// From its reply to `score`.
std::string PriorityList(const protocol::Scores& reply);
// The result of a filter or a bind that has only this to say. An empty error is a success.
std::string ErrorResult(std::string_view error);

}  // namespace muster::shim
