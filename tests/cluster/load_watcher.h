#pragma once

#include <ctime>
#include <mutex>
#include <thread>

#include "net/http_server.h"
#include "support/objects.h"

namespace muster::test {

// Serves /watcher as load-watcher does. The real one needs kubelets to measure.
class LoadWatcher {
 public:
  explicit LoadWatcher(Json cpu_by_node) : cpu_by_node_(std::move(cpu_by_node)) {}
  ~LoadWatcher() {
    loop_.Post([this] { loop_.Stop(); });
  }

  void Set(Json cpu_by_node) {
    const std::scoped_lock lock(mutex_);
    cpu_by_node_ = std::move(cpu_by_node);
  }
  [[nodiscard]] std::string url() const { return "http://" + server_.address(); }

 private:
  void Serve(shim::Exchange& call) {
    const std::scoped_lock lock(mutex_);
    call.Respond(call.path() == "/watcher" ? 200 : 404, "application/json",
                 WatcherDocument(std::time(nullptr), cpu_by_node_).dump());
  }

  std::mutex mutex_;
  Json cpu_by_node_;
  shim::EventLoop loop_;
  shim::HttpServer server_{
      loop_, {"127.0.0.1:0", true, 0}, [this](const auto& call) { Serve(*call); }};
  std::jthread thread_{[this] { loop_.Run(); }};
};

}  // namespace muster::test
