#pragma once

#include <filesystem>
#include <string>

#include "net/endpoint.h"

namespace muster::shim {

struct KubeconfigChoice {
  std::string file;
  std::string context;
  std::filesystem::path service_account = "/var/run/secrets/kubernetes.io/serviceaccount";
  // For an exec plugin: how long it may run, and whether standard input has another use.
  Millis exec_timeout = kMinute;
  bool input_is_taken = false;
};

struct ApiServer : Endpoint {
  std::string default_namespace;
};

// Finds the API server as kubectl does: in the chosen file, else in the files of $KUBECONFIG, else
// in ~/.kube/config, else through the pod's service account. Throws a Failure that names the cause
// and never quotes a secret.
ApiServer FindApiServer(const KubeconfigChoice& choice);

}  // namespace muster::shim
