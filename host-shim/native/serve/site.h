#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "net/http_server.h"
#include "runtime/host.h"

namespace muster::shim {

// Serves the visualizer, and what it is to show. Nothing here changes anything.
class Site {
 public:
  // The files are read now, so a request can only ever name one of them.
  explicit Site(const std::filesystem::path& folder);

  void ShowFile(const std::filesystem::path& file);
  void ShowLive(EventLoop& loop, Host& host);

  void Serve(const std::shared_ptr<Exchange>& call);
  [[nodiscard]] bool empty() const { return !files_.contains("/index.html"); }

 private:
  void ServeLive(const std::shared_ptr<Exchange>& call);

  std::map<std::string, std::string, std::less<>> files_;
  EventLoop* loop_ = nullptr;
  Host* host_ = nullptr;
  std::string snapshot_;
  Millis snapshot_good_until_ = 0;
};

}  // namespace muster::shim
