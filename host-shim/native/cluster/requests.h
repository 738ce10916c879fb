#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "net/http_client.h"
#include "runtime/host.h"

namespace muster::shim {

// Whether the shim does this on the module's behalf: a pod's status patch, binding or read, a
// device claim's status patch, and with `node_writes` a node's status patch. Even a subverted
// module can do nothing else with the shim's credentials.
bool IsAllowed(const protocol::Request& request, bool node_writes);

// Performs the module's requests, and gives it the responses.
class Requests {
 public:
  Requests(Host& host, HttpClient& api, bool node_writes);

  // From now on, writes go to `show` and not to the server.
  void DryRun(Host::Handler<protocol::Request> show) { show_write_ = std::move(show); }
  // Gives up on those in flight, and tells the module that their outcome is unknown.
  void Abandon();

 private:
  void FollowSettings();
  void Perform(const Received<protocol::Request>& request);
  void LogAnswer(std::string_view what, bool frees_devices, const HttpResponse& response);
  void Respond(std::int64_t number, const HttpResponse& response);

  Host& host_;
  HttpClient& api_;
  bool node_writes_;
  bool told_of_kept_devices_ = false;
  protocol::Settings settings_;
  Host::Handler<protocol::Request> show_write_;
  std::map<std::int64_t, HttpClient::Id> in_flight_;
};

}  // namespace muster::shim
