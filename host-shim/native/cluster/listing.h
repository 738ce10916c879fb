#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cluster/watcher.h"
#include "support/failure.h"

namespace muster::shim {

// The server keeps the pods or the nodes from this user.
struct Forbidden : Failure {
  using Failure::Failure;
};

// Gives the module a cluster's objects, for a command that only reads.
class Listing {
 public:
  struct Scope {
    std::string ns;  // Empty for all.
    bool only_unbound_pods = false;
    bool (*includes)(ApiResource) = nullptr;  // What to list besides pods, if anything.
  };

  Listing(EventLoop& loop, Host& host, HttpClient& api, Scope scope);

  // Runs the loop until all is listed. Throws a Failure if it cannot list pods or nodes, and
  // returns a line for anything else that it could not list.
  std::vector<std::string> Run();
  // From then on the pods are kept up to date while the loop runs. A refusal ends that with a
  // Failure, and other trouble is told on standard error.
  void WatchPods();

 private:
  struct List {
    std::unique_ptr<Watcher> watcher;
    protocol::Cursor last;
    std::int32_t setbacks = 0;
    std::int32_t status = 0;
    std::string problem = "the answer is not a list";

    [[nodiscard]] bool IsHopeless() const {
      return status / 100 == 4 && status != 410 && status != 429;
    }
  };

  void Start(ApiResource resource, std::string path, std::string_view query = {});
  void OnCursor(const protocol::Cursor& cursor);
  void GiveUp(ApiResource resource, const List& list);

  EventLoop& loop_;
  Host& host_;
  HttpClient& api_;
  Scope scope_;
  std::map<ApiResource, List> lists_;
  std::int32_t open_ = 0;
  std::vector<std::string> gaps_;
};

}  // namespace muster::shim
