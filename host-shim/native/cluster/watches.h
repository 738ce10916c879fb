#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "base/names.h"
#include "cluster/discovery.h"
#include "cluster/watcher.h"

namespace muster::shim {

// Keeps a watcher on pods, on nodes, on the scheduler's Lease, and on each optional resource for as
// long as the server offers it. A server that cannot be reached or refuses us at the start is a
// Failure; later it is retried.
class Watches {
 public:
  struct Options {
    ObjectName lease;  // It may be empty.
    bool disruption_budgets = false;
    Millis timeout = kDefaultWatchTimeout;
  };

  // `on_synced` runs once, when everything offered at the start has been listed.
  Watches(EventLoop& loop, Host& host, HttpClient& api, Options options, Action on_synced);

  // Whether pods and nodes have been listed at least once.
  [[nodiscard]] bool synced() const { return !on_synced_; }

 private:
  void LookForResources();
  void OnDiscovered(OfferedResources offered, const HttpResponse* problem);
  void Add(ApiResource resource, const std::string& path);
  void Remove(ApiResource resource);
  void OnCursor(const protocol::Cursor& cursor);
  void OnFailure(Watcher& watcher, const HttpResponse& response);
  void StopAwaiting(ApiResource resource);

  EventLoop& loop_;
  Host& host_;
  HttpClient& api_;
  Options options_;
  Action on_synced_;
  Timer next_discovery_{loop_};
  std::map<ApiResource, std::unique_ptr<Watcher>> watchers_;
  std::set<ApiResource> awaited_;
  std::set<ApiResource> failing_;
  // Kept until the start has worked, so that a server which refuses everything gives one line.
  std::vector<std::string> early_warnings_;
};

}  // namespace muster::shim
