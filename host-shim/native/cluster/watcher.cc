#include "cluster/watcher.h"

#include <algorithm>
#include <utility>

#include "protocol/limits.h"
#include "support/log.h"

namespace muster::shim {
namespace {

constexpr Millis kShortestGrace = 2 * kSecond;
constexpr std::size_t kLongestEvent = kMaxInputBytes / 4;

}  // namespace

Watcher::Watcher(EventLoop& loop, Host& host, HttpClient& api, ApiResource resource,
                 std::string path, FailureHandler on_failure, Millis watch_timeout)
    : host_(host),
      api_(api),
      resource_(resource),
      path_(std::move(path)),
      on_failure_(std::move(on_failure)),
      // Rounded up, because the server takes 0 for half an hour or more.
      watch_seconds_((watch_timeout + kSecond - 1) / kSecond),
      next_read_(loop) {}

void Watcher::Stop() {
  next_read_.Cancel();
  api_.Cancel(transfer_);
  watching_ = false;
  unfinished_line_.clear();
}

void Watcher::Follow(const protocol::Cursor& cursor) {
  if (watching_ && cursor.next == NextRead::kWatch) return;
  Stop();
  if (cursor.next == NextRead::kWatch) {
    next_read_.At(cursor.at, [this, version = cursor.resource_version] { Watch(version); });
  } else {
    if (cursor.next == NextRead::kRelist)
      Log(Level::kInfo, "listing ", NameOf(resource_), " again");
    next_read_.At(cursor.at, [this, token = cursor.continue_token] { List(token); });
  }
}

void Watcher::List(const std::string& continue_token) {
  const std::string query = Concat(
      "limit=", page_size_, continue_token.empty() ? "" : "&continue=" + UrlEscape(continue_token));
  transfer_ =
      api_.Start({.path = PathWith(query)}, [this, continue_token](const HttpResponse& response) {
        has_listed_ = has_listed_ || response.ok();
        if (!response.too_large || page_size_ == 1)
          return EndRead("list", continue_token, response);
        page_size_ = std::max(page_size_ / 4, 1);
        List(continue_token);
      });
}

void Watcher::Watch(const std::string& resource_version) {
  watching_ = true;
  const Millis length = watch_seconds_ * kSecond;
  const std::string query =
      Concat("watch=true&allowWatchBookmarks=true&timeoutSeconds=", watch_seconds_,
             "&resourceVersion=", UrlEscape(resource_version));
  transfer_ = api_.Start({.path = PathWith(query),
                          .timeout = length + std::max(length / 4, kShortestGrace),
                          .on_part = [this](std::string_view bytes) { OnWatchBytes(bytes); }},
                         [this](const HttpResponse& response) { EndRead("watch", {}, response); });
}

void Watcher::OnWatchBytes(std::string_view bytes) {
  has_watched_ = true;
  turned_away_ = false;
  const std::size_t whole = bytes.rfind('\n') + 1;
  if (whole == 0 && !bytes.empty()) {
    unfinished_line_ += bytes;
    if (unfinished_line_.size() > kLongestEvent)
      EndRead("watch", {}, {.error = "an event is larger than 16 MiB"});
    return;
  }
  const std::string start =
      Label("watch") + std::exchange(unfinished_line_, std::string(bytes.substr(whole)));
  host_.Send(start, bytes.substr(0, whole));
}

// An event that was cut off is dropped: the next watch starts before it.
void Watcher::EndRead(std::string_view phase, std::string_view continue_token,
                      const HttpResponse& response) {
  Stop();
  turned_away_ = response.status == 403 || response.status == 404;
  if (!response.ok()) on_failure_(*this, response);
  const auto outcome = [&](json::Writer& out) {
    out.FieldIfSet("continue", continue_token);
    out.FieldIfSet("error", response.error);
    if (response.status != 0) out.Field("status", response.status);
    out.FieldIfSet("retryAfterMs", response.retry_after);
  };
  host_.Send(Label(phase, outcome), response.ok() ? std::string_view(response.body) : "");
}

std::string Watcher::PathWith(std::string_view query) const {
  return Concat(path_, path_.contains('?') ? "&" : "?", query);
}

std::string Watcher::Label(std::string_view phase, const Host::Fields& more) const {
  return Operation("source", [&](json::Writer& out) {
    out.Field("resource", resource_);
    out.Field("phase", phase);
    if (more) more(out);
  });
}

}  // namespace muster::shim
