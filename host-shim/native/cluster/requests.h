#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "cluster/permissions.h"
#include "net/http_client.h"
#include "runtime/host.h"

namespace muster::shim {

// Performs the module's requests, and gives it the responses.
class Requests {
 public:
  Requests(Host& host, HttpClient& api, Permissions permissions);

  // From now on, writes go to `show` and not to the server.
  void DryRun(Host::Handler<protocol::Request> show) { show_write_ = std::move(show); }
  // Gives up on those in flight, and tells the module that their outcome is unknown.
  void Abandon();

 private:
  void FollowSettings();
  void Perform(const Received<protocol::Request>& request);
  void LogAnswer(std::string_view what, std::string_view cost_of_refusal,
                 const HttpResponse& response);
  void Respond(std::int64_t number, const HttpResponse& response);

  Host& host_;
  HttpClient& api_;
  Permissions permissions_;
  std::set<std::string_view> told_costs_;
  protocol::Settings settings_;
  Host::Handler<protocol::Request> show_write_;
  std::map<std::int64_t, HttpClient::Id> in_flight_;
};

}  // namespace muster::shim
