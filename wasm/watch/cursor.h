#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/enum_names.h"
#include "base/error.h"
#include "base/jitter.h"
#include "protocol/api_resource.h"
#include "protocol/next_read.h"

namespace muster {

// How far one resource has been read, and what its host should ask for next. Keeping this in the
// module gives every host paging, resuming, relisting and back-off without parsing a byte.
struct WatchCursor {
  NextRead next = NextRead::kList;
  std::string resource_version;
  std::string continue_token;
  Millis not_before = 0;

  std::uint32_t listing = 0;  // Numbers the lists. Each object keeps the last one that it was in.
  bool listed = false;
  bool failing = false;
  std::int32_t failures = 0;
  Millis watch_began = 0;
  std::optional<Millis> last_heard;

  // Before a page's items. Fails if the page does not continue the list in progress.
  Status BeginPage(std::string_view requested_with);
  // After them. Returns whether the list is now complete.
  bool EndPage(std::string_view version, std::string_view next_token, Millis now);

  void OnWatchOpened(Millis now);
  void OnEvent(std::string_view version, Millis now);
  // The server ended the watch without an error.
  void OnWatchEnded(Jitter& jitter, Millis now);
  // `relist` says that events were lost, or that the server no longer has them.
  void OnFailure(bool relist, std::optional<Millis> retry_after, Jitter& jitter, Millis now);
};

using WatchCursors = EnumArray<ApiResource, WatchCursor>;

}  // namespace muster
