#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "net/http_client.h"
#include "protocol/api_resource.h"
#include "runtime/host.h"

namespace muster::shim {

inline constexpr Millis kDefaultWatchTimeout = kMinute;

// Lists and watches one resource. It passes the bytes through unparsed, and does what the
// module's cursor says.
class Watcher {
 public:
  // Hears of each read that fails, before the module does.
  using FailureHandler = std::function<void(Watcher&, const HttpResponse&)>;

  // `path` may end in a query, to select objects. The server ends each watch after
  // `watch_timeout`, and one that it has not ended soon after is dead.
  Watcher(EventLoop& loop, Host& host, HttpClient& api, ApiResource resource, std::string path,
          FailureHandler on_failure, Millis watch_timeout);
  ~Watcher() { Stop(); }

  void Start() { List({}); }
  void Stop();
  void Follow(const protocol::Cursor& cursor);

  [[nodiscard]] ApiResource resource() const { return resource_; }
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] bool has_listed() const { return has_listed_; }
  [[nodiscard]] bool has_watched() const { return has_watched_; }
  // Whether the server's last word was that the resource is not there, or not for us.
  [[nodiscard]] bool turned_away() const { return turned_away_; }

 private:
  void List(const std::string& continue_token);
  void Watch(const std::string& resource_version);
  void OnWatchBytes(std::string_view bytes);
  void EndRead(std::string_view phase, std::string_view continue_token,
               const HttpResponse& response);
  [[nodiscard]] std::string PathWith(std::string_view query) const;
  [[nodiscard]] std::string Label(std::string_view phase, const Host::Fields& more = nullptr) const;

  Host& host_;
  HttpClient& api_;
  ApiResource resource_;
  std::string path_;
  FailureHandler on_failure_;
  std::int64_t watch_seconds_;
  Timer next_read_;
  HttpClient::Id transfer_ = 0;
  bool watching_ = false;
  std::string unfinished_line_;
  std::int32_t page_size_ = 500;
  bool has_listed_ = false;
  bool has_watched_ = false;
  bool turned_away_ = false;
};

}  // namespace muster::shim
