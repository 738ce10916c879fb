#pragma once

#include <string>
#include <vector>

#include "net/http_client.h"
#include "runtime/host.h"

namespace muster::shim {

// Gives the module the pods and group objects of one namespace, or of all if `ns` is empty. It runs
// the loop until that is done, and only lists. Throws a Failure if it cannot list the pods, and
// returns a line for anything else that it could not list.
std::vector<std::string> ListOnce(EventLoop& loop, Host& host, HttpClient& api,
                                  const std::string& ns);

}  // namespace muster::shim
