#pragma once

#include <string>
#include <vector>

#include "cluster/kubeconfig.h"
#include "cluster/listing.h"
#include "runtime/sandbox.h"

namespace muster::shim {

// What the commands that look at a cluster have in common with kubectl.
struct ViewOptions {
  KubeconfigChoice kubeconfig;
  std::string ns;  // Empty for the context's.
  bool all_namespaces = false;
  bool json_output = false;

  // The one that was named, or else the context's. Throws a Failure if that is no valid name.
  [[nodiscard]] std::string Namespace(const ApiServer& server) const;
};

// A module of this command's own that is shown the cluster. Its requests are never sent.
class Mirror {
 public:
  Mirror(const Sandbox& sandbox, const Endpoint& server, Listing::Scope scope);

  // As Listing::Run, with progress.
  std::vector<std::string> List();
  void WatchPods() { listing_.WatchPods(); }

  EventLoop& loop() { return loop_; }
  HttpClient& api() { return api_; }
  Host& host() { return host_; }

 private:
  EventLoop loop_;
  HttpClient api_;
  Host host_;
  Listing listing_;
};

// Goes through one of the module's lists. Throws a Failure if it cannot.
template <typename Item>
void ForEach(Host& host, auto&& visit) {
  const Status read = host.ForEachItem<Item>([&](const Item& item) {
    visit(item);
    return true;
  });
  if (!read) throw Failure("cannot get the ", Item::kList, ": ", read.error().Message());
}

}  // namespace muster::shim
