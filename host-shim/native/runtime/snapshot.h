#pragma once

#include <functional>
#include <string>

#include "runtime/host.h"

namespace muster::shim {

// Takes a snapshot, as the start of a recording: its header, and a line for each page. Call it from
// the loop, not from a handler, so that no other snapshot comes between the pages.
struct SnapshotHandlers {
  // All output so far came before the snapshot's instant, and all that follows comes after it.
  Action on_instant;
  // Gets an empty text if the module was lost.
  std::function<void(std::string)> on_done;
};
void TakeSnapshot(Host& host, Millis now, SnapshotHandlers handlers);

inline constexpr std::string_view kRecordingFormat = "muster-recording";
inline constexpr std::int32_t kRecordingVersion = 2;

}  // namespace muster::shim
