#pragma once

#include <memory>

#include "net/http_server.h"
#include "runtime/host.h"

namespace muster::shim {

// Answers /healthz, /readyz and /metrics. They change nothing, so they may listen anywhere.
void ServeMonitoring(Host& host, const std::shared_ptr<Exchange>& call);

}  // namespace muster::shim
