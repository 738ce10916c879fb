#pragma once

#include <string>

#include "cluster/kubeconfig.h"
#include "runtime/sandbox.h"

namespace muster::shim {

struct GroupsOptions {
  KubeconfigChoice kubeconfig;
  std::string ns;  // Empty for the context's.
  bool all_namespaces = false;
  bool json_output = false;
};

// `muster groups`: prints the cluster's groups, and what each waits for. It writes nothing there.
void PrintGroups(const Sandbox& sandbox, const GroupsOptions& options);

}  // namespace muster::shim
