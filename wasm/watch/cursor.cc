#include "watch/cursor.h"

#include <algorithm>

namespace muster {
namespace {

constexpr Backoff kBackoff{.first = 250, .factor = 2, .longest = 15 * kSecond};

}  // namespace

Status WatchCursor::BeginPage(std::string_view requested_with) {
  if (requested_with.empty()) {
    ++listing;
  } else if (requested_with != continue_token) {
    return Refuse(ErrorCode::kInvalidField, "does not continue the list in progress", "continue");
  }
  return {};
}

// `failures` stays, or a list that works and a watch that does not would chase each other.
bool WatchCursor::EndPage(std::string_view version, std::string_view next_token, Millis now) {
  resource_version = version;
  continue_token = next_token;
  last_heard = now;
  watch_began = now;
  not_before = 0;
  next = next_token.empty() ? NextRead::kWatch : NextRead::kList;
  if (next == NextRead::kList) return false;
  listed = true;
  failing = false;
  return true;
}

void WatchCursor::OnWatchOpened(Millis now) {
  if (next == NextRead::kRelist) return;
  next = NextRead::kWatch;
  continue_token.clear();
  failing = false;
  last_heard = now;
}

void WatchCursor::OnEvent(std::string_view version, Millis now) {
  if (next == NextRead::kRelist) return;
  OnWatchOpened(now);
  if (!version.empty()) resource_version = version;
  failures = 0;
  not_before = 0;
}

void WatchCursor::OnWatchEnded(Jitter& jitter, Millis now) {
  if (failing) return;  // An ERROR event has already said why.
  OnWatchOpened(now);
  // A server that ends each watch at once must not be asked in a tight loop.
  if (now - watch_began >= kSecond) failures = 0;
  not_before = failures == 0 ? 0 : now + jitter.Stretch(kBackoff.After(failures - 1));
  watch_began = std::max(now, not_before);
  ++failures;
}

void WatchCursor::OnFailure(bool relist, std::optional<Millis> retry_after, Jitter& jitter,
                            Millis now) {
  // A proxy that cuts every quiet watch after a while must not lengthen the gaps between them.
  const bool was_open = !failing && next == NextRead::kWatch && now - watch_began >= kSecond;
  if (was_open && !relist) failures = 0;
  const Millis pause = relist && failures == 0 ? 0 : jitter.Stretch(kBackoff.After(failures));
  not_before = now + std::max(pause, retry_after.value_or(0));
  watch_began = not_before;
  ++failures;
  failing = true;
  if (!relist) return;
  next = NextRead::kRelist;
  resource_version.clear();
  continue_token.clear();
}

}  // namespace muster
