#pragma once

#include <functional>
#include <map>
#include <string>

#include "net/http_client.h"
#include "protocol/api_resource.h"

namespace muster::shim {

// The path of each optional resource that the server offers, in the version that it prefers.
using OfferedResources = std::map<ApiResource, std::string>;

// `problem` is the first request that failed, if any did; what was found is then incomplete.
using DiscoveryHandler =
    std::function<void(const OfferedResources& found, const HttpResponse* problem)>;

void Discover(HttpClient& api, DiscoveryHandler done);

}  // namespace muster::shim
